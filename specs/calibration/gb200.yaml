source: aiconfigurator
mark: derived
rates: {matrix_share: 0.706, copy_share: 0.887}
matmul: {cool_share: 0.84, load_bytes_per_clock: 262, store_bytes_per_clock: 23.6,
  fill_latencies: 2.5, merge_launches: 1.05, heat_share: 1.01, heating_us: 1.45e+03,
  step_clocks: 82.6, load_queue: 0.167, exposed_stores: 0.263, l2_bytes_per_clock: 71.6,
  sum_bytes_per_clock: 10.7, dram_share: 0.939, dram_queue: 0.0958, crowd_latencies: 1.08,
  crowd_kib: 233, reread_share: 0.209, evened_odds: 0.268, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.279,
  off_line_dram: 0.0313, off_sector_dram: 0.159, kept_share: 5.71, tiles_per_sm: 0.875,
  short_low: 0.89, short_high: 1.37, long_low: 0.911, long_high: 1.16}
matmul_long: {compute_share: 1.08, load_bytes_per_clock: 86.7, sharpness: 8.27, step_clocks: 33.3,
  block_clocks: 542, store_bytes_per_clock: 6.87, evened_odds: 2.9, dram_share: 1.04,
  dram_sharpness: 3.13, crowd_kib: 464, fill_latencies: 12.4, crowd_latencies: 3.26,
  sum_bytes_per_clock: 14.2, merge_launches: 0.538, short_low: 0.892, short_high: 1.43,
  long_low: 0.893, long_high: 1.19}
all_gather: {start_us: 7.87, hop_us: 1.41, quick_share: 0.377, bulk_us: 9.1, bulk_hop_us: 4.09,
  share_of_2: 0.495, share_of_4: 0.668, share_of_8: 0.817, short_low: 0.962, short_high: 1.12,
  long_low: 0.962, long_high: 1.12}
all_reduce: {start_us: 9.49, hop_us: 2.61, quick_share: 0.411, bulk_us: 16.1, bulk_hop_us: 6.01,
  share_of_2: 0.63, share_of_4: 0.712, share_of_8: 0.82, short_low: 0.879, short_high: 1.38,
  long_low: 0.877, long_high: 1.52}
all_reduce_server: {start_us: 3.1, hop_us: 0.173, quick_share: 0.453, bulk_us: 29.6,
  bulk_hop_us: 0.39, share_of_2: 0.548, share_of_4: 0.684, share_of_8: 0.757, short_low: 0.734,
  short_high: 1.16, long_low: 0.498, long_high: 2.37}
all_to_all: {start_us: 8.43, hop_us: 0.326, quick_share: 0.0364, bulk_us: 6.12,
  bulk_hop_us: 0.0883, share_of_2: 0.358, share_of_4: 0.543, share_of_8: 0.62, short_low: 0.919,
  short_high: 1.17, long_low: 0.919, long_high: 1.17}
reduce_scatter: {start_us: 7.62, hop_us: 1.28, quick_share: 0.387, bulk_us: 8.76,
  bulk_hop_us: 5.55, share_of_2: 0.463, share_of_4: 0.676, share_of_8: 0.788, short_low: 0.944,
  short_high: 1.14, long_low: 0.944, long_high: 1.14}
