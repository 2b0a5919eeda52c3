source: aiconfigurator
mark: derived
rates: {matrix_share: 0.769, copy_share: 0.868}
matmul: {cool_share: 0.914, load_bytes_per_clock: 163, store_bytes_per_clock: 53.8,
  fill_latencies: 1.32, merge_launches: 1.11, heat_share: 1.36, heating_us: 1.53e+03,
  step_clocks: 63.4, load_queue: 0.0928, exposed_stores: 0.592, l2_bytes_per_clock: 75.7,
  sum_bytes_per_clock: 6.52, dram_share: 0.965, dram_queue: 0.108, crowd_latencies: 1.52,
  crowd_kib: 345, reread_share: 0.301, evened_odds: 0.143, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.28,
  off_line_dram: 0.0298, off_sector_dram: 0.159, kept_share: 12, tiles_per_sm: 0.803,
  short_low: 0.899, short_high: 1.22, long_low: 0.917, long_high: 1.14}
matmul_long: {compute_share: 1.1, load_bytes_per_clock: 89, sharpness: 9.27, step_clocks: 27,
  block_clocks: 553, store_bytes_per_clock: 4.55, evened_odds: 3.53, dram_share: 1.03,
  dram_sharpness: 2.65, crowd_kib: 464, fill_latencies: 8.54, crowd_latencies: 3.04,
  sum_bytes_per_clock: 15, merge_launches: 0.628, short_low: 0.912, short_high: 1.33,
  long_low: 0.906, long_high: 1.14}
all_gather: {start_us: 6.89, hop_us: 1.34, quick_share: 0.353, bulk_us: 9.69, bulk_hop_us: 4.62,
  share_of_2: 0.502, share_of_4: 0.675, share_of_8: 0.8, short_low: 0.93, short_high: 1.2,
  long_low: 0.918, long_high: 1.27}
all_reduce: {start_us: 8.65, hop_us: 2.55, quick_share: 0.427, bulk_us: 15, bulk_hop_us: 5.37,
  share_of_2: 0.622, share_of_4: 0.726, share_of_8: 0.824, short_low: 0.864, short_high: 1.25,
  long_low: 0.861, long_high: 1.34}
all_reduce_server: {start_us: 3.83, hop_us: 0.26, quick_share: 0.476, bulk_us: 21, bulk_hop_us: 2,
  share_of_2: 0.614, share_of_4: 0.711, share_of_8: 0.767, short_low: 0.715, short_high: 1.61,
  long_low: 0.56, long_high: 1.34}
all_to_all: {start_us: 7.58, hop_us: 0.357, quick_share: 0.0634, bulk_us: 5.87,
  bulk_hop_us: 0.112, share_of_2: 0.367, share_of_4: 0.545, share_of_8: 0.646, short_low: 0.886,
  short_high: 1.39, long_low: 0.802, long_high: 1.13}
reduce_scatter: {start_us: 7.09, hop_us: 1.29, quick_share: 0.389, bulk_us: 8.97,
  bulk_hop_us: 5.44, share_of_2: 0.468, share_of_4: 0.678, share_of_8: 0.799, short_low: 0.894,
  short_high: 1.21, long_low: 0.893, long_high: 1.32}
linear_fp8: {compute_share: 0.887, load_bytes_per_clock: 84.1, sharpness: 7.94, step_clocks: 12.8,
  block_clocks: 506, store_bytes_per_clock: 15.8, evened_odds: 6.15, dram_share: 0.924,
  dram_sharpness: 1.93, crowd_kib: 588, fill_latencies: 6.24, crowd_latencies: 2.36,
  sum_bytes_per_clock: 35.6, merge_launches: 0.0637, serial_clocks: 1.32, serial_power: 0.498,
  narrowing_passes: 2.11, row_clocks: 0.092, short_low: 0.868, short_high: 1.33, long_low: 0.857,
  long_high: 1.45}
linear_blocks: {compute_share: 1.05, load_bytes_per_clock: 136, sharpness: 8.09,
  step_clocks: 28.8, block_clocks: 722, store_bytes_per_clock: 23, evened_odds: 48.4,
  dram_share: 1.05, dram_sharpness: 1.19, crowd_kib: 1.36e+04, fill_latencies: 8.31,
  crowd_latencies: 7.93, sum_bytes_per_clock: 9.11, merge_launches: 0.572, serial_clocks: 1.61,
  serial_power: 1.95, narrowing_passes: 1.28, row_clocks: 0.0829, short_low: 0.883,
  short_high: 1.38, long_low: 0.836, long_high: 1.4}
linear_fp4: {compute_share: 1.11, load_bytes_per_clock: 48.2, sharpness: 7.71, step_clocks: 13.9,
  block_clocks: 221, store_bytes_per_clock: 51.6, evened_odds: 0.604, dram_share: 0.79,
  dram_sharpness: 1.73, crowd_kib: 49.9, fill_latencies: 4.58, crowd_latencies: 2.41,
  sum_bytes_per_clock: 2.14, merge_launches: 0.488, serial_clocks: 1.2, serial_power: 5.5,
  narrowing_passes: 1.08, row_clocks: 0.239, short_low: 0.864, short_high: 1.4, long_low: 0.835,
  long_high: 1.29}
moe: {compute_share: 0.515, dram_share: 1.16, dram_sharpness: 0.821, ends_depth: 29.4,
  padding_rows: 36.6, padding_power: 0.0919, serial_clocks: 4.74, serial_power: 6.39,
  busiest_deviations: 1.37, width_passes: 0.537, inner_passes: 1.29, own_launches: 10.8,
  every_width_passes: 0.0932, every_inner_passes: 0.311, expert_clocks: 3.46, short_low: 0.723,
  short_high: 1.7, long_low: 0.723, long_high: 1.7}
moe_fp8: {compute_share: 2.25, dram_share: 1.05, dram_sharpness: 1.78, ends_depth: 725,
  padding_rows: 110, padding_power: 0.0353, serial_clocks: 1.37, serial_power: 0.0375,
  busiest_deviations: 1.02, width_passes: 0.436, inner_passes: 35.9, own_launches: 6.04,
  every_width_passes: 0.0671, every_inner_passes: 0.399, expert_clocks: 1.44, short_low: 0.793,
  short_high: 1.86, long_low: 0.793, long_high: 1.87}
moe_blocks: {compute_share: 0.399, dram_share: 1.23, dram_sharpness: 1.05, ends_depth: 163,
  padding_rows: 41.1, padding_power: 0.0983, serial_clocks: 2.97, serial_power: 0.0339,
  busiest_deviations: 0.888, width_passes: 0.321, inner_passes: 8.13, own_launches: 12,
  every_width_passes: 0.484, every_inner_passes: 9.24, expert_clocks: 2.37, short_low: 0.827,
  short_high: 1.33, long_low: 0.827, long_high: 1.33}
moe_unpacking4: {compute_share: 0.224, dram_share: 1.47, dram_sharpness: 0.889, ends_depth: 29.5,
  padding_rows: 21.8, padding_power: 0.277, serial_clocks: 4.44, serial_power: 6.37,
  busiest_deviations: 1.54, width_passes: 0.535, inner_passes: 1.29, every_width_passes: 0.0936,
  every_inner_passes: 0.313, own_launches: 25.6, expert_clocks: 3.47, short_low: 0.769,
  short_high: 1.24, long_low: 0.769, long_high: 1.24}
moe_mxfp4: {compute_share: 0.498, dram_share: 1.5, dram_sharpness: 0.906, ends_depth: 279,
  padding_rows: 34.1, padding_power: 0.0639, serial_clocks: 3.89, serial_power: 6.62,
  busiest_deviations: 1.04, width_passes: 0.521, inner_passes: 1.3, every_width_passes: 0.0931,
  every_inner_passes: 0.316, own_launches: 9.9, expert_clocks: 3.46, short_low: 0.762,
  short_high: 1.51, long_low: 0.762, long_high: 1.51}
moe_fp4: {compute_share: 0.689, dram_share: 1.06, dram_sharpness: 0.7, ends_depth: 449,
  padding_rows: 72.2, padding_power: 0.152, serial_clocks: 0.277, serial_power: 1.46,
  busiest_deviations: 0.879, width_passes: 0.803, inner_passes: 5.63, own_launches: 7.76,
  every_width_passes: 0.132, every_inner_passes: 0.789, expert_clocks: 1.77, short_low: 0.823,
  short_high: 1.42, long_low: 0.822, long_high: 1.42}
