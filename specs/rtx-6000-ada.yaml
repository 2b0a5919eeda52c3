schema: 1
title: NVIDIA RTX 6000 Ada
aliases: [NVIDIA RTX 6000 Ada Generation]
extends: l40s
source: device-reports
clock: 2505 MHz
matrix:
  source: ada-pro-whitepaper
  fma_per_clock: {int8: {value: 256, mark: unverified}}
  datasheet: {bf16: 364.2 TFLOP/s, fp16: 364.2 TFLOP/s, fp8: 728.5 TFLOP/s}
vector:
  datasheet: {source: ada-pro-whitepaper, fp32: 91.1 TFLOP/s}
memory:
  size: 48622 MiB
  bandwidth: 960 GB/s
power: 300 W
