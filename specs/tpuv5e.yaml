schema: 1
title: Google TPU v5e
aliases: [TPU v5 lite, v5e]
source: google-tpu-wiki
cores: 1
clock: 1500 MHz
matrix:
  per_core: 4
  array: 128x128
  fma_per_clock: {mark: derived, bf16: 1, int8: 2, int4: 4}
  datasheet: {bf16: 197 TFLOP/s, int8: 393 TOP/s, int4: {value: 788 TOP/s, source: jax}}
vector:  # 8x128 lanes of four ALUs, each with one operation a clock. They work in fp32 on any type
  fma_per_clock: {mark: unverified, bf16: 2048}
memory: {kind: HBM, size: 16 GiB, bandwidth: 819 GB/s}
on_chip:
  buffer: {value: 128 MiB, source: jax}
link_bandwidth: 400 GB/s
link: {source: scaling-book, kind: torus, axes: 2, ring: 16, gpus: 256}
