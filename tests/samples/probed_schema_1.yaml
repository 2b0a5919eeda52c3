schema: 1
title: NVIDIA H200, as probed
extends: h200
measured:
  source: perfcalc probe, 2026-12-25
  mark: measured
  dram:
    read: 4.576 TB/s
    write: 4.704 TB/s
    copy: 4.288 TB/s
    latency: 336.3 ns
    energy: 125.4 pJ
  l2:
    read: 7.686 TB/s
    latency: 142.5 ns
  smem:
    read: 33.26 TB/s
  matrix:
    bf16: 925.4 TFLOP/s
    fp16: 886.2 TFLOP/s
    tf32: 477.6 TFLOP/s
    fp8: 1806 TFLOP/s
    int8: 1816 TFLOP/s
    fp64: 60.86 TFLOP/s
  matmul:
    bf16: 786 TFLOP/s
    fp16: 754.5 TFLOP/s
    tf32: 405.4 TFLOP/s
    fp8: 1446 TFLOP/s
    int8: 970.3 TFLOP/s
    fp64: 59.58 TFLOP/s
    fp32: 50.83 TFLOP/s
  vector:
    fp32: 65.9 TFLOP/s
    fp64: 33.04 TFLOP/s
    fp16: 110.1 TFLOP/s
    bf16: 110.2 TFLOP/s
  exp: 4.172 T/s
  launch: 1.464 us
  idle_power: 123.3 W
  energy:
    bf16: 0.6667 pJ
    fp16: 0.6965 pJ
    fp8: 0.3401 pJ
    int8: 0.3193 pJ
    fp32: 5.435 pJ
  sustained:
    bf16: 850.8 TFLOP/s
    fp16: 815.9 TFLOP/s
    tf32: 436.2 TFLOP/s
    fp8: 1658 TFLOP/s
    int8: 1776 TFLOP/s
    fp64: 59.88 TFLOP/s
