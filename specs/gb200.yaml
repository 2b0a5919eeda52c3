schema: 1
title: NVIDIA GB200 (one GPU)
aliases: [gb200-nvl72]
extends: b200
source: xla
cores: 152
clock: 2062 MHz
matrix:
  source: nvidia-datasheets
  clock: {value: 2008 MHz, mark: derived}  # reproduces the datasheet; not a vendor figure
  datasheet:
    fp64: 40 TFLOP/s
    tf32: 1250 TFLOP/s
    bf16: 2500 TFLOP/s
    fp16: 2500 TFLOP/s
    fp8: 5000 TFLOP/s
    fp4: 10000 TFLOP/s
    int8: 5000 TOP/s
vector:
  datasheet: {source: nvidia-datasheets, fp64: 40 TFLOP/s, fp32: 80 TFLOP/s}
memory:
  size: 188730 MiB
  bandwidth: {value: 7928 GB/s, mark: derived}  # from its clock and bus; the datasheet says 8 TB/s
l2:
  size: 129.25 MiB
power: {value: 1200 W, source: nvidia-datasheets}
link:
  source: ml-engineering
  gpus: 72
