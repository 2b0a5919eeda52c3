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
matmul_older: {source: calibration, mark: derived, compute_share: 0.739, load_bytes_per_clock: 52.2,
  sharpness: 24.7, step_clocks: 267.0, block_clocks: 332.0, store_bytes_per_clock: 12.6, evened_odds: 0.51,
  dram_share: 0.888, dram_sharpness: 1.36, crowd_kib: 603.0, fill_latencies: 4.76, crowd_latencies: 2.49,
  sum_bytes_per_clock: 7.12, merge_launches: 2.93, short_low: 0.841, short_high: 1.14, long_low: 0.856,
  long_high: 1.47}
matmul_long: {source: calibration, mark: derived, compute_share: 1.16, load_bytes_per_clock: 64.3,
  sharpness: 7.78, step_clocks: 66.0, block_clocks: 634.0, store_bytes_per_clock: 2.89, evened_odds: 8.13,
  dram_share: 0.918, dram_sharpness: 4.71, crowd_kib: 408.0, fill_latencies: 7.04, crowd_latencies: 2.81,
  sum_bytes_per_clock: 15.6, merge_launches: 0.387, short_low: 0.911, short_high: 1.18, long_low: 0.91,
  long_high: 1.19}
matmul_vocabulary: {source: calibration, mark: derived, compute_share: 0.329, load_bytes_per_clock: 6.84,
  sharpness: 15.8, step_clocks: 22.1, block_clocks: 2670.0, store_bytes_per_clock: 126.0, evened_odds: 3.85,
  dram_share: 1.0, dram_sharpness: 0.299, crowd_kib: 1250.0, fill_latencies: 0.186, crowd_latencies: 5.99,
  sum_bytes_per_clock: 48.5, merge_launches: 1.38, width_gain: 2.35, off_sector_stores: 8.0, odd_nt_cost: 0.402,
  short_low: 0.84, short_high: 1.15, long_low: 0.843, long_high: 1.14}
bmm: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 95.1, sharpness: 15.5,
  step_clocks: 144.0, block_clocks: 832.0, store_bytes_per_clock: 29.5, evened_odds: 0.965, dram_share: 0.918,
  dram_sharpness: 4.85, crowd_kib: 1250.0, fill_latencies: 2.05, crowd_latencies: 2.41, sum_bytes_per_clock: 7.9,
  merge_launches: 1.74, short_low: 0.919, short_high: 1.18, long_low: 0.899, long_high: 1.08}
bmm_ragged: {source: calibration, mark: derived, compute_share: 0.877, block_clocks: 476.0, fill_latencies: 22.1,
  short_low: 0.768, short_high: 1.42, long_low: 0.768, long_high: 1.42}
bmm_unaligned: {source: calibration, mark: derived, compute_share: 0.318, load_bytes_per_clock: 7.64,
  sharpness: 1.78, step_clocks: 872.0, block_clocks: 66.8, store_bytes_per_clock: 78.9, evened_odds: 0.208,
  dram_share: 0.578, dram_sharpness: 9.29, crowd_kib: 2020.0, fill_latencies: 1.48, crowd_latencies: 9.96,
  sum_bytes_per_clock: 9.01, merge_launches: 25.9, width_gain: 4.54, off_sector_stores: 4.25, odd_nt_cost: 0.0698,
  short_low: 0.642, short_high: 1.85, long_low: 0.699, long_high: 1.87}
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
conv_1x1_strided: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 129.0,
  sharpness: 5.31, step_clocks: 375.0, block_clocks: 408.0, store_bytes_per_clock: 89.5, evened_odds: 0.179,
  dram_share: 0.907, dram_sharpness: 6.28, crowd_kib: 2830.0, fill_latencies: 3.88, crowd_latencies: 17.9,
  sum_bytes_per_clock: 7.22, merge_launches: 1.92, stride_cost: 0.144, turn_launches: 1.65, turn_passes: 4.29,
  short_low: 0.732, short_high: 5.76, long_low: 0.844, long_high: 1.49}
conv_large: {source: calibration, mark: derived, compute_share: 1.09, load_bytes_per_clock: 26.9,
  sharpness: 6.21, step_clocks: 75.2, block_clocks: 940.0, store_bytes_per_clock: 19.5, evened_odds: 0.265,
  dram_share: 0.859, dram_sharpness: 3.57, crowd_kib: 521.0, fill_latencies: 21.1, crowd_latencies: 1.21,
  sum_bytes_per_clock: 3.38, merge_launches: 251.0, stride_cost: 0.128, turn_launches: 0.931, turn_passes: 1.45,
  short_low: 0.637, short_high: 16.0, long_low: 0.625, long_high: 16.3}
conv_stem: {source: calibration, mark: derived, compute_share: 0.809, load_bytes_per_clock: 11.4,
  sharpness: 3.92, step_clocks: 94.7, block_clocks: 1010.0, store_bytes_per_clock: 94.4, evened_odds: 3.92,
  dram_share: 0.249, dram_sharpness: 28.3, crowd_kib: 11000.0, fill_latencies: 1.6, crowd_latencies: 60.0,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.0584, turn_launches: 0.751, turn_passes: 0.0749,
  short_low: 0.352, short_high: 1.68, long_low: 0.327, long_high: 1.72}
conv_patch: {source: calibration, mark: derived, compute_share: 0.714, load_bytes_per_clock: 5.02,
  sharpness: 4.58, step_clocks: 98.3, block_clocks: 599.0, store_bytes_per_clock: 26.9, evened_odds: 1.61,
  dram_share: 0.451, dram_sharpness: 3.94, crowd_kib: 497.0, fill_latencies: 3.92, crowd_latencies: 2.38,
  sum_bytes_per_clock: 7.77, merge_launches: 73.4, stride_cost: 0.295, turn_launches: 4.56, turn_passes: 1.94,
  short_low: 0.374, short_high: 1.74, long_low: 0.374, long_high: 1.74}
conv_grouped: {source: calibration, mark: derived, compute_share: 0.243, load_bytes_per_clock: 92.2,
  sharpness: 3.88, step_clocks: 21.4, block_clocks: 249.0, store_bytes_per_clock: 126.0, evened_odds: 0.596,
  dram_share: 0.318, dram_sharpness: 18.8, crowd_kib: 450.0, fill_latencies: 7.73, crowd_latencies: 0.84,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.188, turn_launches: 7.79, turn_passes: 0.401,
  short_low: 0.569, short_high: 6.39, long_low: 0.569, long_high: 6.39}
conv_dx: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 56.4, sharpness: 23.7,
  step_clocks: 530.0, block_clocks: 224.0, store_bytes_per_clock: 17.8, evened_odds: 3.44, dram_share: 0.958,
  dram_sharpness: 28.9, crowd_kib: 407.0, fill_latencies: 1.38, crowd_latencies: 2.39, sum_bytes_per_clock: 3.6,
  merge_launches: 4.39, stride_cost: 0.612, turn_launches: 4.88, turn_passes: 2.21, short_low: 0.717,
  short_high: 1.95, long_low: 0.754, long_high: 1.56}
conv_dw: {source: calibration, mark: derived, compute_share: 0.571, load_bytes_per_clock: 23.1, sharpness: 53.4,
  step_clocks: 38.5, block_clocks: 454.0, store_bytes_per_clock: 5.02, evened_odds: 29.9, dram_share: 0.853,
  dram_sharpness: 3.14, crowd_kib: 537.0, fill_latencies: 1.19, crowd_latencies: 4.17, sum_bytes_per_clock: 173.0,
  merge_launches: 3.05, stride_cost: 0.101, turn_launches: 5.07, turn_passes: 2.43, short_low: 0.562,
  short_high: 3.07, long_low: 0.626, long_high: 1.99}
conv_1x1_first: {source: calibration, mark: derived, compute_share: 1, load_bytes_per_clock: 60, sharpness: 3,
  step_clocks: 100, block_clocks: 600, store_bytes_per_clock: 20, evened_odds: 1, dram_share: 0.95,
  dram_sharpness: 4, crowd_kib: 500, fill_latencies: 3, crowd_latencies: 2, sum_bytes_per_clock: 8,
  merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2, short_low: 0.573, short_high: 1.99,
  long_low: 0.576, long_high: 2.48}
conv_stem_dw: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 13.0,
  sharpness: 43.6, step_clocks: 19.9, block_clocks: 266.0, store_bytes_per_clock: 111.0, evened_odds: 0.118,
  dram_share: 0.191, dram_sharpness: 4.24, crowd_kib: 620.0, fill_latencies: 2.5, crowd_latencies: 2.24,
  sum_bytes_per_clock: 0.822, merge_launches: 13.8, stride_cost: 0.116, turn_launches: 6.03, turn_passes: 2.79,
  short_low: 0.457, short_high: 1.88, long_low: 0.457, long_high: 1.88}
conv_grouped_backward: {source: calibration, mark: derived, compute_share: 0.206, load_bytes_per_clock: 43.3,
  sharpness: 8.72, step_clocks: 353.0, block_clocks: 129.0, store_bytes_per_clock: 76.7, evened_odds: 0.178,
  dram_share: 0.801, dram_sharpness: 4.61, crowd_kib: 359.0, fill_latencies: 35.4, crowd_latencies: 2.63,
  sum_bytes_per_clock: 4.52, merge_launches: 14.7, stride_cost: 1.57, turn_launches: 2.26, turn_passes: 0.283,
  short_low: 0.347, short_high: 6.14, long_low: 0.344, long_high: 5.64}
depthwise: {source: calibration, mark: derived, element_clocks: 0.243, tap_clocks: 0.0226, tap_power: 1.08,
  stride_cost: 1.22, dram_share: 1.09, dram_sharpness: 11.4, fill_latencies: 6.77, tap_latencies: 0.429,
  short_low: 0.641, short_high: 1.4, long_low: 0.887, long_high: 1.77}
depthwise_dx: {source: calibration, mark: derived, element_clocks: 0.65, tap_clocks: 0.0042, tap_power: 1.75,
  stride_cost: 3.87, dram_share: 1.1, dram_sharpness: 4.53, fill_latencies: 0.151, tap_latencies: 0.201,
  short_low: 0.722, short_high: 1.26, long_low: 0.866, long_high: 1.25}
depthwise_dw: {source: calibration, mark: derived, element_clocks: 0.052, tap_clocks: 0.0228, tap_power: 0.991,
  stride_cost: 0.843, dram_share: 0.779, dram_sharpness: 0.134, fill_latencies: 14.4, tap_latencies: 0.591,
  short_low: 0.518, short_high: 3.14, long_low: 0.581, long_high: 5.32}
depthwise_first: {source: calibration, mark: derived, element_clocks: 0.138, tap_clocks: 0.0213, tap_power: 1.54,
  stride_cost: 0.102, dram_share: 0.391, dram_sharpness: 26.4, fill_latencies: 0.496, tap_latencies: 0.144,
  short_low: 0.77, short_high: 2.0, long_low: 0.77, long_high: 2.0}
depthwise_first_dx: {source: calibration, mark: derived, element_clocks: 0.193, tap_clocks: 0.0444,
  tap_power: 1.34, stride_cost: 4.99, dram_share: 0.0558, dram_sharpness: 1.69, fill_latencies: 0.962,
  tap_latencies: 0.117, short_low: 0.123, short_high: 2.34, long_low: 0.12, long_high: 2.35}
depthwise_first_dw: {source: calibration, mark: derived, element_clocks: 0.187, tap_clocks: 0.0586,
  tap_power: 1.46, stride_cost: 0.108, dram_share: 0.22, dram_sharpness: 16.3, fill_latencies: 0.788,
  tap_latencies: 0.517, short_low: 0.411, short_high: 2.65, long_low: 0.411, long_high: 2.65}
depthwise_native: {source: calibration, mark: derived, element_clocks: 1.93, tap_clocks: 0.0224, tap_power: 1.46,
  stride_cost: 0.113, dram_share: 0.637, dram_sharpness: 4.25, fill_latencies: 0.321, tap_latencies: 0.114,
  short_low: 0.87, short_high: 1.11, long_low: 0.899, long_high: 1.07}
depthwise_native_dx: {source: calibration, mark: derived, element_clocks: 0.744, tap_clocks: 0.0466,
  tap_power: 1.39, stride_cost: 3.88, dram_share: 0.0834, dram_sharpness: 6.67, fill_latencies: 1.22,
  tap_latencies: 0.147, short_low: 0.509, short_high: 1.27, long_low: 0.491, long_high: 1.39}
depthwise_native_dw: {source: calibration, mark: derived, element_clocks: 1.36, tap_clocks: 0.235,
  tap_power: 1.1, stride_cost: 0.0256, dram_share: 0.526, dram_sharpness: 3.03, fill_latencies: 8.66,
  tap_latencies: 0.0612, short_low: 0.508, short_high: 2.04, long_low: 0.494, long_high: 2.07}
conv_fallback: {source: calibration, mark: derived, compute_share: 0.002, short_low: 0.5, short_high: 2.0,
  long_low: 0.5, long_high: 2.0}
attention_chunk: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1060.0,
  dram_share: 0.927, dram_sharpness: 3.16, fill_latencies: 7.46, block_clocks: 2560.0, split_share: 1.05,
  split_clocks: 798.0, merge_launches: 5.77, short_low: 0.916, short_high: 1.08, long_low: 0.916,
  long_high: 1.08}
attention_cudnn: {source: calibration, mark: derived, matmul_share: 1.34, softmax_clocks: 1350.0,
  dram_share: 1.07, dram_sharpness: 14.5, fill_latencies: 9.03, mask_clocks: 2000.0, dropout_clocks: 3770.0,
  block_clocks_per_column: 35.1, tail_blocks: 0.653, short_low: 0.832, short_high: 2.45, long_low: 0.85,
  long_high: 2.63}
attention_cudnn_backward: {source: calibration, mark: derived, matmul_share: 0.439, softmax_clocks: 3860.0,
  dram_share: 1.08, dram_sharpness: 5.02, fill_latencies: 7.47, mask_clocks: 3500.0, dropout_clocks: 2330.0,
  block_clocks_per_column: 240.0, tail_blocks: 0.574, short_low: 0.789, short_high: 1.22, long_low: 0.788,
  long_high: 1.23}
attention_flash: {source: calibration, mark: derived, matmul_share: 0.484, softmax_clocks: 1550.0,
  dram_share: 1.08, dram_sharpness: 6.38, fill_latencies: 4.85, mask_clocks: 300.0, dropout_clocks: 896.0,
  block_clocks_per_column: 56.0, tail_blocks: 1.1, short_low: 0.713, short_high: 1.4, long_low: 0.731,
  long_high: 1.4}
attention_flash_backward: {source: calibration, mark: derived, matmul_share: 0.17, softmax_clocks: 3470.0,
  dram_share: 0.986, dram_sharpness: 4.19, fill_latencies: 3.03, mask_clocks: 300.0, dropout_clocks: 1760.0,
  block_clocks_per_column: 296.0, tail_blocks: 0.41, short_low: 0.741, short_high: 1.23, long_low: 0.738,
  long_high: 1.23}
attention_efficient: {source: calibration, mark: derived, matmul_share: 0.594, softmax_clocks: 1340.0,
  dram_share: 1.01, dram_sharpness: 4.51, fill_latencies: 0.715, mask_clocks: 599.0, dropout_clocks: 1850.0,
  block_clocks_per_column: 52.1, tail_blocks: 2.25, short_low: 0.637, short_high: 1.93, long_low: 0.636,
  long_high: 1.95}
attention_efficient_backward: {source: calibration, mark: derived, matmul_share: 0.0755, softmax_clocks: 2480.0,
  dram_share: 0.845, dram_sharpness: 3.63, fill_latencies: 0.769, mask_clocks: 19.5, dropout_clocks: 5320.0,
  block_clocks_per_column: 103.0, tail_blocks: 2.46, short_low: 0.55, short_high: 1.82, long_low: 0.55,
  long_high: 1.82}
vectorized: {source: calibration, mark: derived, dram_share: 0.984, element_clocks: 0.0114, sharpness: 0.163,
  fill_latencies: 0.157, short_low: 0.748, short_high: 3.15, long_low: 0.874, long_high: 1.17}
costly: {source: calibration, mark: derived, dram_share: 0.998, element_clocks: 0.166, sharpness: 3.42,
  fill_latencies: 1.84, short_low: 0.765, short_high: 1.7, long_low: 0.937, long_high: 1.15}
cast: {source: calibration, mark: derived, dram_share: 0.799, element_clocks: 0.552, sharpness: 1.39,
  fill_latencies: 3.85, short_low: 0.602, short_high: 1.38, long_low: 0.869, long_high: 1.09}
strided: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.51, sharpness: 0.202,
  fill_latencies: 1.83, short_low: 0.731, short_high: 1.54, long_low: 0.762, long_high: 1.89}
transposed: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 1.93, sharpness: 5.2,
  fill_latencies: 1.29, short_low: 0.785, short_high: 1.3, long_low: 0.622, long_high: 1.1}
dropout: {source: calibration, mark: derived, dram_share: 0.855, element_clocks: 0.354, sharpness: 2.41,
  fill_latencies: 2.14, short_low: 0.826, short_high: 1.13, long_low: 0.85, long_high: 1.12}
cat: {source: calibration, mark: derived, dram_share: 1.03, element_clocks: 0.24, sharpness: 2.78,
  fill_latencies: 0.789, short_low: 0.786, short_high: 1.46, long_low: 0.786, long_high: 1.46}
cat_strided: {source: calibration, mark: derived, dram_share: 0.311, element_clocks: 0.204, sharpness: 2.92,
  fill_latencies: 1.51, short_low: 0.721, short_high: 1.46, long_low: 0.683, long_high: 1.56}
shuffle: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.694, sharpness: 0.38,
  fill_latencies: 7.45, short_low: 0.466, short_high: 1.61, long_low: 0.471, long_high: 5.43}
sort: {source: calibration, mark: derived, dram_share: 0.0534, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 181.0, short_low: 0.435, short_high: 1.11, long_low: 0.435, long_high: 1.11}
embedding: {source: calibration, mark: derived, dram_share: 0.847, element_clocks: 0.261, sharpness: 9.65,
  fill_latencies: 1.75, short_low: 0.729, short_high: 7.02, long_low: 0.704, long_high: 5.75}
scatter: {source: calibration, mark: derived, dram_share: 0.204, element_clocks: 0.203, sharpness: 2.92,
  fill_latencies: 23.4, short_low: 0.266, short_high: 3.54, long_low: 0.266, long_high: 3.54}
embedding_backward: {source: calibration, mark: derived, dram_share: 0.359, element_clocks: 2.75,
  sharpness: 0.205, fill_latencies: 199.0, short_low: 0.119, short_high: 2.05, long_low: 0.119, long_high: 2.05}
pool: {source: calibration, mark: derived, dram_share: 0.489, element_clocks: 0.481, sharpness: 18.6,
  fill_latencies: 7.53, short_low: 0.3, short_high: 7.2, long_low: 0.397, long_high: 6.08}
pool_backward: {source: calibration, mark: derived, dram_share: 0.462, element_clocks: 2.83, sharpness: 2.65,
  fill_latencies: 5.48, short_low: 0.43, short_high: 2.73, long_low: 0.43, long_high: 2.73}
optimizer: {source: calibration, mark: derived, dram_share: 0.91, element_clocks: 1.22, sharpness: 2.25,
  fill_latencies: 42.8, short_low: 0.796, short_high: 1.31, long_low: 0.796, long_high: 1.31}
foreach: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.2, sharpness: 3,
  fill_latencies: 3, short_low: 0.566, short_high: 3.78, long_low: 0.533, long_high: 1.48}
compiled: {source: calibration, mark: derived, dram_share: 0.726, element_clocks: 0.226, sharpness: 2.75,
  fill_latencies: 0.69, short_low: 0.617, short_high: 2.25, long_low: 0.617, long_high: 2.7}
batchnorm_eval_last: {source: calibration, mark: derived, dram_share: 0.667, element_clocks: 0.156,
  sharpness: 3.97, fill_latencies: 8.02, short_low: 0.766, short_high: 1.8, long_low: 0.74, long_high: 2.4}
reduce_rows: {source: calibration, mark: derived, dram_share: 0.826, element_clocks: 0.00342, sharpness: 0.904,
  fill_latencies: 1.18, row_clocks: 48.9, rows_per_sm: 3.6, serial_clocks: 1230.0, serial_power: 0.661,
  short_low: 0.781, short_high: 2.37, long_low: 0.456, long_high: 1.65}
reduce_columns: {source: calibration, mark: derived, dram_share: 0.938, element_clocks: 0.0036, sharpness: 0.1,
  fill_latencies: 1.05, row_clocks: 0.413, rows_per_sm: 10.7, serial_clocks: 775.0, serial_power: 0.713,
  short_low: 0.533, short_high: 1.64, long_low: 0.682, long_high: 1.6}
loss: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.01, sharpness: 3.0,
  fill_latencies: 1.33, row_clocks: 5.0, rows_per_sm: 12.0, serial_clocks: 78.5, serial_power: 0.699,
  short_low: 0.7, short_high: 2.5, long_low: 0.465, long_high: 2.34}
log_softmax: {source: calibration, mark: derived, dram_share: 0.538, element_clocks: 0.2, sharpness: 10.3,
  fill_latencies: 0.492, row_clocks: 50.0, rows_per_sm: 4.0, serial_clocks: 1.05, serial_power: 0.909,
  short_low: 0.718, short_high: 1.36, long_low: 0.691, long_high: 1.26}
softmax_unaligned: {source: calibration, mark: derived, dram_share: 0.561, element_clocks: 0.218,
  sharpness: 1.07, fill_latencies: 16.4, row_clocks: 51.4, rows_per_sm: 3.4, serial_clocks: 0.1, serial_power: 1.13,
  short_low: 0.788, short_high: 1.27, long_low: 0.788, long_high: 1.27}
norm_unaligned: {source: calibration, mark: derived, dram_share: 0.392, element_clocks: 0.482, sharpness: 0.504,
  fill_latencies: 7.98, row_clocks: 1340.0, rows_per_sm: 75.7, serial_clocks: 4.58, serial_power: 0.997,
  short_low: 0.741, short_high: 1.79, long_low: 0.677, long_high: 3.27}
softmax_narrow: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.13, sharpness: 0.1,
  fill_latencies: 0.7, row_clocks: 9.41, rows_per_sm: 120.0, serial_clocks: 89.8, serial_power: 0.499,
  short_low: 0.682, short_high: 1.18, long_low: 0.703, long_high: 1.18}
layernorm_narrow: {source: calibration, mark: derived, dram_share: 0.324, element_clocks: 0.0492,
  sharpness: 1.7, fill_latencies: 3.59, row_clocks: 275.0, rows_per_sm: 11.9, serial_clocks: 89.9,
  serial_power: 0.491, short_low: 0.855, short_high: 1.06, long_low: 0.957, long_high: 1.1}
rmsnorm_narrow: {source: calibration, mark: derived, dram_share: 1.04, element_clocks: 0.0264, sharpness: 1.06,
  fill_latencies: 2.1, row_clocks: 159.0, rows_per_sm: 13.7, serial_clocks: 18.0, serial_power: 0.604,
  short_low: 0.83, short_high: 1.05, long_low: 0.934, long_high: 1.21}
softmax_warp_backward: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.175,
  sharpness: 3.82, fill_latencies: 0.102, row_clocks: 8.62, rows_per_sm: 10.9, serial_clocks: 1.31,
  serial_power: 1.14, short_low: 0.802, short_high: 1.32, long_low: 0.786, long_high: 1.3}
softmax_backward: {source: calibration, mark: derived, dram_share: 0.723, element_clocks: 0.0994,
  sharpness: 2.28, fill_latencies: 0.487, row_clocks: 43.5, rows_per_sm: 6.38, serial_clocks: 2.84,
  serial_power: 0.81, short_low: 0.67, short_high: 1.77, long_low: 0.741, long_high: 1.33}
layernorm_backward: {source: calibration, mark: derived, dram_share: 0.363, element_clocks: 0.0773,
  sharpness: 1.89, fill_latencies: 12.9, row_clocks: 231.0, rows_per_sm: 3.97, serial_clocks: 1.95,
  serial_power: 1.15, short_low: 0.687, short_high: 1.8, long_low: 0.744, long_high: 2.79}
rmsnorm_backward: {source: calibration, mark: derived, dram_share: 0.309, element_clocks: 0.402, sharpness: 4.59,
  fill_latencies: 13.7, row_clocks: 179.0, rows_per_sm: 4.0, serial_clocks: 1.91, serial_power: 1.12,
  short_low: 0.635, short_high: 4.82, long_low: 0.627, long_high: 3.04}
batchnorm: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.211, sharpness: 6.79,
  fill_latencies: 12.5, row_clocks: 66.4, rows_per_sm: 1.33, serial_clocks: 2.09, serial_power: 0.988,
  short_low: 0.541, short_high: 2.35, long_low: 0.541, long_high: 2.46}
batchnorm_last: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.976, sharpness: 2.77,
  fill_latencies: 20.3, row_clocks: 67.0, rows_per_sm: 0.54, serial_clocks: 0.192, serial_power: 1.09,
  short_low: 0.699, short_high: 2.08, long_low: 0.638, long_high: 1.17}
batchnorm_backward: {source: calibration, mark: derived, dram_share: 1.07, element_clocks: 0.985,
  sharpness: 0.818, fill_latencies: 2.93, row_clocks: 943.0, rows_per_sm: 3.88, serial_clocks: 2.45,
  serial_power: 1.02, short_low: 0.528, short_high: 1.48, long_low: 0.464, long_high: 1.4}
batchnorm_backward_last: {source: calibration, mark: derived, dram_share: 0.902, element_clocks: 0.688,
  sharpness: 0.285, fill_latencies: 12.4, row_clocks: 41.6, rows_per_sm: 0.729, serial_clocks: 0.442,
  serial_power: 0.922, short_low: 0.752, short_high: 1.41, long_low: 0.634, long_high: 1.13}
groupnorm: {source: calibration, mark: derived, dram_share: 0.856, element_clocks: 0.739, sharpness: 0.152,
  fill_latencies: 11.1, row_clocks: 1250.0, rows_per_sm: 3.64, serial_clocks: 0.207, serial_power: 1.16,
  short_low: 0.759, short_high: 1.16, long_low: 0.782, long_high: 1.09}
groupnorm_backward: {source: calibration, mark: derived, dram_share: 0.5, element_clocks: 0.155, sharpness: 3.85,
  fill_latencies: 22.3, row_clocks: 207.0, rows_per_sm: 0.961, serial_clocks: 4.75, serial_power: 0.878,
  short_low: 0.738, short_high: 1.48, long_low: 0.698, long_high: 1.39}
batchnorm_eval: {source: calibration, mark: derived, dram_share: 0.8, element_clocks: 0.0429, sharpness: 7.81,
  fill_latencies: 3.84, row_clocks: 157.0, rows_per_sm: 1.64, serial_clocks: 1.97, serial_power: 0.929,
  short_low: 0.716, short_high: 1.14, long_low: 0.803, long_high: 1.05}
step_matrix: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 1.53, warm_l2_share: 0.163,
  start_launches: 1.08, short_low: 0.458, short_high: 1.41, long_low: 0.826, long_high: 1.36}
step_vector: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 0.9, warm_l2_share: 0.596,
  start_launches: 0.815, short_low: 0.762, short_high: 1.26, long_low: 0.671, long_high: 1.12}
all_gather: {source: aiconfigurator, mark: derived, start_us: 4.28, hop_us: 0.844, quick_share: 0.416,
  bulk_us: 16.7, bulk_hop_us: 0.186, share_of_2: 0.552, share_of_4: 0.689, share_of_8: 0.788, short_low: 0.882,
  short_high: 1.19, long_low: 0.88, long_high: 1.09}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 5.04, hop_us: 1.6, quick_share: 0.465,
  bulk_us: 10.9, bulk_hop_us: 3.32, share_of_2: 0.605, share_of_4: 0.768, share_of_8: 0.996, short_low: 0.897,
  short_high: 1.19, long_low: 0.895, long_high: 1.19}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 1.73, hop_us: 0.223, quick_share: 0.631,
  bulk_us: 27.2, bulk_hop_us: 0.38, share_of_2: 0.738, share_of_4: 0.746, share_of_8: 0.973, short_low: 0.693,
  short_high: 1.44, long_low: 0.769, long_high: 1.37}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 5.52, hop_us: 0.259, quick_share: 0.538,
  bulk_us: 15.6, bulk_hop_us: 1.05, share_of_2: 0.628, share_of_4: 0.657, share_of_8: 0.715, short_low: 0.79,
  short_high: 1.96, long_low: 0.763, long_high: 1.78}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 4.32, hop_us: 0.771, quick_share: 0.523,
  bulk_us: 8.43, bulk_hop_us: 0.735, share_of_2: 0.505, share_of_4: 0.645, share_of_8: 0.745, short_low: 0.891,
  short_high: 1.09, long_low: 0.853, long_high: 1.26}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.38, load_bytes_per_clock: 29,
  sharpness: 8.55, step_clocks: 12.1, block_clocks: 602, store_bytes_per_clock: 17.9, evened_odds: 6.61,
  dram_share: 0.976, dram_sharpness: 1.99, crowd_kib: 3790.0, fill_latencies: 7.02, crowd_latencies: 7.39,
  sum_bytes_per_clock: 9.91, merge_launches: 1.34, serial_clocks: 1.22, serial_power: 1.83, narrowing_passes: 2.27,
  row_clocks: 0.0772, short_low: 0.782, short_high: 1.65, long_low: 0.809, long_high: 1.61}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.938, load_bytes_per_clock: 41,
  sharpness: 11.8, step_clocks: 14, block_clocks: 256, store_bytes_per_clock: 34.1, evened_odds: 0.311,
  dram_share: 0.982, dram_sharpness: 1.31, crowd_kib: 6390.0, fill_latencies: 4.84, crowd_latencies: 7.71,
  sum_bytes_per_clock: 1.22, merge_launches: 0.589, serial_clocks: 2.11, serial_power: 4.26, narrowing_passes: 1.08,
  row_clocks: 0.0747, short_low: 0.859, short_high: 1.31, long_low: 0.854, long_high: 1.42}
moe: {source: aiconfigurator, mark: derived, compute_share: 0.94, dram_share: 1.05, dram_sharpness: 1.55,
  ends_depth: 94.8, padding_rows: 93.2, padding_power: 0.0795, serial_clocks: 3.59, serial_power: 0.123,
  busiest_deviations: 1.01, width_passes: 0.433, inner_passes: 1.2, own_launches: 16.1, every_width_passes: 1.34,
  every_inner_passes: 7.95, expert_clocks: 8.73, short_low: 0.863, short_high: 1.21, long_low: 0.863,
  long_high: 1.21}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.233, dram_share: 0.188, dram_sharpness: 6.73,
  ends_depth: 220, padding_rows: 156, padding_power: 0.00672, serial_clocks: 2.18, serial_power: 1.48,
  busiest_deviations: 0.977, width_passes: 0.894, inner_passes: 1.73, own_launches: 21.4, every_width_passes: 0.389,
  every_inner_passes: 0.38, expert_clocks: 10.7, short_low: 0.75, short_high: 1.24, long_low: 0.75,
  long_high: 1.24}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.617, dram_share: 0.964, dram_sharpness: 1.99,
  ends_depth: 231, padding_rows: 43.1, padding_power: 0.0847, serial_clocks: 4.02, serial_power: 6.46,
  busiest_deviations: 0.585, width_passes: 0.776, inner_passes: 5.24, own_launches: 22.3, every_width_passes: 2.08,
  every_inner_passes: 0.298, expert_clocks: 7.93, short_low: 0.842, short_high: 1.24, long_low: 0.842,
  long_high: 1.24}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.616, dram_share: 1.53, dram_sharpness: 1.75,
  ends_depth: 109, padding_rows: 35.9, padding_power: 0.0905, serial_clocks: 3.75, serial_power: 0.126,
  busiest_deviations: 0.533, width_passes: 0.429, inner_passes: 1.2, every_width_passes: 1.3, every_inner_passes: 64.4,
  own_launches: 17.3, expert_clocks: 8.77, short_low: 0.723, short_high: 1.2, long_low: 0.723, long_high: 1.2}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 1.23, dram_share: 1.06, dram_sharpness: 1.57,
  ends_depth: 48, padding_rows: 92.3, padding_power: 0.105, serial_clocks: 9.81, serial_power: 0.121,
  busiest_deviations: 1.61, width_passes: 0.428, inner_passes: 1.19, every_width_passes: 0.848, every_inner_passes: 1.01,
  own_launches: 8.18, expert_clocks: 8.66, short_low: 0.653, short_high: 1.51, long_low: 0.653, long_high: 1.51}
conv_grouped_odd: {source: calibration, mark: derived, compute_share: 0.361, load_bytes_per_clock: 14.1,
  sharpness: 6.63, step_clocks: 307.0, block_clocks: 1660.0, store_bytes_per_clock: 20.7, evened_odds: 0.197,
  dram_share: 0.934, dram_sharpness: 3.95, crowd_kib: 324.0, fill_latencies: 74.4, crowd_latencies: 16.8,
  sum_bytes_per_clock: 8.68, merge_launches: 6.38, stride_cost: 2.22, turn_launches: 2.28, turn_passes: 0.713,
  short_low: 0.477, short_high: 56.6, long_low: 0.477, long_high: 56.6}
conv_grouped_odd_backward: {source: calibration, mark: derived, compute_share: 1.21, load_bytes_per_clock: 13.9,
  sharpness: 4.8, step_clocks: 44.5, block_clocks: 262.0, store_bytes_per_clock: 212.0, evened_odds: 0.509,
  dram_share: 0.904, dram_sharpness: 3.77, crowd_kib: 559.0, fill_latencies: 85.0, crowd_latencies: 46.9,
  sum_bytes_per_clock: 0.274, merge_launches: 42.1, stride_cost: 1.34, turn_launches: 0.384, turn_passes: 1.11,
  short_low: 0.504, short_high: 4.85, long_low: 0.504, long_high: 4.85}
host_copy: {source: calibration, mark: derived, link_share: 0.8, staged_gb_per_s: 10.0, short_low: 0.5,
  short_high: 2.0, long_low: 0.5, long_high: 2.0}
random: {source: calibration, mark: derived, dram_share: 1.07, element_clocks: 0.593, sharpness: 5.6,
  fill_latencies: 7.47, short_low: 0.426, short_high: 1.15, long_low: 0.961, long_high: 1.1}
