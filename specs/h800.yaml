schema: 1
title: NVIDIA H800 SXM  # an H100 with slow fp64 and a narrower NVLink
aliases: [h800-sxm5]
extends: h100
source: export-summaries
clock: {value: 1980 MHz, mark: unverified}
matrix:
  clock: {value: 1830 MHz, mark: derived}  # what reproduces the quoted 989 TFLOP/s
  at_core_clock: null
  fma_per_clock: {fp64: null}
  peak: {fp64: 1 TFLOP/s}
  datasheet: {bf16: 989 TFLOP/s, fp16: 989 TFLOP/s}
vector:
  fma_per_clock: {fp64: null}
  peak: {fp64: 1 TFLOP/s}
memory:
  size: {value: 81008 MiB, mark: assumed}
link_bandwidth: {value: 400 GB/s, source: deepseek-hardware}
