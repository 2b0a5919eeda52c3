# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.769, copy_share: 0.868}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.874, load_bytes_per_clock: 150.0, store_bytes_per_clock: 63.9,
  fill_latencies: 1.46, merge_launches: 1.09, heat_share: 1.0, heating_us: 1190.0, step_clocks: 62.2,
  load_queue: 0.0548, exposed_stores: 0.677, l2_bytes_per_clock: 69.7, sum_bytes_per_clock: 6.22,
  dram_share: 0.965, dram_queue: 0.101, crowd_latencies: 1.44, crowd_kib: 323.0, off_line_loads: 0.369,
  off_line_dram: 0.0248, reread_share: 0.102, kept_share: 1.0, tiles_per_sm: 1.16, evened_odds: 0.192,
  off_sector_loads: 0.951, off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132,
  short_low: 0.903, short_high: 1.22, long_low: 0.917, long_high: 1.14}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.15, load_bytes_per_clock: 91.4,
  sharpness: 8.98, step_clocks: 55.8, block_clocks: 653.0, store_bytes_per_clock: 4.1, evened_odds: 3.71,
  dram_share: 1.04, dram_sharpness: 2.28, crowd_kib: 401.0, fill_latencies: 9.48, crowd_latencies: 2.98,
  sum_bytes_per_clock: 26.3, merge_launches: 0.403, short_low: 0.885, short_high: 1.35, long_low: 0.88,
  long_high: 1.13}
all_gather: {source: aiconfigurator, mark: derived, start_us: 6.9, hop_us: 1.34, quick_share: 0.354,
  bulk_us: 9.67, bulk_hop_us: 4.6, share_of_2: 0.501, share_of_4: 0.676, share_of_8: 0.824, short_low: 0.93,
  short_high: 1.2, long_low: 0.918, long_high: 1.26}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 8.65, hop_us: 2.55, quick_share: 0.427,
  bulk_us: 15.0, bulk_hop_us: 5.38, share_of_2: 0.622, share_of_4: 0.726, share_of_8: 0.824, short_low: 0.862,
  short_high: 1.25, long_low: 0.856, long_high: 1.34}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 3.83, hop_us: 0.26, quick_share: 0.476,
  bulk_us: 21.0, bulk_hop_us: 2.0, share_of_2: 0.614, share_of_4: 0.711, share_of_8: 0.767, short_low: 0.715,
  short_high: 1.61, long_low: 0.56, long_high: 1.34}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 7.58, hop_us: 0.361, quick_share: 0.0642,
  bulk_us: 5.8, bulk_hop_us: 0.131, share_of_2: 0.366, share_of_4: 0.545, share_of_8: 0.646, short_low: 0.886,
  short_high: 1.39, long_low: 0.806, long_high: 1.13}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 7.09, hop_us: 1.29, quick_share: 0.388,
  bulk_us: 8.97, bulk_hop_us: 5.46, share_of_2: 0.468, share_of_4: 0.679, share_of_8: 0.805, short_low: 0.892,
  short_high: 1.21, long_low: 0.89, long_high: 1.32}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.907, load_bytes_per_clock: 89.1,
  sharpness: 5.52, step_clocks: 28.2, block_clocks: 538.0, store_bytes_per_clock: 15.8, evened_odds: 7.7,
  dram_share: 0.928, dram_sharpness: 1.95, crowd_kib: 474.0, fill_latencies: 6.09, crowd_latencies: 2.27,
  sum_bytes_per_clock: 68.5, merge_launches: 0.051, serial_clocks: 1.3, serial_power: 0.444, narrowing_passes: 2.11,
  row_clocks: 0.097, short_low: 0.86, short_high: 1.34, long_low: 0.85, long_high: 1.44}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 1.07, load_bytes_per_clock: 152.0,
  sharpness: 10.3, step_clocks: 45.1, block_clocks: 525.0, store_bytes_per_clock: 20.3, evened_odds: 31.2,
  dram_share: 0.996, dram_sharpness: 1.17, crowd_kib: 300.0, fill_latencies: 6.03, crowd_latencies: 5.82,
  sum_bytes_per_clock: 15.3, merge_launches: 0.156, serial_clocks: 1.6, serial_power: 1.46, narrowing_passes: 1.25,
  row_clocks: 0.105, short_low: 0.885, short_high: 1.38, long_low: 0.834, long_high: 1.4}
linear_fp4: {source: aiconfigurator, mark: derived, compute_share: 1.14, load_bytes_per_clock: 48.3,
  sharpness: 7.67, step_clocks: 16.5, block_clocks: 219.0, store_bytes_per_clock: 52.1, evened_odds: 0.633,
  dram_share: 0.789, dram_sharpness: 1.72, crowd_kib: 52.7, fill_latencies: 4.71, crowd_latencies: 2.28,
  sum_bytes_per_clock: 2.07, merge_launches: 0.369, serial_clocks: 1.2, serial_power: 6.02, narrowing_passes: 1.08,
  row_clocks: 0.238, short_low: 0.865, short_high: 1.4, long_low: 0.839, long_high: 1.3}
moe: {source: aiconfigurator, mark: derived, compute_share: 0.483, dram_share: 1.1, dram_sharpness: 0.68,
  ends_depth: 21.2, padding_rows: 18.6, padding_power: 0.14, serial_clocks: 5.05, serial_power: 7.85,
  busiest_deviations: 1.18, width_passes: 0.725, inner_passes: 1.28, own_launches: 10.5, every_width_passes: 0.0802,
  every_inner_passes: 0.284, expert_clocks: 3.17, short_low: 0.725, short_high: 1.71, long_low: 0.725,
  long_high: 1.71}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.25, dram_share: 1.08, dram_sharpness: 1.32,
  ends_depth: 431.0, padding_rows: 81.4, padding_power: 0.048, serial_clocks: 1.39, serial_power: 0.0395,
  busiest_deviations: 1.13, width_passes: 0.466, inner_passes: 23.1, own_launches: 6.05, every_width_passes: 0.0885,
  every_inner_passes: 0.492, expert_clocks: 1.41, short_low: 0.807, short_high: 1.82, long_low: 0.807,
  long_high: 1.83}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.412, dram_share: 1.1, dram_sharpness: 2.0,
  ends_depth: 172.0, padding_rows: 42.8, padding_power: 0.127, serial_clocks: 2.68, serial_power: 0.0338,
  busiest_deviations: 0.88, width_passes: 0.25, inner_passes: 8.4, own_launches: 12.4, every_width_passes: 0.34,
  every_inner_passes: 9.73, expert_clocks: 2.05, short_low: 0.826, short_high: 1.33, long_low: 0.826,
  long_high: 1.33}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.23, dram_share: 1.1, dram_sharpness: 0.732,
  ends_depth: 22.9, padding_rows: 19.6, padding_power: 0.318, serial_clocks: 4.34, serial_power: 7.83,
  busiest_deviations: 1.54, width_passes: 0.728, inner_passes: 1.28, own_launches: 26.0, every_width_passes: 0.0806,
  every_inner_passes: 0.285, expert_clocks: 3.18, short_low: 0.775, short_high: 1.26, long_low: 0.775,
  long_high: 1.26}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 0.372, dram_share: 0.755, dram_sharpness: 0.643,
  ends_depth: 24.3, padding_rows: 20.6, padding_power: 0.122, serial_clocks: 3.91, serial_power: 8.24,
  busiest_deviations: 0.93, width_passes: 0.738, inner_passes: 1.28, own_launches: 9.55, every_width_passes: 0.0803,
  every_inner_passes: 0.283, expert_clocks: 3.16, short_low: 0.776, short_high: 1.59, long_low: 0.776,
  long_high: 1.59}
moe_fp4: {source: aiconfigurator, mark: derived, compute_share: 0.683, dram_share: 1.06, dram_sharpness: 0.712,
  ends_depth: 462.0, padding_rows: 70.1, padding_power: 0.155, serial_clocks: 0.267, serial_power: 1.34,
  busiest_deviations: 0.875, width_passes: 0.745, inner_passes: 5.42, own_launches: 7.76, every_width_passes: 0.119,
  every_inner_passes: 0.83, expert_clocks: 1.68, short_low: 0.822, short_high: 1.41, long_low: 0.822,
  long_high: 1.42}
