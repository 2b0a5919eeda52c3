schema: 1
title: Google TPU v3
aliases: [tpu3]
source: tpu-v2-v3-paper
cores: 2
clock: 940 MHz
matrix:
  per_core: 2
  array: 128x128
  fma_per_clock: {mark: derived, bf16: 1}
  datasheet: {bf16: 123 TFLOP/s}
vector:  # 8x128 lanes of two ALUs, each with one operation a clock. They work in fp32 on any type
  fma_per_clock: {mark: unverified, bf16: 1024}
memory: {kind: HBM2, size: 32 GiB, bandwidth: 900 GB/s}
on_chip:
  buffer: {value: 32 MiB, source: jax, mark: derived}  # 16 a core
power: 450 W
# Four links of 656 Gbit/s, or of 70 GB/s in the TPU v4 paper.
link_bandwidth: {value: 656 GB/s, source: tpu-v2-v3-paper, mark: derived}  # 4 links of 656 Gbit/s each way
link: {source: scaling-book, kind: torus, axes: 2, ring: 32, gpus: 1024}
