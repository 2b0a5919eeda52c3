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
