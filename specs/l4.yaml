schema: 1
title: NVIDIA L4
source: nvidia-datasheets
compute_capability: "8.9"
cores: {value: 58, source: device-reports}  # some databases say 60
clock: {value: 2040 MHz, source: device-reports}
matrix:
  per_core: {value: 4, mark: derived}
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, fp8: 256, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, int8: 2}
  datasheet:
    tf32: 60 TFLOP/s
    bf16: 121 TFLOP/s
    fp16: 121 TFLOP/s
    fp8: 242.5 TFLOP/s
    int8: 242.5 TOP/s
vector:
  datasheet: {fp64: 0.473 TFLOP/s, fp32: 30.3 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 22518 MiB, source: device-reports}
  bandwidth: 300 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: {value: 48 MiB, source: device-reports}
  bytes_per_clock: {value: 64, mark: assumed}
power: 72 W
calibration:
  source: neusight
  mark: derived
  rates: {fp32_share: 0.37}
  matmul_fp32: {cool_share: 0.65, load_bytes_per_clock: 29.4, store_bytes_per_clock: 9.59,
    fill_latencies: 228, merge_launches: 2.53, heat_share: 0.579, heating_us: 25.6,
    step_clocks: 102, load_queue: 0.308, exposed_stores: 0.435, sum_bytes_per_clock: 9.09,
    dram_share: 4.51, dram_queue: 0.00242, crowd_latencies: 1.95, reread_share: 9,
    evened_share: 1.83, l2_bytes_per_clock: 37.2, crowd_kib: 299, off_sector_loads: 0.745,
    off_sector_stores: 0.969, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.244,
    off_line_dram: 0.0295, off_sector_dram: 0.159, kept_share: 0.295, tiles_per_sm: 1.13,
    short_low: 0.831, short_high: 1.3, long_low: 0.831, long_high: 1.3}
