# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.716, copy_share: 0.884}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.835, load_bytes_per_clock: 171.0, store_bytes_per_clock: 58.3,
  fill_latencies: 2.36, merge_launches: 1.33, heat_share: 0.547, heating_us: 1000.0, step_clocks: 71.7,
  load_queue: 0.107, exposed_stores: 0.996, l2_bytes_per_clock: 67.3, sum_bytes_per_clock: 11.5, dram_share: 0.961,
  dram_queue: 0.114, crowd_latencies: 1.11, crowd_kib: 224.0, off_line_loads: 1.2, off_line_dram: 0.0253,
  reread_share: 0.0527, kept_share: 0.925, tiles_per_sm: 1.13, evened_odds: 0.214, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132, short_low: 0.891,
  short_high: 1.32, long_low: 0.9, long_high: 1.19}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.04, load_bytes_per_clock: 89.8,
  sharpness: 7.62, step_clocks: 59.6, block_clocks: 711.0, store_bytes_per_clock: 3.57, evened_odds: 9.39,
  dram_share: 1.03, dram_sharpness: 3.76, crowd_kib: 393.0, fill_latencies: 13.2, crowd_latencies: 3.43,
  sum_bytes_per_clock: 25.7, merge_launches: 0.472, short_low: 0.837, short_high: 1.55, long_low: 0.828,
  long_high: 1.16}
all_gather: {source: aiconfigurator, mark: derived, start_us: 7.83, hop_us: 1.4, quick_share: 0.363,
  bulk_us: 8.79, bulk_hop_us: 4.7, share_of_2: 0.495, share_of_4: 0.673, share_of_8: 0.821, short_low: 0.918,
  short_high: 1.39, long_low: 0.907, long_high: 1.35}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 8.88, hop_us: 2.61, quick_share: 0.433,
  bulk_us: 16.1, bulk_hop_us: 5.05, share_of_2: 0.625, share_of_4: 0.699, share_of_8: 0.817, short_low: 0.891,
  short_high: 1.29, long_low: 0.869, long_high: 1.38}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 3.78, hop_us: 0.277, quick_share: 0.261,
  bulk_us: 18.8, bulk_hop_us: 0.401, share_of_2: 0.59, share_of_4: 0.653, share_of_8: 0.757, short_low: 0.704,
  short_high: 1.48, long_low: 0.42, long_high: 1.26}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 7.99, hop_us: 0.27, quick_share: 0.0496,
  bulk_us: 6.11, bulk_hop_us: 0.318, share_of_2: 0.36, share_of_4: 0.53, share_of_8: 0.623, short_low: 0.884,
  short_high: 1.2, long_low: 0.875, long_high: 1.14}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 7.62, hop_us: 1.28, quick_share: 0.387,
  bulk_us: 8.76, bulk_hop_us: 5.55, share_of_2: 0.463, share_of_4: 0.676, share_of_8: 0.788, short_low: 0.897,
  short_high: 1.22, long_low: 0.89, long_high: 1.31}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.888, load_bytes_per_clock: 80.4,
  sharpness: 9.62, step_clocks: 37.1, block_clocks: 757.0, store_bytes_per_clock: 18.6, evened_odds: 16.6,
  dram_share: 0.956, dram_sharpness: 1.55, crowd_kib: 7460.0, fill_latencies: 8.06, crowd_latencies: 4.66,
  sum_bytes_per_clock: 46.3, merge_launches: 0.0197, serial_clocks: 1.39, serial_power: 1.31, narrowing_passes: 2.21,
  row_clocks: 0.126, short_low: 0.863, short_high: 1.46, long_low: 0.85, long_high: 1.43}
linear_blocks: {source: aiconfigurator, mark: derived, compute_share: 1.02, load_bytes_per_clock: 144.0,
  sharpness: 9.38, step_clocks: 41.5, block_clocks: 528.0, store_bytes_per_clock: 19.6, evened_odds: 21.6,
  dram_share: 1.03, dram_sharpness: 1.03, crowd_kib: 293.0, fill_latencies: 7.16, crowd_latencies: 6.45,
  sum_bytes_per_clock: 14.0, merge_launches: 0.361, serial_clocks: 1.63, serial_power: 1.64, narrowing_passes: 1.24,
  row_clocks: 0.1, short_low: 0.874, short_high: 1.41, long_low: 0.826, long_high: 1.49}
linear_fp4: {source: aiconfigurator, mark: derived, compute_share: 0.71, load_bytes_per_clock: 61.2,
  sharpness: 9.94, step_clocks: 39.1, block_clocks: 526.0, store_bytes_per_clock: 56.7, evened_odds: 1.08,
  dram_share: 0.875, dram_sharpness: 0.892, crowd_kib: 324.0, fill_latencies: 6.67, crowd_latencies: 1.08,
  sum_bytes_per_clock: 100.0, merge_launches: 0.219, serial_clocks: 0.969, serial_power: 5.23, narrowing_passes: 0.89,
  row_clocks: 0.443, short_low: 0.867, short_high: 1.57, long_low: 0.82, long_high: 1.27}
moe: {source: aiconfigurator, mark: derived, compute_share: 0.556, dram_share: 1.1, dram_sharpness: 0.666,
  ends_depth: 20.2, padding_rows: 18.4, padding_power: 0.179, serial_clocks: 2.48, serial_power: 2.62,
  busiest_deviations: 1.24, width_passes: 0.886, inner_passes: 1.3, own_launches: 11.6, every_width_passes: 0.0766,
  every_inner_passes: 0.285, expert_clocks: 2.31, short_low: 0.745, short_high: 1.59, long_low: 0.745,
  long_high: 1.59}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.25, dram_share: 1.09, dram_sharpness: 1.23,
  ends_depth: 404.0, padding_rows: 77.2, padding_power: 0.054, serial_clocks: 1.31, serial_power: 0.0462,
  busiest_deviations: 0.985, width_passes: 0.516, inner_passes: 21.8, own_launches: 6.86, every_width_passes: 0.102,
  every_inner_passes: 0.572, expert_clocks: 1.35, short_low: 0.787, short_high: 1.76, long_low: 0.787,
  long_high: 1.76}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 0.407, dram_share: 1.1, dram_sharpness: 1.92,
  ends_depth: 172.0, padding_rows: 38.7, padding_power: 0.126, serial_clocks: 2.94, serial_power: 0.0344,
  busiest_deviations: 0.863, width_passes: 0.295, inner_passes: 7.09, own_launches: 13.0, every_width_passes: 0.417,
  every_inner_passes: 10.4, expert_clocks: 2.67, short_low: 0.847, short_high: 1.26, long_low: 0.847,
  long_high: 1.26}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.261, dram_share: 1.1, dram_sharpness: 0.677,
  ends_depth: 19.4, padding_rows: 21.3, padding_power: 0.356, serial_clocks: 3.76, serial_power: 2.67,
  busiest_deviations: 1.43, width_passes: 0.876, inner_passes: 1.3, own_launches: 27.6, every_width_passes: 0.0768,
  every_inner_passes: 0.286, expert_clocks: 2.32, short_low: 0.75, short_high: 1.26, long_low: 0.75,
  long_high: 1.26}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 0.384, dram_share: 0.671, dram_sharpness: 0.653,
  ends_depth: 21.9, padding_rows: 18.0, padding_power: 0.142, serial_clocks: 2.35, serial_power: 2.73,
  busiest_deviations: 0.931, width_passes: 0.906, inner_passes: 1.31, own_launches: 10.8, every_width_passes: 0.0768,
  every_inner_passes: 0.285, expert_clocks: 2.31, short_low: 0.775, short_high: 1.5, long_low: 0.775,
  long_high: 1.5}
moe_fp4: {source: aiconfigurator, mark: derived, compute_share: 0.936, dram_share: 1.1, dram_sharpness: 0.703,
  ends_depth: 500.0, padding_rows: 59.5, padding_power: 0.15, serial_clocks: 0.581, serial_power: 0.0398,
  busiest_deviations: 0.843, width_passes: 0.545, inner_passes: 3.76, own_launches: 7.45, every_width_passes: 0.12,
  every_inner_passes: 0.971, expert_clocks: 7.84, short_low: 0.84, short_high: 1.75, long_low: 0.84,
  long_high: 1.75}
