schema: 1
title: Google TPU v4
aliases: [tpu4]
source: tpu-v4-paper
cores: 2
clock: 1050 MHz
matrix:
  per_core: 4
  array: 128x128
  fma_per_clock: {mark: derived, bf16: 1, int8: 1}
  datasheet: {bf16: 275 TFLOP/s, int8: 275 TOP/s}
vector:  # 8x128 lanes of two ALUs, each with one operation a clock. They work in fp32 on any type
  fma_per_clock: {mark: derived, bf16: 1024}
memory: {kind: HBM2, size: 32 GiB, bandwidth: 1200 GB/s}
on_chip:
  buffer: {value: 160 MiB, source: jax, mark: derived}  # 16 a core, and 128 shared
power: {value: 192 W, mark: measured}  # the most seen; no rating is published
link_bandwidth: {value: 600 GB/s, source: tpu-v4-paper, mark: derived}  # 6 links of 50 GB/s each way
link: {source: scaling-book, kind: torus, axes: 3, ring: 4, gpus: 4096}
