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
  matmul_fp32: {cool_share: 0.57, load_bytes_per_clock: 44.5, store_bytes_per_clock: 6.95,
    fill_latencies: 16.4, merge_launches: 2.74, heat_share: 0.486, heating_us: 11.3,
    step_clocks: 231, load_queue: 0.288, exposed_stores: 0.903, l2_bytes_per_clock: 37.2,
    sum_bytes_per_clock: 13.2, dram_share: 1.31, dram_queue: 0.0272, crowd_latencies: 2.02,
    crowd_kib: 299, reread_share: 0.412, evened_share: 2.9, short_low: 0.828, short_high: 1.29,
    long_low: 0.828, long_high: 1.29}
