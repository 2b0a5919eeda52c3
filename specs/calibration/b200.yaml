source: aiconfigurator
mark: derived
rates: {matrix_share: 0.716, copy_share: 0.884}
matmul: {cool_share: 0.844, load_bytes_per_clock: 164, store_bytes_per_clock: 51.3,
  fill_latencies: 2.33, merge_launches: 1.33, heat_share: 0.457, heating_us: 524,
  step_clocks: 66.6, load_queue: 0.102, exposed_stores: 0.88, l2_bytes_per_clock: 76,
  sum_bytes_per_clock: 12.3, dram_share: 0.955, dram_queue: 0.112, crowd_latencies: 1.15,
  crowd_kib: 219, reread_share: 0.288, evened_odds: 0.197, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.524,
  off_line_dram: 0.031, off_sector_dram: 0.159, kept_share: 7.57, tiles_per_sm: 0.902,
  short_low: 0.892, short_high: 1.32, long_low: 0.9, long_high: 1.19}
matmul_long: {compute_share: 1.01, load_bytes_per_clock: 94.3, sharpness: 8.37, step_clocks: 33,
  block_clocks: 546, store_bytes_per_clock: 4.06, evened_odds: 4.67, dram_share: 1.03,
  dram_sharpness: 3.57, crowd_kib: 459, fill_latencies: 12.9, crowd_latencies: 3.23,
  sum_bytes_per_clock: 17.1, merge_launches: 0.598, short_low: 0.827, short_high: 1.56,
  long_low: 0.821, long_high: 1.16}
all_gather: {start_us: 7.87, hop_us: 1.41, quick_share: 0.377, bulk_us: 9.1, bulk_hop_us: 4.09,
  share_of_2: 0.495, share_of_4: 0.668, share_of_8: 0.817, short_low: 0.917, short_high: 1.39,
  long_low: 0.906, long_high: 1.35}
all_reduce: {start_us: 8.88, hop_us: 2.61, quick_share: 0.43, bulk_us: 15.5, bulk_hop_us: 5.52,
  share_of_2: 0.621, share_of_4: 0.696, share_of_8: 0.82, short_low: 0.891, short_high: 1.29,
  long_low: 0.868, long_high: 1.38}
all_reduce_server: {start_us: 3.78, hop_us: 0.278, quick_share: 0.261, bulk_us: 18.8,
  bulk_hop_us: 0.391, share_of_2: 0.59, share_of_4: 0.653, share_of_8: 0.757, short_low: 0.691,
  short_high: 1.48, long_low: 0.419, long_high: 1.26}
all_to_all: {start_us: 7.91, hop_us: 0.231, quick_share: 0.0364, bulk_us: 6.22,
  bulk_hop_us: 0.271, share_of_2: 0.36, share_of_4: 0.529, share_of_8: 0.62, short_low: 0.899,
  short_high: 1.2, long_low: 0.891, long_high: 1.14}
reduce_scatter: {start_us: 7.62, hop_us: 1.28, quick_share: 0.387, bulk_us: 8.76,
  bulk_hop_us: 5.55, share_of_2: 0.463, share_of_4: 0.676, share_of_8: 0.788, short_low: 0.877,
  short_high: 1.22, long_low: 0.866, long_high: 1.31}
linear_fp8: {compute_share: 0.876, load_bytes_per_clock: 86.9, sharpness: 6.08, step_clocks: 20.2,
  block_clocks: 405, store_bytes_per_clock: 16.5, evened_odds: 7.51, dram_share: 0.906,
  dram_sharpness: 1.61, crowd_kib: 648, fill_latencies: 8.05, crowd_latencies: 2.52,
  sum_bytes_per_clock: 11.8, merge_launches: 0.363, serial_clocks: 1.38, serial_power: 1.33,
  narrowing_passes: 2.2, row_clocks: 0.128, short_low: 0.872, short_high: 1.47, long_low: 0.85,
  long_high: 1.42}
linear_blocks: {compute_share: 0.996, load_bytes_per_clock: 130, sharpness: 10.8, step_clocks: 25,
  block_clocks: 429, store_bytes_per_clock: 19.2, evened_odds: 19.4, dram_share: 1.04,
  dram_sharpness: 0.985, crowd_kib: 420, fill_latencies: 7.81, crowd_latencies: 5.8,
  sum_bytes_per_clock: 10.8, merge_launches: 0.403, serial_clocks: 1.62, serial_power: 1.69,
  narrowing_passes: 1.23, row_clocks: 0.102, short_low: 0.872, short_high: 1.4, long_low: 0.826,
  long_high: 1.49}
linear_fp4: {compute_share: 0.71, load_bytes_per_clock: 56.2, sharpness: 6.57, step_clocks: 24.5,
  block_clocks: 335, store_bytes_per_clock: 45, evened_odds: 1.5, dram_share: 0.823,
  dram_sharpness: 1.05, crowd_kib: 443, fill_latencies: 5.95, crowd_latencies: 1.78,
  sum_bytes_per_clock: 8.99, merge_launches: 0.465, serial_clocks: 1.28, serial_power: 2.16,
  narrowing_passes: 0.915, row_clocks: 0.118, short_low: 0.86, short_high: 1.55, long_low: 0.821,
  long_high: 1.29}
moe: {compute_share: 0.563, dram_share: 1.16, dram_sharpness: 0.725, ends_depth: 22.5,
  padding_rows: 32.6, padding_power: 0.11, serial_clocks: 2.06, serial_power: 2.11,
  busiest_deviations: 1.25, width_passes: 0.714, inner_passes: 1.38, own_launches: 11.8,
  every_width_passes: 0.0982, every_inner_passes: 0.323, expert_clocks: 2.75, short_low: 0.747,
  short_high: 1.59, long_low: 0.747, long_high: 1.59}
moe_fp8: {compute_share: 2.78, dram_share: 1.05, dram_sharpness: 1.79, ends_depth: 865,
  padding_rows: 109, padding_power: 0.0312, serial_clocks: 1.28, serial_power: 0.0507,
  busiest_deviations: 0.937, width_passes: 0.422, inner_passes: 39.3, own_launches: 6.87,
  every_width_passes: 0.0774, every_inner_passes: 0.407, expert_clocks: 1.55, short_low: 0.788,
  short_high: 1.77, long_low: 0.788, long_high: 1.77}
moe_blocks: {compute_share: 0.395, dram_share: 1.2, dram_sharpness: 1.12, ends_depth: 155,
  padding_rows: 36.9, padding_power: 0.101, serial_clocks: 3.11, serial_power: 0.0369,
  busiest_deviations: 0.862, width_passes: 0.403, inner_passes: 7.53, own_launches: 12.9,
  every_width_passes: 0.603, every_inner_passes: 9.83, expert_clocks: 2.86, short_low: 0.844,
  short_high: 1.26, long_low: 0.844, long_high: 1.26}
moe_unpacking4: {compute_share: 0.254, dram_share: 1.31, dram_sharpness: 0.763, ends_depth: 21.5,
  padding_rows: 22.7, padding_power: 0.329, serial_clocks: 3.84, serial_power: 2.17,
  busiest_deviations: 1.42, width_passes: 0.71, inner_passes: 1.38, every_width_passes: 0.0985,
  every_inner_passes: 0.324, own_launches: 27.1, expert_clocks: 2.76, short_low: 0.743,
  short_high: 1.25, long_low: 0.743, long_high: 1.25}
moe_mxfp4: {compute_share: 0.495, dram_share: 1.46, dram_sharpness: 0.784, ends_depth: 240,
  padding_rows: 31.8, padding_power: 0.075, serial_clocks: 1.99, serial_power: 2.16,
  busiest_deviations: 1.01, width_passes: 0.688, inner_passes: 1.39, every_width_passes: 0.0982,
  every_inner_passes: 0.329, own_launches: 11.8, expert_clocks: 2.75, short_low: 0.745,
  short_high: 1.41, long_low: 0.745, long_high: 1.41}
moe_fp4: {compute_share: 0.938, dram_share: 1.13, dram_sharpness: 0.716, ends_depth: 428,
  padding_rows: 69.5, padding_power: 0.135, serial_clocks: 0.618, serial_power: 0.0454,
  busiest_deviations: 0.852, width_passes: 0.824, inner_passes: 4.08, own_launches: 7.42,
  every_width_passes: 0.129, every_inner_passes: 0.919, expert_clocks: 7.79, short_low: 0.838,
  short_high: 1.75, long_low: 0.838, long_high: 1.75}
