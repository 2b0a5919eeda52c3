# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.783, copy_share: 0.861}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.939, load_bytes_per_clock: 240.0, store_bytes_per_clock: 37.1,
  fill_latencies: 2.53, merge_launches: 1.04, heat_share: 0.806, heating_us: 1820.0, step_clocks: 69.9,
  load_queue: 0.208, exposed_stores: 0.26, l2_bytes_per_clock: 74.9, sum_bytes_per_clock: 7.95, dram_share: 0.958,
  dram_queue: 0.0929, crowd_latencies: 0.967, crowd_kib: 191.0, off_line_loads: 0.357, off_line_dram: 0.0258,
  reread_share: 0.0623, kept_share: 0.702, tiles_per_sm: 1.07, evened_odds: 0.0857, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132, short_low: 0.902,
  short_high: 1.29, long_low: 0.926, long_high: 1.11}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.19, load_bytes_per_clock: 76.0,
  sharpness: 9.36, step_clocks: 65.6, block_clocks: 676.0, store_bytes_per_clock: 6.53, evened_odds: 10.7,
  dram_share: 1.04, dram_sharpness: 2.31, crowd_kib: 401.0, fill_latencies: 10.1, crowd_latencies: 3.0,
  sum_bytes_per_clock: 18.6, merge_launches: 0.41, short_low: 0.902, short_high: 1.4, long_low: 0.898,
  long_high: 1.14}
