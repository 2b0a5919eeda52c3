source: aiter
mark: derived
rates: {matrix_share: 0.609, copy_share: 0.745}
matmul: {load_bytes_per_clock: 82.2, store_bytes_per_clock: 9.59, fill_latencies: 2.73,
  merge_launches: 1.01, heat_share: 0.219, heating_us: 79.1, step_clocks: 224, load_queue: 0.44,
  exposed_stores: 0.695, l2_bytes_per_clock: 29, sum_bytes_per_clock: 2.18, dram_share: 1.05,
  dram_queue: 0.0455, crowd_latencies: 2.21, crowd_kib: 318, reread_share: 0.22,
  evened_odds: 0.204, cool_share: 0.886, off_sector_loads: 0.856, off_sector_stores: 0.566,
  off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254, off_line_dram: 0.0295,
  off_sector_dram: 0.159, kept_share: 0.5, tiles_per_sm: 1.05, short_low: 0.802, short_high: 1.22,
  long_low: 0.859, long_high: 1.36}
