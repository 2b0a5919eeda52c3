# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.859, copy_share: 0.947}
matmul: {source: aiconfigurator, mark: derived, cool_share: 1.06, load_bytes_per_clock: 217.0, store_bytes_per_clock: 7.65,
  fill_latencies: 0.427, merge_launches: 1.64, heat_share: 0.675, heating_us: 1810.0, step_clocks: 1020.0,
  load_queue: 0.392, exposed_stores: 0.632, sum_bytes_per_clock: 63.4, dram_share: 0.97, dram_queue: 0.0319,
  crowd_latencies: 0.498, crowd_kib: 322.0, off_line_loads: 0.315, off_line_dram: 0.0238, reread_share: 0.0513,
  kept_share: 0.647, tiles_per_sm: 1.05, evened_odds: 0.483, l2_bytes_per_clock: 37.3, off_sector_loads: 0.951,
  off_sector_stores: 0.598, off_fetch_l2: 0.367, off_sector_l2: 0.206, off_sector_dram: 0.132, short_low: 0.919,
  short_high: 1.08, long_low: 0.919, long_high: 1.08}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.04, load_bytes_per_clock: 52.4,
  sharpness: 7.38, step_clocks: 84.0, block_clocks: 629.0, store_bytes_per_clock: 3.19, evened_odds: 10.3,
  dram_share: 0.979, dram_sharpness: 1.72, fill_latencies: 5.35, crowd_latencies: 2.52, sum_bytes_per_clock: 16.5,
  merge_launches: 0.358, crowd_kib: 408.0, short_low: 0.942, short_high: 1.07, long_low: 0.942, long_high: 1.07}
all_gather_pcie: {source: aiconfigurator, mark: derived, start_us: 4.41, hop_us: 1.49, quick_share: 0.467,
  bulk_us: 9.32, bulk_hop_us: 1.87, share_of_2: 0.51, share_of_4: 0.376, share_of_8: 0.369, short_low: 0.901,
  short_high: 1.1, long_low: 0.91, long_high: 1.12}
all_reduce_pcie: {source: aiconfigurator, mark: derived, start_us: 4.85, hop_us: 3.17, quick_share: 0.577,
  bulk_us: 10.3, bulk_hop_us: 3.29, share_of_2: 0.589, share_of_4: 0.407, share_of_8: 0.386, short_low: 0.889,
  short_high: 1.16, long_low: 0.887, long_high: 1.19}
all_reduce_server_pcie: {source: aiconfigurator, mark: derived, start_us: 4.66, hop_us: 3.18, quick_share: 0.582,
  bulk_us: 9.46, bulk_hop_us: 3.97, share_of_2: 0.588, share_of_4: 0.413, share_of_8: 0.381, short_low: 0.664,
  short_high: 1.12, long_low: 0.76, long_high: 1.2}
all_to_all_pcie: {source: aiconfigurator, mark: derived, start_us: 4.85, hop_us: 0.521, quick_share: 0.191,
  bulk_us: 2.13, bulk_hop_us: 2.73, share_of_2: 0.411, share_of_4: 0.375, share_of_8: 0.28, short_low: 0.881,
  short_high: 1.41, long_low: 0.805, long_high: 1.2}
reduce_scatter_pcie: {source: aiconfigurator, mark: derived, start_us: 4.26, hop_us: 1.62, quick_share: 0.48,
  bulk_us: 8.28, bulk_hop_us: 1.54, share_of_2: 0.49, share_of_4: 0.379, share_of_8: 0.37, short_low: 0.869,
  short_high: 1.16, long_low: 0.873, long_high: 1.19}
