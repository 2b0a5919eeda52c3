# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: vidur
mark: derived
rates: {source: vidur, mark: derived, matrix_share: 0.804, copy_share: 0.807}
matmul: {source: vidur, mark: derived, cool_share: 1.05, load_bytes_per_clock: 170.0, store_bytes_per_clock: 6.33,
  fill_latencies: 2.91, merge_launches: 1.56, heat_share: 0.574, heating_us: 433.0, step_clocks: 31.7,
  load_queue: 0.998, exposed_stores: 0.968, l2_bytes_per_clock: 21.3, sum_bytes_per_clock: 21.7, dram_share: 0.98,
  dram_queue: 0.135, crowd_latencies: 2.07, crowd_kib: 303.0, off_line_loads: 0.0626, off_line_dram: 0.0102,
  reread_share: 0.0934, kept_share: 0.445, tiles_per_sm: 0.381, evened_odds: 0.238, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132, short_low: 0.867,
  short_high: 1.19, long_low: 0.867, long_high: 1.19}
