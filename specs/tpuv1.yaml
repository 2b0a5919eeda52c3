schema: 1
title: Google TPU v1
aliases: [tpu1]
source: tpu-v1-paper
cores: 1
clock: 700 MHz
matrix:
  array: 256x256
  fma_per_clock: {int8: 1}
  datasheet: {int8: 92 TOP/s}
vector:  # the activation unit takes the array's 256 sums a clock
  fma_per_clock: {mark: assumed, int8: 256}
memory: {kind: DDR3, holds: weights, size: 8 GiB, bandwidth: 34 GB/s}
on_chip: {buffer: 24 MiB, accumulators: 4 MiB}
power: 75 W
