schema: 1
title: NVIDIA H200 NVL
extends: h200
source: nvidia-datasheets
clock: {value: 1785 MHz, mark: unverified}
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
power: 600 W
link_bandwidth: 900 GB/s  # with a bridge
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: 4  # or 2, with the smaller bridge
  network: {value: 50 GB/s, mark: assumed}
measured: null
