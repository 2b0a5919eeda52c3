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
matmul_older: {source: calibration, mark: derived, compute_share: 0.736, load_bytes_per_clock: 52.6,
  sharpness: 22.2, step_clocks: 270.0, block_clocks: 343.0, store_bytes_per_clock: 12.5, evened_odds: 0.509,
  dram_share: 0.857, dram_sharpness: 1.46, crowd_kib: 599.0, fill_latencies: 4.66, crowd_latencies: 2.61,
  sum_bytes_per_clock: 5.88, merge_launches: 2.85, short_low: 0.842, short_high: 1.14, long_low: 0.852,
  long_high: 1.47}
matmul_long: {source: calibration, mark: derived, compute_share: 1.16, load_bytes_per_clock: 64.3,
  sharpness: 7.78, step_clocks: 66.0, block_clocks: 634.0, store_bytes_per_clock: 2.89, evened_odds: 8.13,
  dram_share: 0.918, dram_sharpness: 4.71, crowd_kib: 408.0, fill_latencies: 7.04, crowd_latencies: 2.81,
  sum_bytes_per_clock: 15.6, merge_launches: 0.387, short_low: 0.911, short_high: 1.18, long_low: 0.91,
  long_high: 1.19}
matmul_vocabulary: {source: calibration, mark: derived, compute_share: 0.326, load_bytes_per_clock: 6.78,
  sharpness: 16.4, step_clocks: 24.9, block_clocks: 2460.0, store_bytes_per_clock: 90.7, evened_odds: 2.77,
  dram_share: 1.1, dram_sharpness: 0.344, crowd_kib: 1800.0, fill_latencies: 0.216, crowd_latencies: 6.89,
  sum_bytes_per_clock: 34.1, merge_launches: 1.56, width_gain: 1.88, off_sector_stores: 6.57, odd_nt_cost: 0.394,
  short_low: 0.841, short_high: 1.15, long_low: 0.844, long_high: 1.14}
bmm: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 95.1, sharpness: 15.5,
  step_clocks: 144.0, block_clocks: 832.0, store_bytes_per_clock: 29.5, evened_odds: 0.965, dram_share: 0.918,
  dram_sharpness: 4.85, crowd_kib: 1250.0, fill_latencies: 2.05, crowd_latencies: 2.41, sum_bytes_per_clock: 7.9,
  merge_launches: 1.74, short_low: 0.919, short_high: 1.18, long_low: 0.899, long_high: 1.08}
bmm_ragged: {source: calibration, mark: derived, compute_share: 0.872, block_clocks: 467.0, fill_latencies: 22.2,
  short_low: 0.766, short_high: 1.42, long_low: 0.766, long_high: 1.42}
bmm_unaligned: {source: calibration, mark: derived, compute_share: 0.318, load_bytes_per_clock: 7.64,
  sharpness: 1.78, step_clocks: 872.0, block_clocks: 66.8, store_bytes_per_clock: 78.9, evened_odds: 0.207,
  dram_share: 0.577, dram_sharpness: 9.06, crowd_kib: 2010.0, fill_latencies: 1.48, crowd_latencies: 9.93,
  sum_bytes_per_clock: 9.01, merge_launches: 25.9, width_gain: 4.55, off_sector_stores: 4.25, odd_nt_cost: 0.0698,
  short_low: 0.641, short_high: 1.85, long_low: 0.704, long_high: 1.86}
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
  sharpness: 5.88, step_clocks: 372.0, block_clocks: 373.0, store_bytes_per_clock: 85.6, evened_odds: 0.16,
  dram_share: 0.907, dram_sharpness: 6.33, crowd_kib: 2830.0, fill_latencies: 3.92, crowd_latencies: 17.9,
  sum_bytes_per_clock: 7.36, merge_launches: 1.84, stride_cost: 0.149, turn_launches: 1.65, turn_passes: 4.3,
  short_low: 0.732, short_high: 5.75, long_low: 0.844, long_high: 1.49}
conv_large: {source: calibration, mark: derived, compute_share: 1.21, load_bytes_per_clock: 28.7,
  sharpness: 3.09, step_clocks: 144.0, block_clocks: 883.0, store_bytes_per_clock: 18.3, evened_odds: 0.247,
  dram_share: 0.949, dram_sharpness: 4.12, crowd_kib: 577.0, fill_latencies: 19.5, crowd_latencies: 0.653,
  sum_bytes_per_clock: 0.649, merge_launches: 71.7, stride_cost: 0.104, turn_launches: 0.74, turn_passes: 1.53,
  short_low: 0.617, short_high: 16.0, long_low: 0.609, long_high: 16.2}
conv_stem: {source: calibration, mark: derived, compute_share: 0.889, load_bytes_per_clock: 11.5,
  sharpness: 4.0, step_clocks: 92.9, block_clocks: 1070.0, store_bytes_per_clock: 92.0, evened_odds: 3.93,
  dram_share: 0.245, dram_sharpness: 32.0, crowd_kib: 10700.0, fill_latencies: 1.52, crowd_latencies: 57.0,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.0648, turn_launches: 0.782, turn_passes: 0.0831,
  short_low: 0.352, short_high: 1.68, long_low: 0.327, long_high: 1.72}
conv_patch: {source: calibration, mark: derived, compute_share: 0.719, load_bytes_per_clock: 5.0,
  sharpness: 4.73, step_clocks: 95.5, block_clocks: 602.0, store_bytes_per_clock: 27.4, evened_odds: 1.71,
  dram_share: 0.448, dram_sharpness: 3.98, crowd_kib: 498.0, fill_latencies: 4.01, crowd_latencies: 2.42,
  sum_bytes_per_clock: 5.83, merge_launches: 72.2, stride_cost: 0.3, turn_launches: 4.9, turn_passes: 1.95,
  short_low: 0.38, short_high: 1.54, long_low: 0.38, long_high: 1.54}
conv_grouped: {source: calibration, mark: derived, compute_share: 0.243, load_bytes_per_clock: 95.6,
  sharpness: 3.77, step_clocks: 25.9, block_clocks: 264.0, store_bytes_per_clock: 117.0, evened_odds: 0.681,
  dram_share: 0.312, dram_sharpness: 16.9, crowd_kib: 444.0, fill_latencies: 7.62, crowd_latencies: 0.928,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.19, turn_launches: 7.82, turn_passes: 0.398,
  short_low: 0.569, short_high: 6.38, long_low: 0.569, long_high: 6.38}
conv_dx: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 56.3, sharpness: 17.1,
  step_clocks: 533.0, block_clocks: 225.0, store_bytes_per_clock: 17.8, evened_odds: 3.45, dram_share: 0.955,
  dram_sharpness: 28.6, crowd_kib: 385.0, fill_latencies: 1.33, crowd_latencies: 2.37, sum_bytes_per_clock: 3.62,
  merge_launches: 4.49, stride_cost: 0.615, turn_launches: 4.89, turn_passes: 2.22, short_low: 0.715,
  short_high: 1.94, long_low: 0.754, long_high: 1.56}
conv_dw: {source: calibration, mark: derived, compute_share: 0.576, load_bytes_per_clock: 23.5, sharpness: 64.9,
  step_clocks: 83.9, block_clocks: 512.0, store_bytes_per_clock: 5.24, evened_odds: 29.2, dram_share: 0.85,
  dram_sharpness: 2.91, crowd_kib: 680.0, fill_latencies: 1.07, crowd_latencies: 4.73, sum_bytes_per_clock: 161.0,
  merge_launches: 2.77, stride_cost: 0.0858, turn_launches: 5.17, turn_passes: 2.42, short_low: 0.546,
  short_high: 3.05, long_low: 0.63, long_high: 1.91}
conv_1x1_first: {source: calibration, mark: derived, compute_share: 1, load_bytes_per_clock: 60, sharpness: 3,
  step_clocks: 100, block_clocks: 600, store_bytes_per_clock: 20, evened_odds: 1, dram_share: 0.95,
  dram_sharpness: 4, crowd_kib: 500, fill_latencies: 3, crowd_latencies: 2, sum_bytes_per_clock: 8,
  merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2, short_low: 0.573, short_high: 1.99,
  long_low: 0.578, long_high: 2.48}
conv_stem_dw: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 13.1,
  sharpness: 78.7, step_clocks: 9.61, block_clocks: 216.0, store_bytes_per_clock: 183.0, evened_odds: 0.0558,
  dram_share: 0.184, dram_sharpness: 12.9, crowd_kib: 666.0, fill_latencies: 3.12, crowd_latencies: 2.91,
  sum_bytes_per_clock: 0.808, merge_launches: 13.9, stride_cost: 0.116, turn_launches: 5.89, turn_passes: 2.9,
  short_low: 0.454, short_high: 1.89, long_low: 0.454, long_high: 1.89}
conv_grouped_backward: {source: calibration, mark: derived, compute_share: 0.202, load_bytes_per_clock: 43.2,
  sharpness: 9.49, step_clocks: 355.0, block_clocks: 108.0, store_bytes_per_clock: 84.8, evened_odds: 0.149,
  dram_share: 0.805, dram_sharpness: 4.65, crowd_kib: 355.0, fill_latencies: 33.3, crowd_latencies: 2.28,
  sum_bytes_per_clock: 4.11, merge_launches: 15.1, stride_cost: 2.05, turn_launches: 1.93, turn_passes: 0.238,
  short_low: 0.344, short_high: 6.3, long_low: 0.343, long_high: 5.88}
depthwise: {source: calibration, mark: derived, element_clocks: 0.243, tap_clocks: 0.0226, tap_power: 1.08,
  stride_cost: 1.22, dram_share: 1.09, dram_sharpness: 11.4, fill_latencies: 6.77, tap_latencies: 0.429,
  short_low: 0.641, short_high: 1.4, long_low: 0.887, long_high: 1.77}
depthwise_dx: {source: calibration, mark: derived, element_clocks: 0.65, tap_clocks: 0.00424, tap_power: 1.75,
  stride_cost: 3.87, dram_share: 1.1, dram_sharpness: 4.37, fill_latencies: 0.15, tap_latencies: 0.2,
  short_low: 0.72, short_high: 1.26, long_low: 0.792, long_high: 1.24}
depthwise_dw: {source: calibration, mark: derived, element_clocks: 0.0486, tap_clocks: 0.0245, tap_power: 0.977,
  stride_cost: 0.855, dram_share: 0.783, dram_sharpness: 0.135, fill_latencies: 14.4, tap_latencies: 0.589,
  short_low: 0.519, short_high: 3.15, long_low: 0.581, long_high: 5.33}
depthwise_first: {source: calibration, mark: derived, element_clocks: 0.123, tap_clocks: 0.0225, tap_power: 1.53,
  stride_cost: 0.102, dram_share: 0.391, dram_sharpness: 23.9, fill_latencies: 0.572, tap_latencies: 0.134,
  short_low: 0.775, short_high: 2.34, long_low: 0.775, long_high: 2.34}
depthwise_first_dx: {source: calibration, mark: derived, element_clocks: 0.161, tap_clocks: 0.0235,
  tap_power: 1.57, stride_cost: 3.61, dram_share: 0.0553, dram_sharpness: 2.33, fill_latencies: 1.77,
  tap_latencies: 0.25, short_low: 0.126, short_high: 2.32, long_low: 0.126, long_high: 2.34}
depthwise_first_dw: {source: calibration, mark: derived, element_clocks: 0.202, tap_clocks: 0.0371,
  tap_power: 1.57, stride_cost: 0.111, dram_share: 0.219, dram_sharpness: 6.32, fill_latencies: 1.85,
  tap_latencies: 0.41, short_low: 0.448, short_high: 2.66, long_low: 0.448, long_high: 2.66}
depthwise_native: {source: calibration, mark: derived, element_clocks: 1.93, tap_clocks: 0.0225, tap_power: 1.46,
  stride_cost: 0.113, dram_share: 0.634, dram_sharpness: 4.26, fill_latencies: 0.307, tap_latencies: 0.113,
  short_low: 0.869, short_high: 1.11, long_low: 0.899, long_high: 1.07}
depthwise_native_dx: {source: calibration, mark: derived, element_clocks: 1.55, tap_clocks: 0.0537,
  tap_power: 1.3, stride_cost: 5.62, dram_share: 0.0964, dram_sharpness: 37.1, fill_latencies: 0.801,
  tap_latencies: 0.161, short_low: 0.51, short_high: 1.53, long_low: 0.492, long_high: 1.6}
depthwise_native_dw: {source: calibration, mark: derived, element_clocks: 1.36, tap_clocks: 0.236,
  tap_power: 1.1, stride_cost: 0.0253, dram_share: 0.531, dram_sharpness: 2.93, fill_latencies: 8.67,
  tap_latencies: 0.0596, short_low: 0.501, short_high: 2.04, long_low: 0.49, long_high: 2.07}
conv_fallback: {source: calibration, mark: derived, compute_share: 0.002, short_low: 0.5, short_high: 2.0,
  long_low: 0.5, long_high: 2.0}
attention_chunk: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1060.0,
  dram_share: 0.927, dram_sharpness: 3.16, fill_latencies: 7.46, block_clocks: 2560.0, split_share: 1.05,
  split_clocks: 798.0, merge_launches: 5.77, short_low: 0.916, short_high: 1.08, long_low: 0.916,
  long_high: 1.08}
attention_cudnn: {source: calibration, mark: derived, matmul_share: 1.34, softmax_clocks: 1350.0,
  dram_share: 1.07, dram_sharpness: 11.7, fill_latencies: 9.07, mask_clocks: 2020.0, dropout_clocks: 3800.0,
  block_clocks_per_column: 35.2, tail_blocks: 0.646, short_low: 0.831, short_high: 2.46, long_low: 0.851,
  long_high: 2.65}
attention_cudnn_backward: {source: calibration, mark: derived, matmul_share: 0.442, softmax_clocks: 3920.0,
  dram_share: 1.09, dram_sharpness: 4.59, fill_latencies: 7.35, mask_clocks: 3500.0, dropout_clocks: 2340.0,
  block_clocks_per_column: 242.0, tail_blocks: 0.569, short_low: 0.791, short_high: 1.25, long_low: 0.79,
  long_high: 1.25}
attention_flash: {source: calibration, mark: derived, matmul_share: 0.483, softmax_clocks: 1560.0,
  dram_share: 1.1, dram_sharpness: 6.77, fill_latencies: 4.8, mask_clocks: 300.0, dropout_clocks: 900.0,
  block_clocks_per_column: 56.2, tail_blocks: 1.1, short_low: 0.713, short_high: 1.4, long_low: 0.73,
  long_high: 1.4}
attention_flash_backward: {source: calibration, mark: derived, matmul_share: 0.17, softmax_clocks: 3480.0,
  dram_share: 0.996, dram_sharpness: 4.16, fill_latencies: 3.0, mask_clocks: 300.0, dropout_clocks: 1760.0,
  block_clocks_per_column: 297.0, tail_blocks: 0.409, short_low: 0.741, short_high: 1.23, long_low: 0.738,
  long_high: 1.23}
attention_efficient: {source: calibration, mark: derived, matmul_share: 0.585, softmax_clocks: 1330.0,
  dram_share: 1.01, dram_sharpness: 4.51, fill_latencies: 0.714, mask_clocks: 592.0, dropout_clocks: 1850.0,
  block_clocks_per_column: 52.6, tail_blocks: 2.26, short_low: 0.635, short_high: 1.94, long_low: 0.634,
  long_high: 1.95}
attention_efficient_backward: {source: calibration, mark: derived, matmul_share: 0.0933, softmax_clocks: 3060.0,
  dram_share: 0.934, dram_sharpness: 3.96, fill_latencies: 0.716, mask_clocks: 18.5, dropout_clocks: 3360.0,
  block_clocks_per_column: 97.3, tail_blocks: 2.51, short_low: 0.55, short_high: 1.82, long_low: 0.55,
  long_high: 1.82}
vectorized: {source: calibration, mark: derived, dram_share: 0.985, element_clocks: 0.0112, sharpness: 0.166,
  fill_latencies: 0.159, short_low: 0.748, short_high: 3.16, long_low: 0.876, long_high: 1.17}
costly: {source: calibration, mark: derived, dram_share: 0.998, element_clocks: 0.167, sharpness: 3.42,
  fill_latencies: 1.84, short_low: 0.766, short_high: 1.7, long_low: 0.937, long_high: 1.15}
cast: {source: calibration, mark: derived, dram_share: 0.803, element_clocks: 0.543, sharpness: 1.31,
  fill_latencies: 3.85, short_low: 0.603, short_high: 1.38, long_low: 0.876, long_high: 1.09}
strided: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.503, sharpness: 0.193,
  fill_latencies: 1.85, short_low: 0.719, short_high: 1.54, long_low: 0.777, long_high: 1.89}
transposed: {source: calibration, mark: derived, dram_share: 1.09, element_clocks: 1.93, sharpness: 4.96,
  fill_latencies: 1.29, short_low: 0.785, short_high: 1.3, long_low: 0.622, long_high: 1.1}
dropout: {source: calibration, mark: derived, dram_share: 0.855, element_clocks: 0.354, sharpness: 2.41,
  fill_latencies: 2.15, short_low: 0.826, short_high: 1.13, long_low: 0.85, long_high: 1.12}
cat: {source: calibration, mark: derived, dram_share: 1.03, element_clocks: 0.24, sharpness: 2.79,
  fill_latencies: 0.789, short_low: 0.786, short_high: 1.46, long_low: 0.786, long_high: 1.46}
cat_strided: {source: calibration, mark: derived, dram_share: 0.311, element_clocks: 0.204, sharpness: 2.92,
  fill_latencies: 1.51, short_low: 0.721, short_high: 1.46, long_low: 0.683, long_high: 1.56}
shuffle: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.775, sharpness: 0.71,
  fill_latencies: 7.72, short_low: 0.479, short_high: 1.54, long_low: 0.483, long_high: 4.37}
sort: {source: calibration, mark: derived, dram_share: 0.0534, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 181.0, short_low: 0.435, short_high: 1.11, long_low: 0.435, long_high: 1.11}
embedding: {source: calibration, mark: derived, dram_share: 0.915, element_clocks: 0.0253, sharpness: 12.1,
  fill_latencies: 1.66, row_clocks: 154.0, short_low: 0.758, short_high: 1.53, long_low: 0.77, long_high: 1.51}
scatter: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 1.8, sharpness: 3,
  fill_latencies: 3, short_low: 0.818, short_high: 2.93, long_low: 0.818, long_high: 2.93}
embedding_backward: {source: calibration, mark: derived, dram_share: 1.01, element_clocks: 3.96, sharpness: 3.21,
  fill_latencies: 211.0, row_clocks: 4.28, rows_per_sm: 16.0, serial_clocks: 298.0, serial_power: 0.778,
  short_low: 0.663, short_high: 1.42, long_low: 0.663, long_high: 1.42}
pool: {source: calibration, mark: derived, dram_share: 0.49, element_clocks: 0.481, sharpness: 18.6,
  fill_latencies: 7.53, short_low: 0.3, short_high: 7.2, long_low: 0.397, long_high: 6.08}
pool_backward: {source: calibration, mark: derived, dram_share: 0.46, element_clocks: 2.83, sharpness: 2.65,
  fill_latencies: 5.47, short_low: 0.43, short_high: 2.73, long_low: 0.43, long_high: 2.73}
optimizer: {source: calibration, mark: derived, dram_share: 0.91, element_clocks: 1.23, sharpness: 2.3,
  fill_latencies: 42.8, short_low: 0.804, short_high: 1.29, long_low: 0.804, long_high: 1.29}
foreach: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.2, sharpness: 3,
  fill_latencies: 3, short_low: 0.566, short_high: 3.78, long_low: 0.533, long_high: 1.48}
compiled: {source: calibration, mark: derived, dram_share: 0.954, element_clocks: 0.272, sharpness: 10.6,
  fill_latencies: 0.394, short_low: 0.678, short_high: 1.52, long_low: 0.663, long_high: 2.23}
batchnorm_eval_last: {source: calibration, mark: derived, dram_share: 0.667, element_clocks: 0.156,
  sharpness: 3.97, fill_latencies: 8.02, short_low: 0.766, short_high: 1.8, long_low: 0.74, long_high: 2.4}
reduce_rows: {source: calibration, mark: derived, dram_share: 0.813, element_clocks: 0.00375, sharpness: 0.982,
  fill_latencies: 1.18, row_clocks: 50.0, rows_per_sm: 3.58, serial_clocks: 1240.0, serial_power: 0.659,
  short_low: 0.794, short_high: 2.3, long_low: 0.503, long_high: 1.93}
reduce_columns: {source: calibration, mark: derived, dram_share: 0.854, element_clocks: 0.0042, sharpness: 0.1,
  fill_latencies: 1.8, row_clocks: 0.412, rows_per_sm: 12.5, serial_clocks: 596.0, serial_power: 0.762,
  short_low: 0.525, short_high: 1.64, long_low: 0.689, long_high: 1.57}
loss: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.01, sharpness: 3.0,
  fill_latencies: 1.33, row_clocks: 5.0, rows_per_sm: 12.0, serial_clocks: 78.4, serial_power: 0.699,
  short_low: 0.7, short_high: 2.5, long_low: 0.465, long_high: 2.34}
log_softmax: {source: calibration, mark: derived, dram_share: 0.538, element_clocks: 0.2, sharpness: 10.1,
  fill_latencies: 0.479, row_clocks: 50.0, rows_per_sm: 4.01, serial_clocks: 1.08, serial_power: 0.907,
  short_low: 0.686, short_high: 1.41, long_low: 0.691, long_high: 1.27}
softmax_unaligned: {source: calibration, mark: derived, dram_share: 0.561, element_clocks: 0.218,
  sharpness: 1.07, fill_latencies: 16.4, row_clocks: 51.4, rows_per_sm: 3.4, serial_clocks: 0.1, serial_power: 1.13,
  short_low: 0.787, short_high: 1.27, long_low: 0.787, long_high: 1.27}
norm_unaligned: {source: calibration, mark: derived, dram_share: 0.391, element_clocks: 0.486, sharpness: 0.509,
  fill_latencies: 7.99, row_clocks: 1340.0, rows_per_sm: 72.2, serial_clocks: 4.59, serial_power: 0.996,
  short_low: 0.741, short_high: 1.79, long_low: 0.677, long_high: 3.3}
softmax_narrow: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.13, sharpness: 0.102,
  fill_latencies: 0.673, row_clocks: 9.36, rows_per_sm: 120.0, serial_clocks: 89.9, serial_power: 0.504,
  short_low: 0.681, short_high: 1.18, long_low: 0.703, long_high: 1.18}
layernorm_narrow: {source: calibration, mark: derived, dram_share: 0.326, element_clocks: 0.0476,
  sharpness: 1.67, fill_latencies: 3.59, row_clocks: 275.0, rows_per_sm: 11.8, serial_clocks: 89.6,
  serial_power: 0.496, short_low: 0.859, short_high: 1.07, long_low: 0.955, long_high: 1.1}
rmsnorm_narrow: {source: calibration, mark: derived, dram_share: 1.05, element_clocks: 0.027, sharpness: 1.07,
  fill_latencies: 2.11, row_clocks: 159.0, rows_per_sm: 13.0, serial_clocks: 18.3, serial_power: 0.6,
  short_low: 0.83, short_high: 1.05, long_low: 0.934, long_high: 1.21}
softmax_warp_backward: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.174,
  sharpness: 3.77, fill_latencies: 0.102, row_clocks: 8.61, rows_per_sm: 10.4, serial_clocks: 1.31,
  serial_power: 1.14, short_low: 0.803, short_high: 1.31, long_low: 0.786, long_high: 1.3}
softmax_backward: {source: calibration, mark: derived, dram_share: 0.723, element_clocks: 0.0995,
  sharpness: 2.26, fill_latencies: 0.499, row_clocks: 43.5, rows_per_sm: 6.39, serial_clocks: 2.8,
  serial_power: 0.811, short_low: 0.697, short_high: 1.68, long_low: 0.741, long_high: 1.35}
layernorm_backward: {source: calibration, mark: derived, dram_share: 0.362, element_clocks: 0.0462,
  sharpness: 1.74, fill_latencies: 12.9, row_clocks: 232.0, rows_per_sm: 3.95, serial_clocks: 1.94,
  serial_power: 1.15, short_low: 0.702, short_high: 1.83, long_low: 0.734, long_high: 2.8}
rmsnorm_backward: {source: calibration, mark: derived, dram_share: 0.308, element_clocks: 0.393, sharpness: 4.58,
  fill_latencies: 13.7, row_clocks: 179.0, rows_per_sm: 4.0, serial_clocks: 1.91, serial_power: 1.12,
  short_low: 0.635, short_high: 4.82, long_low: 0.627, long_high: 3.04}
batchnorm: {source: calibration, mark: derived, dram_share: 1.03, element_clocks: 0.213, sharpness: 5.43,
  fill_latencies: 12.5, row_clocks: 72.5, rows_per_sm: 1.33, serial_clocks: 2.1, serial_power: 0.988,
  short_low: 0.54, short_high: 2.47, long_low: 0.541, long_high: 2.58}
batchnorm_last: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.974, sharpness: 2.65,
  fill_latencies: 20.3, row_clocks: 65.9, rows_per_sm: 0.542, serial_clocks: 0.187, serial_power: 1.1,
  short_low: 0.696, short_high: 2.03, long_low: 0.638, long_high: 1.18}
batchnorm_backward: {source: calibration, mark: derived, dram_share: 1.01, element_clocks: 1.15, sharpness: 1.0,
  fill_latencies: 5.65, row_clocks: 259.0, rows_per_sm: 3.72, serial_clocks: 2.32, serial_power: 1.03,
  short_low: 0.54, short_high: 1.46, long_low: 0.464, long_high: 1.4}
batchnorm_backward_last: {source: calibration, mark: derived, dram_share: 0.873, element_clocks: 0.719,
  sharpness: 0.361, fill_latencies: 12.3, row_clocks: 41.3, rows_per_sm: 0.728, serial_clocks: 0.527,
  serial_power: 0.914, short_low: 0.757, short_high: 1.42, long_low: 0.628, long_high: 1.13}
groupnorm: {source: calibration, mark: derived, dram_share: 0.89, element_clocks: 0.728, sharpness: 0.121,
  fill_latencies: 11.2, row_clocks: 1250.0, rows_per_sm: 3.64, serial_clocks: 0.184, serial_power: 1.17,
  short_low: 0.756, short_high: 1.16, long_low: 0.764, long_high: 1.1}
groupnorm_backward: {source: calibration, mark: derived, dram_share: 0.501, element_clocks: 0.155,
  sharpness: 3.84, fill_latencies: 22.3, row_clocks: 207.0, rows_per_sm: 0.955, serial_clocks: 4.73,
  serial_power: 0.878, short_low: 0.74, short_high: 1.48, long_low: 0.706, long_high: 1.38}
batchnorm_eval: {source: calibration, mark: derived, dram_share: 0.801, element_clocks: 0.0428, sharpness: 7.8,
  fill_latencies: 3.84, row_clocks: 157.0, rows_per_sm: 1.64, serial_clocks: 1.97, serial_power: 0.929,
  short_low: 0.716, short_high: 1.14, long_low: 0.803, long_high: 1.05}
step_matrix: {source: calibration, mark: derived, step_share: 1.0, warm_gain: 1.63, warm_l2_share: 0.153,
  start_launches: 1.09, short_low: 0.458, short_high: 1.37, long_low: 0.827, long_high: 1.37}
step_vector: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 0.901, warm_l2_share: 0.595,
  start_launches: 0.815, short_low: 0.762, short_high: 1.26, long_low: 0.685, long_high: 1.12}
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
conv_grouped_odd: {source: calibration, mark: derived, compute_share: 0.364, load_bytes_per_clock: 16.0,
  sharpness: 2.85, step_clocks: 238.0, block_clocks: 1760.0, store_bytes_per_clock: 16.2, evened_odds: 0.603,
  dram_share: 0.934, dram_sharpness: 3.95, crowd_kib: 362.0, fill_latencies: 82.4, crowd_latencies: 12.9,
  sum_bytes_per_clock: 14.1, merge_launches: 5.77, stride_cost: 2.71, turn_launches: 1.51, turn_passes: 1.04,
  short_low: 0.485, short_high: 57.4, long_low: 0.485, long_high: 57.4}
conv_grouped_odd_backward: {source: calibration, mark: derived, compute_share: 1.23, load_bytes_per_clock: 14.0,
  sharpness: 6.33, step_clocks: 110.0, block_clocks: 218.0, store_bytes_per_clock: 185.0, evened_odds: 0.31,
  dram_share: 0.92, dram_sharpness: 3.9, crowd_kib: 351.0, fill_latencies: 81.1, crowd_latencies: 43.5,
  sum_bytes_per_clock: 0.269, merge_launches: 34.8, stride_cost: 1.33, turn_launches: 0.511, turn_passes: 0.955,
  short_low: 0.511, short_high: 4.86, long_low: 0.511, long_high: 4.86}
host_copy: {source: calibration, mark: derived, link_share: 0.8, staged_gb_per_s: 6.98, short_low: 0.5,
  short_high: 2.0, long_low: 0.5, long_high: 2.0}
random: {source: calibration, mark: derived, dram_share: 1.07, element_clocks: 0.592, sharpness: 5.59,
  fill_latencies: 7.47, short_low: 0.425, short_high: 1.15, long_low: 0.961, long_high: 1.1}
embedding_bag: {source: calibration, mark: derived, dram_share: 0.55, element_clocks: 0.5, sharpness: 3,
  fill_latencies: 3, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
embedding_unsorted: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.5, sharpness: 3,
  fill_latencies: 3, row_clocks: 50, rows_per_sm: 4, serial_clocks: 1.5, serial_power: 1, short_low: 0.821,
  short_high: 1.98, long_low: 0.821, long_high: 1.98}
scatter_sorted: {source: calibration, mark: derived, dram_share: 0.462, element_clocks: 0.876, sharpness: 5.45,
  fill_latencies: 22.1, row_clocks: 24.1, rows_per_sm: 21.6, serial_clocks: 2500.0, serial_power: 0.905,
  short_low: 0.573, short_high: 2.32, long_low: 0.573, long_high: 2.32}
compiled_rows: {source: calibration, mark: derived, dram_share: 0.764, element_clocks: 0.0694, sharpness: 4.17,
  fill_latencies: 1.66, short_low: 0.608, short_high: 2.15, long_low: 0.756, long_high: 2.26}
compiled_costly: {source: calibration, mark: derived, dram_share: 0.916, element_clocks: 0.36, sharpness: 8.05,
  fill_latencies: 1.71, short_low: 0.473, short_high: 1.37, long_low: 0.445, long_high: 1.12}
compiled_sliced: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 1, sharpness: 3,
  fill_latencies: 1, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
compiled_random: {source: calibration, mark: derived, dram_share: 0.753, element_clocks: 1.31, sharpness: 2.12,
  fill_latencies: 7.25, short_low: 0.465, short_high: 1.76, long_low: 0.465, long_high: 1.76}
compiled_transposed: {source: calibration, mark: derived, dram_share: 1.06, element_clocks: 1.56,
  sharpness: 7.86, fill_latencies: 10.6, short_low: 0.241, short_high: 2.71, long_low: 0.241, long_high: 2.71}
compiled_contended: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 242.0,
  sharpness: 3.0, fill_latencies: 2.4, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
compiled_atomic: {source: calibration, mark: derived, dram_share: 1, element_clocks: 0.35, sharpness: 3,
  fill_latencies: 1, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
