schema: 1
title: NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition
extends: rtx-pro-6000
source: rtx-pro-whitepaper
clock: 2280 MHz
matrix:
  datasheet:
    tf32: 219.5 TFLOP/s
    bf16: 438.9 TFLOP/s
    fp16: 438.9 TFLOP/s
    fp8: 877.9 TFLOP/s
    fp4: 1755.7 TFLOP/s
    int8: 877.9 TOP/s
vector:
  datasheet: {fp32: 109.7 TFLOP/s}
memory:
  bandwidth: 1792 GB/s
power: 300 W
