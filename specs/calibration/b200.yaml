# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.716, copy_share: 0.884}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.835, load_bytes_per_clock: 171.0, store_bytes_per_clock: 58.3,
  fill_latencies: 2.36, merge_launches: 1.33, heat_share: 0.547, heating_us: 1000.0, step_clocks: 71.7,
  load_queue: 0.107, exposed_stores: 0.996, l2_bytes_per_clock: 67.3, sum_bytes_per_clock: 11.5, dram_share: 0.961,
  dram_queue: 0.114, crowd_latencies: 1.11, crowd_kib: 224.0, off_sector_loads: 0.951, off_sector_stores: 0.598,
  off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 1.2, off_line_dram: 0.0253, off_sector_dram: 0.132,
  reread_share: 0.0527, kept_share: 0.925, tiles_per_sm: 1.13, evened_odds: 0.214, short_low: 0.891,
  short_high: 1.32, long_low: 0.9, long_high: 1.19}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.04, load_bytes_per_clock: 89.8,
  sharpness: 7.62, step_clocks: 59.6, block_clocks: 711.0, store_bytes_per_clock: 3.57, evened_odds: 9.39,
  dram_share: 1.03, dram_sharpness: 3.76, crowd_kib: 393.0, fill_latencies: 13.2, crowd_latencies: 3.43,
  sum_bytes_per_clock: 25.7, merge_launches: 0.472, short_low: 0.837, short_high: 1.55, long_low: 0.828,
  long_high: 1.16}
all_gather: {start_us: 7.87, hop_us: 1.41, quick_share: 0.377, bulk_us: 9.1, bulk_hop_us: 4.09, share_of_2: 0.495,
  share_of_4: 0.668, share_of_8: 0.817, short_low: 0.917, short_high: 1.39, long_low: 0.906, long_high: 1.35}
all_reduce: {start_us: 8.88, hop_us: 2.61, quick_share: 0.43, bulk_us: 15.5, bulk_hop_us: 5.52, share_of_2: 0.621,
  share_of_4: 0.696, share_of_8: 0.82, short_low: 0.891, short_high: 1.29, long_low: 0.868, long_high: 1.38}
all_reduce_server: {start_us: 3.78, hop_us: 0.278, quick_share: 0.261, bulk_us: 18.8, bulk_hop_us: 0.391,
  share_of_2: 0.59, share_of_4: 0.653, share_of_8: 0.757, short_low: 0.691, short_high: 1.48, long_low: 0.419,
  long_high: 1.26}
all_to_all: {start_us: 7.91, hop_us: 0.231, quick_share: 0.0364, bulk_us: 6.22, bulk_hop_us: 0.271,
  share_of_2: 0.36, share_of_4: 0.529, share_of_8: 0.62, short_low: 0.899, short_high: 1.2, long_low: 0.891,
  long_high: 1.14}
reduce_scatter: {start_us: 7.62, hop_us: 1.28, quick_share: 0.387, bulk_us: 8.76, bulk_hop_us: 5.55,
  share_of_2: 0.463, share_of_4: 0.676, share_of_8: 0.788, short_low: 0.877, short_high: 1.22, long_low: 0.866,
  long_high: 1.31}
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
moe: {compute_share: 0.563, dram_share: 1.16, dram_sharpness: 0.725, ends_depth: 22.5, padding_rows: 32.6,
  padding_power: 0.11, serial_clocks: 2.06, serial_power: 2.11, busiest_deviations: 1.25, width_passes: 0.714,
  inner_passes: 1.38, own_launches: 11.8, every_width_passes: 0.0982, every_inner_passes: 0.323, expert_clocks: 2.75,
  short_low: 0.747, short_high: 1.59, long_low: 0.747, long_high: 1.59}
moe_fp8: {compute_share: 2.78, dram_share: 1.05, dram_sharpness: 1.79, ends_depth: 865, padding_rows: 109,
  padding_power: 0.0312, serial_clocks: 1.28, serial_power: 0.0507, busiest_deviations: 0.937, width_passes: 0.422,
  inner_passes: 39.3, own_launches: 6.87, every_width_passes: 0.0774, every_inner_passes: 0.407, expert_clocks: 1.55,
  short_low: 0.788, short_high: 1.77, long_low: 0.788, long_high: 1.77}
moe_blocks: {compute_share: 0.395, dram_share: 1.2, dram_sharpness: 1.12, ends_depth: 155, padding_rows: 36.9,
  padding_power: 0.101, serial_clocks: 3.11, serial_power: 0.0369, busiest_deviations: 0.862, width_passes: 0.403,
  inner_passes: 7.53, own_launches: 12.9, every_width_passes: 0.603, every_inner_passes: 9.83, expert_clocks: 2.86,
  short_low: 0.844, short_high: 1.26, long_low: 0.844, long_high: 1.26}
moe_unpacking4: {compute_share: 0.254, dram_share: 1.31, dram_sharpness: 0.763, ends_depth: 21.5,
  padding_rows: 22.7, padding_power: 0.329, serial_clocks: 3.84, serial_power: 2.17, busiest_deviations: 1.42,
  width_passes: 0.71, inner_passes: 1.38, every_width_passes: 0.0985, every_inner_passes: 0.324, own_launches: 27.1,
  expert_clocks: 2.76, short_low: 0.743, short_high: 1.25, long_low: 0.743, long_high: 1.25}
moe_mxfp4: {compute_share: 0.495, dram_share: 1.46, dram_sharpness: 0.784, ends_depth: 240, padding_rows: 31.8,
  padding_power: 0.075, serial_clocks: 1.99, serial_power: 2.16, busiest_deviations: 1.01, width_passes: 0.688,
  inner_passes: 1.39, every_width_passes: 0.0982, every_inner_passes: 0.329, own_launches: 11.8, expert_clocks: 2.75,
  short_low: 0.745, short_high: 1.41, long_low: 0.745, long_high: 1.41}
moe_fp4: {compute_share: 0.938, dram_share: 1.13, dram_sharpness: 0.716, ends_depth: 428, padding_rows: 69.5,
  padding_power: 0.135, serial_clocks: 0.618, serial_power: 0.0454, busiest_deviations: 0.852, width_passes: 0.824,
  inner_passes: 4.08, own_launches: 7.42, every_width_passes: 0.129, every_inner_passes: 0.919, expert_clocks: 7.79,
  short_low: 0.838, short_high: 1.75, long_low: 0.838, long_high: 1.75}
