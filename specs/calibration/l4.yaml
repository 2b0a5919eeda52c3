# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: neusight
mark: derived
rates: {source: neusight, mark: derived, fp32_share: 0.37}
matmul_fp32: {source: neusight, mark: derived, cool_share: 0.7, load_bytes_per_clock: 71.7, store_bytes_per_clock: 10.4,
  merge_launches: 2.11, heat_share: 0.662, heating_us: 333.0, step_clocks: 123.0, load_queue: 0.792,
  exposed_stores: 0.605, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 28.3, dram_share: 1.09, dram_queue: 0.0811,
  crowd_latencies: 714.0, crowd_kib: 1740.0, off_sector_loads: 0.822, off_sector_stores: 1.51, off_fetch_l2: 0.367,
  off_sector_l2: 0.206, off_line_loads: 0.305, off_line_dram: 0.0245, off_sector_dram: 0.135, reread_share: 1.0,
  kept_share: 0.97, tiles_per_sm: 1.33, evened_odds: 2.67, short_low: 0.831, short_high: 1.29, long_low: 0.831,
  long_high: 1.29}
