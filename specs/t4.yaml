schema: 1
title: NVIDIA T4
aliases: [Tesla T4]
source: gpu-databases
compute_capability: "7.5"
cores: 40
clock: 1590 MHz
matrix:
  per_core: 8
  fma_per_clock: {mark: derived, fp16: 64, int8: 128, int4: 256}
  datasheet: {source: t4-launch-report, fp16: 65 TFLOP/s, int8: 130 TOP/s, int4: 260 TOP/s}
vector:
  datasheet: {fp64: 0.254 TFLOP/s, fp32: 8.1 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 15109 MiB, source: device-reports}
  bandwidth: 320 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 4 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 70 W
calibration:
  source: deepbench
  mark: derived
  rates: {matrix_share: 0.651, fp32_share: 0.561, copy_share: 0.909}
  matmul: {load_bytes_per_clock: 215, store_bytes_per_clock: 8.05, fill_latencies: 12.8,
    heat_share: 0.763, heating_us: 104, step_clocks: 78.5, load_queue: 0.242, exposed_stores: 1.39,
    l2_bytes_per_clock: 37.6, dram_share: 0.919, dram_queue: 0.0821, crowd_latencies: 4.51,
    crowd_kib: 298, reread_share: 0.372, evened_share: 0.36, cool_share: 0.972, merge_launches: 1.6,
    sum_bytes_per_clock: 7.49, off_sector_loads: 0.856, off_sector_stores: 0.562,
    off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254, off_line_dram: 0.0295,
    off_sector_dram: 0.159, kept_share: 0.482, tiles_per_sm: 1.65, short_low: 0.887,
    short_high: 1.27, long_low: 0.887, long_high: 1.27}
  matmul_fp32: {cool_share: 0.91, load_bytes_per_clock: 52.9, store_bytes_per_clock: 1.37,
    fill_latencies: 19.5, merge_launches: 2.31, heat_share: 0.608, heating_us: 71.8,
    step_clocks: 107, load_queue: 0.2, exposed_stores: 0.77, sum_bytes_per_clock: 8.08,
    dram_share: 1.66, dram_queue: 1.08, crowd_latencies: 2.01, reread_share: 1.83,
    evened_share: 0.21, l2_bytes_per_clock: 37.2, crowd_kib: 298, off_sector_loads: 0.704,
    off_sector_stores: 2.68, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.239,
    off_line_dram: 0.0291, off_sector_dram: 0.147, kept_share: 0.6, tiles_per_sm: 1.54,
    short_low: 0.828, short_high: 1.2, long_low: 0.828, long_high: 1.2}
