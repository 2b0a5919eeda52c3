source: aiconfigurator
mark: derived
rates: {matrix_share: 0.859, copy_share: 0.947}
matmul: {cool_share: 1.13, load_bytes_per_clock: 136, store_bytes_per_clock: 8.1,
  fill_latencies: 0.566, merge_launches: 1.52, heat_share: 0.699, heating_us: 1.62e+03,
  step_clocks: 851, load_queue: 0.569, exposed_stores: 0.662, sum_bytes_per_clock: 57.5,
  dram_share: 0.972, dram_queue: 0.0337, crowd_latencies: 0.773, crowd_kib: 357,
  reread_share: 0.048, evened_odds: 0.433, l2_bytes_per_clock: 37.2, off_sector_loads: 0.856,
  off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.245,
  off_line_dram: 0.0286, off_sector_dram: 0.159, kept_share: 0.434, tiles_per_sm: 1.24,
  short_low: 0.919, short_high: 1.08, long_low: 0.919, long_high: 1.08}
matmul_long: {compute_share: 1, load_bytes_per_clock: 29, sharpness: 8.17, step_clocks: 29.7,
  block_clocks: 511, store_bytes_per_clock: 4.07, evened_odds: 5.08, dram_share: 0.977,
  dram_sharpness: 2.18, crowd_kib: 475, fill_latencies: 4.75, crowd_latencies: 2.5,
  merge_launches: 0.471, sum_bytes_per_clock: 11, short_low: 0.942, short_high: 1.08,
  long_low: 0.942, long_high: 1.08}
all_gather_pcie: {start_us: 4.42, hop_us: 1.48, quick_share: 0.473, bulk_us: 9.1,
  bulk_hop_us: 1.98, share_of_2: 0.509, share_of_4: 0.377, share_of_8: 0.37, short_low: 0.901,
  short_high: 1.1, long_low: 0.914, long_high: 1.12}
all_reduce_pcie: {start_us: 4.84, hop_us: 3.17, quick_share: 0.574, bulk_us: 10.5,
  bulk_hop_us: 2.36, share_of_2: 0.589, share_of_4: 0.406, share_of_8: 0.383, short_low: 0.887,
  short_high: 1.16, long_low: 0.886, long_high: 1.19}
all_reduce_server_pcie: {start_us: 4.66, hop_us: 3.18, quick_share: 0.582, bulk_us: 9.5,
  bulk_hop_us: 3.96, share_of_2: 0.588, share_of_4: 0.413, share_of_8: 0.381, short_low: 0.664,
  short_high: 1.12, long_low: 0.76, long_high: 1.2}
all_to_all_pcie: {start_us: 4.83, hop_us: 0.519, quick_share: 0.185, bulk_us: 2.28,
  bulk_hop_us: 1.94, share_of_2: 0.411, share_of_4: 0.371, share_of_8: 0.268, short_low: 0.881,
  short_high: 1.41, long_low: 0.805, long_high: 1.2}
reduce_scatter_pcie: {start_us: 4.33, hop_us: 1.62, quick_share: 0.513, bulk_us: 8.91,
  bulk_hop_us: 1.43, share_of_2: 0.493, share_of_4: 0.379, share_of_8: 0.37, short_low: 0.872,
  short_high: 1.16, long_low: 0.877, long_high: 1.19}
