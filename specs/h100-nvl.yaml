schema: 1
title: NVIDIA H100 NVL
aliases: [h100-nvl-94gb]
extends: h100
source: h100-nvl-brief
cores: 132
clock: 1785 MHz
matrix:
  clock: {value: 1545 MHz, mark: derived}  # what reproduces the datasheet; not a vendor figure
  datasheet:
    fp64: 60 TFLOP/s
    tf32: 417.5 TFLOP/s
    bf16: 835.5 TFLOP/s
    fp16: 835.5 TFLOP/s
    fp8: 1670.5 TFLOP/s
    int8: 1670.5 TOP/s
vector:
  datasheet: {fp64: 30 TFLOP/s, fp32: 60 TFLOP/s}
memory:
  size: {value: 95830 MiB, source: device-reports}
  bandwidth: 3938 GB/s
l2:
  size: {value: 60 MiB, source: device-reports}
power: 400 W
link_bandwidth: 600 GB/s
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: 2
  network: {value: 50 GB/s, mark: assumed}
