# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: calibration
mark: derived
rates: {source: calibration, mark: derived, matrix_share: 0.803, fp32_share: 0.759, copy_share: 0.912}
matmul: {source: calibration, mark: derived, cool_share: 1.07, load_bytes_per_clock: 233.0, store_bytes_per_clock: 14.9,
  fill_latencies: 2.56, merge_launches: 1.55, heat_share: 0.583, heating_us: 89.5, step_clocks: 115.0,
  load_queue: 0.298, exposed_stores: 0.745, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 6.33, dram_share: 0.93,
  dram_queue: 0.037, crowd_latencies: 1.9, crowd_kib: 302.0, off_sector_loads: 0.951, off_sector_stores: 0.598,
  off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132,
  reread_share: 0.000851, kept_share: 0.515, tiles_per_sm: 1.03, evened_odds: 0.00115, short_low: 0.928,
  short_high: 1.12, long_low: 0.921, long_high: 1.17}
matmul_fp8: {source: calibration, mark: derived, cool_share: 1.05, load_bytes_per_clock: 251.0, store_bytes_per_clock: 10.6,
  fill_latencies: 3.4, merge_launches: 1.81, short_low: 0.919, short_high: 1.12, long_low: 0.863,
  long_high: 1.26}
matmul_tf32: {source: calibration, mark: derived, cool_share: 1.1, load_bytes_per_clock: 2880.0, store_bytes_per_clock: 15.3,
  fill_latencies: 7.31, merge_launches: 1.3, short_low: 0.881, short_high: 1.19, long_low: 0.83, long_high: 1.2}
matmul_fp32: {source: calibration, mark: derived, cool_share: 0.874, load_bytes_per_clock: 120.0,
  store_bytes_per_clock: 6.88, fill_latencies: 13.0, merge_launches: 2.49, short_low: 0.769, short_high: 1.18,
  long_low: 0.859, long_high: 1.27}
matmul_unaligned: {source: calibration, mark: derived, cool_share: 0.31, load_bytes_per_clock: 9.9,
  store_bytes_per_clock: 15.2, fill_latencies: 11.3, merge_launches: 0.267, width_gain: 1.63, short_low: 0.74,
  short_high: 1.23, long_low: 0.771, long_high: 1.28}
attention_prefill: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1220.0,
  block_clocks_per_column: 21.1, tail_blocks: 1.08, dram_queue: 0.0239, fill_latencies: 11.7, short_low: 0.9,
  short_high: 1.08, long_low: 0.936, long_high: 1.08}
attention_decode: {source: calibration, mark: derived, load_bytes_per_clock: 28.6, block_clocks: 344.0,
  dram_share: 0.978, dram_queue: 0.0389, fill_latencies: 6.71, merge_launches: 1.59, short_low: 0.926,
  short_high: 1.11, long_low: 0.959, long_high: 1.08}
gelu: {source: calibration, mark: derived, dram_share: 1.0, fill_latencies: 1.11, crowd_latencies: 0.186,
  crowd_elements: 6400000.0, tanh_clocks: 0.281, erf_clocks: 0.329, dram_queue: 0.00119, short_low: 0.932,
  short_high: 1.16, long_low: 0.992, long_high: 1.09}
add: {source: calibration, mark: derived, dram_share: 1.01, fill_latencies: 0.692, crowd_latencies: 0.733,
  crowd_elements: 7040000.0, short_low: 0.949, short_high: 1.19, long_low: 0.99, long_high: 1.01}
softmax_warp: {source: calibration, mark: derived, row_latencies: 0.0712, trip_latencies: 0.421, wide_trip_share: 0.628,
  warm_share: 0.672, row_clocks: 17.4, element_clocks: 0.081, issue_queue: 2.61, dram_queue: 0.223,
  short_low: 0.93, short_high: 1.08, long_low: 0.891, long_high: 1.08}
softmax_registers: {source: calibration, mark: derived, row_latencies: 0.491, trip_latencies: 0.904,
  wide_trip_share: 0.921, warm_share: 0.938, row_clocks: 750.0, element_clocks: 0.0494, issue_queue: 0.763,
  dram_queue: 0.797, short_low: 0.956, short_high: 1.07, long_low: 0.775, long_high: 1.08}
softmax_long: {source: calibration, mark: derived, row_latencies: 0.253, trip_latencies: 0.494, wide_trip_share: 0.654,
  warm_share: 0.227, row_clocks: 653.0, element_clocks: 0.0975, issue_queue: 25.5, dram_queue: 0.603,
  l2_share: 0.974, l2_edge: 2.37, short_low: 0.927, short_high: 1.12, long_low: 0.904, long_high: 1.13}
layernorm: {source: calibration, mark: derived, row_latencies: 1.59, trip_latencies: 2.72, wide_trip_share: 1.05,
  warm_share: 0.522, row_clocks: 271.0, element_clocks: 0.00962, issue_queue: 0.626, dram_queue: 0.348,
  l2_share: 0.524, l2_edge: 4.51, short_low: 0.94, short_high: 1.07, long_low: 0.936, long_high: 1.08}
rmsnorm: {source: calibration, mark: derived, row_latencies: 0.548, trip_latencies: 2.13, wide_trip_share: 0.772,
  warm_share: 0.463, row_clocks: 105.0, element_clocks: 0.00334, issue_queue: 0.333, dram_queue: 0.374,
  l2_share: 0.493, l2_edge: 6.07, short_low: 0.955, short_high: 1.19, long_low: 0.914, long_high: 1.13}
general: {mark: assumed, compute_share: 0.5, dram_share: 1, fill_latencies: 1.5, short_low: 0.9, short_high: 1.6,
  long_low: 0.95, long_high: 1.6}
general_matrix: {mark: assumed, compute_share: 0.75, dram_share: 0.85, fill_latencies: 10, short_low: 0.7,
  short_high: 2, long_low: 0.75, long_high: 2.5}
matmul_bias: {source: calibration, mark: derived, cool_share: 1.01, load_bytes_per_clock: 286.0, store_bytes_per_clock: 14.1,
  fill_latencies: 3.91, merge_launches: 1.48, short_low: 0.955, short_high: 1.07, long_low: 0.879,
  long_high: 1.26}
matmul_older: {source: calibration, mark: derived, compute_share: 0.739, load_bytes_per_clock: 52.1,
  sharpness: 19.8, step_clocks: 273.0, block_clocks: 346.0, store_bytes_per_clock: 11.8, evened_odds: 0.458,
  dram_share: 0.856, dram_sharpness: 1.66, crowd_kib: 590.0, fill_latencies: 4.86, crowd_latencies: 2.47,
  sum_bytes_per_clock: 6.3, merge_launches: 2.94, short_low: 0.842, short_high: 1.17, long_low: 0.867,
  long_high: 1.47}
matmul_long: {source: calibration, mark: derived, compute_share: 1.16, load_bytes_per_clock: 64.3,
  sharpness: 7.78, step_clocks: 66.0, block_clocks: 634.0, store_bytes_per_clock: 2.89, evened_odds: 8.13,
  dram_share: 0.918, dram_sharpness: 4.71, crowd_kib: 408.0, fill_latencies: 7.04, crowd_latencies: 2.81,
  sum_bytes_per_clock: 15.6, merge_launches: 0.387, short_low: 0.911, short_high: 1.18, long_low: 0.91,
  long_high: 1.19}
matmul_vocabulary: {source: calibration, mark: derived, compute_share: 0.315, load_bytes_per_clock: 6.59,
  sharpness: 8.86, step_clocks: 5.8, block_clocks: 3170.0, store_bytes_per_clock: 149.0, evened_odds: 3.21,
  dram_share: 0.916, dram_sharpness: 0.689, crowd_kib: 1890.0, fill_latencies: 0.174, crowd_latencies: 6.88,
  sum_bytes_per_clock: 34.2, merge_launches: 0.646, width_gain: 2.28, off_sector_stores: 10.2, odd_nt_cost: 0.419,
  short_low: 0.809, short_high: 1.16, long_low: 0.758, long_high: 1.16}
bmm: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 95.1, sharpness: 15.5,
  step_clocks: 144.0, block_clocks: 832.0, store_bytes_per_clock: 29.5, evened_odds: 0.965, dram_share: 0.918,
  dram_sharpness: 4.85, crowd_kib: 1250.0, fill_latencies: 2.05, crowd_latencies: 2.41, sum_bytes_per_clock: 7.9,
  merge_launches: 1.74, short_low: 0.919, short_high: 1.18, long_low: 0.899, long_high: 1.08}
bmm_ragged: {source: calibration, mark: derived, compute_share: 0.819, block_clocks: 288.0, fill_latencies: 23.8,
  short_low: 0.734, short_high: 1.45, long_low: 0.824, long_high: 1.42}
bmm_unaligned: {source: calibration, mark: derived, compute_share: 0.322, load_bytes_per_clock: 8.61,
  sharpness: 1.71, step_clocks: 883.0, block_clocks: 63.3, store_bytes_per_clock: 61.2, evened_odds: 0.194,
  dram_share: 0.576, dram_sharpness: 7.97, crowd_kib: 2410.0, fill_latencies: 1.36, crowd_latencies: 10.5,
  sum_bytes_per_clock: 9.39, merge_launches: 25.8, width_gain: 4.48, off_sector_stores: 5.48, odd_nt_cost: 0.166,
  short_low: 0.646, short_high: 1.84, long_low: 0.703, long_high: 1.86}
conv: {source: calibration, mark: derived, compute_share: 1.19, load_bytes_per_clock: 40.9, sharpness: 8.28,
  step_clocks: 77.1, block_clocks: 1010.0, store_bytes_per_clock: 15.9, evened_odds: 0.631, dram_share: 0.895,
  dram_sharpness: 6.46, crowd_kib: 14900.0, fill_latencies: 7.4, crowd_latencies: 17.3, sum_bytes_per_clock: 8.03,
  merge_launches: 19.6, stride_cost: 0.00667, turn_launches: 3.0, turn_passes: 2.0, short_low: 0.815,
  short_high: 1.56, long_low: 0.751, long_high: 1.53}
conv_1x1: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 87.4, sharpness: 13.9,
  step_clocks: 189.0, block_clocks: 1320.0, store_bytes_per_clock: 40.9, evened_odds: 3.88, dram_share: 0.928,
  dram_sharpness: 2.72, crowd_kib: 639.0, fill_latencies: 1.7, crowd_latencies: 1.94, sum_bytes_per_clock: 8.0,
  merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3.0, turn_passes: 2.0, short_low: 0.898, short_high: 1.52,
  long_low: 0.888, long_high: 1.37}
conv_1x1_strided: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 101.0,
  sharpness: 5.38, step_clocks: 375.0, block_clocks: 433.0, store_bytes_per_clock: 96.1, evened_odds: 0.365,
  dram_share: 0.9, dram_sharpness: 5.52, crowd_kib: 2690.0, fill_latencies: 4.0, crowd_latencies: 17.3,
  sum_bytes_per_clock: 7.34, merge_launches: 1.87, stride_cost: 0.141, turn_launches: 1.45, turn_passes: 5.3,
  short_low: 0.732, short_high: 5.78, long_low: 0.838, long_high: 1.47}
conv_large: {source: calibration, mark: derived, compute_share: 1.17, load_bytes_per_clock: 26.7,
  sharpness: 5.19, step_clocks: 69.0, block_clocks: 666.0, store_bytes_per_clock: 28.2, evened_odds: 0.257,
  dram_share: 0.461, dram_sharpness: 1.08, crowd_kib: 484.0, fill_latencies: 21.7, crowd_latencies: 0.709,
  sum_bytes_per_clock: 1.11, merge_launches: 203.0, stride_cost: 0.0958, turn_launches: 0.577, turn_passes: 1.31,
  short_low: 0.636, short_high: 16.0, long_low: 0.625, long_high: 16.3}
conv_stem: {source: calibration, mark: derived, compute_share: 0.168, load_bytes_per_clock: 72.5,
  sharpness: 5.37, step_clocks: 55.1, block_clocks: 787.0, store_bytes_per_clock: 14.2, evened_odds: 1.55,
  dram_share: 0.464, dram_sharpness: 0.396, crowd_kib: 964.0, fill_latencies: 1.9, crowd_latencies: 16.4,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 1.3, turn_launches: 0.411, turn_passes: 0.208,
  short_low: 0.404, short_high: 1.66, long_low: 0.386, long_high: 1.68}
conv_patch: {source: calibration, mark: derived, compute_share: 0.756, load_bytes_per_clock: 4.66,
  sharpness: 9.05, step_clocks: 61.9, block_clocks: 488.0, store_bytes_per_clock: 99.4, evened_odds: 1.67,
  dram_share: 0.491, dram_sharpness: 4.53, crowd_kib: 530.0, fill_latencies: 14.3, crowd_latencies: 4.63,
  sum_bytes_per_clock: 0.631, merge_launches: 38.8, stride_cost: 0.206, turn_launches: 2.57, turn_passes: 2.44,
  short_low: 0.376, short_high: 1.71, long_low: 0.376, long_high: 1.71}
conv_grouped: {source: calibration, mark: derived, compute_share: 0.242, load_bytes_per_clock: 93.4,
  sharpness: 3.81, step_clocks: 24.6, block_clocks: 264.0, store_bytes_per_clock: 120.0, evened_odds: 0.663,
  dram_share: 0.311, dram_sharpness: 17.9, crowd_kib: 445.0, fill_latencies: 7.91, crowd_latencies: 0.891,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.192, turn_launches: 7.87, turn_passes: 0.391,
  short_low: 0.567, short_high: 6.42, long_low: 0.567, long_high: 6.42}
conv_dx: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 52.4, sharpness: 16.5,
  step_clocks: 458.0, block_clocks: 280.0, store_bytes_per_clock: 18.6, evened_odds: 3.15, dram_share: 0.959,
  dram_sharpness: 15.9, crowd_kib: 380.0, fill_latencies: 1.57, crowd_latencies: 2.47, sum_bytes_per_clock: 3.83,
  merge_launches: 4.7, stride_cost: 0.604, turn_launches: 4.88, turn_passes: 2.43, short_low: 0.711,
  short_high: 1.99, long_low: 0.78, long_high: 1.48}
conv_dw: {source: calibration, mark: derived, compute_share: 0.716, load_bytes_per_clock: 33.6, sharpness: 19.9,
  step_clocks: 253.0, block_clocks: 417.0, store_bytes_per_clock: 3.5, evened_odds: 29.1, dram_share: 0.836,
  dram_sharpness: 2.5, crowd_kib: 470.0, fill_latencies: 1.23, crowd_latencies: 3.06, sum_bytes_per_clock: 128.0,
  merge_launches: 3.15, stride_cost: 0.213, turn_launches: 5.01, turn_passes: 2.48, short_low: 0.573,
  short_high: 3.28, long_low: 0.664, long_high: 1.81}
conv_1x1_first: {source: calibration, mark: derived, compute_share: 1, load_bytes_per_clock: 60, sharpness: 3,
  step_clocks: 100, block_clocks: 600, store_bytes_per_clock: 20, evened_odds: 1, dram_share: 0.95,
  dram_sharpness: 4, crowd_kib: 500, fill_latencies: 3, crowd_latencies: 2, sum_bytes_per_clock: 8,
  merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2, short_low: 0.638, short_high: 1.7,
  long_low: 0.656, long_high: 1.96}
conv_stem_dw: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 13.3,
  sharpness: 33.9, step_clocks: 63.6, block_clocks: 464.0, store_bytes_per_clock: 55.4, evened_odds: 0.158,
  dram_share: 0.313, dram_sharpness: 1.63, crowd_kib: 614.0, fill_latencies: 8.55, crowd_latencies: 5.63,
  sum_bytes_per_clock: 0.498, merge_launches: 11.4, stride_cost: 0.118, turn_launches: 4.92, turn_passes: 2.26,
  short_low: 0.466, short_high: 1.77, long_low: 0.466, long_high: 1.77}
conv_grouped_backward: {source: calibration, mark: derived, compute_share: 0.201, load_bytes_per_clock: 42.9,
  sharpness: 9.39, step_clocks: 357.0, block_clocks: 109.0, store_bytes_per_clock: 85.5, evened_odds: 0.149,
  dram_share: 0.803, dram_sharpness: 4.59, crowd_kib: 355.0, fill_latencies: 34.0, crowd_latencies: 2.34,
  sum_bytes_per_clock: 4.2, merge_launches: 15.1, stride_cost: 2.0, turn_launches: 1.96, turn_passes: 0.24,
  short_low: 0.344, short_high: 6.09, long_low: 0.343, long_high: 5.83}
depthwise: {source: calibration, mark: derived, element_clocks: 0.243, tap_clocks: 0.0226, tap_power: 1.08,
  stride_cost: 1.22, dram_share: 1.09, dram_sharpness: 11.4, fill_latencies: 6.77, tap_latencies: 0.429,
  short_low: 0.641, short_high: 1.4, long_low: 0.887, long_high: 1.77}
depthwise_dx: {source: calibration, mark: derived, element_clocks: 0.657, tap_clocks: 0.00419, tap_power: 1.75,
  stride_cost: 3.87, dram_share: 1.1, dram_sharpness: 4.49, fill_latencies: 0.167, tap_latencies: 0.201,
  short_low: 0.728, short_high: 1.26, long_low: 0.866, long_high: 1.25}
depthwise_dw: {source: calibration, mark: derived, element_clocks: 0.049, tap_clocks: 0.0246, tap_power: 0.977,
  stride_cost: 0.856, dram_share: 0.78, dram_sharpness: 0.133, fill_latencies: 14.7, tap_latencies: 0.592,
  short_low: 0.518, short_high: 3.15, long_low: 0.58, long_high: 5.32}
depthwise_first: {source: calibration, mark: derived, element_clocks: 0.114, tap_clocks: 0.022, tap_power: 1.54,
  stride_cost: 0.102, dram_share: 0.389, dram_sharpness: 21.8, fill_latencies: 0.619, tap_latencies: 0.143,
  short_low: 0.779, short_high: 2.28, long_low: 0.779, long_high: 2.28}
depthwise_first_dx: {source: calibration, mark: derived, element_clocks: 0.398, tap_clocks: 0.0324,
  tap_power: 1.42, stride_cost: 4.45, dram_share: 0.0734, dram_sharpness: 0.407, fill_latencies: 0.778,
  tap_latencies: 0.0986, short_low: 0.122, short_high: 2.44, long_low: 0.12, long_high: 2.46}
depthwise_first_dw: {source: calibration, mark: derived, element_clocks: 0.163, tap_clocks: 0.0647,
  tap_power: 1.43, stride_cost: 0.108, dram_share: 0.218, dram_sharpness: 19.3, fill_latencies: 0.753,
  tap_latencies: 0.541, short_low: 0.434, short_high: 2.65, long_low: 0.434, long_high: 2.65}
depthwise_native: {source: calibration, mark: derived, element_clocks: 1.94, tap_clocks: 0.0226, tap_power: 1.46,
  stride_cost: 0.112, dram_share: 0.63, dram_sharpness: 4.24, fill_latencies: 0.325, tap_latencies: 0.119,
  short_low: 0.877, short_high: 1.11, long_low: 0.899, long_high: 1.07}
depthwise_native_dx: {source: calibration, mark: derived, element_clocks: 0.84, tap_clocks: 0.0916,
  tap_power: 1.21, stride_cost: 5.81, dram_share: 0.0829, dram_sharpness: 40.4, fill_latencies: 0.829,
  tap_latencies: 0.161, short_low: 0.526, short_high: 1.28, long_low: 0.51, long_high: 1.4}
depthwise_native_dw: {source: calibration, mark: derived, element_clocks: 1.37, tap_clocks: 0.238,
  tap_power: 1.1, stride_cost: 0.025, dram_share: 0.513, dram_sharpness: 3.16, fill_latencies: 8.92,
  tap_latencies: 0.0597, short_low: 0.515, short_high: 2.04, long_low: 0.498, long_high: 2.07}
conv_fallback: {source: calibration, mark: derived, compute_share: 0.002, short_low: 0.5, short_high: 2.0,
  long_low: 0.5, long_high: 2.0}
attention_chunk: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1060.0,
  dram_share: 0.927, dram_sharpness: 3.16, fill_latencies: 7.46, block_clocks: 2560.0, split_share: 1.05,
  split_clocks: 798.0, merge_launches: 5.77, short_low: 0.916, short_high: 1.08, long_low: 0.916,
  long_high: 1.08}
attention_cudnn: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1380.0,
  dram_share: 1.1, dram_sharpness: 5.15, fill_latencies: 8.93, mask_clocks: 1940.0, dropout_clocks: 3830.0,
  block_clocks_per_column: 36.2, tail_blocks: 0.646, short_low: 0.848, short_high: 2.42, long_low: 0.871,
  long_high: 2.63}
attention_cudnn_backward: {source: calibration, mark: derived, matmul_share: 0.431, softmax_clocks: 3870.0,
  dram_share: 1.1, dram_sharpness: 0.704, fill_latencies: 10.0, mask_clocks: 3460.0, dropout_clocks: 2390.0,
  block_clocks_per_column: 215.0, tail_blocks: 0.573, short_low: 0.788, short_high: 1.25, long_low: 0.788,
  long_high: 1.25}
attention_flash: {source: calibration, mark: derived, matmul_share: 0.481, softmax_clocks: 1560.0,
  dram_share: 1.08, dram_sharpness: 8.29, fill_latencies: 4.98, mask_clocks: 300.0, dropout_clocks: 905.0,
  block_clocks_per_column: 56.6, tail_blocks: 1.1, short_low: 0.711, short_high: 1.4, long_low: 0.731,
  long_high: 1.4}
attention_flash_backward: {source: calibration, mark: derived, matmul_share: 0.169, softmax_clocks: 3500.0,
  dram_share: 0.996, dram_sharpness: 4.16, fill_latencies: 3.12, mask_clocks: 300.0, dropout_clocks: 1770.0,
  block_clocks_per_column: 299.0, tail_blocks: 0.41, short_low: 0.741, short_high: 1.23, long_low: 0.739,
  long_high: 1.23}
attention_efficient: {source: calibration, mark: derived, matmul_share: 0.578, softmax_clocks: 1330.0,
  dram_share: 1.01, dram_sharpness: 4.5, fill_latencies: 0.714, mask_clocks: 587.0, dropout_clocks: 1860.0,
  block_clocks_per_column: 53.4, tail_blocks: 2.28, short_low: 0.633, short_high: 1.94, long_low: 0.632,
  long_high: 1.95}
attention_efficient_backward: {source: calibration, mark: derived, matmul_share: 0.0929, softmax_clocks: 3050.0,
  dram_share: 0.931, dram_sharpness: 3.96, fill_latencies: 0.823, mask_clocks: 18.0, dropout_clocks: 3390.0,
  block_clocks_per_column: 98.4, tail_blocks: 2.53, short_low: 0.55, short_high: 1.83, long_low: 0.55,
  long_high: 1.83}
vectorized: {source: calibration, mark: derived, dram_share: 0.987, element_clocks: 0.0721, sharpness: 6.77,
  fill_latencies: 0.532, short_low: 0.7, short_high: 3.14, long_low: 0.899, long_high: 1.22}
costly: {source: calibration, mark: derived, dram_share: 0.993, element_clocks: 0.156, sharpness: 3.78,
  fill_latencies: 1.83, short_low: 0.769, short_high: 1.64, long_low: 0.942, long_high: 1.15}
cast: {source: calibration, mark: derived, dram_share: 0.735, element_clocks: 0.799, sharpness: 27.7,
  fill_latencies: 4.36, short_low: 0.575, short_high: 1.31, long_low: 0.902, long_high: 1.11}
strided: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.586, sharpness: 0.417,
  fill_latencies: 1.81, short_low: 0.711, short_high: 1.68, long_low: 0.773, long_high: 1.77}
transposed: {source: calibration, mark: derived, dram_share: 1.08, element_clocks: 1.9, sharpness: 0.994,
  fill_latencies: 1.23, short_low: 0.789, short_high: 1.31, long_low: 0.622, long_high: 1.09}
dropout: {source: calibration, mark: derived, dram_share: 0.859, element_clocks: 0.357, sharpness: 2.41,
  fill_latencies: 2.21, short_low: 0.826, short_high: 1.12, long_low: 0.862, long_high: 1.12}
cat: {source: calibration, mark: derived, dram_share: 0.944, element_clocks: 0.135, sharpness: 4.35,
  fill_latencies: 0.658, short_low: 0.756, short_high: 1.43, long_low: 0.756, long_high: 1.43}
cat_strided: {source: calibration, mark: derived, dram_share: 0.369, element_clocks: 0.858, sharpness: 2.19,
  fill_latencies: 1.55, short_low: 0.723, short_high: 1.36, long_low: 0.585, long_high: 1.79}
shuffle: {source: calibration, mark: derived, dram_share: 0.553, element_clocks: 1.54, sharpness: 6.43,
  fill_latencies: 8.12, short_low: 0.488, short_high: 1.44, long_low: 0.407, long_high: 1.83}
sort: {source: calibration, mark: derived, dram_share: 0.0536, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 182.0, short_low: 0.431, short_high: 1.1, long_low: 0.431, long_high: 1.1}
embedding: {source: calibration, mark: derived, dram_share: 0.904, element_clocks: 0.00502, sharpness: 15.1,
  fill_latencies: 1.68, row_clocks: 156.0, short_low: 0.782, short_high: 1.45, long_low: 0.895, long_high: 1.13}
scatter: {source: calibration, mark: derived, dram_share: 0.362, element_clocks: 1.85, sharpness: 53.2,
  fill_latencies: 11.6, short_low: 0.352, short_high: 7.1, long_low: 0.715, long_high: 1.65}
embedding_backward: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 3.64, sharpness: 0.463,
  fill_latencies: 227.0, row_clocks: 14.9, rows_per_sm: 15.7, serial_clocks: 12.8, serial_power: 1.11,
  short_low: 0.883, short_high: 1.35, long_low: 0.883, long_high: 1.35}
pool: {source: calibration, mark: derived, dram_share: 0.803, element_clocks: 0.211, sharpness: 1.34,
  fill_latencies: 13.0, short_low: 0.341, short_high: 4.65, long_low: 0.741, long_high: 1.43}
pool_backward: {source: calibration, mark: derived, dram_share: 0.495, element_clocks: 0.211, sharpness: 0.696,
  fill_latencies: 8.33, short_low: 0.478, short_high: 7.92, long_low: 0.46, long_high: 1.8}
optimizer: {source: calibration, mark: derived, dram_share: 0.889, element_clocks: 1.17, sharpness: 2.24,
  fill_latencies: 44.9, short_low: 0.807, short_high: 1.34, long_low: 0.807, long_high: 1.34}
foreach: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.2, sharpness: 3,
  fill_latencies: 3, short_low: 0.566, short_high: 3.75, long_low: 0.533, long_high: 1.48}
compiled: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.352, sharpness: 73.4,
  fill_latencies: 0.372, short_low: 0.693, short_high: 1.56, long_low: 0.723, long_high: 1.45}
batchnorm_eval_last: {source: calibration, mark: derived, dram_share: 0.667, element_clocks: 0.156,
  sharpness: 3.97, fill_latencies: 8.03, short_low: 0.766, short_high: 1.8, long_low: 0.74, long_high: 2.4}
reduce_rows: {source: calibration, mark: derived, dram_share: 0.81, element_clocks: 0.00463, sharpness: 0.1,
  fill_latencies: 0.866, row_clocks: 26.0, rows_per_sm: 6.23, serial_clocks: 1410.0, serial_power: 0.61,
  short_low: 0.644, short_high: 2.26, long_low: 0.477, long_high: 1.81}
reduce_columns: {source: calibration, mark: derived, dram_share: 0.981, element_clocks: 0.0037, sharpness: 0.1,
  fill_latencies: 1.43, row_clocks: 0.472, rows_per_sm: 9.98, serial_clocks: 736.0, serial_power: 0.723,
  short_low: 0.525, short_high: 1.57, long_low: 0.731, long_high: 1.46}
loss: {source: calibration, mark: derived, dram_share: 0.949, element_clocks: 0.01, sharpness: 3.0,
  fill_latencies: 0.391, row_clocks: 5.0, rows_per_sm: 12.0, serial_clocks: 307.0, serial_power: 0.562,
  short_low: 0.609, short_high: 2.52, long_low: 0.406, long_high: 1.18}
log_softmax: {source: calibration, mark: derived, dram_share: 0.532, element_clocks: 0.2, sharpness: 7.48,
  fill_latencies: 0.279, row_clocks: 50.0, rows_per_sm: 4.0, serial_clocks: 1.47, serial_power: 0.877,
  short_low: 0.699, short_high: 1.2, long_low: 0.69, long_high: 1.19}
softmax_unaligned: {source: calibration, mark: derived, dram_share: 0.561, element_clocks: 0.218,
  sharpness: 1.07, fill_latencies: 16.4, row_clocks: 51.4, rows_per_sm: 3.4, serial_clocks: 0.1, serial_power: 1.13,
  short_low: 0.788, short_high: 1.27, long_low: 0.788, long_high: 1.27}
norm_unaligned: {source: calibration, mark: derived, dram_share: 0.392, element_clocks: 0.481, sharpness: 0.502,
  fill_latencies: 7.98, row_clocks: 1340.0, rows_per_sm: 76.8, serial_clocks: 4.58, serial_power: 0.997,
  short_low: 0.741, short_high: 1.79, long_low: 0.677, long_high: 3.29}
softmax_narrow: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.128, sharpness: 0.1,
  fill_latencies: 0.664, row_clocks: 9.56, rows_per_sm: 119.0, serial_clocks: 89.8, serial_power: 0.505,
  short_low: 0.706, short_high: 1.21, long_low: 0.807, long_high: 1.21}
layernorm_narrow: {source: calibration, mark: derived, dram_share: 0.324, element_clocks: 0.0324,
  sharpness: 1.56, fill_latencies: 3.6, row_clocks: 275.0, rows_per_sm: 12.4, serial_clocks: 89.7,
  serial_power: 0.491, short_low: 0.857, short_high: 1.07, long_low: 0.934, long_high: 1.17}
rmsnorm_narrow: {source: calibration, mark: derived, dram_share: 1.04, element_clocks: 0.0264, sharpness: 1.06,
  fill_latencies: 2.1, row_clocks: 159.0, rows_per_sm: 13.7, serial_clocks: 18.0, serial_power: 0.604,
  short_low: 0.83, short_high: 1.05, long_low: 0.934, long_high: 1.21}
softmax_warp_backward: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.364,
  sharpness: 25.1, fill_latencies: 0.1, row_clocks: 14.3, rows_per_sm: 6.1, serial_clocks: 0.137,
  serial_power: 1.49, short_low: 0.787, short_high: 1.38, long_low: 0.789, long_high: 1.37}
softmax_backward: {source: calibration, mark: derived, dram_share: 0.715, element_clocks: 0.0859,
  sharpness: 2.14, fill_latencies: 0.492, row_clocks: 46.0, rows_per_sm: 6.13, serial_clocks: 2.19,
  serial_power: 0.832, short_low: 0.69, short_high: 1.76, long_low: 0.734, long_high: 1.16}
layernorm_backward: {source: calibration, mark: derived, dram_share: 0.371, element_clocks: 0.0794,
  sharpness: 1.8, fill_latencies: 12.9, row_clocks: 231.0, rows_per_sm: 3.96, serial_clocks: 2.19,
  serial_power: 1.14, short_low: 0.703, short_high: 1.8, long_low: 0.76, long_high: 2.67}
rmsnorm_backward: {source: calibration, mark: derived, dram_share: 0.31, element_clocks: 0.416, sharpness: 4.71,
  fill_latencies: 13.7, row_clocks: 178.0, rows_per_sm: 4.0, serial_clocks: 1.9, serial_power: 1.12,
  short_low: 0.635, short_high: 4.84, long_low: 0.626, long_high: 3.04}
batchnorm: {source: calibration, mark: derived, dram_share: 1.09, element_clocks: 0.204, sharpness: 5.14,
  fill_latencies: 12.0, row_clocks: 56.0, rows_per_sm: 1.41, serial_clocks: 2.65, serial_power: 0.975,
  short_low: 0.542, short_high: 2.37, long_low: 0.541, long_high: 2.42}
batchnorm_last: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.975, sharpness: 2.66,
  fill_latencies: 20.3, row_clocks: 66.1, rows_per_sm: 0.541, serial_clocks: 0.187, serial_power: 1.1,
  short_low: 0.695, short_high: 2.07, long_low: 0.633, long_high: 1.19}
batchnorm_backward: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 1.17, sharpness: 0.732,
  fill_latencies: 1.62, row_clocks: 1130.0, rows_per_sm: 4.87, serial_clocks: 2.59, serial_power: 1.02,
  short_low: 0.557, short_high: 1.35, long_low: 0.559, long_high: 1.34}
batchnorm_backward_last: {source: calibration, mark: derived, dram_share: 0.888, element_clocks: 0.701,
  sharpness: 0.322, fill_latencies: 12.3, row_clocks: 41.0, rows_per_sm: 0.727, serial_clocks: 0.506,
  serial_power: 0.915, short_low: 0.757, short_high: 1.42, long_low: 0.64, long_high: 1.13}
groupnorm: {source: calibration, mark: derived, dram_share: 0.905, element_clocks: 0.883, sharpness: 0.105,
  fill_latencies: 9.31, row_clocks: 1150.0, rows_per_sm: 16.6, serial_clocks: 0.573, serial_power: 1.05,
  short_low: 0.665, short_high: 1.29, long_low: 0.633, long_high: 1.29}
groupnorm_backward: {source: calibration, mark: derived, dram_share: 0.535, element_clocks: 0.141,
  sharpness: 2.07, fill_latencies: 21.8, row_clocks: 236.0, rows_per_sm: 0.46, serial_clocks: 2.77,
  serial_power: 0.85, short_low: 0.796, short_high: 1.38, long_low: 0.79, long_high: 1.34}
batchnorm_eval: {source: calibration, mark: derived, dram_share: 0.801, element_clocks: 0.0434, sharpness: 7.79,
  fill_latencies: 3.85, row_clocks: 157.0, rows_per_sm: 1.64, serial_clocks: 1.97, serial_power: 0.929,
  short_low: 0.717, short_high: 1.14, long_low: 0.803, long_high: 1.06}
step_matrix: {source: calibration, mark: derived, step_share: 0.999, warm_gain: 1.23, warm_l2_share: 0.176,
  start_launches: 1.04, short_low: 0.438, short_high: 1.3, long_low: 0.836, long_high: 1.31}
step_vector: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 0.911, warm_l2_share: 0.596,
  start_launches: 0.814, short_low: 0.76, short_high: 1.27, long_low: 0.712, long_high: 1.13}
all_gather: {source: aiconfigurator, mark: derived, start_us: 4.28, hop_us: 0.844, quick_share: 0.416,
  bulk_us: 16.7, bulk_hop_us: 0.177, share_of_2: 0.552, share_of_4: 0.689, share_of_8: 0.788, short_low: 0.882,
  short_high: 1.19, long_low: 0.881, long_high: 1.09}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 5.04, hop_us: 1.6, quick_share: 0.465,
  bulk_us: 10.9, bulk_hop_us: 3.32, share_of_2: 0.605, share_of_4: 0.768, share_of_8: 0.996, short_low: 0.899,
  short_high: 1.19, long_low: 0.899, long_high: 1.19}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 1.73, hop_us: 0.224, quick_share: 0.631,
  bulk_us: 27.2, bulk_hop_us: 0.457, share_of_2: 0.738, share_of_4: 0.746, share_of_8: 0.974, short_low: 0.691,
  short_high: 1.43, long_low: 0.768, long_high: 1.37}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 5.52, hop_us: 0.259, quick_share: 0.538,
  bulk_us: 15.6, bulk_hop_us: 1.05, share_of_2: 0.628, share_of_4: 0.657, share_of_8: 0.715, short_low: 0.79,
  short_high: 1.96, long_low: 0.763, long_high: 1.78}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 4.31, hop_us: 0.771, quick_share: 0.523,
  bulk_us: 8.43, bulk_hop_us: 0.735, share_of_2: 0.505, share_of_4: 0.645, share_of_8: 0.745, short_low: 0.892,
  short_high: 1.09, long_low: 0.853, long_high: 1.26}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.22, load_bytes_per_clock: 29.3,
  sharpness: 9.45, step_clocks: 21.3, block_clocks: 617.0, store_bytes_per_clock: 17.6, evened_odds: 7.48,
  dram_share: 0.985, dram_sharpness: 1.85, crowd_kib: 3710.0, fill_latencies: 6.76, crowd_latencies: 7.11,
  sum_bytes_per_clock: 7.29, merge_launches: 0.303, serial_clocks: 1.22, serial_power: 1.41, narrowing_passes: 2.28,
  row_clocks: 0.0744, short_low: 0.781, short_high: 1.67, long_low: 0.81, long_high: 1.61}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.933, load_bytes_per_clock: 40.4,
  sharpness: 19.4, step_clocks: 12.7, block_clocks: 270.0, store_bytes_per_clock: 33.6, evened_odds: 0.379,
  dram_share: 0.982, dram_sharpness: 1.32, crowd_kib: 6200.0, fill_latencies: 4.84, crowd_latencies: 7.58,
  sum_bytes_per_clock: 1.27, merge_launches: 0.469, serial_clocks: 2.11, serial_power: 4.24, narrowing_passes: 1.09,
  row_clocks: 0.0788, short_low: 0.865, short_high: 1.31, long_low: 0.854, long_high: 1.43}
moe: {source: aiconfigurator, mark: derived, compute_share: 0.939, dram_share: 1.05, dram_sharpness: 1.56,
  ends_depth: 92.9, padding_rows: 94.4, padding_power: 0.078, serial_clocks: 3.59, serial_power: 0.124,
  busiest_deviations: 1.01, width_passes: 0.486, inner_passes: 1.09, own_launches: 16.1, every_width_passes: 1.33,
  every_inner_passes: 7.99, expert_clocks: 8.73, short_low: 0.863, short_high: 1.21, long_low: 0.863,
  long_high: 1.21}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.233, dram_share: 0.188, dram_sharpness: 6.74,
  ends_depth: 220.0, padding_rows: 156.0, padding_power: 0.00672, serial_clocks: 2.12, serial_power: 1.54,
  busiest_deviations: 0.977, width_passes: 0.902, inner_passes: 1.73, own_launches: 21.4, every_width_passes: 0.386,
  every_inner_passes: 0.384, expert_clocks: 10.7, short_low: 0.75, short_high: 1.24, long_low: 0.75,
  long_high: 1.24}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.618, dram_share: 0.963, dram_sharpness: 2.0,
  ends_depth: 231.0, padding_rows: 43.2, padding_power: 0.0849, serial_clocks: 4.03, serial_power: 6.17,
  busiest_deviations: 0.585, width_passes: 0.787, inner_passes: 5.2, own_launches: 22.3, every_width_passes: 2.07,
  every_inner_passes: 0.336, expert_clocks: 7.93, short_low: 0.842, short_high: 1.24, long_low: 0.842,
  long_high: 1.24}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.65, dram_share: 1.1, dram_sharpness: 3.36,
  ends_depth: 122.0, padding_rows: 36.4, padding_power: 0.104, serial_clocks: 3.68, serial_power: 0.127,
  busiest_deviations: 0.496, width_passes: 0.479, inner_passes: 1.09, own_launches: 17.5, every_width_passes: 1.28,
  every_inner_passes: 67.7, expert_clocks: 8.77, short_low: 0.721, short_high: 1.21, long_low: 0.721,
  long_high: 1.21}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 1.22, dram_share: 1.05, dram_sharpness: 1.59,
  ends_depth: 46.8, padding_rows: 91.9, padding_power: 0.102, serial_clocks: 9.82, serial_power: 0.122,
  busiest_deviations: 1.6, width_passes: 0.48, inner_passes: 1.08, own_launches: 8.12, every_width_passes: 0.857,
  every_inner_passes: 0.966, expert_clocks: 8.66, short_low: 0.674, short_high: 1.39, long_low: 0.674,
  long_high: 1.39}
conv_grouped_odd: {source: calibration, mark: derived, compute_share: 0.362, load_bytes_per_clock: 14.4,
  sharpness: 4.01, step_clocks: 203.0, block_clocks: 1260.0, store_bytes_per_clock: 21.1, evened_odds: 0.0547,
  dram_share: 0.934, dram_sharpness: 3.96, crowd_kib: 338.0, fill_latencies: 77.8, crowd_latencies: 17.7,
  sum_bytes_per_clock: 9.04, merge_launches: 7.16, stride_cost: 2.33, turn_launches: 1.91, turn_passes: 1.02,
  short_low: 0.472, short_high: 57.4, long_low: 0.472, long_high: 57.4}
conv_grouped_odd_backward: {source: calibration, mark: derived, compute_share: 1.2, load_bytes_per_clock: 13.8,
  sharpness: 5.82, step_clocks: 53.1, block_clocks: 227.0, store_bytes_per_clock: 244.0, evened_odds: 0.514,
  dram_share: 0.908, dram_sharpness: 3.78, crowd_kib: 389.0, fill_latencies: 73.7, crowd_latencies: 59.0,
  sum_bytes_per_clock: 0.301, merge_launches: 44.5, stride_cost: 1.34, turn_launches: 0.313, turn_passes: 1.15,
  short_low: 0.509, short_high: 4.85, long_low: 0.509, long_high: 4.85}
host_copy: {source: calibration, mark: derived, link_share: 0.8, staged_gb_per_s: 6.98, short_low: 0.5,
  short_high: 2.0, long_low: 0.5, long_high: 2.0}
random: {source: calibration, mark: derived, dram_share: 0.99, element_clocks: 0.582, sharpness: 15.5,
  fill_latencies: 7.66, short_low: 0.42, short_high: 1.16, long_low: 0.97, long_high: 1.11}
embedding_bag: {source: calibration, mark: derived, dram_share: 0.881, element_clocks: 0.377, sharpness: 0.282,
  fill_latencies: 17.9, short_low: 0.482, short_high: 3.64, long_low: 0.641, long_high: 1.75}
embedding_unsorted: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.5, sharpness: 3,
  fill_latencies: 3, row_clocks: 50, rows_per_sm: 4, serial_clocks: 1.5, serial_power: 1, short_low: 0.822,
  short_high: 1.97, long_low: 0.822, long_high: 1.97}
scatter_sorted: {source: calibration, mark: derived, dram_share: 1.05, element_clocks: 0.296, sharpness: 1.6,
  fill_latencies: 78.5, row_clocks: 52.8, rows_per_sm: 33.2, serial_clocks: 2360.0, serial_power: 1.01,
  short_low: 0.378, short_high: 1.28, long_low: 0.378, long_high: 1.28}
compiled_rows: {source: calibration, mark: derived, dram_share: 0.819, element_clocks: 0.0711, sharpness: 0.1,
  fill_latencies: 1.44, short_low: 0.659, short_high: 2.8, long_low: 0.661, long_high: 2.3}
compiled_costly: {source: calibration, mark: derived, dram_share: 0.915, element_clocks: 0.348, sharpness: 4.33,
  fill_latencies: 1.6, short_low: 0.708, short_high: 3.73, long_low: 0.483, long_high: 1.54}
compiled_sliced: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 1, sharpness: 3,
  fill_latencies: 1, short_low: 0.268, short_high: 1.82, long_low: 0.26, long_high: 1.81}
compiled_random: {source: calibration, mark: derived, dram_share: 0.636, element_clocks: 0.657, sharpness: 0.102,
  fill_latencies: 0.397, short_low: 0.643, short_high: 1.47, long_low: 0.643, long_high: 1.42}
compiled_transposed: {source: calibration, mark: derived, dram_share: 0.757, element_clocks: 1.44,
  sharpness: 20.6, fill_latencies: 19.2, short_low: 0.268, short_high: 2.03, long_low: 0.339, long_high: 2.63}
compiled_contended: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 243.0,
  sharpness: 3.0, fill_latencies: 2.4, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
compiled_atomic: {source: calibration, mark: derived, dram_share: 1, element_clocks: 0.35, sharpness: 3,
  fill_latencies: 1, short_low: 0.706, short_high: 2.13, long_low: 0.706, long_high: 2.13}
bmm_fp32: {source: calibration, mark: derived, compute_share: 0.813, load_bytes_per_clock: 60.0, block_clocks: 1070.0,
  short_low: 0.806, short_high: 1.19, long_low: 0.806, long_high: 1.19}
pool_average_backward: {source: calibration, mark: derived, dram_share: 0.963, element_clocks: 0.446,
  sharpness: 3.08, fill_latencies: 1.94, short_low: 0.906, short_high: 1.2, long_low: 0.912, long_high: 1.18}
scatter_add: {source: calibration, mark: derived, dram_share: 0.562, element_clocks: 0.851, sharpness: 8.28,
  fill_latencies: 9.52, short_low: 0.662, short_high: 2.43, long_low: 0.746, long_high: 1.24}
resize_last: {source: calibration, mark: derived, dram_share: 1.03, element_clocks: 2.35, sharpness: 3.68,
  fill_latencies: 2.83, short_low: 0.958, short_high: 1.03, long_low: 0.958, long_high: 1.03}
resize_backward: {source: calibration, mark: derived, dram_share: 0.946, element_clocks: 5.44, sharpness: 3.01,
  fill_latencies: 23.3, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
resize_backward_last: {source: calibration, mark: derived, dram_share: 0.912, element_clocks: 3.04,
  sharpness: 3.65, fill_latencies: 0.921, short_low: 0.709, short_high: 1.41, long_low: 0.709, long_high: 1.41}
resize_nearest: {source: calibration, mark: derived, dram_share: 0.689, element_clocks: 0.6, sharpness: 2.72,
  fill_latencies: 1.31, short_low: 0.873, short_high: 1.15, long_low: 0.873, long_high: 1.15}
resize_nearest_last: {source: calibration, mark: derived, dram_share: 0.647, element_clocks: 1.61,
  sharpness: 2.24, fill_latencies: 0.769, short_low: 0.901, short_high: 1.01, long_low: 0.901, long_high: 1.01}
resize_nearest_backward: {source: calibration, mark: derived, dram_share: 0.975, element_clocks: 0.434,
  sharpness: 2.98, fill_latencies: 9.02, short_low: 0.665, short_high: 3.71, long_low: 0.665, long_high: 3.71}
resize_nearest_backward_last: {source: calibration, mark: derived, dram_share: 0.64, element_clocks: 0.862,
  sharpness: 2.57, fill_latencies: 1.85, short_low: 0.853, short_high: 1.19, long_low: 0.853, long_high: 1.19}
resize: {source: calibration, mark: derived, dram_share: 1.01, element_clocks: 1.5, sharpness: 0.1,
  fill_latencies: 36.9, row_clocks: 1.0, rows_per_sm: 373.0, serial_clocks: 25.0, serial_power: 1.36,
  short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
