# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: aiter-block-scaled
mark: derived
matmul_fp8: {source: aiter-block-scaled, mark: derived, cool_share: 0.457, load_bytes_per_clock: 39.6,
  store_bytes_per_clock: 2.15, fill_latencies: 0.508, merge_launches: 4.17, heat_share: 0.172, heating_us: 2570.0,
  step_clocks: 612.0, load_queue: 0.565, exposed_stores: 0.235, sum_bytes_per_clock: 11.4, dram_share: 1.1,
  dram_queue: 0.352, crowd_latencies: 0.361, crowd_kib: 305.0, reread_share: 0.235, kept_share: 0.594,
  tiles_per_sm: 3.72, evened_odds: 1.27, l2_bytes_per_clock: 37.3, off_sector_loads: 0.951, off_sector_stores: 0.598,
  off_fetch_l2: 0.367, off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132,
  short_low: 0.829, short_high: 1.21, long_low: 0.897, long_high: 1.13}
