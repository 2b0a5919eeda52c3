schema: 1
title: NVIDIA B300 (HGX)
aliases: [b300-sxm, hgx-b300, NVIDIA B300 SXM6 AC, NVIDIA B300 SXM6 PC]
extends: b200
source: hgx-page
compute_capability: {value: "10.3", source: xla}
clock: {value: 2032 MHz, source: xla}
matrix:
  clock: {value: 1856 MHz, mark: derived}  # reproduces the datasheet; not a vendor figure
  at_core_clock: null
  fma_per_clock: {mark: derived, fp64: null, fp4: 6144, int8: null}
  peak: {mark: derived, int8: 187.5 TOP/s}  # 3 POP/s sparse for eight; other tables still say 4500
  sparse: {mark: derived, fp4: 1.3333}
  datasheet:
    tf32: 1125 TFLOP/s
    bf16: 2250 TFLOP/s
    fp16: 2250 TFLOP/s
    fp8: 4500 TFLOP/s
    fp4: 13500 TFLOP/s
vector:
  datasheet: {fp64: 1.25 TFLOP/s, fp32: 75 TFLOP/s}  # 3 to 4% off the parts, and `peak` says so
memory:
  size: {value: 274101 MiB, source: xla}
power: {value: 1100 W, source: device-reports}
link:
  source: ml-engineering
  network: 100 GB/s
