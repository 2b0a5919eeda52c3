schema: 1
title: NVIDIA H200 SXM
aliases: [h200-sxm, h200-sxm5, h200-141gb]
extends: h100
source: ml-engineering
memory:
  kind: HBM3e
  size: {value: 143156 MiB, source: device-reports}
  bandwidth: 4.8 TB/s
l2:
  size: {value: 60 MiB, source: device-reports}  # some tables say 50
measured:
  source: probe
  mark: measured
  dram: {read: 4.573 TB/s, write: 4.703 TB/s, copy: 4.291 TB/s, latency: 337.1 ns, energy: 124.3 pJ}
  l2: {read: 7.585 TB/s, latency: 142.8 ns}
  smem: {read: 33.26 TB/s}
  matrix:
    bf16: 943.6 TFLOP/s
    fp16: 906.6 TFLOP/s
    tf32: 482.8 TFLOP/s
    fp8: 1845 TFLOP/s
    int8: 1833 TOP/s
    fp64: 60.78 TFLOP/s
  matmul:
    bf16: 798.4 TFLOP/s
    fp16: 766.9 TFLOP/s
    tf32: 409.4 TFLOP/s
    fp8: 1468 TFLOP/s
    int8: 963.4 TOP/s
    fp64: 60.21 TFLOP/s
    fp32: 50.77 TFLOP/s
  vector: {fp32: 65.92 TFLOP/s, fp64: 33.24 TFLOP/s, fp16: 110.3 TFLOP/s, bf16: 110.4 TFLOP/s}
  exp: 4.17 T/s
  launch: 1.426 us
  idle_power: 129.4 W
  energy: {bf16: 0.6523 pJ, fp16: 0.6756 pJ, fp8: 0.3339 pJ, int8: 0.3133 pJ, fp32: 5.254 pJ}
  sustained:
    bf16: 859.9 TFLOP/s
    fp16: 825 TFLOP/s
    tf32: 437.1 TFLOP/s
    fp8: 1678 TFLOP/s
    int8: 1787 TOP/s
    fp64: 60.15 TFLOP/s
