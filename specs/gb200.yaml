schema: 1
title: NVIDIA GB200 (one GPU)
aliases: [gb200-nvl72]
extends: b200
source: xla
cores: 152
clock: 2062 MHz
matrix:
  source: nvidia-datasheets
  clock: {value: 2008 MHz, mark: derived}  # reproduces the datasheet; not a vendor figure
  datasheet:
    fp64: 40 TFLOP/s
    tf32: 1250 TFLOP/s
    bf16: 2500 TFLOP/s
    fp16: 2500 TFLOP/s
    fp8: 5000 TFLOP/s
    fp4: 10000 TFLOP/s
    int8: 5000 TOP/s
vector:
  datasheet: {source: nvidia-datasheets, fp64: 40 TFLOP/s, fp32: 80 TFLOP/s}
memory:
  size: 188730 MiB
  bandwidth: {value: 7928 GB/s, mark: derived}  # from its clock and bus; the datasheet says 8 TB/s
l2:
  size: 129.25 MiB
power: {value: 1200 W, source: nvidia-datasheets}
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.706, copy_share: 0.887}
  matmul: {cool_share: 0.84, load_bytes_per_clock: 262, store_bytes_per_clock: 23.6,
    fill_latencies: 2.5, merge_launches: 1.05, heat_share: 1.01, heating_us: 1.45e+03,
    step_clocks: 82.6, load_queue: 0.167, exposed_stores: 0.263, l2_bytes_per_clock: 71.6,
    sum_bytes_per_clock: 10.7, dram_share: 0.939, dram_queue: 0.0958, crowd_latencies: 1.08,
    crowd_kib: 233, reread_share: 0.209, evened_share: 0.268, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.279,
    off_line_dram: 0.0313, off_sector_dram: 0.159, kept_share: 5.71, tiles_per_sm: 0.875,
    short_low: 0.89, short_high: 1.37, long_low: 0.911, long_high: 1.16}
  matmul_long: {compute_share: 1.08, load_bytes_per_clock: 86.7, sharpness: 8.27, step_clocks: 33.3,
    block_clocks: 542, store_bytes_per_clock: 6.87, evened_share: 2.9, dram_share: 1.04,
    dram_sharpness: 3.13, crowd_kib: 464, fill_latencies: 12.4, crowd_latencies: 3.26,
    sum_bytes_per_clock: 14.2, merge_launches: 0.538, short_low: 0.892, short_high: 1.43,
    long_low: 0.893, long_high: 1.19}
