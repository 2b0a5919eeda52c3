# A spec in schema 1. Every later release must read this file unchanged.
schema: 1
name: sample
title: A made-up accelerator
aliases: [sample-x]
source: made up for this test
compute_capability: "8.6"
cores: 10
clock: 1 GHz
matrix:
  per_core: 4
  clock: 900 MHz
  at_core_clock: [fp64]
  fma_per_clock: {fp16: 128, fp64: 1}
  peak: {int8: 20 TOP/s}
  sparse: {fp16: 2}
  datasheet: {fp16: 9.2 TFLOP/s}
vector:
  fma_per_clock: {fp16: 128}
memory:
  kind: GDDR6
  size: 8 GiB
  bandwidth: 400 GB/s
  latency: {value: 500 ns, mark: assumed}
l2: {size: 4 MiB, bytes_per_clock: 32}
sm: {max_warps: 40}
power: 100 W
link_bandwidth: 50 GB/s
