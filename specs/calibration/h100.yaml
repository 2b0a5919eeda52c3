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
matmul_older: {source: calibration, mark: derived, compute_share: 0.731, load_bytes_per_clock: 50.8,
  sharpness: 25.5, step_clocks: 265.0, block_clocks: 284.0, store_bytes_per_clock: 12.3, evened_odds: 0.505,
  dram_share: 0.894, dram_sharpness: 3.35, crowd_kib: 2540.0, fill_latencies: 5.06, crowd_latencies: 4.81,
  sum_bytes_per_clock: 7.69, merge_launches: 3.03, short_low: 0.838, short_high: 1.17, long_low: 0.881,
  long_high: 1.43}
matmul_long: {source: calibration, mark: derived, compute_share: 1.16, load_bytes_per_clock: 64.3,
  sharpness: 7.78, step_clocks: 66.0, block_clocks: 634.0, store_bytes_per_clock: 2.89, evened_odds: 8.13,
  dram_share: 0.918, dram_sharpness: 4.71, crowd_kib: 408.0, fill_latencies: 7.04, crowd_latencies: 2.81,
  sum_bytes_per_clock: 15.6, merge_launches: 0.387, short_low: 0.911, short_high: 1.18, long_low: 0.91,
  long_high: 1.19}
matmul_vocabulary: {source: calibration, mark: derived, compute_share: 0.31, load_bytes_per_clock: 6.43,
  sharpness: 11.8, step_clocks: 6.31, block_clocks: 4270.0, store_bytes_per_clock: 205.0, evened_odds: 2.34,
  dram_share: 0.826, dram_sharpness: 6.68, crowd_kib: 14600.0, fill_latencies: 0.101, crowd_latencies: 19.3,
  sum_bytes_per_clock: 14.8, merge_launches: 1.09, width_gain: 1.74, off_sector_stores: 15.5, odd_nt_cost: 0.378,
  short_low: 0.714, short_high: 1.15, long_low: 0.638, long_high: 1.2}
bmm: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 95.1, sharpness: 15.5,
  step_clocks: 144.0, block_clocks: 832.0, store_bytes_per_clock: 29.5, evened_odds: 0.965, dram_share: 0.918,
  dram_sharpness: 4.85, crowd_kib: 1250.0, fill_latencies: 2.05, crowd_latencies: 2.41, sum_bytes_per_clock: 7.9,
  merge_launches: 1.74, short_low: 0.919, short_high: 1.18, long_low: 0.899, long_high: 1.08}
bmm_ragged: {source: calibration, mark: derived, compute_share: 0.816, block_clocks: 277.0, fill_latencies: 23.9,
  short_low: 0.733, short_high: 1.44, long_low: 0.824, long_high: 1.42}
bmm_unaligned: {source: calibration, mark: derived, compute_share: 0.327, load_bytes_per_clock: 9.2,
  sharpness: 1.2, step_clocks: 873.0, block_clocks: 47.3, store_bytes_per_clock: 63.5, evened_odds: 0.162,
  dram_share: 0.589, dram_sharpness: 6.94, crowd_kib: 5420.0, fill_latencies: 0.655, crowd_latencies: 16.9,
  sum_bytes_per_clock: 9.94, merge_launches: 25.2, width_gain: 5.2, off_sector_stores: 5.05, odd_nt_cost: 0.163,
  short_low: 0.66, short_high: 1.82, long_low: 0.72, long_high: 1.84}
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
conv_1x1_strided: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 112.0,
  sharpness: 5.83, step_clocks: 360.0, block_clocks: 465.0, store_bytes_per_clock: 120.0, evened_odds: 0.248,
  dram_share: 0.902, dram_sharpness: 5.17, crowd_kib: 2690.0, fill_latencies: 3.94, crowd_latencies: 17.4,
  sum_bytes_per_clock: 7.43, merge_launches: 1.78, stride_cost: 0.14, turn_launches: 1.46, turn_passes: 5.32,
  short_low: 0.731, short_high: 5.77, long_low: 0.837, long_high: 1.46}
conv_large: {source: calibration, mark: derived, compute_share: 1.24, load_bytes_per_clock: 28.3,
  sharpness: 3.63, step_clocks: 137.0, block_clocks: 818.0, store_bytes_per_clock: 17.5, evened_odds: 0.185,
  dram_share: 0.959, dram_sharpness: 4.3, crowd_kib: 594.0, fill_latencies: 19.5, crowd_latencies: 0.493,
  sum_bytes_per_clock: 0.612, merge_launches: 70.8, stride_cost: 0.0959, turn_launches: 0.739, turn_passes: 1.58,
  short_low: 0.64, short_high: 16.0, long_low: 0.627, long_high: 16.2}
conv_stem: {source: calibration, mark: derived, compute_share: 0.897, load_bytes_per_clock: 12.3,
  sharpness: 5.64, step_clocks: 80.1, block_clocks: 142.0, store_bytes_per_clock: 218.0, evened_odds: 2.92,
  dram_share: 0.265, dram_sharpness: 19.7, crowd_kib: 839.0, fill_latencies: 2.18, crowd_latencies: 26.3,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.587, turn_launches: 0.28, turn_passes: 1.26,
  short_low: 0.431, short_high: 1.75, long_low: 0.415, long_high: 1.76}
conv_patch: {source: calibration, mark: derived, compute_share: 0.695, load_bytes_per_clock: 4.84,
  sharpness: 5.49, step_clocks: 85.3, block_clocks: 572.0, store_bytes_per_clock: 38.1, evened_odds: 1.83,
  dram_share: 0.445, dram_sharpness: 4.09, crowd_kib: 499.0, fill_latencies: 4.19, crowd_latencies: 2.49,
  sum_bytes_per_clock: 5.61, merge_launches: 72.8, stride_cost: 0.287, turn_launches: 4.04, turn_passes: 2.05,
  short_low: 0.378, short_high: 1.53, long_low: 0.378, long_high: 1.53}
conv_grouped: {source: calibration, mark: derived, compute_share: 0.241, load_bytes_per_clock: 92.9,
  sharpness: 3.82, step_clocks: 24.6, block_clocks: 265.0, store_bytes_per_clock: 120.0, evened_odds: 0.664,
  dram_share: 0.31, dram_sharpness: 17.9, crowd_kib: 445.0, fill_latencies: 7.89, crowd_latencies: 0.891,
  sum_bytes_per_clock: 8.0, merge_launches: 1.5, stride_cost: 0.192, turn_launches: 7.89, turn_passes: 0.39,
  short_low: 0.572, short_high: 6.41, long_low: 0.572, long_high: 6.41}
conv_dx: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 49.3, sharpness: 38.0,
  step_clocks: 288.0, block_clocks: 325.0, store_bytes_per_clock: 18.5, evened_odds: 1.14, dram_share: 0.959,
  dram_sharpness: 10.0, crowd_kib: 373.0, fill_latencies: 1.51, crowd_latencies: 2.66, sum_bytes_per_clock: 3.4,
  merge_launches: 4.68, stride_cost: 0.515, turn_launches: 4.62, turn_passes: 2.65, short_low: 0.717,
  short_high: 1.97, long_low: 0.812, long_high: 1.41}
conv_dw: {source: calibration, mark: derived, compute_share: 0.748, load_bytes_per_clock: 36.4, sharpness: 51.2,
  step_clocks: 129.0, block_clocks: 431.0, store_bytes_per_clock: 2.61, evened_odds: 28.3, dram_share: 0.842,
  dram_sharpness: 3.27, crowd_kib: 433.0, fill_latencies: 1.28, crowd_latencies: 3.19, sum_bytes_per_clock: 117.0,
  merge_launches: 4.12, stride_cost: 0.305, turn_launches: 5.53, turn_passes: 2.43, short_low: 0.529,
  short_high: 3.57, long_low: 0.656, long_high: 1.82}
conv_1x1_first: {source: calibration, mark: derived, compute_share: 1, load_bytes_per_clock: 60, sharpness: 3,
  step_clocks: 100, block_clocks: 600, store_bytes_per_clock: 20, evened_odds: 1, dram_share: 0.95,
  dram_sharpness: 4, crowd_kib: 500, fill_latencies: 3, crowd_latencies: 2, sum_bytes_per_clock: 8,
  merge_launches: 1.5, stride_cost: 0.2, turn_launches: 3, turn_passes: 2, short_low: 0.642, short_high: 1.68,
  long_low: 0.658, long_high: 1.95}
conv_stem_dw: {source: calibration, mark: derived, compute_share: 1.25, load_bytes_per_clock: 15.4,
  sharpness: 30.0, step_clocks: 29.4, block_clocks: 246.0, store_bytes_per_clock: 153.0, evened_odds: 0.191,
  dram_share: 0.697, dram_sharpness: 7.05, crowd_kib: 9100.0, fill_latencies: 2.96, crowd_latencies: 60.0,
  sum_bytes_per_clock: 0.468, merge_launches: 10.5, stride_cost: 0.181, turn_launches: 4.84, turn_passes: 3.34,
  short_low: 0.502, short_high: 1.87, long_low: 0.502, long_high: 1.87}
conv_grouped_backward: {source: calibration, mark: derived, compute_share: 0.201, load_bytes_per_clock: 42.8,
  sharpness: 7.92, step_clocks: 350.0, block_clocks: 121.0, store_bytes_per_clock: 80.8, evened_odds: 0.168,
  dram_share: 0.808, dram_sharpness: 4.61, crowd_kib: 358.0, fill_latencies: 35.5, crowd_latencies: 2.65,
  sum_bytes_per_clock: 4.57, merge_launches: 14.9, stride_cost: 1.75, turn_launches: 2.15, turn_passes: 0.268,
  short_low: 0.344, short_high: 6.45, long_low: 0.343, long_high: 5.16}
depthwise: {source: calibration, mark: derived, element_clocks: 0.243, tap_clocks: 0.0226, tap_power: 1.08,
  stride_cost: 1.22, dram_share: 1.09, dram_sharpness: 11.4, fill_latencies: 6.77, tap_latencies: 0.429,
  short_low: 0.641, short_high: 1.4, long_low: 0.887, long_high: 1.77}
depthwise_dx: {source: calibration, mark: derived, element_clocks: 0.658, tap_clocks: 0.0042, tap_power: 1.75,
  stride_cost: 3.87, dram_share: 1.1, dram_sharpness: 4.44, fill_latencies: 0.149, tap_latencies: 0.204,
  short_low: 0.726, short_high: 1.26, long_low: 0.867, long_high: 1.25}
depthwise_dw: {source: calibration, mark: derived, element_clocks: 0.0578, tap_clocks: 0.0209, tap_power: 1.02,
  stride_cost: 0.833, dram_share: 0.761, dram_sharpness: 0.135, fill_latencies: 14.5, tap_latencies: 0.603,
  short_low: 0.52, short_high: 3.16, long_low: 0.583, long_high: 5.33}
depthwise_first: {source: calibration, mark: derived, element_clocks: 0.131, tap_clocks: 0.0231, tap_power: 1.52,
  stride_cost: 0.102, dram_share: 0.387, dram_sharpness: 28.9, fill_latencies: 0.552, tap_latencies: 0.147,
  short_low: 0.778, short_high: 2.52, long_low: 0.778, long_high: 2.52}
depthwise_first_dx: {source: calibration, mark: derived, element_clocks: 0.147, tap_clocks: 0.021,
  tap_power: 1.59, stride_cost: 3.77, dram_share: 0.0547, dram_sharpness: 1.66, fill_latencies: 1.31,
  tap_latencies: 0.165, short_low: 0.131, short_high: 2.69, long_low: 0.13, long_high: 2.72}
depthwise_first_dw: {source: calibration, mark: derived, element_clocks: 0.115, tap_clocks: 0.0693,
  tap_power: 1.42, stride_cost: 0.109, dram_share: 0.217, dram_sharpness: 26.5, fill_latencies: 0.592,
  tap_latencies: 0.489, short_low: 0.427, short_high: 2.65, long_low: 0.427, long_high: 2.65}
depthwise_native: {source: calibration, mark: derived, element_clocks: 1.95, tap_clocks: 0.0228, tap_power: 1.46,
  stride_cost: 0.112, dram_share: 0.629, dram_sharpness: 4.25, fill_latencies: 0.311, tap_latencies: 0.119,
  short_low: 0.875, short_high: 1.11, long_low: 0.899, long_high: 1.07}
depthwise_native_dx: {source: calibration, mark: derived, element_clocks: 0.87, tap_clocks: 0.0901,
  tap_power: 1.21, stride_cost: 5.81, dram_share: 0.0827, dram_sharpness: 39.5, fill_latencies: 0.825,
  tap_latencies: 0.16, short_low: 0.523, short_high: 1.28, long_low: 0.507, long_high: 1.41}
depthwise_native_dw: {source: calibration, mark: derived, element_clocks: 1.37, tap_clocks: 0.239,
  tap_power: 1.1, stride_cost: 0.0248, dram_share: 0.51, dram_sharpness: 3.18, fill_latencies: 8.94,
  tap_latencies: 0.0591, short_low: 0.507, short_high: 2.03, long_low: 0.494, long_high: 2.07}
conv_fallback: {source: calibration, mark: derived, compute_share: 0.002, short_low: 0.5, short_high: 2.0,
  long_low: 0.5, long_high: 2.0}
attention_chunk: {source: calibration, mark: derived, matmul_share: 1.37, softmax_clocks: 1060.0,
  dram_share: 0.927, dram_sharpness: 3.16, fill_latencies: 7.46, block_clocks: 2560.0, split_share: 1.05,
  split_clocks: 798.0, merge_launches: 5.77, short_low: 0.916, short_high: 1.08, long_low: 0.916,
  long_high: 1.08}
attention_cudnn: {source: calibration, mark: derived, matmul_share: 1.33, softmax_clocks: 1200.0,
  dram_share: 1.09, dram_sharpness: 9.48, fill_latencies: 9.14, mask_clocks: 2090.0, dropout_clocks: 3990.0,
  block_clocks_per_column: 35.6, tail_blocks: 0.645, short_low: 0.86, short_high: 2.4, long_low: 0.871,
  long_high: 2.56}
attention_cudnn_backward: {source: calibration, mark: derived, matmul_share: 0.377, softmax_clocks: 3430.0,
  dram_share: 0.362, dram_sharpness: 95.3, fill_latencies: 8.07, mask_clocks: 3670.0, dropout_clocks: 2500.0,
  block_clocks_per_column: 236.0, tail_blocks: 0.565, short_low: 0.8, short_high: 1.23, long_low: 0.799,
  long_high: 1.24}
attention_flash: {source: calibration, mark: derived, matmul_share: 0.479, softmax_clocks: 1570.0,
  dram_share: 1.07, dram_sharpness: 6.87, fill_latencies: 4.99, mask_clocks: 300.0, dropout_clocks: 907.0,
  block_clocks_per_column: 56.7, tail_blocks: 1.1, short_low: 0.711, short_high: 1.4, long_low: 0.73,
  long_high: 1.4}
attention_flash_backward: {source: calibration, mark: derived, matmul_share: 0.168, softmax_clocks: 3510.0,
  dram_share: 0.995, dram_sharpness: 4.16, fill_latencies: 3.11, mask_clocks: 300.0, dropout_clocks: 1780.0,
  block_clocks_per_column: 300.0, tail_blocks: 0.41, short_low: 0.741, short_high: 1.23, long_low: 0.739,
  long_high: 1.23}
attention_efficient: {source: calibration, mark: derived, matmul_share: 0.572, softmax_clocks: 1330.0,
  dram_share: 1.01, dram_sharpness: 4.49, fill_latencies: 0.676, mask_clocks: 581.0, dropout_clocks: 1870.0,
  block_clocks_per_column: 53.8, tail_blocks: 2.28, short_low: 0.631, short_high: 1.95, long_low: 0.631,
  long_high: 1.96}
attention_efficient_backward: {source: calibration, mark: derived, matmul_share: 0.0929, softmax_clocks: 3050.0,
  dram_share: 0.936, dram_sharpness: 3.97, fill_latencies: 0.738, mask_clocks: 18.9, dropout_clocks: 3410.0,
  block_clocks_per_column: 99.2, tail_blocks: 2.55, short_low: 0.55, short_high: 1.83, long_low: 0.55,
  long_high: 1.83}
vectorized: {source: calibration, mark: derived, dram_share: 0.989, element_clocks: 0.0768, sharpness: 8.31,
  fill_latencies: 0.526, short_low: 0.702, short_high: 3.12, long_low: 0.901, long_high: 1.22}
costly: {source: calibration, mark: derived, dram_share: 0.993, element_clocks: 0.151, sharpness: 3.8,
  fill_latencies: 1.83, short_low: 0.776, short_high: 1.55, long_low: 0.942, long_high: 1.15}
cast: {source: calibration, mark: derived, dram_share: 0.737, element_clocks: 0.798, sharpness: 23.6,
  fill_latencies: 4.45, short_low: 0.575, short_high: 1.3, long_low: 0.897, long_high: 1.09}
strided: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.599, sharpness: 0.435,
  fill_latencies: 1.73, short_low: 0.713, short_high: 1.66, long_low: 0.782, long_high: 1.62}
transposed: {source: calibration, mark: derived, dram_share: 1.08, element_clocks: 1.89, sharpness: 0.824,
  fill_latencies: 1.18, short_low: 0.79, short_high: 1.33, long_low: 0.59, long_high: 1.08}
dropout: {source: calibration, mark: derived, dram_share: 0.86, element_clocks: 0.335, sharpness: 2.42,
  fill_latencies: 2.36, short_low: 0.809, short_high: 1.13, long_low: 0.87, long_high: 1.13}
cat: {source: calibration, mark: derived, dram_share: 0.945, element_clocks: 0.144, sharpness: 3.93,
  fill_latencies: 0.623, short_low: 0.789, short_high: 1.45, long_low: 0.789, long_high: 1.45}
cat_strided: {source: calibration, mark: derived, dram_share: 0.373, element_clocks: 0.881, sharpness: 2.16,
  fill_latencies: 1.55, short_low: 0.764, short_high: 1.34, long_low: 0.59, long_high: 1.72}
shuffle: {source: calibration, mark: derived, dram_share: 0.543, element_clocks: 1.74, sharpness: 17.0,
  fill_latencies: 7.81, short_low: 0.501, short_high: 1.46, long_low: 0.412, long_high: 1.76}
sort: {source: calibration, mark: derived, dram_share: 0.0536, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 182.0, short_low: 0.431, short_high: 1.1, long_low: 0.431, long_high: 1.1}
embedding: {source: calibration, mark: derived, dram_share: 0.906, element_clocks: 0.00493, sharpness: 18.3,
  fill_latencies: 1.7, row_clocks: 155.0, short_low: 0.796, short_high: 1.44, long_low: 0.899, long_high: 1.13}
scatter: {source: calibration, mark: derived, dram_share: 0.362, element_clocks: 1.86, sharpness: 81.8,
  fill_latencies: 11.9, short_low: 0.347, short_high: 7.65, long_low: 0.714, long_high: 1.6}
embedding_backward: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 3.64, sharpness: 0.448,
  fill_latencies: 227.0, row_clocks: 15.2, rows_per_sm: 16.8, serial_clocks: 8.24, serial_power: 1.0,
  short_low: 0.883, short_high: 1.31, long_low: 0.883, long_high: 1.31}
pool: {source: calibration, mark: derived, dram_share: 0.776, element_clocks: 0.212, sharpness: 1.73,
  fill_latencies: 13.2, short_low: 0.347, short_high: 4.76, long_low: 0.747, long_high: 1.44}
pool_backward: {source: calibration, mark: derived, dram_share: 0.576, element_clocks: 0.218, sharpness: 0.52,
  fill_latencies: 7.27, short_low: 0.537, short_high: 8.21, long_low: 0.446, long_high: 1.79}
optimizer: {source: calibration, mark: derived, dram_share: 0.878, element_clocks: 1.12, sharpness: 2.11,
  fill_latencies: 44.9, short_low: 0.734, short_high: 1.61, long_low: 0.734, long_high: 1.61}
foreach: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.2, sharpness: 3,
  fill_latencies: 3, short_low: 0.566, short_high: 3.68, long_low: 0.533, long_high: 1.47}
compiled: {source: calibration, mark: derived, dram_share: 0.973, element_clocks: 0.35, sharpness: 89.6,
  fill_latencies: 0.411, short_low: 0.679, short_high: 1.59, long_low: 0.551, long_high: 1.46}
batchnorm_eval_last: {source: calibration, mark: derived, dram_share: 0.668, element_clocks: 0.155,
  sharpness: 3.97, fill_latencies: 8.04, short_low: 0.768, short_high: 1.8, long_low: 0.74, long_high: 2.4}
reduce_rows: {source: calibration, mark: derived, dram_share: 0.653, element_clocks: 0.00128, sharpness: 0.423,
  fill_latencies: 1.14, row_clocks: 47.8, rows_per_sm: 23.2, serial_clocks: 1190.0, serial_power: 0.679,
  short_low: 0.641, short_high: 2.26, long_low: 0.49, long_high: 1.78}
reduce_columns: {source: calibration, mark: derived, dram_share: 0.986, element_clocks: 0.00419, sharpness: 0.1,
  fill_latencies: 1.82, row_clocks: 0.438, rows_per_sm: 9.96, serial_clocks: 719.0, serial_power: 0.728,
  short_low: 0.531, short_high: 1.53, long_low: 0.727, long_high: 1.44}
loss: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.01, sharpness: 3.0,
  fill_latencies: 0.101, row_clocks: 5.0, rows_per_sm: 12.0, serial_clocks: 408.0, serial_power: 0.525,
  short_low: 0.572, short_high: 2.41, long_low: 0.402, long_high: 1.55}
log_softmax: {source: calibration, mark: derived, dram_share: 0.531, element_clocks: 0.199, sharpness: 10.7,
  fill_latencies: 0.301, row_clocks: 50.0, rows_per_sm: 4.0, serial_clocks: 1.25, serial_power: 0.894,
  short_low: 0.699, short_high: 1.2, long_low: 0.691, long_high: 1.19}
softmax_unaligned: {source: calibration, mark: derived, dram_share: 0.561, element_clocks: 0.218,
  sharpness: 1.07, fill_latencies: 16.4, row_clocks: 51.4, rows_per_sm: 3.41, serial_clocks: 0.1,
  serial_power: 1.13, short_low: 0.787, short_high: 1.27, long_low: 0.787, long_high: 1.27}
norm_unaligned: {source: calibration, mark: derived, dram_share: 0.392, element_clocks: 0.487, sharpness: 0.509,
  fill_latencies: 7.99, row_clocks: 1340.0, rows_per_sm: 75.6, serial_clocks: 4.59, serial_power: 0.996,
  short_low: 0.741, short_high: 1.79, long_low: 0.677, long_high: 3.3}
softmax_narrow: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.133, sharpness: 0.1,
  fill_latencies: 0.682, row_clocks: 8.58, rows_per_sm: 105.0, serial_clocks: 89.7, serial_power: 0.502,
  short_low: 0.746, short_high: 1.17, long_low: 0.823, long_high: 1.2}
layernorm_narrow: {source: calibration, mark: derived, dram_share: 0.323, element_clocks: 0.0365,
  sharpness: 1.55, fill_latencies: 3.61, row_clocks: 276.0, rows_per_sm: 14.8, serial_clocks: 89.8,
  serial_power: 0.487, short_low: 0.85, short_high: 1.06, long_low: 0.927, long_high: 1.15}
rmsnorm_narrow: {source: calibration, mark: derived, dram_share: 1.04, element_clocks: 0.0264, sharpness: 1.06,
  fill_latencies: 2.1, row_clocks: 159.0, rows_per_sm: 13.7, serial_clocks: 18.1, serial_power: 0.603,
  short_low: 0.831, short_high: 1.05, long_low: 0.934, long_high: 1.21}
softmax_warp_backward: {source: calibration, mark: derived, dram_share: 1.02, element_clocks: 0.119,
  sharpness: 3.09, fill_latencies: 0.1, row_clocks: 24.0, rows_per_sm: 8.01, serial_clocks: 0.1, serial_power: 1.55,
  short_low: 0.779, short_high: 1.27, long_low: 0.779, long_high: 1.28}
softmax_backward: {source: calibration, mark: derived, dram_share: 0.715, element_clocks: 0.0804,
  sharpness: 2.23, fill_latencies: 0.5, row_clocks: 45.8, rows_per_sm: 6.46, serial_clocks: 2.19,
  serial_power: 0.832, short_low: 0.745, short_high: 1.65, long_low: 0.729, long_high: 1.16}
layernorm_backward: {source: calibration, mark: derived, dram_share: 0.409, element_clocks: 0.888,
  sharpness: 1.92, fill_latencies: 12.8, row_clocks: 170.0, rows_per_sm: 3.96, serial_clocks: 2.17,
  serial_power: 1.14, short_low: 0.708, short_high: 1.78, long_low: 0.747, long_high: 2.5}
rmsnorm_backward: {source: calibration, mark: derived, dram_share: 0.308, element_clocks: 0.393, sharpness: 4.58,
  fill_latencies: 13.7, row_clocks: 179.0, rows_per_sm: 4.0, serial_clocks: 1.91, serial_power: 1.12,
  short_low: 0.635, short_high: 4.82, long_low: 0.627, long_high: 3.04}
batchnorm: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.205, sharpness: 5.14,
  fill_latencies: 12.3, row_clocks: 55.2, rows_per_sm: 1.37, serial_clocks: 2.36, serial_power: 0.984,
  short_low: 0.542, short_high: 2.44, long_low: 0.543, long_high: 2.44}
batchnorm_last: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.967, sharpness: 2.68,
  fill_latencies: 20.3, row_clocks: 67.9, rows_per_sm: 0.541, serial_clocks: 0.194, serial_power: 1.09,
  short_low: 0.696, short_high: 2.04, long_low: 0.639, long_high: 1.18}
batchnorm_backward: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 1.02, sharpness: 0.69,
  fill_latencies: 1.81, row_clocks: 1150.0, rows_per_sm: 3.81, serial_clocks: 2.68, serial_power: 1.02,
  short_low: 0.552, short_high: 1.36, long_low: 0.534, long_high: 1.35}
batchnorm_backward_last: {source: calibration, mark: derived, dram_share: 0.877, element_clocks: 0.714,
  sharpness: 0.351, fill_latencies: 12.4, row_clocks: 41.5, rows_per_sm: 0.732, serial_clocks: 0.516,
  serial_power: 0.915, short_low: 0.753, short_high: 1.41, long_low: 0.636, long_high: 1.14}
groupnorm: {source: calibration, mark: derived, dram_share: 0.908, element_clocks: 0.875, sharpness: 0.1,
  fill_latencies: 9.37, row_clocks: 1140.0, rows_per_sm: 15.0, serial_clocks: 0.568, serial_power: 1.05,
  short_low: 0.703, short_high: 1.29, long_low: 0.639, long_high: 1.28}
groupnorm_backward: {source: calibration, mark: derived, dram_share: 0.535, element_clocks: 0.141,
  sharpness: 2.06, fill_latencies: 21.7, row_clocks: 236.0, rows_per_sm: 0.459, serial_clocks: 2.76,
  serial_power: 0.85, short_low: 0.796, short_high: 1.38, long_low: 0.79, long_high: 1.34}
batchnorm_eval: {source: calibration, mark: derived, dram_share: 0.801, element_clocks: 0.0431, sharpness: 7.85,
  fill_latencies: 3.86, row_clocks: 157.0, rows_per_sm: 1.64, serial_clocks: 1.96, serial_power: 0.929,
  short_low: 0.717, short_high: 1.14, long_low: 0.804, long_high: 1.05}
step_matrix: {source: calibration, mark: derived, step_share: 0.996, warm_gain: 1.41, warm_l2_share: 0.156,
  start_launches: 1.05, short_low: 0.44, short_high: 1.26, long_low: 0.851, long_high: 1.31}
step_vector: {source: calibration, mark: derived, step_share: 1.01, warm_gain: 0.929, warm_l2_share: 0.576,
  start_launches: 0.813, short_low: 0.761, short_high: 1.27, long_low: 0.72, long_high: 1.13}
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
conv_grouped_odd: {source: calibration, mark: derived, compute_share: 0.364, load_bytes_per_clock: 14.7,
  sharpness: 5.12, step_clocks: 299.0, block_clocks: 1880.0, store_bytes_per_clock: 11.6, evened_odds: 0.531,
  dram_share: 0.934, dram_sharpness: 3.95, crowd_kib: 352.0, fill_latencies: 74.4, crowd_latencies: 12.5,
  sum_bytes_per_clock: 8.29, merge_launches: 5.75, stride_cost: 2.28, turn_launches: 3.01, turn_passes: 0.719,
  short_low: 0.482, short_high: 56.6, long_low: 0.482, long_high: 56.6}
conv_grouped_odd_backward: {source: calibration, mark: derived, compute_share: 1.2, load_bytes_per_clock: 13.7,
  sharpness: 12.1, step_clocks: 133.0, block_clocks: 545.0, store_bytes_per_clock: 82.7, evened_odds: 0.325,
  dram_share: 0.915, dram_sharpness: 3.87, crowd_kib: 373.0, fill_latencies: 89.8, crowd_latencies: 30.8,
  sum_bytes_per_clock: 0.658, merge_launches: 34.9, stride_cost: 1.29, turn_launches: 0.973, turn_passes: 1.09,
  short_low: 0.519, short_high: 4.86, long_low: 0.519, long_high: 4.86}
host_copy: {source: calibration, mark: derived, link_share: 0.8, staged_gb_per_s: 6.98, short_low: 0.5,
  short_high: 2.0, long_low: 0.5, long_high: 2.0}
random: {source: calibration, mark: derived, dram_share: 0.991, element_clocks: 0.582, sharpness: 15.6,
  fill_latencies: 7.67, short_low: 0.42, short_high: 1.16, long_low: 0.97, long_high: 1.11}
embedding_bag: {source: calibration, mark: derived, dram_share: 0.895, element_clocks: 0.377, sharpness: 0.274,
  fill_latencies: 17.8, short_low: 0.486, short_high: 3.46, long_low: 0.645, long_high: 1.6}
embedding_unsorted: {source: calibration, mark: derived, dram_share: 0.746, element_clocks: 2.22,
  sharpness: 10.2, fill_latencies: 2.94, row_clocks: 50.9, rows_per_sm: 4.0, serial_clocks: 0.0856,
  serial_power: 1.31, short_low: 0.56, short_high: 2.22, long_low: 0.56, long_high: 2.22}
scatter_sorted: {source: calibration, mark: derived, dram_share: 1.0, element_clocks: 0.313, sharpness: 1.84,
  fill_latencies: 78.3, row_clocks: 52.3, rows_per_sm: 32.8, serial_clocks: 2370.0, serial_power: 1.01,
  short_low: 0.392, short_high: 1.27, long_low: 0.392, long_high: 1.27}
compiled_rows: {source: calibration, mark: derived, dram_share: 0.798, element_clocks: 0.025, sharpness: 0.15,
  fill_latencies: 1.5, short_low: 0.684, short_high: 2.43, long_low: 0.744, long_high: 2.31}
compiled_costly: {source: calibration, mark: derived, dram_share: 0.912, element_clocks: 0.352, sharpness: 4.39,
  fill_latencies: 1.54, short_low: 0.677, short_high: 2.31, long_low: 0.481, long_high: 1.54}
compiled_sliced: {source: calibration, mark: derived, dram_share: 0.413, element_clocks: 0.787, sharpness: 2.19,
  fill_latencies: 2.46, short_low: 0.269, short_high: 1.76, long_low: 0.211, long_high: 1.7}
compiled_random: {source: calibration, mark: derived, dram_share: 0.702, element_clocks: 0.724, sharpness: 0.741,
  fill_latencies: 8.04, short_low: 0.755, short_high: 1.68, long_low: 0.749, long_high: 1.68}
compiled_transposed: {source: calibration, mark: derived, dram_share: 0.641, element_clocks: 0.501,
  sharpness: 0.189, fill_latencies: 19.2, short_low: 0.218, short_high: 1.42, long_low: 0.465, long_high: 2.03}
compiled_contended: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 242.0,
  sharpness: 3.0, fill_latencies: 2.4, short_low: 0.5, short_high: 2.0, long_low: 0.5, long_high: 2.0}
compiled_atomic: {source: calibration, mark: derived, dram_share: 1.1, element_clocks: 0.204, sharpness: 0.119,
  fill_latencies: 0.677, short_low: 0.615, short_high: 3.68, long_low: 0.597, long_high: 5.04}
bmm_fp32: {source: calibration, mark: derived, compute_share: 0.797, load_bytes_per_clock: 60.0, block_clocks: 1040.0,
  short_low: 0.852, short_high: 1.22, long_low: 0.852, long_high: 1.22}
pool_average_backward: {source: calibration, mark: derived, dram_share: 0.963, element_clocks: 0.446,
  sharpness: 3.08, fill_latencies: 1.94, short_low: 0.906, short_high: 1.2, long_low: 0.912, long_high: 1.17}
scatter_add: {source: calibration, mark: derived, dram_share: 0.562, element_clocks: 0.851, sharpness: 8.27,
  fill_latencies: 9.52, short_low: 0.663, short_high: 2.43, long_low: 0.745, long_high: 1.24}
resize_last: {source: calibration, mark: derived, dram_share: 1.01, element_clocks: 2.34, sharpness: 3.6,
  fill_latencies: 2.84, short_low: 0.959, short_high: 1.03, long_low: 0.959, long_high: 1.03}
resize_backward: {source: calibration, mark: derived, dram_share: 0.039, element_clocks: 0.2, sharpness: 3.0,
  fill_latencies: 23.0, short_low: 0.281, short_high: 2.01, long_low: 0.281, long_high: 2.01}
resize_backward_last: {source: calibration, mark: derived, dram_share: 0.992, element_clocks: 3.03,
  sharpness: 3.51, fill_latencies: 0.905, short_low: 0.709, short_high: 1.41, long_low: 0.709, long_high: 1.41}
resize_nearest: {source: calibration, mark: derived, dram_share: 0.69, element_clocks: 0.598, sharpness: 2.72,
  fill_latencies: 1.33, short_low: 0.873, short_high: 1.15, long_low: 0.873, long_high: 1.15}
resize_nearest_last: {source: calibration, mark: derived, dram_share: 0.648, element_clocks: 1.6,
  sharpness: 2.24, fill_latencies: 0.775, short_low: 0.901, short_high: 1.01, long_low: 0.901, long_high: 1.01}
resize_nearest_backward: {source: calibration, mark: derived, dram_share: 0.965, element_clocks: 0.434,
  sharpness: 3.14, fill_latencies: 9.02, short_low: 0.665, short_high: 3.71, long_low: 0.665, long_high: 3.71}
resize_nearest_backward_last: {source: calibration, mark: derived, dram_share: 0.641, element_clocks: 0.86,
  sharpness: 2.57, fill_latencies: 1.85, short_low: 0.853, short_high: 1.19, long_low: 0.853, long_high: 1.19}
resize: {source: calibration, mark: derived, dram_share: 1.02, element_clocks: 0.403, sharpness: 0.209,
  fill_latencies: 1.59, rows_per_sm: 1980.0, serial_clocks: 668.0, short_low: 0.428, short_high: 1.16,
  long_low: 0.428, long_high: 1.16}
compiled_pooled: {source: calibration, mark: derived, dram_share: 0.95, element_clocks: 0.5, sharpness: 3,
  fill_latencies: 1, short_low: 0.433, short_high: 2.89, long_low: 0.431, long_high: 3.02}
