schema: 1
title: NVIDIA GeForce RTX 3060
aliases: [GeForce RTX 3060, rtx3060-12gb]
extends: rtx3090
source: device-reports
cores: 28
clock: 1777 MHz
vector:
  datasheet: {source: geforce-databases, fp32: 12.74 TFLOP/s}
memory:
  kind: {value: GDDR6, source: geforce-databases}
  size: 12044 MiB
  bandwidth: {value: 360 GB/s, mark: derived}  # 7501 MHz on 192 bits; the 8 GB card has 240
l2: {size: 2304 KiB}
power: {value: 170 W, source: geforce-databases}
link_bandwidth: {value: 62 GB/s, mark: unverified}  # PCIe 4
link:
  kind: {value: pcie, mark: unverified}
  gpus: {value: 8, mark: assumed}
  pcie: {value: 31 GB/s, mark: unverified}
