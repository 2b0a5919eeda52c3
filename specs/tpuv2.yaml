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
memory: {kind: HBM, size: 16 GiB, bandwidth: 700 GB/s}
on_chip:
  buffer: {value: 32 MiB, source: jax, mark: derived}  # 16 a core
power: 280 W
# Four links of 496 Gbit/s.
link_bandwidth: {value: 496 GB/s, source: tpu-v2-v3-paper, mark: derived}  # 4 links of 496 Gbit/s each way
