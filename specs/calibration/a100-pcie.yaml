source: neusight
mark: derived
rates: {fp32_share: 0.938}
matmul_fp32: {cool_share: 1.16, load_bytes_per_clock: 44.2, store_bytes_per_clock: 1.47,
  merge_launches: 3.17, heat_share: 2.39, heating_us: 3.12e+03, step_clocks: 45.1,
  load_queue: 1.07, exposed_stores: 0.0261, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 0.25,
  dram_share: 1.22, dram_queue: 0.0282, crowd_latencies: 275, crowd_kib: 1.19e+04,
  off_sector_loads: 0.116, off_sector_stores: 0.207, off_fetch_l2: 0.378, off_sector_l2: 0.222,
  off_line_loads: 0.114, off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.219,
  kept_share: 0.52, tiles_per_sm: 1.02, evened_odds: 0.0152, short_low: 0.95, short_high: 1.16,
  long_low: 0.95, long_high: 1.16}
