source: calibration
mark: derived
rates: {matrix_share: 0.803, fp32_share: 0.759, copy_share: 0.912}
matmul: {
  cool_share: 1.06, load_bytes_per_clock: 199, store_bytes_per_clock: 14.6, fill_latencies: 2.51,
  merge_launches: 1.6, heat_share: 0.531, heating_us: 106, step_clocks: 108, load_queue: 0.255,
  exposed_stores: 0.783, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 7.49, dram_share: 0.928,
  dram_queue: 0.036, crowd_latencies: 1.93, crowd_kib: 299, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254,
  off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.001, kept_share: 0.5,
  tiles_per_sm: 1, evened_odds: 0.001, short_low: 0.929, short_high: 1.11, long_low: 0.922,
  long_high: 1.16}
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
  matmul_share: 1.55, softmax_clocks: 1360, block_clocks_per_column: 19.5, tail_blocks: 1.16,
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
  row_clocks: 21.5, element_clocks: 0.119, issue_queue: 2.12, dram_queue: 0.18, short_low: 0.92,
  short_high: 1.074, long_low: 0.884, long_high: 1.12}
softmax_registers: {
  row_latencies: 0.561, trip_latencies: 0.902, wide_trip_share: 0.925, warm_share: 0.949,
  row_clocks: 834, element_clocks: 0.129, issue_queue: 0.417, dram_queue: 0.716, short_low: 0.957,
  short_high: 1.075, long_low: 0.754, long_high: 1.07}
softmax_long: {
  row_latencies: 0.564, trip_latencies: 0.943, wide_trip_share: 0.641, warm_share: 0.222,
  row_clocks: 473, element_clocks: 0.132, issue_queue: 9, dram_queue: 0.649, l2_share: 0.875,
  l2_edge: 3.28, short_low: 0.922, short_high: 1.11, long_low: 0.883, long_high: 1.17}
layernorm: {
  row_latencies: 1.46, trip_latencies: 2.71, wide_trip_share: 1.06, warm_share: 0.485,
  row_clocks: 277, element_clocks: 0.0184, issue_queue: 0.861, dram_queue: 0.266, l2_share: 0.491,
  l2_edge: 5.15, short_low: 0.926, short_high: 1.09, long_low: 0.938, long_high: 1.11}
rmsnorm: {
  row_latencies: 0.687, trip_latencies: 2.09, wide_trip_share: 0.796, warm_share: 0.452,
  row_clocks: 108, element_clocks: 0.00611, issue_queue: 0.519, dram_queue: 0.267,
  l2_share: 0.472, l2_edge: 4.78, short_low: 0.942, short_high: 1.17, long_low: 0.889,
  long_high: 1.179}
general: {
  mark: assumed, compute_share: 0.5, dram_share: 1, fill_latencies: 1.5, short_low: 0.9,
  short_high: 1.6, long_low: 0.95, long_high: 1.6}
general_matrix: {
  mark: assumed, compute_share: 0.75, dram_share: 0.85, fill_latencies: 10, short_low: 0.7,
  short_high: 2, long_low: 0.75, long_high: 2.5}
matmul_bias: {
  cool_share: 1.04, load_bytes_per_clock: 219, store_bytes_per_clock: 13.1, fill_latencies: 3.85,
  merge_launches: 1.52, short_low: 0.902, short_high: 1.08, long_low: 0.907, long_high: 1.26}
matmul_older: {
  compute_share: 0.765, load_bytes_per_clock: 59.4, sharpness: 25.8, step_clocks: 321,
  block_clocks: 385, store_bytes_per_clock: 15.4, evened_odds: 0.421, dram_share: 0.653,
  dram_sharpness: 2.26, crowd_kib: 310, fill_latencies: 5.75, crowd_latencies: 1.05,
  sum_bytes_per_clock: 6.65, merge_launches: 2.42, short_low: 0.887, short_high: 1.13,
  long_low: 0.879, long_high: 1.51}
matmul_long: {
  compute_share: 1.13, load_bytes_per_clock: 58, sharpness: 7.85, step_clocks: 32.9,
  block_clocks: 518, store_bytes_per_clock: 3.92, evened_odds: 4.62, dram_share: 0.917,
  dram_sharpness: 5.18, crowd_kib: 474, fill_latencies: 6.56, crowd_latencies: 2.87,
  sum_bytes_per_clock: 11, merge_launches: 0.517, short_low: 0.906, short_high: 1.19,
  long_low: 0.904, long_high: 1.23}
matmul_vocabulary: {
  compute_share: 0.35, load_bytes_per_clock: 6.82, sharpness: 4.09, step_clocks: 19.4,
  block_clocks: 2290, store_bytes_per_clock: 49.8, evened_odds: 1.04, dram_share: 0.899,
  dram_sharpness: 0.53, crowd_kib: 768, fill_latencies: 0.509, crowd_latencies: 6.12,
  sum_bytes_per_clock: 87, merge_launches: 0.378, width_gain: 3.31, off_sector_stores: 28.8,
  short_low: 0.851, short_high: 1.22, long_low: 0.844, long_high: 1.22}
bmm: {
  compute_share: 1.19, load_bytes_per_clock: 92.1, sharpness: 11.3, step_clocks: 129,
  block_clocks: 2840, store_bytes_per_clock: 134, evened_odds: 1.9, dram_share: 0.929,
  dram_sharpness: 6.11, crowd_kib: 4340, fill_latencies: 0.434, crowd_latencies: 5.59,
  sum_bytes_per_clock: 8, merge_launches: 1.5, short_low: 0.885, short_high: 1.16,
  long_low: 0.901, long_high: 1.1}
bmm_ragged: {
  compute_share: 0.834, block_clocks: 281, fill_latencies: 0.441, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
bmm_unaligned: {
  compute_share: 0.364, load_bytes_per_clock: 6.87, sharpness: 6.04, step_clocks: 767,
  block_clocks: 9440, store_bytes_per_clock: 72.7, evened_odds: 0.441, dram_share: 0.749,
  dram_sharpness: 1.62, crowd_kib: 1040, fill_latencies: 1.01, crowd_latencies: 1.32,
  sum_bytes_per_clock: 14.4, merge_launches: 22.8, width_gain: 3.7, short_low: 0.556,
  short_high: 1.45, long_low: 0.705, long_high: 1.55}
conv: {
  compute_share: 1.26, load_bytes_per_clock: 41.1, sharpness: 7.1, step_clocks: 92.3,
  block_clocks: 652, store_bytes_per_clock: 14.7, evened_odds: 1.11, dram_share: 0.944,
  dram_sharpness: 4.57, crowd_kib: 20400, fill_latencies: 8.23, crowd_latencies: 20.4,
  sum_bytes_per_clock: 6.53, merge_launches: 18.4, stride_cost: 0.00669, turn_launches: 5.41,
  turn_passes: 1.96, short_low: 0.78, short_high: 1.3, long_low: 0.776, long_high: 1.63}
conv_1x1: {
  compute_share: 1.42, load_bytes_per_clock: 189, sharpness: 1.88, step_clocks: 226,
  block_clocks: 1520, store_bytes_per_clock: 23.4, evened_odds: 3.07, dram_share: 0.931,
  dram_sharpness: 5.79, crowd_kib: 2340, fill_latencies: 1.98, crowd_latencies: 1.91,
  sum_bytes_per_clock: 8, merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2,
  short_low: 0.852, short_high: 1.48, long_low: 0.87, long_high: 1.64}
conv_1x1_strided: {
  compute_share: 2.02, load_bytes_per_clock: 57.1, sharpness: 2.02, step_clocks: 336,
  block_clocks: 388, store_bytes_per_clock: 73.4, evened_odds: 0.626, dram_share: 0.917,
  dram_sharpness: 4.86, crowd_kib: 2930, fill_latencies: 4.33, crowd_latencies: 16.9,
  sum_bytes_per_clock: 7.41, merge_launches: 1.79, stride_cost: 0.18, turn_launches: 0.941,
  turn_passes: 4.31, short_low: 0.73, short_high: 1.68, long_low: 0.846, long_high: 6.82}
conv_large: {
  compute_share: 0.582, load_bytes_per_clock: 33.7, sharpness: 38.1, step_clocks: 186,
  block_clocks: 367, store_bytes_per_clock: 36.7, evened_odds: 0.0635, dram_share: 0.961,
  dram_sharpness: 3.02, crowd_kib: 586, fill_latencies: 27.2, crowd_latencies: 1.37,
  sum_bytes_per_clock: 0.859, merge_launches: 75.9, stride_cost: 0.148, turn_launches: 3,
  turn_passes: 2, short_low: 0.682, short_high: 15.3, long_low: 0.682, long_high: 15.3}
conv_stem: {
  compute_share: 0.159, load_bytes_per_clock: 44.1, sharpness: 0.977, step_clocks: 28.3,
  block_clocks: 222, store_bytes_per_clock: 53.6, evened_odds: 0.0882, dram_share: 0.234,
  dram_sharpness: 3.64, crowd_kib: 482, fill_latencies: 3.45, crowd_latencies: 2.8,
  sum_bytes_per_clock: 8.08, merge_launches: 1.49, stride_cost: 2, turn_launches: 5.26,
  turn_passes: 0.321, short_low: 0.716, short_high: 1.95, long_low: 0.701, long_high: 2.05}
conv_patch: {
  compute_share: 0.934, load_bytes_per_clock: 5.81, sharpness: 2.14, step_clocks: 2800,
  block_clocks: 521, store_bytes_per_clock: 37.1, evened_odds: 2.03, dram_share: 0.944,
  dram_sharpness: 2.97, crowd_kib: 488, fill_latencies: 3.02, crowd_latencies: 1.93,
  sum_bytes_per_clock: 5.69, merge_launches: 126, stride_cost: 0.23, turn_launches: 2.86,
  turn_passes: 1.96, short_low: 0.807, short_high: 1.65, long_low: 0.807, long_high: 1.65}
conv_grouped: {
  compute_share: 0.99, load_bytes_per_clock: 51.1, sharpness: 2, step_clocks: 29.6,
  block_clocks: 542, store_bytes_per_clock: 26.6, evened_odds: 0.789, dram_share: 0.798,
  dram_sharpness: 1.19, crowd_kib: 528, fill_latencies: 1.66, crowd_latencies: 1.36,
  sum_bytes_per_clock: 8, merge_launches: 1.5, stride_cost: 0.153, turn_launches: 28,
  turn_passes: 1.57, short_low: 0.312, short_high: 3.66, long_low: 0.296, long_high: 4.52}
conv_dx: {
  compute_share: 2.01, load_bytes_per_clock: 83.9, sharpness: 14.3, step_clocks: 800,
  block_clocks: 825, store_bytes_per_clock: 11.2, evened_odds: 0.714, dram_share: 0.711,
  dram_sharpness: 5.92, crowd_kib: 316, fill_latencies: 2.43, crowd_latencies: 0.81,
  sum_bytes_per_clock: 1.59, merge_launches: 1.5, stride_cost: 0.0907, turn_launches: 1.19,
  turn_passes: 2.63, short_low: 0.678, short_high: 1.44, long_low: 0.732, long_high: 1.89}
conv_dw: {
  compute_share: 0.83, load_bytes_per_clock: 280, sharpness: 18.5, step_clocks: 69.2,
  block_clocks: 1000, store_bytes_per_clock: 10.9, evened_odds: 2.54, dram_share: 1.3,
  dram_sharpness: 7.08, crowd_kib: 247, fill_latencies: 5.12, crowd_latencies: 0.899,
  sum_bytes_per_clock: 47.1, merge_launches: 1.83, stride_cost: 6.32, turn_launches: 8.04,
  turn_passes: 2.29, short_low: 0.678, short_high: 1.44, long_low: 0.732, long_high: 1.89}
conv_1x1_first: {
  compute_share: 2.13, load_bytes_per_clock: 47.1, sharpness: 1.59, step_clocks: 276,
  block_clocks: 1070, store_bytes_per_clock: 19.1, evened_odds: 1.18, dram_share: 0.937,
  dram_sharpness: 15.2, crowd_kib: 2540, fill_latencies: 0.731, crowd_latencies: 0.726,
  sum_bytes_per_clock: 8, merge_launches: 1.5, stride_cost: 0.2, turn_launches: 8.08,
  turn_passes: 0.124, short_low: 0.652, short_high: 1.39, long_low: 0.796, long_high: 1.76}
conv_stem_dw: {
  compute_share: 5.86, load_bytes_per_clock: 25, sharpness: 2.61, step_clocks: 32,
  block_clocks: 457, store_bytes_per_clock: 1.69, evened_odds: 0.353, dram_share: 0.168,
  dram_sharpness: 14.6, crowd_kib: 511, fill_latencies: 1.98, crowd_latencies: 3.4,
  sum_bytes_per_clock: 0.914, merge_launches: 3.06, stride_cost: 0.636, turn_launches: 5.62,
  turn_passes: 3.96, short_low: 0.712, short_high: 2.32, long_low: 0.706, long_high: 2.39}
conv_grouped_backward: {
  compute_share: 1.66, load_bytes_per_clock: 156, sharpness: 3.54, step_clocks: 297,
  block_clocks: 2430, store_bytes_per_clock: 27.6, evened_odds: 0.396, dram_share: 0.838,
  dram_sharpness: 4.83, crowd_kib: 497, fill_latencies: 1.81, crowd_latencies: 1.39,
  sum_bytes_per_clock: 10.7, merge_launches: 25.4, stride_cost: 0.0837, turn_launches: 3.37,
  turn_passes: 3.38, short_low: 0.593, short_high: 3.08, long_low: 0.593, long_high: 3.08}
depthwise: {
  element_clocks: 0.34, tap_clocks: 0.00524, tap_power: 1.45, stride_cost: 1.19, dram_share: 1.2,
  dram_sharpness: 2.5, fill_latencies: 6.42, tap_latencies: 0.419, short_low: 0.645,
  short_high: 1.38, long_low: 0.909, long_high: 1.57}
depthwise_dx: {
  element_clocks: 0.184, tap_clocks: 0.0458, tap_power: 0.929, stride_cost: 0.2,
  dram_share: 0.372, dram_sharpness: 3.82, fill_latencies: 18.4, tap_latencies: 0.169,
  short_low: 0.846, short_high: 1.25, long_low: 0.843, long_high: 1.27}
depthwise_dw: {
  element_clocks: 0.179, tap_clocks: 0.0132, tap_power: 1.45, stride_cost: 4.6, dram_share: 1.18,
  dram_sharpness: 3.37, fill_latencies: 3.42, tap_latencies: 0.16, short_low: 0.846,
  short_high: 1.25, long_low: 0.843, long_high: 1.27}
depthwise_first: {
  element_clocks: 0.198, tap_clocks: 0.0487, tap_power: 0.949, stride_cost: 3.54,
  dram_share: 0.437, dram_sharpness: 9.53, fill_latencies: 7.39, tap_latencies: 0.109,
  short_low: 0.699, short_high: 1.5, long_low: 0.699, long_high: 1.5}
depthwise_first_dx: {
  element_clocks: 0.182, tap_clocks: 0.044, tap_power: 0.796, stride_cost: 0.2, dram_share: 0.612,
  dram_sharpness: 3.24, fill_latencies: 4.04, tap_latencies: 0.107, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
depthwise_first_dw: {
  element_clocks: 0.203, tap_clocks: 0.0561, tap_power: 1.5, stride_cost: 10.7, dram_share: 0.926,
  dram_sharpness: 2.93, fill_latencies: 4, tap_latencies: 0.107, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
depthwise_native: {
  element_clocks: 1.8, tap_clocks: 0.0274, tap_power: 1.42, stride_cost: 0.0674,
  dram_share: 0.958, dram_sharpness: 3.04, fill_latencies: 1.69, tap_latencies: 0.1,
  short_low: 0.912, short_high: 1.08, long_low: 0.912, long_high: 1.08}
depthwise_native_dx: {
  element_clocks: 5.23, tap_clocks: 0.0474, tap_power: 1.49, stride_cost: 0.199, dram_share: 0.95,
  dram_sharpness: 3, fill_latencies: 3.21, tap_latencies: 0.0984, short_low: 0.882,
  short_high: 1.6, long_low: 0.882, long_high: 1.6}
depthwise_native_dw: {
  element_clocks: 0.222, tap_clocks: 0.206, tap_power: 0.941, stride_cost: 6.02,
  dram_share: 0.948, dram_sharpness: 2.99, fill_latencies: 3.21, tap_latencies: 0.0984,
  short_low: 0.882, short_high: 1.6, long_low: 0.882, long_high: 1.6}
conv_fallback: {
  mark: assumed, compute_share: 0.00106, short_low: 0.699, short_high: 1.5, long_low: 0.699,
  long_high: 1.5}
attention_chunk: {
  matmul_share: 1.58, softmax_clocks: 1240, dram_share: 0.931, dram_sharpness: 3.12,
  fill_latencies: 10.3, block_clocks: 2030, split_share: 1.02, split_clocks: 753,
  merge_launches: 4.78, short_low: 0.916, short_high: 1.09, long_low: 0.92, long_high: 1.09}
attention_cudnn: {
  matmul_share: 1.18, softmax_clocks: 1730, dram_share: 0.715, dram_sharpness: 4.28,
  fill_latencies: 8.68, mask_clocks: 9950, dropout_clocks: 3540, block_clocks_per_column: 31.4,
  tail_blocks: 0.0946, short_low: 0.557, short_high: 1.21, long_low: 0.557, long_high: 1.21}
attention_cudnn_backward: {
  matmul_share: 0.345, softmax_clocks: 2960, dram_share: 1.14, dram_sharpness: 3.64,
  fill_latencies: 9.98, mask_clocks: 9950, dropout_clocks: 2180, block_clocks_per_column: 229,
  tail_blocks: 0.571, short_low: 0.812, short_high: 1.23, long_low: 0.812, long_high: 1.22}
attention_flash: {
  matmul_share: 0.852, softmax_clocks: 3020, dram_share: 0.943, dram_sharpness: 2.75,
  fill_latencies: 3.74, mask_clocks: 100, dropout_clocks: 2110, block_clocks_per_column: 65.9,
  tail_blocks: 0.453, short_low: 0.664, short_high: 1.3, long_low: 0.711, long_high: 1.43}
attention_flash_backward: {
  matmul_share: 0.149, softmax_clocks: 3290, dram_share: 1.1, dram_sharpness: 3.57,
  fill_latencies: 0.633, mask_clocks: 100, dropout_clocks: 178, block_clocks_per_column: 350,
  tail_blocks: 0.426, short_low: 0.574, short_high: 1.24, long_low: 0.574, long_high: 1.24}
attention_efficient: {
  matmul_share: 0.329, softmax_clocks: 1270, dram_share: 0.598, dram_sharpness: 1.13,
  fill_latencies: 3.17, mask_clocks: 1210, dropout_clocks: 1830, block_clocks_per_column: 13.6,
  tail_blocks: 1.96, short_low: 0.525, short_high: 2.01, long_low: 0.672, long_high: 2.08}
attention_efficient_backward: {
  matmul_share: 0.0555, softmax_clocks: 1830, dram_share: 0.94, dram_sharpness: 2.96,
  fill_latencies: 2.16, mask_clocks: 86.6, dropout_clocks: 2800, block_clocks_per_column: 106,
  tail_blocks: 1.36, short_low: 0.562, short_high: 1.45, long_low: 0.562, long_high: 1.45}
vectorized: {
  dram_share: 0.986, element_clocks: 0.35, sharpness: 197, fill_latencies: 0.228,
  short_low: 0.738, short_high: 2.44, long_low: 0.754, long_high: 2.1}
costly: {
  dram_share: 0.998, element_clocks: 0.158, sharpness: 1.94, fill_latencies: 2.19,
  short_low: 0.869, short_high: 1.41, long_low: 0.93, long_high: 1.24}
cast: {
  dram_share: 0.872, element_clocks: 0.609, sharpness: 1.31, fill_latencies: 3.64,
  short_low: 0.657, short_high: 1.43, long_low: 0.664, long_high: 1.42}
strided: {
  dram_share: 1.42, element_clocks: 0.512, sharpness: 0.0377, fill_latencies: 2.99,
  short_low: 0.654, short_high: 1.51, long_low: 0.786, long_high: 1.59}
transposed: {
  dram_share: 0.456, element_clocks: 1.18, sharpness: 0.484, fill_latencies: 2.34,
  short_low: 0.427, short_high: 1.21, long_low: 0.674, long_high: 1.33}
dropout: {
  dram_share: 0.803, element_clocks: 0.225, sharpness: 1.84, fill_latencies: 2.17,
  short_low: 0.833, short_high: 1.13, long_low: 0.833, long_high: 1.13}
cat: {
  dram_share: 1.14, element_clocks: 0.43, sharpness: 1.9, fill_latencies: 0.827, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
cat_strided: {
  dram_share: 0.899, element_clocks: 1.03, sharpness: 1.86, fill_latencies: 3.92,
  short_low: 0.651, short_high: 1.19, long_low: 0.914, long_high: 1.09}
shuffle: {
  dram_share: 0.339, element_clocks: 0.149, sharpness: 2.86, fill_latencies: 5.25,
  short_low: 0.601, short_high: 2.24, long_low: 0.601, long_high: 2.24}
sort: {
  dram_share: 0.949, element_clocks: 0.2, sharpness: 2, fill_latencies: 190, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
embedding: {
  dram_share: 0.863, element_clocks: 0.229, sharpness: 3.12, fill_latencies: 2, short_low: 0.816,
  short_high: 1.36, long_low: 0.763, long_high: 1.88}
scatter: {
  dram_share: 0.664, element_clocks: 0.412, sharpness: 1.59, fill_latencies: 62, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
embedding_backward: {
  dram_share: 0.0541, element_clocks: 0.2, sharpness: 2, fill_latencies: 20.3, short_low: 0.439,
  short_high: 4.19, long_low: 0.439, long_high: 4.19}
pool: {
  dram_share: 1.63, element_clocks: 0.445, sharpness: 3.14, fill_latencies: 45.4,
  short_low: 0.699, short_high: 1.5, long_low: 0.699, long_high: 1.5}
pool_backward: {
  dram_share: 0.242, element_clocks: 1.75, sharpness: 1.44, fill_latencies: 85.4,
  short_low: 0.699, short_high: 1.5, long_low: 0.699, long_high: 1.5}
optimizer: {
  dram_share: 0.95, element_clocks: 1.21, sharpness: 1.56, fill_latencies: 114, short_low: 0.706,
  short_high: 2.98, long_low: 0.706, long_high: 2.98}
foreach: {
  dram_share: 17.4, element_clocks: 0.0382, sharpness: 2.59, fill_latencies: 1.05,
  short_low: 0.776, short_high: 1.95, long_low: 0.776, long_high: 1.95}
compiled: {
  dram_share: 0.811, element_clocks: 0.0897, sharpness: 3.81, fill_latencies: 1.45,
  short_low: 0.609, short_high: 2.09, long_low: 0.609, long_high: 2.09}
transfer: {
  dram_share: 0.00813, element_clocks: 0.2, sharpness: 2, fill_latencies: 0.0716,
  short_low: 0.699, short_high: 1.5, long_low: 0.699, long_high: 1.5}
batchnorm_eval_last: {
  dram_share: 0.681, element_clocks: 0.204, sharpness: 1.96, fill_latencies: 6.6,
  short_low: 0.716, short_high: 1.51, long_low: 0.894, long_high: 2.04}
reduce_rows: {
  dram_share: 0.888, element_clocks: 0.0072, sharpness: 0.302, fill_latencies: 2.05,
  row_clocks: 50.9, rows_per_sm: 14.1, serial_clocks: 655, serial_power: 0.878, short_low: 0.755,
  short_high: 1.81, long_low: 0.641, long_high: 1.86}
reduce_columns: {
  dram_share: 0.886, element_clocks: 0.00591, sharpness: 0.0201, fill_latencies: 2.21,
  row_clocks: 0.298, rows_per_sm: 12.7, serial_clocks: 664, serial_power: 0.722, short_low: 0.56,
  short_high: 1.37, long_low: 0.807, long_high: 1.54}
loss: {
  dram_share: 0.95, element_clocks: 0.2, sharpness: 2, fill_latencies: 0.405, row_clocks: 30,
  rows_per_sm: 4, serial_clocks: 513, serial_power: 0.48, short_low: 0.499, short_high: 1.52,
  long_low: 0.499, long_high: 1.64}
log_softmax: {
  dram_share: 0.535, element_clocks: 0.142, sharpness: 3.38, fill_latencies: 0.39,
  row_clocks: 29.9, rows_per_sm: 4, serial_clocks: 0.977, serial_power: 0.818, short_low: 0.699,
  short_high: 1.5, long_low: 0.699, long_high: 1.5}
softmax_unaligned: {
  dram_share: 0.557, element_clocks: 0.212, sharpness: 0.967, fill_latencies: 12.8,
  row_clocks: 30, rows_per_sm: 4.66, serial_clocks: 0.363, serial_power: 1.02, short_low: 0.801,
  short_high: 1.25, long_low: 0.801, long_high: 1.25}
norm_unaligned: {
  dram_share: 0.75, element_clocks: 0.628, sharpness: 0.407, fill_latencies: 8.03,
  row_clocks: 1300, rows_per_sm: 10.5, serial_clocks: 4.41, serial_power: 1, short_low: 0.913,
  short_high: 1.09, long_low: 0.926, long_high: 1.08}
softmax_narrow: {
  dram_share: 1.28, element_clocks: 0.18, sharpness: 0.118, fill_latencies: 0.359,
  row_clocks: 11.7, rows_per_sm: 252, serial_clocks: 99.5, serial_power: 0.537, short_low: 0.863,
  short_high: 1.17, long_low: 0.81, long_high: 1.16}
layernorm_narrow: {
  dram_share: 0.949, element_clocks: 0.129, sharpness: 3.69, fill_latencies: 3.51,
  row_clocks: 268, rows_per_sm: 4.68, serial_clocks: 99.5, serial_power: 0.492, short_low: 0.874,
  short_high: 1.08, long_low: 0.946, long_high: 1.05}
rmsnorm_narrow: {
  dram_share: 1.13, element_clocks: 0.0966, sharpness: 2.38, fill_latencies: 2.22,
  row_clocks: 154, rows_per_sm: 5.65, serial_clocks: 1.24, serial_power: 1.09, short_low: 0.91,
  short_high: 1.06, long_low: 0.935, long_high: 1.06}
softmax_warp_backward: {
  dram_share: 1.01, element_clocks: 0.15, sharpness: 8.64, fill_latencies: 0.112,
  row_clocks: 11.7, rows_per_sm: 6.78, serial_clocks: 0.559, serial_power: 1.28, short_low: 0.78,
  short_high: 1.16, long_low: 0.782, long_high: 1.41}
softmax_backward: {
  dram_share: 0.716, element_clocks: 0.194, sharpness: 5.67, fill_latencies: 1.03, row_clocks: 30,
  rows_per_sm: 4.01, serial_clocks: 3.02, serial_power: 0.8, short_low: 0.712, short_high: 1.55,
  long_low: 0.746, long_high: 1.12}
layernorm_backward: {
  dram_share: 0.445, element_clocks: 0.957, sharpness: 1.33, fill_latencies: 12.7,
  row_clocks: 141, rows_per_sm: 3.98, serial_clocks: 1.31, serial_power: 1.18, short_low: 0.763,
  short_high: 1.71, long_low: 0.793, long_high: 4.02}
rmsnorm_backward: {
  dram_share: 0.314, element_clocks: 0.164, sharpness: 2.88, fill_latencies: 14.4,
  row_clocks: 196, rows_per_sm: 4, serial_clocks: 1.6, serial_power: 1.14, short_low: 0.702,
  short_high: 3.77, long_low: 0.704, long_high: 3.95}
batchnorm: {
  dram_share: 0.95, element_clocks: 0.867, sharpness: 31.1, fill_latencies: 32.3,
  row_clocks: 2980, rows_per_sm: 0.757, serial_clocks: 0.198, serial_power: 1.16,
  short_low: 0.564, short_high: 2, long_low: 0.742, long_high: 2.03}
batchnorm_last: {
  dram_share: 0.346, element_clocks: 0.221, sharpness: 0.0819, fill_latencies: 15.4,
  row_clocks: 23.2, rows_per_sm: 1.94, serial_clocks: 0.0135, serial_power: 1.2, short_low: 0.737,
  short_high: 1.6, long_low: 0.727, long_high: 1.31}
batchnorm_backward: {
  dram_share: 1.28, element_clocks: 1.01, sharpness: 0.549, fill_latencies: 2.34,
  row_clocks: 30.2, rows_per_sm: 3.35, serial_clocks: 2.99, serial_power: 1.01, short_low: 0.699,
  short_high: 1.33, long_low: 0.699, long_high: 1.33}
batchnorm_backward_last: {
  dram_share: 0.466, element_clocks: 0.206, sharpness: 0.421, fill_latencies: 13,
  row_clocks: 28.6, rows_per_sm: 1.94, serial_clocks: 1.31, serial_power: 0.851, short_low: 0.697,
  short_high: 2.1, long_low: 0.678, long_high: 2.12}
groupnorm: {
  dram_share: 0.304, element_clocks: 0.215, sharpness: 1.8, fill_latencies: 13.4, row_clocks: 30,
  rows_per_sm: 1.94, serial_clocks: 0.0347, serial_power: 1.38, short_low: 0.699, short_high: 1.5,
  long_low: 0.699, long_high: 1.5}
groupnorm_backward: {
  dram_share: 0.971, element_clocks: 0.197, sharpness: 2, fill_latencies: 70.7, row_clocks: 29.8,
  rows_per_sm: 2.68, serial_clocks: 1.49, serial_power: 1.09, short_low: 0.699, short_high: 1.5,
  long_low: 0.699, long_high: 1.5}
batchnorm_eval: {
  dram_share: 0.791, element_clocks: 0.0561, sharpness: 8.64, fill_latencies: 5.21,
  row_clocks: 157, rows_per_sm: 1.95, serial_clocks: 2.05, serial_power: 0.944, short_low: 0.834,
  short_high: 1.12, long_low: 0.862, long_high: 1.11}
step_matrix: {
  step_share: 1.02, warm_gain: 0.378, warm_l2_share: 0.308, start_launches: 0.805,
  short_low: 0.516, short_high: 1.21, long_low: 0.897, long_high: 1.19}
step_vector: {
  step_share: 0.996, warm_gain: 0.827, warm_l2_share: 0.608, start_launches: 0.76,
  short_low: 0.75, short_high: 2.41, long_low: 0.892, long_high: 2.09}
all_gather: {source: aiconfigurator, mark: derived, start_us: 4.28, hop_us: 0.844,
  quick_share: 0.416, bulk_us: 16.7, bulk_hop_us: 0.186, share_of_2: 0.552, share_of_4: 0.689,
  share_of_8: 0.788, short_low: 0.882, short_high: 1.19, long_low: 0.88, long_high: 1.09}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 5.04, hop_us: 1.6,
  quick_share: 0.465, bulk_us: 10.9, bulk_hop_us: 3.32, share_of_2: 0.605, share_of_4: 0.768,
  share_of_8: 0.996, short_low: 0.897, short_high: 1.19, long_low: 0.895, long_high: 1.19}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 1.73, hop_us: 0.223,
  quick_share: 0.631, bulk_us: 27.2, bulk_hop_us: 0.38, share_of_2: 0.738, share_of_4: 0.746,
  share_of_8: 0.973, short_low: 0.693, short_high: 1.44, long_low: 0.769, long_high: 1.37}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 5.52, hop_us: 0.259,
  quick_share: 0.538, bulk_us: 15.6, bulk_hop_us: 1.05, share_of_2: 0.628, share_of_4: 0.657,
  share_of_8: 0.715, short_low: 0.79, short_high: 1.96, long_low: 0.763, long_high: 1.78}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 4.32, hop_us: 0.771,
  quick_share: 0.523, bulk_us: 8.43, bulk_hop_us: 0.735, share_of_2: 0.505, share_of_4: 0.645,
  share_of_8: 0.745, short_low: 0.891, short_high: 1.09, long_low: 0.853, long_high: 1.26}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.38, load_bytes_per_clock: 29,
  sharpness: 8.55, step_clocks: 12.1, block_clocks: 602, store_bytes_per_clock: 17.9,
  evened_odds: 6.61, dram_share: 0.976, dram_sharpness: 1.99, crowd_kib: 3.79e+03,
  fill_latencies: 7.02, crowd_latencies: 7.39, sum_bytes_per_clock: 9.91, merge_launches: 1.34,
  serial_clocks: 1.22, serial_power: 1.83, narrowing_passes: 2.27, row_clocks: 0.0772,
  short_low: 0.782, short_high: 1.65, long_low: 0.809, long_high: 1.61}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.938,
  load_bytes_per_clock: 41, sharpness: 11.8, step_clocks: 14, block_clocks: 256,
  store_bytes_per_clock: 34.1, evened_odds: 0.311, dram_share: 0.982, dram_sharpness: 1.31,
  crowd_kib: 6.39e+03, fill_latencies: 4.84, crowd_latencies: 7.71, sum_bytes_per_clock: 1.22,
  merge_launches: 0.589, serial_clocks: 2.11, serial_power: 4.26, narrowing_passes: 1.08,
  row_clocks: 0.0747, short_low: 0.859, short_high: 1.31, long_low: 0.854, long_high: 1.42}
moe: {source: aiconfigurator, mark: derived, compute_share: 0.94, dram_share: 1.05,
  dram_sharpness: 1.55, ends_depth: 94.8, padding_rows: 93.2, padding_power: 0.0795,
  serial_clocks: 3.59, serial_power: 0.123, busiest_deviations: 1.01, width_passes: 0.433,
  inner_passes: 1.2, own_launches: 16.1, every_width_passes: 1.34, every_inner_passes: 7.95,
  expert_clocks: 8.73, short_low: 0.863, short_high: 1.21, long_low: 0.863, long_high: 1.21}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.233, dram_share: 0.188,
  dram_sharpness: 6.73, ends_depth: 220, padding_rows: 156, padding_power: 0.00672,
  serial_clocks: 2.18, serial_power: 1.48, busiest_deviations: 0.977, width_passes: 0.894,
  inner_passes: 1.73, own_launches: 21.4, every_width_passes: 0.389, every_inner_passes: 0.38,
  expert_clocks: 10.7, short_low: 0.75, short_high: 1.24, long_low: 0.75, long_high: 1.24}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.617, dram_share: 0.964,
  dram_sharpness: 1.99, ends_depth: 231, padding_rows: 43.1, padding_power: 0.0847,
  serial_clocks: 4.02, serial_power: 6.46, busiest_deviations: 0.585, width_passes: 0.776,
  inner_passes: 5.24, own_launches: 22.3, every_width_passes: 2.08, every_inner_passes: 0.298,
  expert_clocks: 7.93, short_low: 0.842, short_high: 1.24, long_low: 0.842, long_high: 1.24}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.616, dram_share: 1.53,
  dram_sharpness: 1.75, ends_depth: 109, padding_rows: 35.9, padding_power: 0.0905,
  serial_clocks: 3.75, serial_power: 0.126, busiest_deviations: 0.533, width_passes: 0.429,
  inner_passes: 1.2, every_width_passes: 1.3, every_inner_passes: 64.4, own_launches: 17.3,
  expert_clocks: 8.77, short_low: 0.723, short_high: 1.2, long_low: 0.723, long_high: 1.2}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 1.23, dram_share: 1.06,
  dram_sharpness: 1.57, ends_depth: 48, padding_rows: 92.3, padding_power: 0.105,
  serial_clocks: 9.81, serial_power: 0.121, busiest_deviations: 1.61, width_passes: 0.428,
  inner_passes: 1.19, every_width_passes: 0.848, every_inner_passes: 1.01, own_launches: 8.18,
  expert_clocks: 8.66, short_low: 0.653, short_high: 1.51, long_low: 0.653, long_high: 1.51}
