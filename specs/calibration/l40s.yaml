# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.616, copy_share: 0.841}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.996, load_bytes_per_clock: 228.0, store_bytes_per_clock: 4.7,
  fill_latencies: 0.411, merge_launches: 0.84, heat_share: 1.0, heating_us: 802.0, step_clocks: 1620.0,
  load_queue: 0.383, exposed_stores: 1.0, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 5.37, dram_share: 0.886,
  dram_queue: 0.0151, crowd_latencies: 0.447, crowd_kib: 308.0, off_sector_loads: 0.951, off_sector_stores: 0.598,
  off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0243, off_sector_dram: 0.132,
  reread_share: 0.152, kept_share: 0.136, tiles_per_sm: 1.14, evened_odds: 0.401, short_low: 0.894,
  short_high: 1.16, long_low: 0.894, long_high: 1.16}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.15, load_bytes_per_clock: 70.5,
  sharpness: 8.1, step_clocks: 58.6, block_clocks: 630.0, store_bytes_per_clock: 2.96, evened_odds: 7.03,
  dram_share: 0.994, dram_sharpness: 0.764, crowd_kib: 408.0, fill_latencies: 21.5, crowd_latencies: 2.96,
  sum_bytes_per_clock: 15.7, merge_launches: 0.395, short_low: 0.91, short_high: 1.11, long_low: 0.91,
  long_high: 1.11}
all_gather_pcie: {start_us: 4.92, hop_us: 0.928, quick_share: 0.699, bulk_us: 8.32, bulk_hop_us: 1.99,
  share_of_2: 0.626, share_of_4: 0.157, share_of_8: 0.0391, short_low: 0.693, short_high: 1.31, long_low: 0.64,
  long_high: 1.36}
all_reduce_pcie: {start_us: 4.83, hop_us: 2.27, quick_share: 0.663, bulk_us: 13.4, bulk_hop_us: 10.5,
  share_of_2: 0.645, share_of_4: 0.194, share_of_8: 0.0473, short_low: 0.807, short_high: 1.28, long_low: 0.784,
  long_high: 1.3}
all_reduce_server_pcie: {start_us: 5.04, hop_us: 2.88, quick_share: 0.931, bulk_us: 4.29, bulk_hop_us: 1,
  share_of_2: 0.63, share_of_4: 0.144, share_of_8: 0.0625, short_low: 0.788, short_high: 1.54, long_low: 0.696,
  long_high: 1.67}
all_to_all_pcie: {start_us: 7.09, hop_us: 0.246, quick_share: 0.491, bulk_us: 8.35, bulk_hop_us: 14.6,
  share_of_2: 0.716, share_of_4: 0.153, share_of_8: 0.0399, short_low: 0.62, short_high: 1.42, long_low: 0.605,
  long_high: 1.97}
reduce_scatter_pcie: {start_us: 4.07, hop_us: 1.12, quick_share: 0.516, bulk_us: 13, bulk_hop_us: 12.4,
  share_of_2: 0.609, share_of_4: 0.162, share_of_8: 0.0519, short_low: 0.776, short_high: 1.28, long_low: 0.748,
  long_high: 1.27}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.688, load_bytes_per_clock: 63.9,
  sharpness: 7.75, step_clocks: 32.1, block_clocks: 379.0, store_bytes_per_clock: 73.6, evened_odds: 16.1,
  dram_share: 0.895, dram_sharpness: 4.59, crowd_kib: 388.0, fill_latencies: 3.48, crowd_latencies: 0.13,
  sum_bytes_per_clock: 14.8, merge_launches: 0.362, serial_clocks: 3.14, serial_power: 0.826, narrowing_passes: 1.7,
  row_clocks: 0.0894, short_low: 0.602, short_high: 1.53, long_low: 0.695, long_high: 1.8}
moe: {compute_share: 1.39, dram_share: 0.979, dram_sharpness: 0.893, ends_depth: 11.7, padding_rows: 111,
  padding_power: 0.111, serial_clocks: 3.67, serial_power: 0.779, busiest_deviations: 0.806, width_passes: 0.186,
  inner_passes: 0.452, own_launches: 0.962, every_width_passes: 2.12, every_inner_passes: 5.78, expert_clocks: 6.05,
  short_low: 0.886, short_high: 1.21, long_low: 0.886, long_high: 1.21}
moe_fp8: {compute_share: 1.41, dram_share: 0.917, dram_sharpness: 0.468, ends_depth: 31.1, padding_rows: 14.5,
  padding_power: 0.203, serial_clocks: 7.58, serial_power: 0.297, busiest_deviations: 0.759, width_passes: 0.149,
  inner_passes: 0.388, own_launches: 0.628, every_width_passes: 2.41, every_inner_passes: 7.68, expert_clocks: 3.21,
  short_low: 0.776, short_high: 1.23, long_low: 0.776, long_high: 1.23}
moe_blocks: {compute_share: 1.08, dram_share: 0.917, dram_sharpness: 1.35, ends_depth: 31.1, padding_rows: 14.9,
  padding_power: 0.15, serial_clocks: 5.35, serial_power: 0.336, busiest_deviations: 0.928, width_passes: 0.2,
  inner_passes: 0.479, own_launches: 1.42, every_width_passes: 2.72, every_inner_passes: 5.73, expert_clocks: 3.81,
  short_low: 0.787, short_high: 1.16, long_low: 0.787, long_high: 1.16}
moe_unpacking4: {compute_share: 1.51, dram_share: 0.947, dram_sharpness: 1.52, ends_depth: 11.6, padding_rows: 34.9,
  padding_power: 0.102, serial_clocks: 3.56, serial_power: 0.828, busiest_deviations: 0.451, width_passes: 0.182,
  inner_passes: 0.451, every_width_passes: 1.92, every_inner_passes: 8.9, own_launches: 0.939, expert_clocks: 5.96,
  short_low: 0.6, short_high: 1.22, long_low: 0.6, long_high: 1.22}
moe_mxfp4: {compute_share: 0.933, dram_share: 0.887, dram_sharpness: 1.42, ends_depth: 11.7, padding_rows: 20.9,
  padding_power: 0.099, serial_clocks: 11.9, serial_power: 1.12, busiest_deviations: 0.841, width_passes: 0.184,
  inner_passes: 0.454, every_width_passes: 1.63, every_inner_passes: 4.23, own_launches: 0.915, expert_clocks: 5.98,
  short_low: 0.805, short_high: 1.14, long_low: 0.805, long_high: 1.14}
