schema: 1
title: NVIDIA GeForce RTX 4060
aliases: [GeForce RTX 4060]
extends: rtx4090
source: geforce-databases
cores: 24
clock: 2460 MHz
matrix:
  datasheet: {tf32: 15.11 TFLOP/s, bf16: 30.23 TFLOP/s, fp16: 30.23 TFLOP/s, fp8: 60.46 TFLOP/s}
vector:
  datasheet: {fp32: 15.11 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 8 GiB, mark: nominal}
  bandwidth: 272 GB/s
l2: {size: 24 MiB}
power: 115 W
link_bandwidth: {value: 31 GB/s, mark: derived}  # eight lanes of PCIe 4
