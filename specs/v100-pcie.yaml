schema: 1
title: NVIDIA V100 PCIe 16 GB
aliases: [v100-pcie-16gb, Tesla V100-PCIE-16GB]
extends: v100
source: nvidia-datasheets
clock: {value: 1380 MHz, source: device-reports}
matrix:
  datasheet: {fp16: 112 TFLOP/s}
vector:
  datasheet: {fp64: 7 TFLOP/s, fp32: 14 TFLOP/s}
memory:
  size: {value: 16152 MiB, source: device-reports}
power: 250 W
link_bandwidth: {value: 31.5 GB/s, mark: unverified}  # PCIe 3
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, mark: assumed}
  network: {value: 12.5 GB/s, mark: assumed}
