# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiconfigurator
mark: derived
rates: {source: aiconfigurator, mark: derived, matrix_share: 0.616, copy_share: 0.841}
matmul: {source: aiconfigurator, mark: derived, cool_share: 0.996, load_bytes_per_clock: 228.0, store_bytes_per_clock: 4.7,
  fill_latencies: 0.411, merge_launches: 0.84, heat_share: 1.0, heating_us: 802.0, step_clocks: 1620.0,
  load_queue: 0.383, exposed_stores: 1.0, sum_bytes_per_clock: 5.37, dram_share: 0.886, dram_queue: 0.0151,
  crowd_latencies: 0.447, crowd_kib: 308.0, off_line_dram: 0.0243, reread_share: 0.152, kept_share: 0.136,
  tiles_per_sm: 1.14, evened_odds: 0.401, l2_bytes_per_clock: 37.3, off_sector_loads: 0.951, off_sector_stores: 0.598,
  off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 0.321, off_sector_dram: 0.132, short_low: 0.894,
  short_high: 1.16, long_low: 0.894, long_high: 1.16}
matmul_long: {source: aiconfigurator, mark: derived, compute_share: 1.15, load_bytes_per_clock: 70.5,
  sharpness: 8.1, step_clocks: 58.6, block_clocks: 630.0, store_bytes_per_clock: 2.96, evened_odds: 7.03,
  dram_share: 0.994, dram_sharpness: 0.764, fill_latencies: 21.5, crowd_latencies: 2.96, sum_bytes_per_clock: 15.7,
  merge_launches: 0.395, crowd_kib: 408.0, short_low: 0.91, short_high: 1.11, long_low: 0.91, long_high: 1.11}
all_gather_pcie: {source: aiconfigurator, mark: derived, start_us: 4.89, hop_us: 0.92, quick_share: 0.689,
  bulk_us: 10.1, bulk_hop_us: 1.87, share_of_2: 0.628, share_of_4: 0.157, share_of_8: 0.0392, short_low: 0.693,
  short_high: 1.3, long_low: 0.64, long_high: 1.36}
all_reduce_pcie: {source: aiconfigurator, mark: derived, start_us: 4.82, hop_us: 2.27, quick_share: 0.657,
  bulk_us: 13.7, bulk_hop_us: 9.29, share_of_2: 0.645, share_of_4: 0.193, share_of_8: 0.0472, short_low: 0.797,
  short_high: 1.27, long_low: 0.781, long_high: 1.3}
all_reduce_server_pcie: {source: aiconfigurator, mark: derived, start_us: 4.93, hop_us: 2.87, quick_share: 0.864,
  bulk_us: 9.64, bulk_hop_us: 1.73, share_of_2: 0.639, share_of_4: 0.152, share_of_8: 0.0627, short_low: 0.779,
  short_high: 1.54, long_low: 0.696, long_high: 1.67}
all_to_all_pcie: {source: aiconfigurator, mark: derived, start_us: 7.26, hop_us: 0.168, quick_share: 0.509,
  bulk_us: 7.99, bulk_hop_us: 13.5, share_of_2: 0.714, share_of_4: 0.153, share_of_8: 0.04, short_low: 0.613,
  short_high: 1.42, long_low: 0.602, long_high: 1.97}
reduce_scatter_pcie: {source: aiconfigurator, mark: derived, start_us: 4.06, hop_us: 1.13, quick_share: 0.518,
  bulk_us: 12.9, bulk_hop_us: 10.1, share_of_2: 0.609, share_of_4: 0.162, share_of_8: 0.0516, short_low: 0.8,
  short_high: 1.28, long_low: 0.775, long_high: 1.28}
linear_fp8: {source: aiconfigurator, mark: derived, compute_share: 0.688, load_bytes_per_clock: 63.9,
  sharpness: 7.75, step_clocks: 32.1, block_clocks: 379.0, store_bytes_per_clock: 73.6, evened_odds: 16.1,
  dram_share: 0.895, dram_sharpness: 4.59, crowd_kib: 388.0, fill_latencies: 3.48, crowd_latencies: 0.13,
  sum_bytes_per_clock: 14.8, merge_launches: 0.362, serial_clocks: 3.14, serial_power: 0.826, narrowing_passes: 1.7,
  row_clocks: 0.0894, short_low: 0.602, short_high: 1.53, long_low: 0.695, long_high: 1.8}
moe: {source: aiconfigurator, mark: derived, compute_share: 1.25, dram_share: 0.972, dram_sharpness: 0.857,
  ends_depth: 8.16, padding_rows: 94.2, padding_power: 0.0983, serial_clocks: 3.43, serial_power: 0.869,
  busiest_deviations: 0.767, width_passes: 0.147, inner_passes: 0.399, own_launches: 0.876, every_width_passes: 2.24,
  every_inner_passes: 4.57, expert_clocks: 5.98, short_low: 0.876, short_high: 1.21, long_low: 0.876,
  long_high: 1.21}
moe_fp8: {source: aiconfigurator, mark: derived, compute_share: 1.25, dram_share: 0.916, dram_sharpness: 0.484,
  ends_depth: 15.4, padding_rows: 15.4, padding_power: 0.158, serial_clocks: 7.98, serial_power: 0.327,
  busiest_deviations: 0.755, width_passes: 0.101, inner_passes: 0.196, own_launches: 0.536, every_width_passes: 2.52,
  every_inner_passes: 6.78, expert_clocks: 3.36, short_low: 0.778, short_high: 1.22, long_low: 0.777,
  long_high: 1.22}
moe_blocks: {source: aiconfigurator, mark: derived, compute_share: 1.08, dram_share: 0.917, dram_sharpness: 1.34,
  ends_depth: 30.5, padding_rows: 14.9, padding_power: 0.148, serial_clocks: 5.33, serial_power: 0.332,
  busiest_deviations: 0.928, width_passes: 0.19, inner_passes: 0.497, own_launches: 1.41, every_width_passes: 2.72,
  every_inner_passes: 5.71, expert_clocks: 3.69, short_low: 0.787, short_high: 1.16, long_low: 0.787,
  long_high: 1.16}
moe_unpacking4: {source: aiconfigurator, mark: derived, compute_share: 1.25, dram_share: 0.935, dram_sharpness: 1.27,
  ends_depth: 8.02, padding_rows: 22.2, padding_power: 0.0887, serial_clocks: 3.43, serial_power: 0.898,
  busiest_deviations: 0.541, width_passes: 0.142, inner_passes: 0.397, own_launches: 0.861, every_width_passes: 1.86,
  every_inner_passes: 5.81, expert_clocks: 5.9, short_low: 0.596, short_high: 1.24, long_low: 0.596,
  long_high: 1.24}
moe_mxfp4: {source: aiconfigurator, mark: derived, compute_share: 0.912, dram_share: 0.884, dram_sharpness: 1.48,
  ends_depth: 8.13, padding_rows: 20.8, padding_power: 0.0892, serial_clocks: 12.8, serial_power: 1.33,
  busiest_deviations: 0.83, width_passes: 0.146, inner_passes: 0.401, own_launches: 0.836, every_width_passes: 1.74,
  every_inner_passes: 4.05, expert_clocks: 5.91, short_low: 0.809, short_high: 1.22, long_low: 0.809,
  long_high: 1.22}
