# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: deepbench
mark: derived
rates: {source: deepbench, mark: derived, matrix_share: 0.868, fp32_share: 0.923, copy_share: 0.808}
matmul: {source: deepbench, mark: derived, cool_share: 1.07, load_bytes_per_clock: 198.0, store_bytes_per_clock: 4.28,
  merge_launches: 1.55, heat_share: 0.548, heating_us: 91.9, step_clocks: 174.0, load_queue: 0.646,
  exposed_stores: 0.864, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 6.33, dram_share: 1.1, dram_queue: 0.0362,
  crowd_latencies: 32.7, crowd_kib: 1770.0, off_sector_loads: 0.951, off_sector_stores: 0.598, off_fetch_l2: 0.367,
  off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132, reread_share: 0.294,
  kept_share: 0.506, tiles_per_sm: 1.04, evened_odds: 0.337, short_low: 0.883, short_high: 1.66, long_low: 0.883,
  long_high: 1.66}
matmul_fp32: {source: deepbench, mark: derived, cool_share: 0.958, load_bytes_per_clock: 128.0, store_bytes_per_clock: 7.73,
  merge_launches: 1.32, heat_share: 0.885, heating_us: 109.0, step_clocks: 172.0, load_queue: 0.274,
  exposed_stores: 0.363, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 42.4, dram_share: 1.09, dram_queue: 0.00926,
  crowd_latencies: 33.8, crowd_kib: 5460.0, off_sector_loads: 0.95, off_sector_stores: 6.25, off_fetch_l2: 0.367,
  off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132, reread_share: 0.302,
  kept_share: 0.515, tiles_per_sm: 1.02, evened_odds: 0.3, short_low: 0.854, short_high: 1.14, long_low: 0.854,
  long_high: 1.14}
