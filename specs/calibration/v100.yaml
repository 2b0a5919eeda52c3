source: deepbench
mark: derived
rates: {matrix_share: 0.868, fp32_share: 0.923, copy_share: 0.808}
matmul: {cool_share: 1.1, load_bytes_per_clock: 159, store_bytes_per_clock: 6.36,
  merge_launches: 1.6, heat_share: 0.789, heating_us: 111, step_clocks: 114, load_queue: 0.614,
  exposed_stores: 1.26, l2_bytes_per_clock: 28.6, sum_bytes_per_clock: 7.49, dram_share: 1.44,
  dram_queue: 0.0433, crowd_latencies: 55.2, crowd_kib: 4.44e+03, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254,
  off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.295, kept_share: 0.496,
  tiles_per_sm: 1.02, evened_odds: 0.333, short_low: 0.894, short_high: 1.66, long_low: 0.894,
  long_high: 1.66}
matmul_fp32: {cool_share: 0.979, load_bytes_per_clock: 43.1, store_bytes_per_clock: 7.92,
  merge_launches: 1.3, heat_share: 1.09, heating_us: 146, step_clocks: 151, load_queue: 0.163,
  exposed_stores: 0.36, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 35.6, dram_share: 1.62,
  dram_queue: 0.0294, crowd_latencies: 39.1, crowd_kib: 5.66e+03, off_sector_loads: 0.816,
  off_sector_stores: 6.34, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.25,
  off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.305, kept_share: 0.5,
  tiles_per_sm: 0.985, evened_odds: 0.319, short_low: 0.854, short_high: 1.13, long_low: 0.854,
  long_high: 1.13}
