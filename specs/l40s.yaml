schema: 1
title: NVIDIA L40S
source: nvidia-datasheets
compute_capability: "8.9"
cores: {value: 142, source: device-reports}
clock: {value: 2520 MHz, source: device-reports}
matrix:
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, fp8: 256, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, int8: 2}
  datasheet:
    tf32: 183 TFLOP/s
    bf16: 362.05 TFLOP/s
    fp16: 362.05 TFLOP/s
    fp8: 733 TFLOP/s
    int8: 733 TOP/s
vector:
  datasheet: {fp64: 1.43 TFLOP/s, fp32: 91.6 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 45373 MiB, source: device-reports}
  bandwidth: 864 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: {value: 96 MiB, source: device-reports}
  bytes_per_clock: {value: 64, mark: assumed}
power: 350 W
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.616, copy_share: 0.841}
  matmul: {cool_share: 1.16, load_bytes_per_clock: 193, store_bytes_per_clock: 12.4,
    fill_latencies: 0.586, merge_launches: 0.88, heat_share: 1.13, heating_us: 801,
    step_clocks: 1.38e+03, load_queue: 0.684, exposed_stores: 2.91, sum_bytes_per_clock: 5.39,
    dram_share: 0.89, dram_queue: 0.0187, crowd_latencies: 0.606, crowd_kib: 306,
    reread_share: 0.124, evened_share: 0.128, l2_bytes_per_clock: 37.2, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254,
    off_line_dram: 0.0294, off_sector_dram: 0.159, kept_share: 0.185, tiles_per_sm: 1.04,
    short_low: 0.893, short_high: 1.15, long_low: 0.893, long_high: 1.15}
  matmul_long: {compute_share: 1.14, load_bytes_per_clock: 66, sharpness: 8.19, step_clocks: 34,
    block_clocks: 517, store_bytes_per_clock: 4.1, evened_share: 4.27, dram_share: 0.994,
    dram_sharpness: 0.742, fill_latencies: 20.8, crowd_latencies: 3.03, sum_bytes_per_clock: 11.5,
    merge_launches: 0.544, crowd_kib: 474, short_low: 0.907, short_high: 1.11, long_low: 0.907,
    long_high: 1.11}
