# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: h200-calibration
mark: derived
rates: {source: h200-calibration, mark: derived, matrix_share: 0.827, copy_share: 0.877}
matmul: {source: h200-calibration, mark: derived, cool_share: 0.915, load_bytes_per_clock: 304.0,
  store_bytes_per_clock: 16.8, fill_latencies: 2.96, merge_launches: 1.69, heat_share: 1.0, heating_us: 1520.0,
  step_clocks: 151.0, load_queue: 0.106, exposed_stores: 0.806, l2_bytes_per_clock: 46.5, sum_bytes_per_clock: 12.5,
  dram_share: 0.943, dram_queue: 0.0624, crowd_latencies: 2.28, crowd_kib: 425.0, off_sector_loads: 0.924,
  off_sector_stores: 0.325, off_fetch_l2: 0.476, off_sector_l2: 0.261, off_line_loads: 0.244, off_line_dram: 0.0237,
  off_sector_dram: 0.29, reread_share: 0.0291, kept_share: 0.634, tiles_per_sm: 1.44, evened_odds: 0.288,
  short_low: 0.904, short_high: 1.17, long_low: 0.914, long_high: 1.22}
matmul_long: {source: h200-calibration, mark: derived, compute_share: 1.04, load_bytes_per_clock: 154.0,
  sharpness: 9.04, step_clocks: 27.1, block_clocks: 590.0, store_bytes_per_clock: 4.76, evened_odds: 8.7,
  dram_share: 0.967, dram_sharpness: 3.36, crowd_kib: 400.0, fill_latencies: 8.6, crowd_latencies: 2.95,
  sum_bytes_per_clock: 21.2, merge_launches: 0.383, short_low: 0.945, short_high: 1.15, long_low: 0.945,
  long_high: 1.09}
matmul_unaligned: {source: h200-calibration, mark: derived, cool_share: 0.369, load_bytes_per_clock: 7.64,
  store_bytes_per_clock: 9.41, fill_latencies: 7.72, merge_launches: 0.298, heat_share: 0.868, heating_us: 167.0,
  step_clocks: 134.0, load_queue: 0.191, exposed_stores: 0.458, l2_bytes_per_clock: 13.2, sum_bytes_per_clock: 16.2,
  dram_share: 0.901, dram_queue: 0.0357, crowd_latencies: 7.3, crowd_kib: 405.0, off_sector_stores: 0.515,
  off_fetch_l2: 0.405, off_sector_l2: 0.217, reread_share: 0.301, kept_share: 0.514, evened_odds: 4.21,
  width_gain: 1.59, off_sector_loads: 0.951, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132,
  tiles_per_sm: 1.03, short_low: 0.811, short_high: 1.14, long_low: 0.811, long_high: 1.14}
all_gather: {source: aiconfigurator, mark: derived, start_us: 4.2, hop_us: 1.16, quick_share: 0.411,
  bulk_us: 15.0, bulk_hop_us: 0.136, share_of_2: 0.555, share_of_4: 0.701, share_of_8: 0.757, short_low: 0.835,
  short_high: 1.15, long_low: 0.854, long_high: 1.11}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 5.18, hop_us: 1.73, quick_share: 0.465,
  bulk_us: 11.0, bulk_hop_us: 3.22, share_of_2: 0.642, share_of_4: 0.787, share_of_8: 1.02, short_low: 0.908,
  short_high: 1.12, long_low: 0.911, long_high: 1.2}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 1.65, hop_us: 0.274, quick_share: 0.625,
  bulk_us: 13.6, bulk_hop_us: 0.738, share_of_2: 0.702, share_of_4: 0.713, share_of_8: 0.991, short_low: 0.663,
  short_high: 1.5, long_low: 0.756, long_high: 1.37}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 5.97, hop_us: 0.349, quick_share: 0.591,
  bulk_us: 15.9, bulk_hop_us: 0.569, share_of_2: 0.653, share_of_4: 0.71, share_of_8: 0.708, short_low: 0.775,
  short_high: 1.56, long_low: 0.748, long_high: 1.48}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 4.36, hop_us: 0.893, quick_share: 0.528,
  bulk_us: 8.11, bulk_hop_us: 1.1, share_of_2: 0.513, share_of_4: 0.671, share_of_8: 0.761, short_low: 0.892,
  short_high: 1.15, long_low: 0.889, long_high: 1.26}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.24, load_bytes_per_clock: 31.3,
  sharpness: 10.1, step_clocks: 54.6, block_clocks: 429.0, store_bytes_per_clock: 15.2, evened_odds: 4.21,
  dram_share: 1.02, dram_sharpness: 1.25, crowd_kib: 749.0, fill_latencies: 8.14, crowd_latencies: 5.26,
  sum_bytes_per_clock: 6.72, merge_launches: 0.0586, serial_clocks: 1.44, serial_power: 3.58, narrowing_passes: 2.27,
  row_clocks: 0.0841, short_low: 0.788, short_high: 1.86, long_low: 0.797, long_high: 1.68}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.893, load_bytes_per_clock: 40.4,
  sharpness: 23.5, step_clocks: 14.7, block_clocks: 296.0, store_bytes_per_clock: 27.7, evened_odds: 1.1,
  dram_share: 0.973, dram_sharpness: 1.71, crowd_kib: 4750.0, fill_latencies: 4.7, crowd_latencies: 7.67,
  sum_bytes_per_clock: 3.09, merge_launches: 0.772, serial_clocks: 1.87, serial_power: 2.3, narrowing_passes: 1.34,
  row_clocks: 0.261, short_low: 0.847, short_high: 1.34, long_low: 0.863, long_high: 1.43}
moe: {source: aiconfigurator, mark: derived, compute_share: 1.05, dram_share: 1.1, dram_sharpness: 3.21,
  ends_depth: 80.3, padding_rows: 125.0, padding_power: 0.0436, serial_clocks: 3.67, serial_power: 0.0403,
  busiest_deviations: 1.04, width_passes: 0.597, inner_passes: 0.98, own_launches: 16.9, every_width_passes: 2.28,
  every_inner_passes: 7.92, expert_clocks: 9.6, short_low: 0.866, short_high: 1.19, long_low: 0.866,
  long_high: 1.19}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.276, dram_share: 0.134, dram_sharpness: 5.44,
  ends_depth: 239.0, padding_rows: 169.0, padding_power: 0.00735, serial_clocks: 2.27, serial_power: 1.47,
  busiest_deviations: 0.946, width_passes: 1.74, inner_passes: 2.22, own_launches: 22.2, every_width_passes: 0.557,
  every_inner_passes: 0.417, expert_clocks: 9.01, short_low: 0.748, short_high: 1.24, long_low: 0.748,
  long_high: 1.24}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.644, dram_share: 0.974, dram_sharpness: 2.01,
  ends_depth: 244.0, padding_rows: 40.4, padding_power: 0.0995, serial_clocks: 2.31, serial_power: 1.47,
  busiest_deviations: 0.555, width_passes: 0.942, inner_passes: 9.09, own_launches: 24.5, every_width_passes: 2.17,
  every_inner_passes: 0.175, expert_clocks: 6.49, short_low: 0.838, short_high: 1.27, long_low: 0.838,
  long_high: 1.27}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.713, dram_share: 1.1, dram_sharpness: 3.36,
  ends_depth: 91.6, padding_rows: 36.6, padding_power: 0.164, serial_clocks: 4.04, serial_power: 0.0413,
  busiest_deviations: 0.496, width_passes: 0.596, inner_passes: 0.982, own_launches: 17.6, every_width_passes: 2.26,
  every_inner_passes: 104.0, expert_clocks: 9.63, short_low: 0.694, short_high: 1.2, long_low: 0.694,
  long_high: 1.2}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 1.25, dram_share: 1.08, dram_sharpness: 3.27,
  ends_depth: 25.5, padding_rows: 93.4, padding_power: 0.147, serial_clocks: 8.77, serial_power: 0.0401,
  busiest_deviations: 1.42, width_passes: 0.582, inner_passes: 0.958, own_launches: 10.9, every_width_passes: 0.92,
  every_inner_passes: 1.07, expert_clocks: 9.53, short_low: 0.658, short_high: 1.37, long_low: 0.658,
  long_high: 1.37}
