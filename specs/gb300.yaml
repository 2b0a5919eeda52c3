schema: 1
title: NVIDIA GB300 (one GPU)
aliases: [gb300-nvl72]
extends: gb200
source: nvidia-datasheets
compute_capability: {value: "10.3", source: xla}
clock: {value: 2070 MHz, source: xla}
matrix:
  clock: {value: 2008 MHz, mark: derived}  # reproduces the datasheet; not a vendor figure
  at_core_clock: null
  fma_per_clock: {mark: derived, fp64: null, fp4: 6144, int8: null}
  peak: {int8: 165 TOP/s}
  sparse: {mark: derived, fp4: 1.3333}
  datasheet:
    tf32: 1250 TFLOP/s
    bf16: 2500 TFLOP/s
    fp16: 2500 TFLOP/s
    fp8: 5000 TFLOP/s
    fp4: 15000 TFLOP/s
vector:
  datasheet: {fp32: 80 TFLOP/s}
memory:
  size: {value: 283261 MiB, source: xla}
power: 1400 W
link:
  source: aiconfigurator-systems
  network: 100 GB/s
