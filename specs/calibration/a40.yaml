source: vidur
mark: derived
rates: {matrix_share: 0.804, copy_share: 0.807}
matmul: {cool_share: 1.05, load_bytes_per_clock: 263, store_bytes_per_clock: 5.06,
  fill_latencies: 3.05, merge_launches: 1.83, heat_share: 1.03, heating_us: 370,
  step_clocks: 90.6, load_queue: 0.235, exposed_stores: 1.04, l2_bytes_per_clock: 17.2,
  sum_bytes_per_clock: 63.3, dram_share: 0.98, dram_queue: 0.126, crowd_latencies: 2.2,
  reread_share: 0.0194, evened_odds: 0.108, crowd_kib: 299, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.202,
  off_line_dram: 0.00942, off_sector_dram: 0.159, kept_share: 0.492, tiles_per_sm: 0.478,
  short_low: 0.871, short_high: 1.19, long_low: 0.871, long_high: 1.19}
