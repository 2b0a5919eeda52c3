source: aiconfigurator
mark: derived
rates: {matrix_share: 0.783, copy_share: 0.861}
matmul: {cool_share: 0.939, load_bytes_per_clock: 229, store_bytes_per_clock: 34.9,
  fill_latencies: 2.41, merge_launches: 1.05, heat_share: 0.763, heating_us: 1.43e+03,
  step_clocks: 68.5, load_queue: 0.186, exposed_stores: 0.251, l2_bytes_per_clock: 75.4,
  sum_bytes_per_clock: 8.08, dram_share: 0.959, dram_queue: 0.0948, crowd_latencies: 1.07,
  crowd_kib: 192, reread_share: 0.0966, evened_odds: 0.0958, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.276,
  off_line_dram: 0.0315, off_sector_dram: 0.159, kept_share: 1.92, tiles_per_sm: 0.899,
  short_low: 0.902, short_high: 1.29, long_low: 0.925, long_high: 1.12}
matmul_long: {compute_share: 1.19, load_bytes_per_clock: 78.5, sharpness: 8.03, step_clocks: 32.5,
  block_clocks: 569, store_bytes_per_clock: 7.98, evened_odds: 2.42, dram_share: 1.04,
  dram_sharpness: 2.44, crowd_kib: 463, fill_latencies: 9.49, crowd_latencies: 3.09,
  sum_bytes_per_clock: 18.2, merge_launches: 0.552, short_low: 0.917, short_high: 1.4,
  long_low: 0.916, long_high: 1.15}
