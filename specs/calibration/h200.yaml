source: h200-calibration
mark: derived
rates: {matrix_share: 0.827, copy_share: 0.877}
matmul: {cool_share: 0.932, load_bytes_per_clock: 271, store_bytes_per_clock: 16.3,
  fill_latencies: 2.98, merge_launches: 1.7, heat_share: 1.74, heating_us: 2.74e+03,
  step_clocks: 145, load_queue: 0.116, exposed_stores: 0.783, l2_bytes_per_clock: 46.5,
  sum_bytes_per_clock: 12.9, dram_share: 0.945, dram_queue: 0.0667, crowd_kib: 429,
  reread_share: 0.0164, evened_odds: 0.241, crowd_latencies: 2.22, off_sector_loads: 0.851,
  off_sector_stores: 0.314, off_fetch_l2: 0.471, off_sector_l2: 0.256, off_line_loads: 0.211,
  off_line_dram: 0.0262, off_sector_dram: 0.275, kept_share: 0.535, tiles_per_sm: 1.04,
  short_low: 0.902, short_high: 1.16, long_low: 0.914, long_high: 1.21}
matmul_long: {compute_share: 1.03, load_bytes_per_clock: 167, sharpness: 8.84, step_clocks: 11.9,
  block_clocks: 491, store_bytes_per_clock: 4.45, evened_odds: 5.49, dram_share: 0.966,
  dram_sharpness: 2.95, crowd_kib: 463, fill_latencies: 7.83, crowd_latencies: 2.98,
  sum_bytes_per_clock: 13.4, merge_launches: 0.536, short_low: 0.937, short_high: 1.15,
  long_low: 0.938, long_high: 1.09}
matmul_unaligned: {cool_share: 0.177, load_bytes_per_clock: 8.29, store_bytes_per_clock: 10.3,
  fill_latencies: 5.76, merge_launches: 0.292, heat_share: 0.961, heating_us: 185,
  step_clocks: 299, load_queue: 0.0344, exposed_stores: 0.486, l2_bytes_per_clock: 19.2,
  sum_bytes_per_clock: 24.6, dram_share: 0.91, dram_queue: 0.0355, crowd_latencies: 12.4,
  crowd_kib: 510, off_sector_loads: 0.856, off_sector_stores: 0.519, off_fetch_l2: 0.42,
  off_sector_l2: 0.235, off_line_loads: 0.254, off_line_dram: 0.0295, off_sector_dram: 0.159,
  reread_share: 0.301, kept_share: 0.499, tiles_per_sm: 0.997, evened_odds: 3.83,
  width_gain: 5.49, short_low: 0.83, short_high: 1.13, long_low: 0.83, long_high: 1.13}
all_gather: {source: aiconfigurator, mark: derived, start_us: 4.2, hop_us: 1.16,
  quick_share: 0.411, bulk_us: 14.9, bulk_hop_us: 0.138, share_of_2: 0.555, share_of_4: 0.701,
  share_of_8: 0.757, short_low: 0.835, short_high: 1.15, long_low: 0.853, long_high: 1.11}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 5.18, hop_us: 1.73,
  quick_share: 0.465, bulk_us: 11, bulk_hop_us: 3.22, share_of_2: 0.642, share_of_4: 0.787,
  share_of_8: 1.02, short_low: 0.908, short_high: 1.12, long_low: 0.908, long_high: 1.2}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 1.65, hop_us: 0.275,
  quick_share: 0.624, bulk_us: 13.6, bulk_hop_us: 0.738, share_of_2: 0.702, share_of_4: 0.713,
  share_of_8: 0.991, short_low: 0.663, short_high: 1.5, long_low: 0.756, long_high: 1.37}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 5.97, hop_us: 0.349,
  quick_share: 0.591, bulk_us: 15.9, bulk_hop_us: 0.569, share_of_2: 0.653, share_of_4: 0.71,
  share_of_8: 0.708, short_low: 0.775, short_high: 1.56, long_low: 0.748, long_high: 1.48}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 4.38, hop_us: 0.888,
  quick_share: 0.537, bulk_us: 7.85, bulk_hop_us: 1.09, share_of_2: 0.512, share_of_4: 0.668,
  share_of_8: 0.759, short_low: 0.892, short_high: 1.15, long_low: 0.892, long_high: 1.32}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.43,
  load_bytes_per_clock: 30.5, sharpness: 8.64, step_clocks: 18.2, block_clocks: 413,
  store_bytes_per_clock: 14.6, evened_odds: 3.87, dram_share: 0.972, dram_sharpness: 1.63,
  crowd_kib: 1.09e+03, fill_latencies: 8.33, crowd_latencies: 5.4, sum_bytes_per_clock: 6.34,
  merge_launches: 0.272, serial_clocks: 1.46, serial_power: 4.23, narrowing_passes: 2.27,
  row_clocks: 0.0744, short_low: 0.782, short_high: 1.82, long_low: 0.793, long_high: 1.67}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.897,
  load_bytes_per_clock: 39.3, sharpness: 25.1, step_clocks: 13.1, block_clocks: 223,
  store_bytes_per_clock: 24.3, evened_odds: 0.723, dram_share: 0.942, dram_sharpness: 2.58,
  crowd_kib: 5.75e+03, fill_latencies: 4.74, crowd_latencies: 8.82, sum_bytes_per_clock: 1.5,
  merge_launches: 0.833, serial_clocks: 2.02, serial_power: 2.24, narrowing_passes: 1.36,
  row_clocks: 0.11, short_low: 0.849, short_high: 1.32, long_low: 0.853, long_high: 1.44}
moe: {source: aiconfigurator, mark: derived, compute_share: 1.04, dram_share: 1.15,
  dram_sharpness: 2.67, ends_depth: 74.8, padding_rows: 128, padding_power: 0.0337,
  serial_clocks: 3.83, serial_power: 0.0443, busiest_deviations: 1.04, width_passes: 0.665,
  inner_passes: 1.09, own_launches: 16.7, every_width_passes: 2.38, every_inner_passes: 7.66,
  expert_clocks: 9.45, short_low: 0.865, short_high: 1.2, long_low: 0.865, long_high: 1.2}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.277, dram_share: 0.134,
  dram_sharpness: 5.44, ends_depth: 239, padding_rows: 169, padding_power: 0.00769,
  serial_clocks: 2.33, serial_power: 1.4, busiest_deviations: 0.946, width_passes: 1.72,
  inner_passes: 2.21, own_launches: 22.2, every_width_passes: 0.555, every_inner_passes: 0.449,
  expert_clocks: 9.01, short_low: 0.748, short_high: 1.24, long_low: 0.748, long_high: 1.24}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.644, dram_share: 0.974,
  dram_sharpness: 2.02, ends_depth: 243, padding_rows: 40.7, padding_power: 0.0989,
  serial_clocks: 2.31, serial_power: 1.45, busiest_deviations: 0.555, width_passes: 0.986,
  inner_passes: 9.09, own_launches: 24.5, every_width_passes: 2.15, every_inner_passes: 0.237,
  expert_clocks: 6.5, short_low: 0.838, short_high: 1.27, long_low: 0.838, long_high: 1.27}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.708, dram_share: 1.24,
  dram_sharpness: 2.81, ends_depth: 87.5, padding_rows: 36.8, padding_power: 0.159,
  serial_clocks: 4.17, serial_power: 0.0456, busiest_deviations: 0.495, width_passes: 0.664,
  inner_passes: 1.09, every_width_passes: 2.36, every_inner_passes: 104, own_launches: 17.3,
  expert_clocks: 9.48, short_low: 0.804, short_high: 1.3, long_low: 0.804, long_high: 1.3}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 1.74, dram_share: 1.07,
  dram_sharpness: 2.6, ends_depth: 30.2, padding_rows: 123, padding_power: 0.177,
  serial_clocks: 8.82, serial_power: 0.0438, busiest_deviations: 1.74, width_passes: 0.654,
  inner_passes: 1.08, every_width_passes: 1.52, every_inner_passes: 1.93, own_launches: 11.2,
  expert_clocks: 9.39, short_low: 0.638, short_high: 1.5, long_low: 0.638, long_high: 1.5}
