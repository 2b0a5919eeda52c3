source: neusight
mark: derived
rates: {fp32_share: 0.37}
matmul_fp32: {cool_share: 0.697, load_bytes_per_clock: 29.7, store_bytes_per_clock: 9.82,
  merge_launches: 2.55, heat_share: 0.655, heating_us: 14.3, step_clocks: 106, load_queue: 0.312,
  exposed_stores: 0.43, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 8.68, dram_share: 4,
  dram_queue: 0.00292, crowd_latencies: 207, crowd_kib: 3.71e+03, off_sector_loads: 0.692,
  off_sector_stores: 1.04, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.238,
  off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 7.94, kept_share: 0.307,
  tiles_per_sm: 1.13, evened_odds: 1.57, short_low: 0.829, short_high: 1.3, long_low: 0.829,
  long_high: 1.3}
