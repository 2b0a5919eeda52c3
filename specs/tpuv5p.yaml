schema: 1
title: Google TPU v5p
aliases: [TPU v5, v5p]
source: google-tpu-docs
cores: 2
clock: {value: 1750 MHz, mark: derived}
matrix:
  per_core: 4
  array: 128x128
  fma_per_clock: {mark: derived, bf16: 1, fp8: 1, int8: 2, int4: 4}
  datasheet: {bf16: 459 TFLOP/s, fp8: 459 TFLOP/s, int8: 918 TOP/s, int4: {value: 1840 TOP/s, source: jax}}
vector:  # 8x128 lanes of four ALUs, each with one operation a clock. They work in fp32 on any type
  fma_per_clock: {mark: unverified, bf16: 2048}
memory: {kind: HBM, size: 95 GiB, bandwidth: 2765 GB/s}
on_chip:
  buffer: {value: 128 MiB, source: jax, mark: derived}  # 64 a core
link_bandwidth: 1200 GB/s
link: {source: scaling-book, kind: torus, axes: 3, ring: 4, gpus: 8960}
