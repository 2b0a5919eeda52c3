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
  matmul_bias: {
    cool_share: 1.04, load_bytes_per_clock: 219, store_bytes_per_clock: 13.1, fill_latencies: 3.85,
    merge_launches: 1.52, short_low: 0.917, short_high: 1.08, long_low: 0.914, long_high: 1.26}
  matmul_long: {
    compute_share: 1.13, load_bytes_per_clock: 57.9, sharpness: 7.69, step_clocks: 36.2,
    block_clocks: 606, store_bytes_per_clock: 6.41, evened_share: 4.41, dram_share: 0.922,
    dram_sharpness: 4.62, crowd_kib: 498, fill_latencies: 6.2, crowd_latencies: 3,
    sum_bytes_per_clock: 8.36, merge_launches: 0.567, short_low: 0.912, short_high: 1.24,
    long_low: 0.908, long_high: 1.25}
  matmul_vocabulary: {
    compute_share: 0.51, load_bytes_per_clock: 6.52, sharpness: 2.84, step_clocks: 30.7,
    block_clocks: 2100, store_bytes_per_clock: 7.11, evened_share: 7.56, dram_share: 1.46,
    dram_sharpness: 1.09, crowd_kib: 808, fill_latencies: 0.866, crowd_latencies: 6.19,
    sum_bytes_per_clock: 54.6, merge_launches: 0.339, width_gain: 0.946, short_low: 0.822,
    short_high: 1.33, long_low: 0.807, long_high: 1.37}
  bmm: {
    compute_share: 1.16, load_bytes_per_clock: 95.4, sharpness: 10.4, step_clocks: 107,
    block_clocks: 2890, store_bytes_per_clock: 112, evened_share: 1.04, dram_share: 0.94,
    dram_sharpness: 5.99, crowd_kib: 6430, fill_latencies: 0.217, crowd_latencies: 6.94,
    sum_bytes_per_clock: 8, merge_launches: 1.5, short_low: 0.925, short_high: 1.14,
    long_low: 0.905, long_high: 1.1}
  bmm_ragged: {
    compute_share: 0.832, block_clocks: 279, fill_latencies: 0.219, short_low: 0.7, short_high: 1.5,
    long_low: 0.7, long_high: 1.5}
  bmm_unaligned: {
    compute_share: 0.364, load_bytes_per_clock: 6.87, sharpness: 6.04, step_clocks: 767,
    block_clocks: 9440, store_bytes_per_clock: 72.7, evened_share: 0.441, dram_share: 0.749,
    dram_sharpness: 1.62, crowd_kib: 1040, fill_latencies: 1.01, crowd_latencies: 1.32,
    sum_bytes_per_clock: 14.4, merge_launches: 22.8, width_gain: 3.7, short_low: 0.653,
    short_high: 1.76, long_low: 0.685, long_high: 1.83}
  conv: {
    compute_share: 1.39, load_bytes_per_clock: 40.8, sharpness: 5.12, step_clocks: 91.1,
    block_clocks: 1030, store_bytes_per_clock: 16.2, evened_share: 1.13, dram_share: 0.884,
    dram_sharpness: 4.79, crowd_kib: 16500, fill_latencies: 7.78, crowd_latencies: 18.5,
    sum_bytes_per_clock: 6.37, merge_launches: 18.4, stride_cost: 0.00635, turn_launches: 5.45,
    turn_passes: 1.96, short_low: 0.773, short_high: 1.27, long_low: 0.779, long_high: 1.65}
  conv_1x1: {
    compute_share: 1.52, load_bytes_per_clock: 246, sharpness: 2.48, step_clocks: 232,
    block_clocks: 1080, store_bytes_per_clock: 17.9, evened_share: 2.44, dram_share: 0.933,
    dram_sharpness: 8.91, crowd_kib: 5520, fill_latencies: 2.4, crowd_latencies: 2.9,
    sum_bytes_per_clock: 8, merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2,
    short_low: 0.851, short_high: 1.53, long_low: 0.858, long_high: 2.11}
  conv_1x1_strided: {
    compute_share: 0.995, load_bytes_per_clock: 43.8, sharpness: 7.99, step_clocks: 66.6,
    block_clocks: 238, store_bytes_per_clock: 58.5, evened_share: 0.246, dram_share: 0.894,
    dram_sharpness: 4.92, crowd_kib: 1580, fill_latencies: 4.32, crowd_latencies: 16.9,
    sum_bytes_per_clock: 8, merge_launches: 1.5, stride_cost: 0.185, turn_launches: 3,
    turn_passes: 2, short_low: 0.688, short_high: 1.5, long_low: 0.841, long_high: 5.45}
  conv_large: {
    compute_share: 0.843, load_bytes_per_clock: 34.8, sharpness: 1.64, step_clocks: 175,
    block_clocks: 610, store_bytes_per_clock: 17, evened_share: 0.101, dram_share: 1.01,
    dram_sharpness: 3.19, crowd_kib: 487, fill_latencies: 44.1, crowd_latencies: 2.19,
    sum_bytes_per_clock: 0.64, merge_launches: 70.5, stride_cost: 0.0506, turn_launches: 3,
    turn_passes: 2, short_low: 0.656, short_high: 17.7, long_low: 0.656, long_high: 17.7}
  conv_stem: {
    compute_share: 3.54, load_bytes_per_clock: 45.4, sharpness: 3.87, step_clocks: 31.5,
    block_clocks: 485, store_bytes_per_clock: 20.7, evened_share: 0.0864, dram_share: 0.918,
    dram_sharpness: 3, crowd_kib: 496, fill_latencies: 3.37, crowd_latencies: 1.71,
    sum_bytes_per_clock: 1.03, merge_launches: 16.5, stride_cost: 3.04, turn_launches: 28.4,
    turn_passes: 0.174, short_low: 0.649, short_high: 2.25, long_low: 0.64, long_high: 2.3}
  conv_dx: {
    compute_share: 0.77, load_bytes_per_clock: 31.8, sharpness: 19.3, step_clocks: 594,
    block_clocks: 586, store_bytes_per_clock: 9.08, evened_share: 1.38, dram_share: 0.533,
    dram_sharpness: 6.43, crowd_kib: 351, fill_latencies: 3.54, crowd_latencies: 1.45,
    sum_bytes_per_clock: 1.63, merge_launches: 0.936, stride_cost: 0.108, turn_launches: 2.56,
    turn_passes: 0.587, short_low: 0.669, short_high: 1.29, long_low: 0.756, long_high: 2.33}
  conv_dw: {
    compute_share: 2.7, load_bytes_per_clock: 623, sharpness: 11.8, step_clocks: 165,
    block_clocks: 610, store_bytes_per_clock: 8.03, evened_share: 1.49, dram_share: 3.67,
    dram_sharpness: 5.25, crowd_kib: 266, fill_latencies: 4.84, crowd_latencies: 1.54,
    sum_bytes_per_clock: 77.9, merge_launches: 1.65, stride_cost: 4.38, turn_launches: 9.93,
    turn_passes: 4.01, short_low: 0.669, short_high: 1.29, long_low: 0.756, long_high: 2.33}
  depthwise: {
    element_clocks: 0.38, tap_clocks: 0.00394, tap_power: 1.52, stride_cost: 1.22, dram_share: 1.48,
    dram_sharpness: 3.5, fill_latencies: 5.95, tap_latencies: 0.438, short_low: 0.649,
    short_high: 1.42, long_low: 0.92, long_high: 1.67}
  depthwise_dx: {
    element_clocks: 0.166, tap_clocks: 0.038, tap_power: 0.918, stride_cost: 0.197,
    dram_share: 0.383, dram_sharpness: 4.34, fill_latencies: 17.5, tap_latencies: 0.177,
    short_low: 0.879, short_high: 1.47, long_low: 0.877, long_high: 1.49}
  depthwise_dw: {
    element_clocks: 0.139, tap_clocks: 0.0196, tap_power: 1.38, stride_cost: 4.35, dram_share: 1.03,
    dram_sharpness: 3.14, fill_latencies: 3.48, tap_latencies: 0.168, short_low: 0.879,
    short_high: 1.47, long_low: 0.877, long_high: 1.49}
  depthwise_first: {
    element_clocks: 0.158, tap_clocks: 0.0387, tap_power: 0.674, stride_cost: 0.2,
    dram_share: 0.424, dram_sharpness: 4.86, fill_latencies: 11.6, tap_latencies: 0.107,
    short_low: 0.7, short_high: 1.5, long_low: 0.7, long_high: 1.5}
  depthwise_first_dx: {
    element_clocks: 0.199, tap_clocks: 0.0496, tap_power: 0.985, stride_cost: 0.2,
    dram_share: 0.058, dram_sharpness: 3.06, fill_latencies: 2.67, tap_latencies: 0.0963,
    short_low: 0.7, short_high: 1.5, long_low: 0.7, long_high: 1.5}
  depthwise_first_dw: {
    element_clocks: 0.158, tap_clocks: 0.0388, tap_power: 0.675, stride_cost: 0.201,
    dram_share: 0.595, dram_sharpness: 4.15, fill_latencies: 2.66, tap_latencies: 0.0962,
    short_low: 0.7, short_high: 1.5, long_low: 0.7, long_high: 1.5}
  conv_fallback: {
    compute_share: 0.00106, short_low: 0.7, short_high: 1.5, long_low: 0.7, long_high: 1.5}
  attention_chunk: {
    matmul_share: 1.56, softmax_clocks: 1230, dram_share: 0.928, dram_sharpness: 2.98,
    fill_latencies: 10.4, block_clocks: 2030, split_share: 1, split_clocks: 706,
    merge_launches: 4.83, short_low: 0.92, short_high: 1.08, long_low: 0.92, long_high: 1.08}
  attention_cudnn: {
    matmul_share: 1.41, softmax_clocks: 2480, dram_share: 0.863, dram_sharpness: 5.02,
    fill_latencies: 13.5, mask_clocks: 9950, dropout_clocks: 3160, block_clocks_per_column: 5.85,
    tail_share: 0.117, short_low: 0.549, short_high: 1.27, long_low: 0.549, long_high: 1.27}
  attention_cudnn_backward: {
    matmul_share: 0.267, softmax_clocks: 2230, dram_share: 1.15, dram_sharpness: 3.65,
    fill_latencies: 23.5, mask_clocks: 106, dropout_clocks: 2280, block_clocks_per_column: 225,
    tail_share: 0.364, short_low: 0.805, short_high: 1.28, long_low: 0.804, long_high: 1.26}
  attention_flash: {
    matmul_share: 0.763, softmax_clocks: 2850, dram_share: 1.32, dram_sharpness: 4.08,
    fill_latencies: 7.41, mask_clocks: 100, dropout_clocks: 200, block_clocks_per_column: 57.5,
    tail_share: 0.435, short_low: 0.623, short_high: 1.48, long_low: 0.637, long_high: 1.46}
  attention_flash_backward: {
    matmul_share: 0.14, softmax_clocks: 2970, dram_share: 1.04, dram_sharpness: 3.36,
    fill_latencies: 47.9, mask_clocks: 100, dropout_clocks: 200, block_clocks_per_column: 401,
    tail_share: 0.0939, short_low: 0.8, short_high: 1.17, long_low: 0.8, long_high: 1.17}
  attention_efficient: {
    matmul_share: 0.407, softmax_clocks: 221, dram_share: 0.289, dram_sharpness: 1.58,
    fill_latencies: 3.53, mask_clocks: 101, dropout_clocks: 586, block_clocks_per_column: 11.7,
    tail_share: 18.6, short_low: 0.7, short_high: 1.5, long_low: 0.7, long_high: 1.5}
  attention_efficient_backward: {
    matmul_share: 0.249, softmax_clocks: 501, dram_share: 0.265, dram_sharpness: 2.98,
    fill_latencies: 5.22, mask_clocks: 100, dropout_clocks: 200, block_clocks_per_column: 10,
    tail_share: 1, short_low: 0.7, short_high: 1.5, long_low: 0.7, long_high: 1.5}
  vectorized: {
    dram_share: 0.986, element_clocks: 0.149, sharpness: 4.3, fill_latencies: 1.09,
    short_low: 0.795, short_high: 1.59, long_low: 0.865, long_high: 1.13}
  costly: {
    dram_share: 0.99, element_clocks: 0.153, sharpness: 2.12, fill_latencies: 2.68,
    short_low: 0.872, short_high: 1.36, long_low: 0.945, long_high: 1.2}
  cast: {
    dram_share: 0.902, element_clocks: 0.634, sharpness: 1.31, fill_latencies: 4.77,
    short_low: 0.643, short_high: 1.41, long_low: 0.646, long_high: 1.4}
  strided: {
    dram_share: 1.39, element_clocks: 0.506, sharpness: 0.0545, fill_latencies: 3.14,
    short_low: 0.688, short_high: 1.22, long_low: 0.764, long_high: 1.21}
  transposed: {
    dram_share: 0.371, element_clocks: 1.77, sharpness: 4.1, fill_latencies: 3.3, short_low: 0.456,
    short_high: 1.22, long_low: 0.704, long_high: 1.16}
  dropout: {
    dram_share: 0.798, element_clocks: 0.174, sharpness: 2.27, fill_latencies: 3.05,
    short_low: 0.857, short_high: 1.1, long_low: 0.857, long_high: 1.1}
  cat: {
    dram_share: 1.16, element_clocks: 0.406, sharpness: 1.89, fill_latencies: 1.76, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  cat_strided: {
    dram_share: 0.502, element_clocks: 1.01, sharpness: 1.61, fill_latencies: 3.38,
    short_low: 0.743, short_high: 1.51, long_low: 0.753, long_high: 1.71}
  shuffle: {
    dram_share: 1.06, element_clocks: 0.433, sharpness: 0.501, fill_latencies: 3.84,
    short_low: 0.568, short_high: 2.06, long_low: 0.563, long_high: 2.9}
  sort: {
    dram_share: 0.949, element_clocks: 0.2, sharpness: 2, fill_latencies: 193, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  embedding: {
    dram_share: 1.1, element_clocks: 0.187, sharpness: 2.07, fill_latencies: 1.87, short_low: 0.928,
    short_high: 2.28, long_low: 0.928, long_high: 2.28}
  scatter: {
    dram_share: 0.658, element_clocks: 0.402, sharpness: 1.58, fill_latencies: 63.6, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  embedding_backward: {
    dram_share: 0.0535, element_clocks: 0.2, sharpness: 2, fill_latencies: 21.5, short_low: 0.285,
    short_high: 4.65, long_low: 0.285, long_high: 4.65}
  pool: {
    dram_share: 1.62, element_clocks: 0.45, sharpness: 3.12, fill_latencies: 46.9, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  pool_backward: {
    dram_share: 0.24, element_clocks: 1.77, sharpness: 1.44, fill_latencies: 87.3, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  optimizer: {
    dram_share: 0.94, element_clocks: 1.22, sharpness: 1.56, fill_latencies: 116, short_low: 0.575,
    short_high: 3.18, long_low: 0.575, long_high: 3.18}
  foreach: {
    dram_share: 17, element_clocks: 0.0391, sharpness: 2.59, fill_latencies: 2.03, short_low: 0.801,
    short_high: 1.96, long_low: 0.801, long_high: 1.96}
  compiled: {
    dram_share: 0.82, element_clocks: 0.087, sharpness: 3.95, fill_latencies: 2.19,
    short_low: 0.577, short_high: 1.98, long_low: 0.577, long_high: 1.98}
  transfer: {
    dram_share: 0.008, element_clocks: 0.2, sharpness: 2, fill_latencies: 1.79, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  batchnorm_eval_last: {
    dram_share: 0.672, element_clocks: 0.204, sharpness: 1.96, fill_latencies: 7.5,
    short_low: 0.792, short_high: 1.92, long_low: 0.792, long_high: 1.92}
  reduce_rows: {
    dram_share: 0.845, element_clocks: 0.00959, sharpness: 0.531, fill_latencies: 2.2,
    row_clocks: 55.7, rows_per_sm: 14.1, serial_clocks: 741, serial_power: 0.865, short_low: 0.734,
    short_high: 1.72, long_low: 0.616, long_high: 1.85}
  reduce_columns: {
    dram_share: 0.786, element_clocks: 0.00918, sharpness: 0.0361, fill_latencies: 3.18,
    row_clocks: 0.226, rows_per_sm: 13.4, serial_clocks: 546, serial_power: 0.753, short_low: 0.381,
    short_high: 1.36, long_low: 0.573, long_high: 3.25}
  loss: {
    dram_share: 0.95, element_clocks: 0.2, sharpness: 2, fill_latencies: 0.623, row_clocks: 30,
    rows_per_sm: 4, serial_clocks: 650, serial_power: 0.456, short_low: 0.501, short_high: 1.56,
    long_low: 0.483, long_high: 1.57}
  log_softmax: {
    dram_share: 0.529, element_clocks: 0.142, sharpness: 3.37, fill_latencies: 0.401,
    row_clocks: 29.9, rows_per_sm: 4, serial_clocks: 0.977, serial_power: 0.819, short_low: 0.7,
    short_high: 1.5, long_low: 0.7, long_high: 1.5}
  softmax_unaligned: {
    dram_share: 0.507, element_clocks: 0.21, sharpness: 1.05, fill_latencies: 10.4, row_clocks: 30,
    rows_per_sm: 4.56, serial_clocks: 0.665, serial_power: 0.97, short_low: 0.739, short_high: 1.21,
    long_low: 0.739, long_high: 1.21}
  norm_unaligned: {
    dram_share: 0.566, element_clocks: 0.42, sharpness: 0.331, fill_latencies: 8.1,
    row_clocks: 1320, rows_per_sm: 9.67, serial_clocks: 4.34, serial_power: 1, short_low: 0.932,
    short_high: 1.08, long_low: 0.928, long_high: 1.07}
  softmax_narrow: {
    dram_share: 1.2, element_clocks: 0.204, sharpness: 0.45, fill_latencies: 1.44, row_clocks: 13.7,
    rows_per_sm: 35.8, serial_clocks: 3.51, serial_power: 1.05, short_low: 0.883, short_high: 1.13,
    long_low: 0.879, long_high: 1.15}
  layernorm_narrow: {
    dram_share: 0.97, element_clocks: 0.156, sharpness: 1.83, fill_latencies: 3.98, row_clocks: 269,
    rows_per_sm: 4.11, serial_clocks: 10.7, serial_power: 0.841, short_low: 0.841, short_high: 1.09,
    long_low: 0.928, long_high: 1.04}
  rmsnorm_narrow: {
    dram_share: 1.13, element_clocks: 0.108, sharpness: 2.38, fill_latencies: 2.36, row_clocks: 154,
    rows_per_sm: 4.5, serial_clocks: 1.04, serial_power: 1.03, short_low: 0.946, short_high: 1.03,
    long_low: 0.961, long_high: 1.02}
  softmax_warp_backward: {
    dram_share: 1.45, element_clocks: 0.254, sharpness: 1.66, fill_latencies: 4.2, row_clocks: 20.1,
    rows_per_sm: 4.06, serial_clocks: 2.31, serial_power: 1.08, short_low: 0.497, short_high: 1.19,
    long_low: 0.497, long_high: 1.23}
  softmax_backward: {
    dram_share: 0.719, element_clocks: 0.13, sharpness: 0.469, fill_latencies: 12.6,
    row_clocks: 24.7, rows_per_sm: 6.06, serial_clocks: 0.23, serial_power: 1.02, short_low: 0.642,
    short_high: 1.63, long_low: 0.772, long_high: 1.6}
  layernorm_backward: {
    dram_share: 0.441, element_clocks: 0.925, sharpness: 1.26, fill_latencies: 12.8,
    row_clocks: 146, rows_per_sm: 3.98, serial_clocks: 1.31, serial_power: 1.18, short_low: 0.821,
    short_high: 1.7, long_low: 0.792, long_high: 3.96}
  rmsnorm_backward: {
    dram_share: 0.314, element_clocks: 0.164, sharpness: 2.88, fill_latencies: 14.4,
    row_clocks: 196, rows_per_sm: 4, serial_clocks: 1.6, serial_power: 1.14, short_low: 0.614,
    short_high: 4.32, long_low: 0.613, long_high: 4.71}
  batchnorm: {
    dram_share: 1.5, element_clocks: 1.11, sharpness: 11, fill_latencies: 45.8, row_clocks: 39.3,
    rows_per_sm: 0.844, serial_clocks: 0.141, serial_power: 1.18, short_low: 0.545,
    short_high: 2.15, long_low: 0.586, long_high: 2.17}
  batchnorm_last: {
    dram_share: 0.342, element_clocks: 0.213, sharpness: 0.188, fill_latencies: 17.9,
    row_clocks: 22.8, rows_per_sm: 1.82, serial_clocks: 0.114, serial_power: 1.07, short_low: 0.696,
    short_high: 1.41, long_low: 0.645, long_high: 1.14}
  batchnorm_backward: {
    dram_share: 1.34, element_clocks: 1.19, sharpness: 0.692, fill_latencies: 6.32,
    row_clocks: 29.8, rows_per_sm: 3.88, serial_clocks: 2.99, serial_power: 1.01, short_low: 0.702,
    short_high: 1.32, long_low: 0.702, long_high: 1.32}
  batchnorm_backward_last: {
    dram_share: 0.536, element_clocks: 0.215, sharpness: 0.148, fill_latencies: 11.8,
    row_clocks: 26.6, rows_per_sm: 1.65, serial_clocks: 2.52, serial_power: 0.785, short_low: 0.696,
    short_high: 1.3, long_low: 0.664, long_high: 1.22}
  groupnorm: {
    dram_share: 0.302, element_clocks: 0.217, sharpness: 1.63, fill_latencies: 13.7, row_clocks: 30,
    rows_per_sm: 1.94, serial_clocks: 0.0321, serial_power: 1.38, short_low: 0.7, short_high: 1.5,
    long_low: 0.7, long_high: 1.5}
  groupnorm_backward: {
    dram_share: 0.972, element_clocks: 0.197, sharpness: 2, fill_latencies: 72, row_clocks: 29.8,
    rows_per_sm: 2.67, serial_clocks: 1.5, serial_power: 1.09, short_low: 0.7, short_high: 1.5,
    long_low: 0.7, long_high: 1.5}
  batchnorm_eval: {
    dram_share: 0.78, element_clocks: 0.0575, sharpness: 10.6, fill_latencies: 6.4, row_clocks: 158,
    rows_per_sm: 1.95, serial_clocks: 2.05, serial_power: 0.945, short_low: 0.89, short_high: 1.08,
    long_low: 0.921, long_high: 1.06}
  step_matrix: {
    step_share: 1.02, warm_gain: 0.377, warm_l2_share: 0.308, start_launches: 0.805,
    short_low: 0.514, short_high: 1.2, long_low: 0.9, long_high: 1.17}
  step_vector: {
    step_share: 0.985, warm_gain: 0.56, warm_l2_share: 0.716, start_launches: 0.548,
    short_low: 0.751, short_high: 1.46, long_low: 0.882, long_high: 1.14}
