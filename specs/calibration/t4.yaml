source: deepbench
mark: derived
rates: {matrix_share: 0.651, fp32_share: 0.561, copy_share: 0.909}
matmul: {cool_share: 1.01, load_bytes_per_clock: 208, store_bytes_per_clock: 8.28,
  merge_launches: 1.6, heat_share: 0.84, heating_us: 97.1, step_clocks: 85.8, load_queue: 0.252,
  exposed_stores: 1.38, l2_bytes_per_clock: 37, sum_bytes_per_clock: 7.49, dram_share: 0.976,
  dram_queue: 0.0866, crowd_latencies: 39.1, crowd_kib: 7.63e+03, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254,
  off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.405, kept_share: 0.482,
  tiles_per_sm: 1.65, evened_odds: 0.344, short_low: 0.897, short_high: 1.25, long_low: 0.897,
  long_high: 1.25}
matmul_fp32: {cool_share: 0.92, load_bytes_per_clock: 52.7, store_bytes_per_clock: 1.2,
  merge_launches: 2.32, heat_share: 0.63, heating_us: 80.8, step_clocks: 120, load_queue: 0.203,
  exposed_stores: 0.688, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 8.08, dram_share: 1.8,
  dram_queue: 1.08, crowd_latencies: 29.3, crowd_kib: 6.8e+03, off_sector_loads: 0.635,
  off_sector_stores: 2.56, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.232,
  off_line_dram: 0.0291, off_sector_dram: 0.148, reread_share: 1.9, kept_share: 0.622,
  tiles_per_sm: 1.48, evened_odds: 0.21, short_low: 0.833, short_high: 1.2, long_low: 0.833,
  long_high: 1.2}
