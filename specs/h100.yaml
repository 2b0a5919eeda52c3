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
calibration:
  source: calibration
  mark: derived
  matmul: {
    cool_share: 1.18, load_bytes_per_clock: 146, store_bytes_per_clock: 11.8, fill_latencies: 2.54,
    merge_launches: 1.69, heat_share: 1.03, heating_us: 35.3, step_clocks: 109, load_queue: 0.161,
    exposed_stores: 0.579, l2_bytes_per_clock: 58.4, sum_bytes_per_clock: 6.36, dram_share: 0.902,
    dram_queue: 0.0334, crowd_latencies: 1.73, crowd_kib: 342, off_sector_loads: 0.85,
    off_sector_stores: 0.506, off_fetch_l2: 0.648, short_low: 0.924, short_high: 1.11,
    long_low: 0.922, long_high: 1.2}
  matmul_fp8: {
    cool_share: 1.17, load_bytes_per_clock: 178, store_bytes_per_clock: 8.24, fill_latencies: 3.38,
    merge_launches: 1.67, short_low: 0.915, short_high: 1.1, long_low: 0.835, long_high: 1.29}
  matmul_tf32: {
    cool_share: 4.12, load_bytes_per_clock: 66.8, store_bytes_per_clock: 11.6, fill_latencies: 6.12,
    merge_launches: 0.87, short_low: 0.863, short_high: 1.14, long_low: 0.839, long_high: 1.24}
  matmul_fp32: {
    cool_share: 1.1, load_bytes_per_clock: 34.6, store_bytes_per_clock: 5.53, fill_latencies: 11.5,
    merge_launches: 2.53, short_low: 0.841, short_high: 1.24, long_low: 0.846, long_high: 1.31}
  matmul_unaligned: {
    cool_share: 0.193, load_bytes_per_clock: 14.4, store_bytes_per_clock: 11, fill_latencies: 14.1,
    merge_launches: 0.165, width_gain: 3.86, short_low: 0.679, short_high: 1.27, long_low: 0.715,
    long_high: 1.43}
  attention_prefill: {
    matmul_share: 1.57, softmax_clocks: 1390, block_clocks_per_column: 21.5, tail_share: 1.12,
    dram_queue: 0.0516, fill_latencies: 9.13, short_low: 0.93, short_high: 1.07, long_low: 0.945,
    long_high: 1.07}
  attention_decode: {
    load_bytes_per_clock: 35.1, block_clocks: 881, dram_share: 0.988, dram_queue: 0.0734,
    fill_latencies: 6.85, merge_launches: 1.63, short_low: 0.929, short_high: 1.08, long_low: 0.968,
    long_high: 1.09}
  gelu: {
    dram_share: 0.999, fill_latencies: 1.03, crowd_latencies: 0.0691, crowd_elements: 588000,
    tanh_clocks: 0.276, erf_clocks: 0.328, dram_queue: 0.00368, short_low: 0.94, short_high: 1.17,
    long_low: 0.987, long_high: 1.02}
  add: {
    dram_share: 1.01, fill_latencies: 0.695, crowd_latencies: 0.674, crowd_elements: 4.86e6,
    short_low: 0.946, short_high: 1.19, long_low: 0.991, long_high: 1.01}
  softmax_warp: {
    row_latencies: 0.204, trip_latencies: 0.402, wide_trip_share: 0.66, warm_share: 0.38,
    row_clocks: 7.24, element_clocks: 0.2, issue_queue: 1.18, dram_queue: 0.186, short_low: 0.935,
    short_high: 1.09, long_low: 0.892, long_high: 1.15}
  softmax_registers: {
    row_latencies: 0.694, trip_latencies: 0.781, wide_trip_share: 0.835, warm_share: 1.3,
    row_clocks: 608, element_clocks: 0.288, issue_queue: 0.47, dram_queue: 0.134, short_low: 0.786,
    short_high: 1.15, long_low: 0.786, long_high: 1.15}
  softmax_long: {
    row_latencies: 0.559, trip_latencies: 1.68, wide_trip_share: 0.676, warm_share: 0.223,
    row_clocks: 738, element_clocks: 0.0564, issue_queue: 9, dram_queue: 0.72, l2_share: 0.823,
    l2_edge: 3.15, short_low: 0.608, short_high: 1.2, long_low: 0.608, long_high: 1.2}
  layernorm: {
    row_latencies: 1.49, trip_latencies: 2.7, wide_trip_share: 1.07, warm_share: 0.478,
    row_clocks: 263, element_clocks: 0.0395, issue_queue: 0.849, dram_queue: 0.238, l2_share: 0.421,
    l2_edge: 3.93, short_low: 0.948, short_high: 1.1, long_low: 0.913, long_high: 1.11}
  rmsnorm: {
    row_latencies: 0.918, trip_latencies: 2.01, wide_trip_share: 0.857, warm_share: 0.509,
    row_clocks: 85.6, element_clocks: 0.0114, issue_queue: 0.511, dram_queue: 0.3, l2_share: 0.428,
    l2_edge: 5.08, short_low: 0.919, short_high: 1.14, long_low: 0.833, long_high: 1.23}
