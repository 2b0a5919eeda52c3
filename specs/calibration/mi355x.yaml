# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiter
mark: derived
rates: {source: aiter, mark: derived, matrix_share: 0.609, copy_share: 0.745}
matmul: {source: aiter, mark: derived, cool_share: 0.935, load_bytes_per_clock: 82.5, store_bytes_per_clock: 5.4,
  fill_latencies: 2.28, merge_launches: 0.619, heat_share: 0.0644, heating_us: 17.0, step_clocks: 200.0,
  load_queue: 0.707, exposed_stores: 0.343, l2_bytes_per_clock: 27.7, sum_bytes_per_clock: 1.27, dram_share: 1.06,
  dram_queue: 0.0489, crowd_latencies: 2.05, crowd_kib: 365.0, off_sector_stores: 0.732, reread_share: 0.134,
  tiles_per_sm: 1.63, evened_odds: 0.222, off_sector_loads: 0.951, off_fetch_l2: 0.367, off_sector_l2: 0.206,
  off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132, kept_share: 0.517, short_low: 0.793,
  short_high: 1.24, long_low: 0.858, long_high: 1.3}
