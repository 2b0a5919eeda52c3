schema: 1
title: NVIDIA RTX A6000
aliases: [a6000]
extends: a40
source: xla
clock: 1800 MHz
matrix:
  source: ga102-whitepaper
  datasheet: {tf32: 77.4 TFLOP/s, bf16: 154.8 TFLOP/s, fp16: 154.8 TFLOP/s, int8: 309.7 TOP/s}
vector:
  datasheet: {source: ga102-whitepaper, fp32: 38.7 TFLOP/s}
memory:
  size: 48677 MiB
  bandwidth: 768 GB/s
