# Written by `python -m benchmarks.refit`; see docs/refitting.md.
source: neusight
mark: derived
rates: {source: neusight, mark: derived, fp32_share: 0.938}
matmul_fp32: {source: neusight, mark: derived, cool_share: 1.02, load_bytes_per_clock: 126.0, store_bytes_per_clock: 7.55,
  merge_launches: 2.76, heat_share: 0.912, heating_us: 141.0, step_clocks: 120.0, load_queue: 1.1,
  exposed_stores: 0.0254, l2_bytes_per_clock: 37.3, sum_bytes_per_clock: 0.211, dram_share: 1.1, dram_queue: 0.0235,
  crowd_latencies: 122.0, crowd_kib: 1650.0, off_sector_loads: 0.505, off_sector_stores: 0.425, off_fetch_l2: 0.367,
  off_sector_l2: 0.206, off_line_loads: 0.263, off_line_dram: 0.0244, off_sector_dram: 0.132, reread_share: 0.256,
  kept_share: 0.553, tiles_per_sm: 1.05, evened_odds: 0.0195, short_low: 0.947, short_high: 1.17,
  long_low: 0.947, long_high: 1.17}
