# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: deepbench
mark: derived
rates: {source: deepbench, mark: derived, matrix_share: 0.651, fp32_share: 0.561, copy_share: 0.909}
matmul: {source: deepbench, mark: derived, cool_share: 0.954, load_bytes_per_clock: 261.0, store_bytes_per_clock: 5.92,
  merge_launches: 1.55, heat_share: 0.733, heating_us: 94.8, step_clocks: 81.6, load_queue: 0.253,
  exposed_stores: 0.986, l2_bytes_per_clock: 36.4, sum_bytes_per_clock: 6.33, dram_share: 0.974, dram_queue: 0.0803,
  crowd_latencies: 38.4, crowd_kib: 7410.0, off_sector_loads: 0.951, off_sector_stores: 0.598, off_fetch_l2: 0.367,
  off_sector_l2: 0.206, off_line_loads: 0.321, off_line_dram: 0.0244, off_sector_dram: 0.132, reread_share: 0.38,
  kept_share: 0.492, tiles_per_sm: 1.65, evened_odds: 0.393, short_low: 0.897, short_high: 1.25, long_low: 0.897,
  long_high: 1.25}
matmul_fp32: {source: deepbench, mark: derived, cool_share: 1.1, load_bytes_per_clock: 174.0, store_bytes_per_clock: 1.33,
  merge_launches: 2.17, heat_share: 0.994, heating_us: 92.7, step_clocks: 97.9, load_queue: 0.147,
  exposed_stores: 0.955, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 6.69, dram_share: 1.1, dram_queue: 0.911,
  crowd_latencies: 11.0, crowd_kib: 8240.0, off_sector_loads: 0.843, off_sector_stores: 1.75, off_fetch_l2: 0.367,
  off_sector_l2: 0.206, off_line_loads: 0.308, off_line_dram: 0.024, off_sector_dram: 0.121, reread_share: 1.0,
  kept_share: 1.0, tiles_per_sm: 1.26, evened_odds: 0.27, short_low: 0.794, short_high: 1.18, long_low: 0.794,
  long_high: 1.18}
