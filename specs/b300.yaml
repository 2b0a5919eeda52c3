schema: 1
title: NVIDIA B300 (HGX)
aliases: [b300-sxm, hgx-b300, NVIDIA B300 SXM6 AC]
extends: b200
source: hgx-page
compute_capability: {value: "10.3", source: xla}
clock: {value: 2032 MHz, source: xla}
matrix:
  clock: {value: 1856 MHz, mark: derived}  # reproduces the datasheet; not a vendor figure
  at_core_clock: null
  fma_per_clock: {mark: derived, fp64: null, fp4: 6144, int8: null}
  peak: {mark: derived, int8: 187.5 TOP/s}  # 3 POP/s sparse for eight; other tables still say 4500
  sparse: {mark: derived, fp4: 1.3333}
  datasheet:
    tf32: 1125 TFLOP/s
    bf16: 2250 TFLOP/s
    fp16: 2250 TFLOP/s
    fp8: 4500 TFLOP/s
    fp4: 13500 TFLOP/s
vector:
  datasheet: {fp64: 1.25 TFLOP/s, fp32: 75 TFLOP/s}  # 3 to 4% off the parts, and `peak` says so
memory:
  size: {value: 274101 MiB, source: xla}
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.769, copy_share: 0.868}
  matmul: {cool_share: 0.914, load_bytes_per_clock: 163, store_bytes_per_clock: 53.8,
    fill_latencies: 1.32, merge_launches: 1.11, heat_share: 1.36, heating_us: 1.53e+03,
    step_clocks: 63.4, load_queue: 0.0928, exposed_stores: 0.592, l2_bytes_per_clock: 75.7,
    sum_bytes_per_clock: 6.52, dram_share: 0.965, dram_queue: 0.108, crowd_latencies: 1.52,
    crowd_kib: 345, reread_share: 0.301, evened_share: 0.143, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.28,
    off_line_dram: 0.0298, off_sector_dram: 0.159, kept_share: 12, tiles_per_sm: 0.803,
    short_low: 0.899, short_high: 1.22, long_low: 0.917, long_high: 1.14}
  matmul_long: {compute_share: 1.1, load_bytes_per_clock: 89, sharpness: 9.27, step_clocks: 27,
    block_clocks: 553, store_bytes_per_clock: 4.55, evened_share: 3.53, dram_share: 1.03,
    dram_sharpness: 2.65, crowd_kib: 464, fill_latencies: 8.54, crowd_latencies: 3.04,
    sum_bytes_per_clock: 15, merge_launches: 0.628, short_low: 0.912, short_high: 1.33,
    long_low: 0.906, long_high: 1.14}
