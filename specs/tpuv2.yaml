schema: 1
title: Google TPU v2
aliases: [tpu2]
source: tpu-v2-v3-paper
cores: 2
clock: 700 MHz
matrix:
  per_core: 1
  array: 128x128
  fma_per_clock: {mark: derived, bf16: 1}
  datasheet: {bf16: 46 TFLOP/s}
vector:  # 8x128 lanes of two ALUs, each with one operation a clock. They work in fp32 on any type
  fma_per_clock: {mark: unverified, bf16: 1024}
memory: {kind: HBM, size: 16 GiB, bandwidth: 700 GB/s}
on_chip:
  buffer: {value: 32 MiB, source: jax, mark: derived}  # 16 a core
power: 280 W
link_bandwidth: {value: 496 GB/s, source: tpu-v2-v3-paper, mark: derived}  # 4 links of 496 Gbit/s each way
link: {mark: unverified, kind: torus, axes: 2, ring: 16, gpus: 256}
