source: aiter-block-scaled
mark: derived
matmul_fp8: {cool_share: 0.702, load_bytes_per_clock: 57.2, store_bytes_per_clock: 3.47,
  fill_latencies: 1.83, merge_launches: 4.42, heat_share: 0.905, heating_us: 3.58,
  step_clocks: 411, load_queue: 0.538, exposed_stores: 0.238, sum_bytes_per_clock: 12.3,
  dram_share: 2.51, dram_queue: 1.07, crowd_latencies: 1.4, crowd_kib: 293, reread_share: 2.1,
  evened_odds: 1.35, l2_bytes_per_clock: 37.2, off_sector_loads: 0.856, off_sector_stores: 0.562,
  off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254, off_line_dram: 0.0295,
  off_sector_dram: 0.159, kept_share: 0.434, tiles_per_sm: 6.74, short_low: 0.839,
  short_high: 1.21, long_low: 0.904, long_high: 1.14}
