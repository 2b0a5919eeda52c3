schema: 1
title: NVIDIA RTX PRO 6000 Blackwell Workstation Edition
extends: rtx-pro-6000
source: rtx-pro-whitepaper
clock: 2617 MHz
matrix:
  datasheet:
    tf32: 251.9 TFLOP/s
    bf16: 503.8 TFLOP/s
    fp16: 503.8 TFLOP/s
    fp8: 1007.6 TFLOP/s
    fp4: 2015.2 TFLOP/s
    int8: 1007.6 TOP/s
vector:
  datasheet: {fp32: 126 TFLOP/s}
memory:
  bandwidth: 1792 GB/s
power: 600 W
