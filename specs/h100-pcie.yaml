schema: 1
title: NVIDIA H100 PCIe
aliases: [h100-pcie-80gb]
extends: h100
source: h100-reseller
cores: {value: 114, source: xla}
clock: {value: 1755 MHz, source: xla}
matrix:
  clock: {value: 1620 MHz, mark: derived}  # what reproduces the datasheet; not a vendor figure
  datasheet:
    fp64: 51 TFLOP/s
    tf32: 378 TFLOP/s
    bf16: 756 TFLOP/s
    fp16: 756 TFLOP/s
    fp8: 1513 TFLOP/s
    int8: 1513 TOP/s
vector:
  datasheet: {fp64: 26 TFLOP/s, fp32: 51 TFLOP/s}
memory:
  kind: HBM2e
  bandwidth: 2000 GB/s
power: 350 W
link_bandwidth: 600 GB/s
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: 2
  network: {value: 50 GB/s, mark: assumed}
