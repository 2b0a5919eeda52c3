schema: 1
title: NVIDIA A100 PCIe 40 GB
aliases: [a100-40gb-pcie, NVIDIA A100-PCIE-40GB]
extends: a100-pcie
source: nvidia-datasheets
memory:
  kind: HBM2
  size: {value: 40326 MiB, source: device-reports}
  bandwidth: 1555 GB/s
power: 250 W
