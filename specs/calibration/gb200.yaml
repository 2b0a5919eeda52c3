# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.706, copy_share: 0.887}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.831, load_bytes_per_clock: 240.0, store_bytes_per_clock: 25.1,
  fill_latencies: 2.58, merge_launches: 1.05, heat_share: 0.938, heating_us: 1420.0, step_clocks: 78.1,
  load_queue: 0.149, exposed_stores: 0.274, l2_bytes_per_clock: 71.1, sum_bytes_per_clock: 10.9, dram_share: 0.939,
  dram_queue: 0.0922, crowd_latencies: 1.06, crowd_kib: 190.0, off_line_loads: 0.349, off_line_dram: 0.0255,
  reread_share: 0.11, kept_share: 0.865, tiles_per_sm: 1.1, evened_odds: 0.224, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132, short_low: 0.892,
  short_high: 1.36, long_low: 0.91, long_high: 1.16}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.11, load_bytes_per_clock: 94.9,
  sharpness: 8.65, step_clocks: 59.2, block_clocks: 682.0, store_bytes_per_clock: 5.71, evened_odds: 3.38,
  dram_share: 1.04, dram_sharpness: 2.94, crowd_kib: 401.0, fill_latencies: 13.5, crowd_latencies: 2.97,
  sum_bytes_per_clock: 17.8, merge_launches: 0.398, short_low: 0.881, short_high: 1.4, long_low: 0.883,
  long_high: 1.19}
all_gather: {source: aiconfigurator, mark: derived, start_us: 7.83, hop_us: 1.4, quick_share: 0.363,
  bulk_us: 8.79, bulk_hop_us: 4.7, share_of_2: 0.495, share_of_4: 0.673, share_of_8: 0.821, short_low: 0.962,
  short_high: 1.12, long_low: 0.962, long_high: 1.12}
all_reduce: {source: aiconfigurator, mark: derived, start_us: 9.47, hop_us: 2.63, quick_share: 0.332,
  bulk_us: 15.6, bulk_hop_us: 17.7, share_of_2: 0.629, share_of_4: 0.954, share_of_8: 0.817, short_low: 0.884,
  short_high: 1.38, long_low: 0.88, long_high: 1.52}
all_reduce_server: {source: aiconfigurator, mark: derived, start_us: 3.1, hop_us: 0.173, quick_share: 0.454,
  bulk_us: 29.6, bulk_hop_us: 0.4, share_of_2: 0.548, share_of_4: 0.684, share_of_8: 0.757, short_low: 0.734,
  short_high: 1.16, long_low: 0.497, long_high: 2.37}
all_to_all: {source: aiconfigurator, mark: derived, start_us: 8.43, hop_us: 0.329, quick_share: 0.0366,
  bulk_us: 6.11, bulk_hop_us: 0.0919, share_of_2: 0.358, share_of_4: 0.543, share_of_8: 0.623, short_low: 0.919,
  short_high: 1.17, long_low: 0.919, long_high: 1.17}
reduce_scatter: {source: aiconfigurator, mark: derived, start_us: 7.62, hop_us: 1.28, quick_share: 0.387,
  bulk_us: 8.76, bulk_hop_us: 5.55, share_of_2: 0.463, share_of_4: 0.676, share_of_8: 0.788, short_low: 0.944,
  short_high: 1.14, long_low: 0.944, long_high: 1.14}
