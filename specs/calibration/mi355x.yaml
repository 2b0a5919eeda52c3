# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiter
mark: derived
rates: {source: aiter, mark: derived, matrix_share: 0.609, copy_share: 0.745}
matmul: {source: aiter, mark: derived, cool_share: 0.758, load_bytes_per_clock: 128.0, store_bytes_per_clock: 10.2,
  fill_latencies: 2.62, merge_launches: 0.879, heat_share: 0.185, heating_us: 66.3, step_clocks: 256.0,
  load_queue: 0.475, exposed_stores: 0.649, l2_bytes_per_clock: 28.7, sum_bytes_per_clock: 1.68, dram_share: 1.01,
  dram_queue: 0.04, crowd_latencies: 2.09, crowd_kib: 323.0, off_sector_loads: 0.951, off_sector_stores: 0.603,
  off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132,
  reread_share: 0.206, kept_share: 0.515, tiles_per_sm: 1.09, evened_odds: 0.201, short_low: 0.793,
  short_high: 1.24, long_low: 0.858, long_high: 1.3}
