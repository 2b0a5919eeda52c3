source: aiconfigurator
mark: derived
rates: {matrix_share: 0.824, copy_share: 0.789}
matmul: {load_bytes_per_clock: 290, store_bytes_per_clock: 6.52, fill_latencies: 2.82,
  merge_launches: 0.617, heat_share: 0.808, heating_us: 553, step_clocks: 215, load_queue: 0.686,
  exposed_stores: 0.533, l2_bytes_per_clock: 30.2, sum_bytes_per_clock: 18.5, dram_share: 0.934,
  dram_queue: 0.0396, crowd_latencies: 5.8, crowd_kib: 319, reread_share: 0.108,
  evened_odds: 0.549, cool_share: 1.11, off_sector_loads: 0.856, off_sector_stores: 0.562,
  off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.165, off_line_dram: 0.0291,
  off_sector_dram: 0.159, kept_share: 0.465, tiles_per_sm: 1.11, short_low: 0.826,
  short_high: 1.18, long_low: 0.885, long_high: 1.21}
matmul_long: {compute_share: 1.02, load_bytes_per_clock: 56.8, sharpness: 10.2, step_clocks: 25.2,
  block_clocks: 522, store_bytes_per_clock: 3.83, evened_odds: 6.09, dram_share: 0.966,
  dram_sharpness: 2.18, crowd_kib: 484, fill_latencies: 11.2, crowd_latencies: 3.34,
  sum_bytes_per_clock: 7.37, merge_launches: 0.502, short_low: 0.892, short_high: 1.1,
  long_low: 0.892, long_high: 1.1}
all_gather: {start_us: 8.83, hop_us: 0.784, quick_share: 0.319, bulk_us: 20.5, bulk_hop_us: 0.35,
  share_of_2: 0.481, share_of_4: 0.606, share_of_8: 0.663, short_low: 0.803, short_high: 1.38,
  long_low: 0.79, long_high: 1.45}
all_reduce: {start_us: 9.32, hop_us: 1.87, quick_share: 0.333, bulk_us: 24.9, bulk_hop_us: 2.39,
  share_of_2: 0.599, share_of_4: 0.676, share_of_8: 0.736, short_low: 0.761, short_high: 1.27,
  long_low: 0.746, long_high: 1.36}
all_reduce_server: {start_us: 3.2, hop_us: 0.252, quick_share: 0.533, bulk_us: 40.4,
  bulk_hop_us: 5.6, share_of_2: 0.667, share_of_4: 0.672, share_of_8: 0.738, short_low: 0.755,
  short_high: 1.36, long_low: 0.651, long_high: 1.62}
all_to_all: {start_us: 10.3, hop_us: 0.372, quick_share: 0.347, bulk_us: 14.5, bulk_hop_us: 2.85,
  share_of_2: 0.517, share_of_4: 0.634, share_of_8: 0.687, short_low: 0.857, short_high: 1.15,
  long_low: 0.84, long_high: 1.13}
reduce_scatter: {start_us: 9.35, hop_us: 0.712, quick_share: 0.434, bulk_us: 16.7,
  bulk_hop_us: 4.86, share_of_2: 0.547, share_of_4: 0.65, share_of_8: 0.734, short_low: 0.851,
  short_high: 1.14, long_low: 0.867, long_high: 1.16}
linear_unpacking4: {compute_share: 1.22, load_bytes_per_clock: 144, sharpness: 8.33,
  step_clocks: 381, block_clocks: 118, store_bytes_per_clock: 18.7, evened_odds: 1.48,
  dram_share: 2.02, dram_sharpness: 6.72, crowd_kib: 2.16e+03, fill_latencies: 17.3,
  crowd_latencies: 11.9, sum_bytes_per_clock: 11.5, merge_launches: 3.09, serial_clocks: 1.54,
  serial_power: 3.24, narrowing_passes: 0.0665, row_clocks: 0.813, short_low: 0.802,
  short_high: 1.28, long_low: 0.828, long_high: 1.28}
linear_unpacking8: {compute_share: 1.24, load_bytes_per_clock: 37.9, sharpness: 19,
  step_clocks: 347, block_clocks: 361, store_bytes_per_clock: 13.8, evened_odds: 3.35,
  dram_share: 1.27, dram_sharpness: 6.28, crowd_kib: 2.99e+03, fill_latencies: 17.2,
  crowd_latencies: 8.78, sum_bytes_per_clock: 2.56, merge_launches: 0.99, serial_clocks: 1.86,
  serial_power: 1.8, narrowing_passes: 0.137, row_clocks: 0.0847, short_low: 0.821,
  short_high: 1.22, long_low: 0.875, long_high: 1.27}
linear_int8: {compute_share: 1.77, load_bytes_per_clock: 35.1, sharpness: 0.592,
  step_clocks: 92.4, block_clocks: 402, store_bytes_per_clock: 5.22, evened_odds: 0.487,
  dram_share: 1.17, dram_sharpness: 1.66, crowd_kib: 378, fill_latencies: 21.2,
  crowd_latencies: 2.73, sum_bytes_per_clock: 1.08, merge_launches: 0.0588, serial_clocks: 2.87,
  serial_power: 6.9, narrowing_passes: 0.0653, row_clocks: 0.0552, short_low: 0.582,
  short_high: 1.3, long_low: 0.724, long_high: 1.4}
moe: {compute_share: 0.609, dram_share: 1.55, dram_sharpness: 0.521, ends_depth: 3.5,
  padding_rows: 49.9, padding_power: 0.114, serial_clocks: 10.9, serial_power: 0.504,
  busiest_deviations: 2.51, width_passes: 0.0901, inner_passes: 1.18, own_launches: 8.09,
  every_width_passes: 6.92, every_inner_passes: 30, expert_clocks: 10.9, short_low: 0.645,
  short_high: 1.68, long_low: 0.645, long_high: 1.68}
moe_unpacking4: {compute_share: 0.826, dram_share: 0.995, dram_sharpness: 8.53, ends_depth: 3.44,
  padding_rows: 24.4, padding_power: 0.14, serial_clocks: 4.37, serial_power: 1.4,
  busiest_deviations: 1.96, width_passes: 0.0785, inner_passes: 0.76, own_launches: 15,
  every_width_passes: 12.9, every_inner_passes: 30, expert_clocks: 16, short_low: 0.737,
  short_high: 1.6, long_low: 0.737, long_high: 1.6}
