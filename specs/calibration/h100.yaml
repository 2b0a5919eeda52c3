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
matmul_older: {source: calibration, mark: derived, compute_share: 0.737, load_bytes_per_clock: 52.4,
  sharpness: 26.6, step_clocks: 266.0, block_clocks: 305.0, store_bytes_per_clock: 12.6, evened_odds: 0.512,
  dram_share: 0.83, dram_sharpness: 1.43, crowd_kib: 548.0, fill_latencies: 5.03, crowd_latencies: 2.22,
  sum_bytes_per_clock: 5.25, merge_launches: 2.73, short_low: 0.843, short_high: 1.14, long_low: 0.877,
  long_high: 1.47}
matmul_long: {source: calibration, mark: derived, compute_share: 1.16, load_bytes_per_clock: 64.3,
  sharpness: 7.78, step_clocks: 66.0, block_clocks: 634.0, store_bytes_per_clock: 2.89, evened_odds: 8.13,
  dram_share: 0.918, dram_sharpness: 4.71, crowd_kib: 408.0, fill_latencies: 7.04, crowd_latencies: 2.81,
  sum_bytes_per_clock: 15.6, merge_launches: 0.387, short_low: 0.911, short_high: 1.18, long_low: 0.91,
  long_high: 1.19}
matmul_vocabulary: {source: calibration, mark: derived, compute_share: 0.326, load_bytes_per_clock: 6.83,
  sharpness: 16.5, step_clocks: 23.6, block_clocks: 2170.0, store_bytes_per_clock: 98.5, evened_odds: 2.66,
  dram_share: 1.1, dram_sharpness: 0.327, crowd_kib: 1270.0, fill_latencies: 0.196, crowd_latencies: 6.92,
  sum_bytes_per_clock: 100.0, merge_launches: 1.6, width_gain: 1.89, off_sector_stores: 6.87, odd_nt_cost: 0.407,
  short_low: 0.849, short_high: 1.17, long_low: 0.849, long_high: 1.16}
bmm: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 95.1, sharpness: 15.5,
  step_clocks: 144.0, block_clocks: 832.0, store_bytes_per_clock: 29.5, evened_odds: 0.965, dram_share: 0.918,
  dram_sharpness: 4.85, crowd_kib: 1250.0, fill_latencies: 2.05, crowd_latencies: 2.41, sum_bytes_per_clock: 7.9,
  merge_launches: 1.74, short_low: 0.919, short_high: 1.18, long_low: 0.899, long_high: 1.08}
bmm_ragged: {source: calibration, mark: derived, compute_share: 0.881, block_clocks: 528.0, fill_latencies: 22.3,
  short_low: 0.762, short_high: 1.42, long_low: 0.762, long_high: 1.42}
bmm_unaligned: {source: calibration, mark: derived, compute_share: 0.321, load_bytes_per_clock: 14.7,
  sharpness: 0.12, step_clocks: 716.0, block_clocks: 103.0, store_bytes_per_clock: 169.0, evened_odds: 0.0466,
  dram_share: 0.632, dram_sharpness: 6.65, crowd_kib: 6510.0, fill_latencies: 0.708, crowd_latencies: 27.8,
  sum_bytes_per_clock: 1.98, merge_launches: 19.2, width_gain: 8.11, off_sector_stores: 6.54, odd_nt_cost: 0.179,
  short_low: 0.575, short_high: 1.89, long_low: 0.708, long_high: 1.91}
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
conv_1x1_strided: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 132.0,
  sharpness: 7.17, step_clocks: 364.0, block_clocks: 453.0, store_bytes_per_clock: 126.0, evened_odds: 0.171,
  dram_share: 0.909, dram_sharpness: 6.25, crowd_kib: 2720.0, fill_latencies: 3.89, crowd_latencies: 17.9,
  sum_bytes_per_clock: 7.45, merge_launches: 1.74, stride_cost: 0.15, turn_launches: 1.62, turn_passes: 4.28,
  short_low: 0.73, short_high: 5.78, long_low: 0.842, long_high: 1.49}
conv_large: {source: calibration, mark: derived, compute_share: 1.17, load_bytes_per_clock: 27.8,
  sharpness: 10.8, step_clocks: 122.0, block_clocks: 625.0, store_bytes_per_clock: 20.2, evened_odds: 0.0951,
  dram_share: 0.82, dram_sharpness: 3.43, crowd_kib: 475.0, fill_latencies: 16.5, crowd_latencies: 0.751,
  sum_bytes_per_clock: 8.32, merge_launches: 98.3, stride_cost: 0.101, turn_launches: 0.445, turn_passes: 1.75,
  short_low: 0.65, short_high: 16.2, long_low: 0.638, long_high: 16.5}
conv_stem: {source: calibration, mark: derived, compute_share: 0.405, load_bytes_per_clock: 106.0,
  sharpness: 4.98, step_clocks: 56.9, block_clocks: 1050.0, store_bytes_per_clock: 3.2, evened_odds: 5.31,
  dram_share: 0.3, dram_sharpness: 5.71, crowd_kib: 3340.0, fill_latencies: 1.77, crowd_latencies: 18.3,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.393, turn_launches: 0.303, turn_passes: 0.0815,
  short_low: 0.352, short_high: 1.66, long_low: 0.329, long_high: 1.69}
conv_patch: {source: calibration, mark: derived, compute_share: 0.678, load_bytes_per_clock: 4.87,
  sharpness: 6.46, step_clocks: 75.2, block_clocks: 497.0, store_bytes_per_clock: 46.4, evened_odds: 1.73,
  dram_share: 0.465, dram_sharpness: 4.11, crowd_kib: 497.0, fill_latencies: 4.65, crowd_latencies: 2.64,
  sum_bytes_per_clock: 5.49, merge_launches: 73.5, stride_cost: 0.3, turn_launches: 3.39, turn_passes: 0.59,
  short_low: 0.381, short_high: 1.71, long_low: 0.381, long_high: 1.71}
conv_grouped: {source: calibration, mark: derived, compute_share: 0.311, load_bytes_per_clock: 114.0,
  sharpness: 3.48, step_clocks: 110.0, block_clocks: 933.0, store_bytes_per_clock: 110.0, evened_odds: 0.693,
  dram_share: 0.287, dram_sharpness: 20.0, crowd_kib: 491.0, fill_latencies: 10.0, crowd_latencies: 1.12,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.193, turn_launches: 6.99, turn_passes: 0.179,
  short_low: 0.486, short_high: 5.5, long_low: 0.445, long_high: 3.4}
conv_dx: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 56.3, sharpness: 26.2,
  step_clocks: 529.0, block_clocks: 206.0, store_bytes_per_clock: 17.3, evened_odds: 3.45, dram_share: 0.955,
  dram_sharpness: 31.8, crowd_kib: 301.0, fill_latencies: 1.45, crowd_latencies: 1.96, sum_bytes_per_clock: 3.54,
  merge_launches: 4.41, stride_cost: 0.579, turn_launches: 4.89, turn_passes: 2.2, short_low: 0.739,
  short_high: 2.01, long_low: 0.765, long_high: 1.51}
conv_dw: {source: calibration, mark: derived, compute_share: 0.595, load_bytes_per_clock: 25.3, sharpness: 8.21,
  step_clocks: 59.7, block_clocks: 375.0, store_bytes_per_clock: 4.25, evened_odds: 25.1, dram_share: 0.851,
  dram_sharpness: 3.18, crowd_kib: 310.0, fill_latencies: 1.33, crowd_latencies: 2.62, sum_bytes_per_clock: 88.1,
  merge_launches: 3.29, stride_cost: 0.0302, turn_launches: 5.0, turn_passes: 2.66, short_low: 0.562,
  short_high: 3.35, long_low: 0.575, long_high: 1.9}
conv_1x1_first: {source: calibration, mark: derived, compute_share: 1, load_bytes_per_clock: 60, sharpness: 3,
  step_clocks: 100, block_clocks: 600, store_bytes_per_clock: 20, evened_odds: 1, dram_share: 0.95,
  dram_sharpness: 4, crowd_kib: 500, fill_latencies: 3, crowd_latencies: 2, sum_bytes_per_clock: 8,
  merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2, short_low: 0.575, short_high: 1.99,
  long_low: 0.577, long_high: 2.48}
conv_stem_dw: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 13.0,
  sharpness: 44.1, step_clocks: 40.0, block_clocks: 416.0, store_bytes_per_clock: 94.2, evened_odds: 0.0649,
  dram_share: 0.192, dram_sharpness: 3.45, crowd_kib: 625.0, fill_latencies: 4.82, crowd_latencies: 3.38,
  sum_bytes_per_clock: 0.845, merge_launches: 12.8, stride_cost: 0.109, turn_launches: 5.13, turn_passes: 2.7,
  short_low: 0.445, short_high: 1.91, long_low: 0.445, long_high: 1.91}
conv_grouped_backward: {source: calibration, mark: derived, compute_share: 0.215, load_bytes_per_clock: 45.4,
  sharpness: 5.12, step_clocks: 362.0, block_clocks: 157.0, store_bytes_per_clock: 58.9, evened_odds: 0.185,
  dram_share: 0.743, dram_sharpness: 4.37, crowd_kib: 378.0, fill_latencies: 42.2, crowd_latencies: 3.81,
  sum_bytes_per_clock: 11.1, merge_launches: 14.7, stride_cost: 1.28, turn_launches: 1.41, turn_passes: 0.277,
  short_low: 0.368, short_high: 5.65, long_low: 0.368, long_high: 5.65}
depthwise: {source: calibration, mark: derived, element_clocks: 0.243, tap_clocks: 0.0226, tap_power: 1.08,
  stride_cost: 1.22, dram_share: 1.09, dram_sharpness: 11.4, fill_latencies: 6.77, tap_latencies: 0.429,
  short_low: 0.641, short_high: 1.4, long_low: 0.887, long_high: 1.77}
depthwise_dx: {source: calibration, mark: derived, element_clocks: 0.567, tap_clocks: 0.00379, tap_power: 1.78,
  stride_cost: 4.14, dram_share: 1.1, dram_sharpness: 0.729, fill_latencies: 0.108, tap_latencies: 0.192,
  short_low: 0.722, short_high: 1.26, long_low: 0.861, long_high: 1.24}
depthwise_dw: {source: calibration, mark: derived, element_clocks: 0.0317, tap_clocks: 0.0261, tap_power: 0.964,
  stride_cost: 0.848, dram_share: 0.779, dram_sharpness: 0.133, fill_latencies: 15.5, tap_latencies: 0.524,
  short_low: 0.524, short_high: 3.16, long_low: 0.595, long_high: 5.44}
depthwise_first: {source: calibration, mark: derived, element_clocks: 0.12, tap_clocks: 0.0251, tap_power: 1.5,
  stride_cost: 0.0996, dram_share: 0.39, dram_sharpness: 32.7, fill_latencies: 0.429, tap_latencies: 0.154,
  short_low: 0.775, short_high: 2.09, long_low: 0.775, long_high: 2.09}
depthwise_first_dx: {source: calibration, mark: derived, element_clocks: 0.173, tap_clocks: 0.0373,
  tap_power: 1.44, stride_cost: 3.85, dram_share: 0.0552, dram_sharpness: 2.62, fill_latencies: 1.32,
  tap_latencies: 0.192, short_low: 0.124, short_high: 2.43, long_low: 0.122, long_high: 2.45}
depthwise_first_dw: {source: calibration, mark: derived, element_clocks: 0.217, tap_clocks: 0.0563,
  tap_power: 1.47, stride_cost: 0.105, dram_share: 0.22, dram_sharpness: 12.7, fill_latencies: 0.811,
  tap_latencies: 0.617, short_low: 0.486, short_high: 2.67, long_low: 0.486, long_high: 2.67}
depthwise_native: {source: calibration, mark: derived, element_clocks: 1.87, tap_clocks: 0.0276, tap_power: 1.41,
  stride_cost: 0.122, dram_share: 0.657, dram_sharpness: 3.98, fill_latencies: 0.305, tap_latencies: 0.12,
  short_low: 0.878, short_high: 1.12, long_low: 0.885, long_high: 1.07}
depthwise_native_dx: {source: calibration, mark: derived, element_clocks: 2.5, tap_clocks: 0.0299,
  tap_power: 1.4, stride_cost: 3.23, dram_share: 0.12, dram_sharpness: 0.762, fill_latencies: 1.87,
  tap_latencies: 0.167, short_low: 0.492, short_high: 1.44, long_low: 0.508, long_high: 1.5}
depthwise_native_dw: {source: calibration, mark: derived, element_clocks: 1.3, tap_clocks: 0.243,
  tap_power: 1.09, stride_cost: 0.0176, dram_share: 0.512, dram_sharpness: 3.15, fill_latencies: 9.19,
  tap_latencies: 0.0305, short_low: 0.498, short_high: 2.04, long_low: 0.474, long_high: 2.06}
conv_fallback: {source: calibration, mark: derived, compute_share: 0.002, short_low: 0.5, short_high: 2.0,
  long_low: 0.5, long_high: 2.0}
attention_chunk: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1060.0,
  dram_share: 0.927, dram_sharpness: 3.16, fill_latencies: 7.46, block_clocks: 2560.0, split_share: 1.05,
  split_clocks: 798.0, merge_launches: 5.77, short_low: 0.916, short_high: 1.08, long_low: 0.916,
  long_high: 1.08}
attention_cudnn: {source: calibration, mark: derived, matmul_share: 1.36, softmax_clocks: 1380.0,
  dram_share: 1.1, dram_sharpness: 16.1, fill_latencies: 8.65, mask_clocks: 1950.0, dropout_clocks: 3740.0,
  block_clocks_per_column: 37.2, tail_blocks: 0.651, short_low: 0.824, short_high: 2.44, long_low: 0.831,
  long_high: 2.62}
attention_cudnn_backward: {source: calibration, mark: derived, matmul_share: 0.448, softmax_clocks: 3900.0,
  dram_share: 1.06, dram_sharpness: 4.86, fill_latencies: 7.45, mask_clocks: 3470.0, dropout_clocks: 2330.0,
  block_clocks_per_column: 240.0, tail_blocks: 0.579, short_low: 0.787, short_high: 1.24, long_low: 0.786,
  long_high: 1.24}
attention_flash: {source: calibration, mark: derived, matmul_share: 0.483, softmax_clocks: 1550.0,
  dram_share: 1.09, dram_sharpness: 7.27, fill_latencies: 4.81, mask_clocks: 300.0, dropout_clocks: 898.0,
  block_clocks_per_column: 55.8, tail_blocks: 1.11, short_low: 0.715, short_high: 1.4, long_low: 0.73,
  long_high: 1.4}
attention_flash_backward: {source: calibration, mark: derived, matmul_share: 0.169, softmax_clocks: 3400.0,
  dram_share: 1.01, dram_sharpness: 4.2, fill_latencies: 3.46, mask_clocks: 300.0, dropout_clocks: 1760.0,
  block_clocks_per_column: 295.0, tail_blocks: 0.409, short_low: 0.738, short_high: 1.23, long_low: 0.736,
  long_high: 1.23}
attention_efficient: {source: calibration, mark: derived, matmul_share: 0.583, softmax_clocks: 1330.0,
  dram_share: 1.02, dram_sharpness: 4.59, fill_latencies: 0.36, mask_clocks: 604.0, dropout_clocks: 1840.0,
  block_clocks_per_column: 52.1, tail_blocks: 2.26, short_low: 0.641, short_high: 1.93, long_low: 0.64,
  long_high: 1.95}
attention_efficient_backward: {source: calibration, mark: derived, matmul_share: 0.0939, softmax_clocks: 3100.0,
  dram_share: 0.909, dram_sharpness: 3.9, fill_latencies: 0.525, mask_clocks: 12.3, dropout_clocks: 3320.0,
  block_clocks_per_column: 96.6, tail_blocks: 2.46, short_low: 0.559, short_high: 1.82, long_low: 0.559,
  long_high: 1.82}
vectorized: {source: calibration, mark: derived, dram_share: 0.983, element_clocks: 0.527, sharpness: 88.8,
  fill_latencies: 0.508, short_low: 0.555, short_high: 2.51, long_low: 0.301, long_high: 1.3}
costly: {source: calibration, mark: derived, dram_share: 0.998, element_clocks: 0.18, sharpness: 3.35,
  fill_latencies: 1.82, short_low: 0.764, short_high: 1.69, long_low: 0.936, long_high: 1.16}
cast: {source: calibration, mark: derived, dram_share: 0.797, element_clocks: 0.539, sharpness: 1.33,
  fill_latencies: 3.9, short_low: 0.597, short_high: 1.37, long_low: 0.871, long_high: 1.09}
strided: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.505, sharpness: 0.187,
  fill_latencies: 1.81, short_low: 0.726, short_high: 1.57, long_low: 0.762, long_high: 1.99}
transposed: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 1.93, sharpness: 5.37,
  fill_latencies: 1.26, short_low: 0.788, short_high: 1.31, long_low: 0.614, long_high: 1.1}
dropout: {source: calibration, mark: derived, dram_share: 0.856, element_clocks: 0.361, sharpness: 2.41,
  fill_latencies: 2.11, short_low: 0.832, short_high: 1.12, long_low: 0.857, long_high: 1.12}
cat: {source: calibration, mark: derived, dram_share: 1.03, element_clocks: 0.239, sharpness: 2.79,
  fill_latencies: 0.724, short_low: 0.784, short_high: 1.47, long_low: 0.784, long_high: 1.47}
cat_strided: {source: calibration, mark: derived, dram_share: 0.311, element_clocks: 0.208, sharpness: 2.84,
  fill_latencies: 1.5, short_low: 0.718, short_high: 1.45, long_low: 0.68, long_high: 1.56}
shuffle: {source: calibration, mark: derived, dram_share: 0.682, element_clocks: 0.42, sharpness: 0.292,
  fill_latencies: 6.94, short_low: 0.521, short_high: 1.65, long_low: 0.56, long_high: 1.78}
sort: {source: calibration, mark: derived, dram_share: 0.0538, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 181.0, short_low: 0.434, short_high: 1.1, long_low: 0.434, long_high: 1.1}
embedding: {source: calibration, mark: derived, dram_share: 0.792, element_clocks: 0.252, sharpness: 7.6,
  fill_latencies: 1.74, short_low: 0.686, short_high: 6.92, long_low: 0.672, long_high: 5.71}
scatter: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 1.32, sharpness: 4.78,
  fill_latencies: 50.4, short_low: 0.216, short_high: 2.4, long_low: 0.207, long_high: 1.97}
embedding_backward: {source: calibration, mark: derived, dram_share: 0.211, element_clocks: 2.77,
  sharpness: 0.1, fill_latencies: 166.0, short_low: 0.0596, short_high: 1.8, long_low: 0.0596, long_high: 1.8}
pool: {source: calibration, mark: derived, dram_share: 0.489, element_clocks: 0.48, sharpness: 18.9,
  fill_latencies: 7.97, short_low: 0.283, short_high: 7.15, long_low: 0.359, long_high: 6.05}
pool_backward: {source: calibration, mark: derived, dram_share: 0.46, element_clocks: 2.83, sharpness: 2.54,
  fill_latencies: 5.53, short_low: 0.43, short_high: 2.73, long_low: 0.43, long_high: 2.73}
optimizer: {source: calibration, mark: derived, dram_share: 0.915, element_clocks: 1.19, sharpness: 2.11,
  fill_latencies: 42.9, short_low: 0.796, short_high: 1.3, long_low: 0.796, long_high: 1.3}
foreach: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.2, sharpness: 3,
  fill_latencies: 3, short_low: 0.565, short_high: 3.76, long_low: 0.532, long_high: 1.48}
compiled: {source: calibration, mark: derived, dram_share: 0.748, element_clocks: 0.233, sharpness: 2.94,
  fill_latencies: 0.558, short_low: 0.637, short_high: 2.13, long_low: 0.489, long_high: 2.76}
transfer: {source: calibration, mark: derived, dram_share: 0.01, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 0.421, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
batchnorm_eval_last: {source: calibration, mark: derived, dram_share: 0.669, element_clocks: 0.146,
  sharpness: 4.19, fill_latencies: 8.02, short_low: 0.766, short_high: 1.8, long_low: 0.745, long_high: 2.41}
reduce_rows: {source: calibration, mark: derived, dram_share: 0.819, element_clocks: 0.00372, sharpness: 0.701,
  fill_latencies: 1.37, row_clocks: 45.2, rows_per_sm: 3.62, serial_clocks: 1180.0, serial_power: 0.662,
  short_low: 0.765, short_high: 2.21, long_low: 0.479, long_high: 1.77}
reduce_columns: {source: calibration, mark: derived, dram_share: 0.799, element_clocks: 0.00373, sharpness: 0.1,
  fill_latencies: 3.0, row_clocks: 0.355, rows_per_sm: 12.6, serial_clocks: 462.0, serial_power: 0.797,
  short_low: 0.554, short_high: 1.6, long_low: 0.689, long_high: 1.57}
loss: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.01, sharpness: 3.0,
  fill_latencies: 1.36, row_clocks: 5.0, rows_per_sm: 12.0, serial_clocks: 77.1, serial_power: 0.7,
  short_low: 0.696, short_high: 2.51, long_low: 0.459, long_high: 2.35}
log_softmax: {source: calibration, mark: derived, dram_share: 0.539, element_clocks: 0.151, sharpness: 3.76,
  fill_latencies: 3.36, row_clocks: 50.7, rows_per_sm: 3.17, serial_clocks: 2.75, serial_power: 0.545,
  short_low: 0.722, short_high: 1.36, long_low: 0.703, long_high: 1.27}
softmax_unaligned: {source: calibration, mark: derived, dram_share: 0.542, element_clocks: 0.222,
  sharpness: 1.17, fill_latencies: 16.6, row_clocks: 52.5, rows_per_sm: 3.77, serial_clocks: 0.1,
  serial_power: 1.13, short_low: 0.777, short_high: 1.26, long_low: 0.777, long_high: 1.26}
norm_unaligned: {source: calibration, mark: derived, dram_share: 0.366, element_clocks: 0.417, sharpness: 0.515,
  fill_latencies: 7.95, row_clocks: 1350.0, rows_per_sm: 75.4, serial_clocks: 4.87, serial_power: 0.989,
  short_low: 0.766, short_high: 1.77, long_low: 0.728, long_high: 2.99}
softmax_narrow: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.128, sharpness: 0.1,
  fill_latencies: 0.566, row_clocks: 9.28, rows_per_sm: 120.0, serial_clocks: 90.0, serial_power: 0.517,
  short_low: 0.704, short_high: 1.18, long_low: 0.729, long_high: 1.18}
layernorm_narrow: {source: calibration, mark: derived, dram_share: 0.332, element_clocks: 0.0369,
  sharpness: 1.5, fill_latencies: 3.5, row_clocks: 276.0, rows_per_sm: 13.7, serial_clocks: 89.9,
  serial_power: 0.5, short_low: 0.862, short_high: 1.07, long_low: 0.945, long_high: 1.1}
rmsnorm_narrow: {source: calibration, mark: derived, dram_share: 1.07, element_clocks: 0.0164, sharpness: 0.903,
  fill_latencies: 2.02, row_clocks: 161.0, rows_per_sm: 22.0, serial_clocks: 38.4, serial_power: 0.477,
  short_low: 0.832, short_high: 1.06, long_low: 0.93, long_high: 1.2}
softmax_warp_backward: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.458,
  sharpness: 34.3, fill_latencies: 0.1, row_clocks: 7.86, rows_per_sm: 5.29, serial_clocks: 0.281,
  serial_power: 1.36, short_low: 0.78, short_high: 1.37, long_low: 0.776, long_high: 1.33}
softmax_backward: {source: calibration, mark: derived, dram_share: 0.723, element_clocks: 0.0579,
  sharpness: 1.52, fill_latencies: 0.443, row_clocks: 36.0, rows_per_sm: 9.36, serial_clocks: 1.53,
  serial_power: 0.864, short_low: 0.709, short_high: 1.66, long_low: 0.733, long_high: 1.27}
layernorm_backward: {source: calibration, mark: derived, dram_share: 0.365, element_clocks: 0.0717,
  sharpness: 1.86, fill_latencies: 12.9, row_clocks: 231.0, rows_per_sm: 3.97, serial_clocks: 1.84,
  serial_power: 1.15, short_low: 0.7, short_high: 1.8, long_low: 0.752, long_high: 2.81}
rmsnorm_backward: {source: calibration, mark: derived, dram_share: 0.301, element_clocks: 0.368, sharpness: 4.8,
  fill_latencies: 13.5, row_clocks: 180.0, rows_per_sm: 4.0, serial_clocks: 1.95, serial_power: 1.12,
  short_low: 0.64, short_high: 4.86, long_low: 0.616, long_high: 2.97}
batchnorm: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 1.18, sharpness: 0.846,
  fill_latencies: 11.1, row_clocks: 1500.0, rows_per_sm: 3.33, serial_clocks: 0.524, serial_power: 1.09,
  short_low: 0.547, short_high: 2.41, long_low: 0.547, long_high: 2.47}
batchnorm_last: {source: calibration, mark: derived, dram_share: 0.88, element_clocks: 0.922, sharpness: 3.1,
  fill_latencies: 20.1, row_clocks: 73.4, rows_per_sm: 0.538, serial_clocks: 0.273, serial_power: 1.07,
  short_low: 0.696, short_high: 2.29, long_low: 0.634, long_high: 1.15}
batchnorm_backward: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 1.07, sharpness: 0.884,
  fill_latencies: 2.0, row_clocks: 1160.0, rows_per_sm: 4.75, serial_clocks: 2.48, serial_power: 1.02,
  short_low: 0.54, short_high: 1.46, long_low: 0.465, long_high: 1.4}
batchnorm_backward_last: {source: calibration, mark: derived, dram_share: 0.922, element_clocks: 0.676,
  sharpness: 0.255, fill_latencies: 12.3, row_clocks: 38.6, rows_per_sm: 0.729, serial_clocks: 0.485,
  serial_power: 0.914, short_low: 0.758, short_high: 1.42, long_low: 0.647, long_high: 1.1}
groupnorm: {source: calibration, mark: derived, dram_share: 0.837, element_clocks: 0.76, sharpness: 0.173,
  fill_latencies: 11.2, row_clocks: 1240.0, rows_per_sm: 3.74, serial_clocks: 0.183, serial_power: 1.17,
  short_low: 0.741, short_high: 1.16, long_low: 0.786, long_high: 1.09}
groupnorm_backward: {source: calibration, mark: derived, dram_share: 0.5, element_clocks: 0.168, sharpness: 3.82,
  fill_latencies: 22.2, row_clocks: 205.0, rows_per_sm: 0.968, serial_clocks: 4.68, serial_power: 0.881,
  short_low: 0.722, short_high: 1.48, long_low: 0.684, long_high: 1.39}
batchnorm_eval: {source: calibration, mark: derived, dram_share: 0.799, element_clocks: 0.0285, sharpness: 7.59,
  fill_latencies: 4.09, row_clocks: 157.0, rows_per_sm: 1.54, serial_clocks: 1.85, serial_power: 0.928,
  short_low: 0.711, short_high: 1.12, long_low: 0.801, long_high: 1.05}
step_matrix: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 1.5, warm_l2_share: 0.164,
  start_launches: 1.05, short_low: 0.456, short_high: 1.4, long_low: 0.828, long_high: 1.37}
step_vector: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 0.877, warm_l2_share: 0.624,
  start_launches: 0.815, short_low: 0.762, short_high: 1.26, long_low: 0.67, long_high: 1.12}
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
conv_grouped_odd: {source: calibration, mark: derived, compute_share: 0.342, load_bytes_per_clock: 13.1,
  sharpness: 8.6, step_clocks: 209.0, block_clocks: 1580.0, store_bytes_per_clock: 25.1, evened_odds: 1.21,
  dram_share: 0.932, dram_sharpness: 3.94, crowd_kib: 313.0, fill_latencies: 79.9, crowd_latencies: 12.7,
  sum_bytes_per_clock: 15.8, merge_launches: 4.82, stride_cost: 2.25, turn_launches: 1.13, turn_passes: 0.722,
  short_low: 0.484, short_high: 58.4, long_low: 0.484, long_high: 58.4}
conv_grouped_odd_backward: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 13.9,
  sharpness: 12.0, step_clocks: 196.0, block_clocks: 598.0, store_bytes_per_clock: 82.7, evened_odds: 0.418,
  dram_share: 0.914, dram_sharpness: 3.89, crowd_kib: 287.0, fill_latencies: 81.7, crowd_latencies: 35.0,
  sum_bytes_per_clock: 0.716, merge_launches: 24.2, stride_cost: 1.35, turn_launches: 1.21, turn_passes: 0.67,
  short_low: 0.513, short_high: 4.88, long_low: 0.513, long_high: 4.88}
host_copy: {link_share: 0.8, staged_gb_per_s: 10.0, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
random: {dram_share: 0.9, element_clocks: 0.5, sharpness: 2.0, fill_latencies: 2.0, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
