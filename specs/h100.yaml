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
    cool_share: 1.15, load_bytes_per_clock: 180, store_bytes_per_clock: 8.88, fill_latencies: 3.48,
    merge_launches: 2, short_low: 0.924, short_high: 1.13, long_low: 0.845, long_high: 1.28}
  matmul_tf32: {
    cool_share: 1.96, load_bytes_per_clock: 79.6, store_bytes_per_clock: 13.3, fill_latencies: 6.2,
    merge_launches: 1.01, short_low: 0.815, short_high: 1.17, long_low: 0.853, long_high: 1.23}
  matmul_fp32: {
    cool_share: 1.08, load_bytes_per_clock: 37.9, store_bytes_per_clock: 5.86, fill_latencies: 11.4,
    merge_launches: 2.58, short_low: 0.8, short_high: 1.18, long_low: 0.842, long_high: 1.27}
  matmul_unaligned: {
    cool_share: 0.304, load_bytes_per_clock: 9.89, store_bytes_per_clock: 14.4,
    fill_latencies: 11.8, merge_launches: 0.189, width_gain: 1.43, short_low: 0.724,
    short_high: 1.24, long_low: 0.803, long_high: 1.3}
  attention_prefill: {
    matmul_share: 1.57, softmax_clocks: 1390, block_clocks_per_column: 21.5, tail_share: 1.12,
    dram_queue: 0.0516, fill_latencies: 9.13, short_low: 0.93, short_high: 1.07, long_low: 0.945,
    long_high: 1.07}
  attention_decode: {
    load_bytes_per_clock: 35.1, block_clocks: 881, dram_share: 0.988, dram_queue: 0.0734,
    fill_latencies: 6.85, merge_launches: 1.63, short_low: 0.929, short_high: 1.08, long_low: 0.968,
    long_high: 1.09}
  gelu: {
    dram_share: 1, fill_latencies: 1.09, crowd_latencies: 0.0369, crowd_elements: 446000,
    tanh_clocks: 0.276, erf_clocks: 0.329, dram_queue: 0.00348, short_low: 0.939, short_high: 1.17,
    long_low: 0.986, long_high: 1.02}
  add: {
    dram_share: 1.01, fill_latencies: 0.713, crowd_latencies: 0.805, crowd_elements: 8.59e6,
    short_low: 0.946, short_high: 1.18, long_low: 0.991, long_high: 1.01}
  softmax_warp: {
    row_latencies: 0.153, trip_latencies: 0.407, wide_trip_share: 0.639, warm_share: 0.553,
    row_clocks: 23.1, element_clocks: 0.121, issue_queue: 2.17, dram_queue: 0.165, short_low: 0.924,
    short_high: 1.06, long_low: 0.897, long_high: 1.07}
  softmax_registers: {
    row_latencies: 0.538, trip_latencies: 0.935, wide_trip_share: 0.929, warm_share: 0.956,
    row_clocks: 947, element_clocks: 0.113, issue_queue: 0.338, dram_queue: 0.711, short_low: 0.95,
    short_high: 1.09, long_low: 0.754, long_high: 1.08}
  softmax_long: {
    row_latencies: 0.638, trip_latencies: 1.01, wide_trip_share: 0.634, warm_share: 0.246,
    row_clocks: 464, element_clocks: 0.122, issue_queue: 9, dram_queue: 0.646, l2_share: 0.873,
    l2_edge: 3.02, short_low: 0.909, short_high: 1.11, long_low: 0.891, long_high: 1.15}
  layernorm: {
    row_latencies: 1.43, trip_latencies: 2.71, wide_trip_share: 1.06, warm_share: 0.477,
    row_clocks: 272, element_clocks: 0.0174, issue_queue: 0.922, dram_queue: 0.269, l2_share: 0.484,
    l2_edge: 4.94, short_low: 0.954, short_high: 1.09, long_low: 0.924, long_high: 1.11}
  rmsnorm: {
    row_latencies: 0.713, trip_latencies: 2.08, wide_trip_share: 0.803, warm_share: 0.469,
    row_clocks: 105, element_clocks: 0.0069, issue_queue: 0.514, dram_queue: 0.286, l2_share: 0.491,
    l2_edge: 4.92, short_low: 0.948, short_high: 1.18, long_low: 0.89, long_high: 1.09}
