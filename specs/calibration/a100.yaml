# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.824, copy_share: 0.789}
matmul: {source: aiconfigurator, mark: derived, cool_share: 1.1, load_bytes_per_clock: 550.0, store_bytes_per_clock: 9.02,
  fill_latencies: 2.7, merge_launches: 0.793, heat_share: 0.614, heating_us: 781.0, step_clocks: 89.3,
  load_queue: 2.06, exposed_stores: 0.764, l2_bytes_per_clock: 29.6, sum_bytes_per_clock: 18.7, dram_share: 0.931,
  dram_queue: 0.0345, crowd_latencies: 7.68, crowd_kib: 305.0, off_line_loads: 0.156, off_line_dram: 0.0241,
  reread_share: 0.103, kept_share: 0.474, tiles_per_sm: 1.2, evened_odds: 0.677, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132, short_low: 0.826,
  short_high: 1.21, long_low: 0.888, long_high: 1.21}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.05, load_bytes_per_clock: 30.4,
  sharpness: 7.07, step_clocks: 60.3, block_clocks: 607.0, store_bytes_per_clock: 4.18, evened_odds: 11.5,
  dram_share: 0.964, dram_sharpness: 3.42, crowd_kib: 411.0, fill_latencies: 11.2, crowd_latencies: 3.08,
  sum_bytes_per_clock: 8.57, merge_launches: 0.407, short_low: 0.893, short_high: 1.09, long_low: 0.893,
  long_high: 1.09}
all_gather: {source: aiconfigurator, mark: derived, start_us: 8.83, hop_us: 0.784, quick_share: 0.319,
  bulk_us: 20.5, bulk_hop_us: 0.35, share_of_2: 0.481, share_of_4: 0.606, share_of_8: 0.663, short_low: 0.805,
  short_high: 1.38, long_low: 0.792, long_high: 1.45}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 9.32, hop_us: 1.87, quick_share: 0.333,
  bulk_us: 24.9, bulk_hop_us: 2.39, share_of_2: 0.599, share_of_4: 0.676, share_of_8: 0.736, short_low: 0.76,
  short_high: 1.25, long_low: 0.744, long_high: 1.29}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 3.2, hop_us: 0.252, quick_share: 0.533,
  bulk_us: 40.4, bulk_hop_us: 5.6, share_of_2: 0.667, share_of_4: 0.672, share_of_8: 0.738, short_low: 0.755,
  short_high: 1.36, long_low: 0.651, long_high: 1.62}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 10.3, hop_us: 0.372, quick_share: 0.347,
  bulk_us: 14.5, bulk_hop_us: 2.85, share_of_2: 0.517, share_of_4: 0.634, share_of_8: 0.687, short_low: 0.857,
  short_high: 1.15, long_low: 0.84, long_high: 1.13}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 9.25, hop_us: 0.723, quick_share: 0.422,
  bulk_us: 17.4, bulk_hop_us: 3.34, share_of_2: 0.55, share_of_4: 0.642, share_of_8: 0.712, short_low: 0.85,
  short_high: 1.13, long_low: 0.867, long_high: 1.14}
linear_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 1.25, load_bytes_per_clock: 136.0,
  sharpness: 6.7, step_clocks: 463.0, block_clocks: 376.0, store_bytes_per_clock: 19.7, evened_odds: 2.48,
  dram_share: 1.1, dram_sharpness: 32.5, crowd_kib: 2320.0, fill_latencies: 16.3, crowd_latencies: 13.4,
  sum_bytes_per_clock: 2.42, merge_launches: 1.6, serial_clocks: 2.26, serial_power: 2.06, narrowing_passes: 0.0808,
  row_clocks: 0.155, short_low: 0.804, short_high: 1.27, long_low: 0.834, long_high: 1.29}
linear_unpacking8: {source: aiconfigurator, mark: derived, compute_share: 1.23, load_bytes_per_clock: 37.6,
  sharpness: 20.6, step_clocks: 348.0, block_clocks: 433.0, store_bytes_per_clock: 14.2, evened_odds: 3.8,
  dram_share: 1.1, dram_sharpness: 17.2, crowd_kib: 2780.0, fill_latencies: 17.5, crowd_latencies: 8.79,
  sum_bytes_per_clock: 2.24, merge_launches: 0.799, serial_clocks: 1.9, serial_power: 1.95, narrowing_passes: 0.147,
  row_clocks: 0.0756, short_low: 0.831, short_high: 1.14, long_low: 0.876, long_high: 1.25}
linear_int8: {source: aiconfigurator, mark: derived, compute_share: 1.25, load_bytes_per_clock: 29.2,
  sharpness: 3.21, step_clocks: 73.8, block_clocks: 511.0, store_bytes_per_clock: 5.11, evened_odds: 0.403,
  dram_share: 1.1, dram_sharpness: 2.49, crowd_kib: 329.0, fill_latencies: 21.2, crowd_latencies: 2.49,
  sum_bytes_per_clock: 1.3, merge_launches: 0.0819, serial_clocks: 2.89, serial_power: 7.39, narrowing_passes: 0.0774,
  row_clocks: 0.0448, short_low: 0.587, short_high: 1.3, long_low: 0.73, long_high: 1.38}
moe: {source: aiconfigurator, mark: derived, compute_share: 0.605, dram_share: 1.1, dram_sharpness: 0.376,
  ends_depth: 3.45, padding_rows: 13.0, padding_power: 0.292, serial_clocks: 13.5, serial_power: 0.732,
  busiest_deviations: 2.3, width_passes: 0.0829, inner_passes: 1.31, own_launches: 4.35, every_width_passes: 8.19,
  every_inner_passes: 30.0, expert_clocks: 10.1, short_low: 0.646, short_high: 1.64, long_low: 0.646,
  long_high: 1.64}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 0.822, dram_share: 0.994, dram_sharpness: 8.3,
  ends_depth: 3.33, padding_rows: 24.4, padding_power: 0.136, serial_clocks: 4.35, serial_power: 1.42,
  busiest_deviations: 1.84, width_passes: 0.0669, inner_passes: 0.819, own_launches: 15.1, every_width_passes: 13.1,
  every_inner_passes: 30.0, expert_clocks: 16.1, short_low: 0.723, short_high: 1.6, long_low: 0.723,
  long_high: 1.6}
