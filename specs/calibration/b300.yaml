# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.769, copy_share: 0.868}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.874, load_bytes_per_clock: 150.0, store_bytes_per_clock: 63.9,
  fill_latencies: 1.46, merge_launches: 1.09, heat_share: 1.0, heating_us: 1190.0, step_clocks: 62.2,
  load_queue: 0.0548, exposed_stores: 0.677, l2_bytes_per_clock: 69.7, sum_bytes_per_clock: 6.22,
  dram_share: 0.965, dram_queue: 0.101, crowd_latencies: 1.44, crowd_kib: 323.0, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 0.369, off_line_dram: 0.0248,
  off_sector_dram: 0.132, reread_share: 0.102, kept_share: 1.0, tiles_per_sm: 1.16, evened_odds: 0.192,
  short_low: 0.903, short_high: 1.22, long_low: 0.917, long_high: 1.14}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.15, load_bytes_per_clock: 91.6,
  sharpness: 8.98, step_clocks: 55.9, block_clocks: 653.0, store_bytes_per_clock: 4.1, evened_odds: 3.71,
  dram_share: 1.03, dram_sharpness: 2.28, crowd_kib: 401.0, fill_latencies: 9.49, crowd_latencies: 2.98,
  sum_bytes_per_clock: 26.2, merge_launches: 0.403, short_low: 0.885, short_high: 1.35, long_low: 0.88,
  long_high: 1.13}
all_gather: {start_us: 6.89, hop_us: 1.34, quick_share: 0.353, bulk_us: 9.69, bulk_hop_us: 4.62, share_of_2: 0.502,
  share_of_4: 0.675, share_of_8: 0.8, short_low: 0.93, short_high: 1.2, long_low: 0.918, long_high: 1.27}
all_reduce: {start_us: 8.65, hop_us: 2.55, quick_share: 0.427, bulk_us: 15, bulk_hop_us: 5.37, share_of_2: 0.622,
  share_of_4: 0.726, share_of_8: 0.824, short_low: 0.864, short_high: 1.25, long_low: 0.861, long_high: 1.34}
all_reduce_server: {start_us: 3.83, hop_us: 0.26, quick_share: 0.476, bulk_us: 21, bulk_hop_us: 2,
  share_of_2: 0.614, share_of_4: 0.711, share_of_8: 0.767, short_low: 0.715, short_high: 1.61, long_low: 0.56,
  long_high: 1.34}
all_to_all: {start_us: 7.58, hop_us: 0.357, quick_share: 0.0634, bulk_us: 5.87, bulk_hop_us: 0.112,
  share_of_2: 0.367, share_of_4: 0.545, share_of_8: 0.646, short_low: 0.886, short_high: 1.39, long_low: 0.802,
  long_high: 1.13}
reduce_scatter: {start_us: 7.09, hop_us: 1.29, quick_share: 0.389, bulk_us: 8.97, bulk_hop_us: 5.44,
  share_of_2: 0.468, share_of_4: 0.678, share_of_8: 0.799, short_low: 0.894, short_high: 1.21, long_low: 0.893,
  long_high: 1.32}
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
moe: {compute_share: 0.515, dram_share: 1.16, dram_sharpness: 0.821, ends_depth: 29.4, padding_rows: 36.6,
  padding_power: 0.0919, serial_clocks: 4.74, serial_power: 6.39, busiest_deviations: 1.37, width_passes: 0.537,
  inner_passes: 1.29, own_launches: 10.8, every_width_passes: 0.0932, every_inner_passes: 0.311, expert_clocks: 3.46,
  short_low: 0.723, short_high: 1.7, long_low: 0.723, long_high: 1.7}
moe_fp8: {compute_share: 2.25, dram_share: 1.05, dram_sharpness: 1.78, ends_depth: 725, padding_rows: 110,
  padding_power: 0.0353, serial_clocks: 1.37, serial_power: 0.0375, busiest_deviations: 1.02, width_passes: 0.436,
  inner_passes: 35.9, own_launches: 6.04, every_width_passes: 0.0671, every_inner_passes: 0.399, expert_clocks: 1.44,
  short_low: 0.793, short_high: 1.86, long_low: 0.793, long_high: 1.87}
moe_blocks: {compute_share: 0.399, dram_share: 1.23, dram_sharpness: 1.05, ends_depth: 163, padding_rows: 41.1,
  padding_power: 0.0983, serial_clocks: 2.97, serial_power: 0.0339, busiest_deviations: 0.888, width_passes: 0.321,
  inner_passes: 8.13, own_launches: 12, every_width_passes: 0.484, every_inner_passes: 9.24, expert_clocks: 2.37,
  short_low: 0.827, short_high: 1.33, long_low: 0.827, long_high: 1.33}
moe_unpacking4: {compute_share: 0.224, dram_share: 1.47, dram_sharpness: 0.889, ends_depth: 29.5,
  padding_rows: 21.8, padding_power: 0.277, serial_clocks: 4.44, serial_power: 6.37, busiest_deviations: 1.54,
  width_passes: 0.535, inner_passes: 1.29, every_width_passes: 0.0936, every_inner_passes: 0.313,
  own_launches: 25.6, expert_clocks: 3.47, short_low: 0.769, short_high: 1.24, long_low: 0.769, long_high: 1.24}
moe_mxfp4: {compute_share: 0.498, dram_share: 1.5, dram_sharpness: 0.906, ends_depth: 279, padding_rows: 34.1,
  padding_power: 0.0639, serial_clocks: 3.89, serial_power: 6.62, busiest_deviations: 1.04, width_passes: 0.521,
  inner_passes: 1.3, every_width_passes: 0.0931, every_inner_passes: 0.316, own_launches: 9.9, expert_clocks: 3.46,
  short_low: 0.762, short_high: 1.51, long_low: 0.762, long_high: 1.51}
moe_fp4: {compute_share: 0.689, dram_share: 1.06, dram_sharpness: 0.7, ends_depth: 449, padding_rows: 72.2,
  padding_power: 0.152, serial_clocks: 0.277, serial_power: 1.46, busiest_deviations: 0.879, width_passes: 0.803,
  inner_passes: 5.63, own_launches: 7.76, every_width_passes: 0.132, every_inner_passes: 0.789, expert_clocks: 1.77,
  short_low: 0.823, short_high: 1.42, long_low: 0.822, long_high: 1.42}
