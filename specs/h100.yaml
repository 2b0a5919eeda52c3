schema: 1
title: NVIDIA H100 SXM5
aliases: [h100-sxm, h100-sxm5, h100-80gb, NVIDIA H100 80GB HBM3]
source: xla
compute_capability: "9.0"
cores: 132
clock: 1980 MHz
matrix:
  per_core: 4
  clock: 1830 MHz
  at_core_clock: [fp64]
  fma_per_clock:
    source: lockwood
    mark: derived
    fp64: 32
    tf32: 256
    bf16: {value: 512, source: xla}
    fp16: {value: 512, source: xla}
    fp8: 1024
    int8: 1024
  sparse: {source: h100-datasheet, tf32: 2, bf16: 2, fp16: 2, fp8: 2, int8: 2}
  datasheet:
    source: lockwood
    fp64: 66.9 TFLOP/s
    tf32: 494.7 TFLOP/s
    bf16: 989.4 TFLOP/s
    fp16: 989.4 TFLOP/s
    fp8: 1978.9 TFLOP/s
    int8: 1978.9 TOP/s
vector:
  source: lockwood
  fma_per_clock: {mark: derived, bf16: 256, fp16: 256}
  datasheet: {fp64: 33.5 TFLOP/s, fp32: 66.9 TFLOP/s, bf16: 133.8 TFLOP/s, fp16: 133.8 TFLOP/s}
memory:
  kind: HBM3
  size: 81008 MiB
  bandwidth: {value: 3.35 TB/s, source: h100-reseller}
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 50 MiB
  bytes_per_clock: {value: 64, mark: assumed}  # published measurements are lower, but matmuls beat them
power: {value: 700 W, source: h100-reseller}
link_bandwidth: {value: 900 GB/s, source: h100-reseller}
link:
  source: ml-engineering
  kind: switch
  gpus: 8
  sums: true
  pcie: {value: 63 GB/s, source: ml-engineering}
  network: 50 GB/s
measured:
  source: probe
  mark: measured
  dram: {read: 3.224 TB/s, write: 3.306 TB/s, copy: 3.056 TB/s, latency: 345.7 ns, energy: 135.9 pJ}
  l2: {read: 7.425 TB/s, latency: 137.9 ns}
  smem: {read: 33.27 TB/s}
  matrix:
    bf16: 941.2 TFLOP/s
    fp16: 901.5 TFLOP/s
    tf32: 481 TFLOP/s
    fp8: 1840 TFLOP/s
    int8: 1857 TOP/s
    fp64: 61.51 TFLOP/s
  matmul:
    bf16: 794.2 TFLOP/s
    fp16: 758.3 TFLOP/s
    tf32: 395.8 TFLOP/s
    fp8: 1440 TFLOP/s
    int8: 979.7 TOP/s
    fp64: 59.73 TFLOP/s
    fp32: 50.8 TFLOP/s
  vector: {fp32: 65.86 TFLOP/s, fp64: 33.28 TFLOP/s, fp16: 110.3 TFLOP/s, bf16: 109.8 TFLOP/s}
  exp: 4.169 T/s
  launch: 1.563 us
  idle_power: 122.5 W
  energy: {bf16: 0.6763 pJ, fp16: 0.6971 pJ, fp8: 0.3429 pJ, int8: 0.326 pJ, fp32: 5.596 pJ}
  sustained:
    bf16: 860.6 TFLOP/s
    fp16: 817.5 TFLOP/s
    tf32: 442.2 TFLOP/s
    fp8: 1683 TFLOP/s
    int8: 1776 TOP/s
    fp64: 59.25 TFLOP/s
