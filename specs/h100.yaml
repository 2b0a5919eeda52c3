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
    cool_share: 1.06, load_bytes_per_clock: 199, store_bytes_per_clock: 14.6, fill_latencies: 2.51,
    merge_launches: 1.6, heat_share: 0.531, heating_us: 106, step_clocks: 108, load_queue: 0.255,
    exposed_stores: 0.783, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 7.49, dram_share: 0.928,
    dram_queue: 0.036, crowd_latencies: 1.93, crowd_kib: 299, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254,
    off_line_dram: 0.0295, off_sector_dram: 0.159, short_low: 0.929, short_high: 1.11,
    long_low: 0.922, long_high: 1.16}
  matmul_fp8: {
    cool_share: 1.02, load_bytes_per_clock: 207, store_bytes_per_clock: 11, fill_latencies: 3.39,
    merge_launches: 1.85, short_low: 0.914, short_high: 1.12, long_low: 0.843, long_high: 1.26}
  matmul_tf32: {
    cool_share: 1.23, load_bytes_per_clock: 203, store_bytes_per_clock: 12.9, fill_latencies: 6.67,
    merge_launches: 1.29, short_low: 0.874, short_high: 1.21, long_low: 0.83, long_high: 1.19}
  matmul_fp32: {
    cool_share: 0.936, load_bytes_per_clock: 38.1, store_bytes_per_clock: 7.56,
    fill_latencies: 10.6, merge_launches: 2.64, short_low: 0.806, short_high: 1.21, long_low: 0.845,
    long_high: 1.26}
  matmul_unaligned: {
    cool_share: 0.231, load_bytes_per_clock: 10.8, store_bytes_per_clock: 16.9, fill_latencies: 12,
    merge_launches: 0.309, width_gain: 5.63, short_low: 0.748, short_high: 1.25, long_low: 0.77,
    long_high: 1.27}
  attention_prefill: {
    matmul_share: 1.55, softmax_clocks: 1360, block_clocks_per_column: 19.5, tail_share: 1.16,
    dram_queue: 0.042, fill_latencies: 11.1, short_low: 0.906, short_high: 1.07, long_low: 0.942,
    long_high: 1.06}
  attention_decode: {
    load_bytes_per_clock: 29.1, block_clocks: 393, dram_share: 0.98, dram_queue: 0.042,
    fill_latencies: 6.71, merge_launches: 1.59, short_low: 0.925, short_high: 1.11, long_low: 0.959,
    long_high: 1.08}
  gelu: {
    dram_share: 1, fill_latencies: 1.11, crowd_latencies: 0.0333, crowd_elements: 455000,
    tanh_clocks: 0.277, erf_clocks: 0.329, dram_queue: 0.00303, short_low: 0.937, short_high: 1.16,
    long_low: 0.988, long_high: 1.02}
  add: {
    dram_share: 1.01, fill_latencies: 0.691, crowd_latencies: 0.943, crowd_elements: 9e6,
    short_low: 0.952, short_high: 1.19, long_low: 0.991, long_high: 1.01}
  softmax_warp: {
    row_latencies: 0.156, trip_latencies: 0.408, wide_trip_share: 0.637, warm_share: 0.556,
    row_clocks: 21.5, element_clocks: 0.119, issue_queue: 2.12, dram_queue: 0.18, short_low: 0.927,
    short_high: 1.05, long_low: 0.884, long_high: 1.08}
  softmax_registers: {
    row_latencies: 0.561, trip_latencies: 0.902, wide_trip_share: 0.925, warm_share: 0.949,
    row_clocks: 834, element_clocks: 0.129, issue_queue: 0.417, dram_queue: 0.716, short_low: 0.957,
    short_high: 1.07, long_low: 0.754, long_high: 1.07}
  softmax_long: {
    row_latencies: 0.564, trip_latencies: 0.943, wide_trip_share: 0.641, warm_share: 0.222,
    row_clocks: 473, element_clocks: 0.132, issue_queue: 9, dram_queue: 0.649, l2_share: 0.875,
    l2_edge: 3.28, short_low: 0.922, short_high: 1.11, long_low: 0.89, long_high: 1.17}
  layernorm: {
    row_latencies: 1.46, trip_latencies: 2.71, wide_trip_share: 1.06, warm_share: 0.485,
    row_clocks: 277, element_clocks: 0.0184, issue_queue: 0.861, dram_queue: 0.266, l2_share: 0.491,
    l2_edge: 5.15, short_low: 0.941, short_high: 1.09, long_low: 0.938, long_high: 1.11}
  rmsnorm: {
    row_latencies: 0.687, trip_latencies: 2.09, wide_trip_share: 0.796, warm_share: 0.452,
    row_clocks: 108, element_clocks: 0.00611, issue_queue: 0.519, dram_queue: 0.267,
    l2_share: 0.472, l2_edge: 4.78, short_low: 0.946, short_high: 1.17, long_low: 0.889,
    long_high: 1.11}
  general: {
    mark: assumed, compute_share: 0.5, dram_share: 1, fill_latencies: 1.5, short_low: 0.9,
    short_high: 1.6, long_low: 0.95, long_high: 1.6}
  general_matrix: {
    mark: assumed, compute_share: 0.75, dram_share: 0.85, fill_latencies: 10, short_low: 0.7,
    short_high: 2, long_low: 0.75, long_high: 2.5}
