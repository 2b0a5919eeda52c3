schema: 1
title: NVIDIA A40
source: nvidia-datasheets
compute_capability: "8.6"
cores: {value: 84, source: device-reports}
clock: {value: 1740 MHz, source: device-reports}
matrix:
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, int8: 2}
  datasheet: {tf32: 74.8 TFLOP/s, bf16: 149.7 TFLOP/s, fp16: 149.7 TFLOP/s, int8: 299.3 TOP/s}
vector:
  datasheet: {fp32: 37.4 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 45416 MiB, source: device-reports}
  bandwidth: 696 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: {value: 6 MiB, source: device-reports}
  bytes_per_clock: {value: 64, mark: assumed}
power: 300 W
link_bandwidth: 112.5 GB/s  # with a bridge
calibration:
  source: vidur
  mark: derived
  rates: {matrix_share: 0.804, copy_share: 0.807}
  matmul: {cool_share: 0.999, load_bytes_per_clock: 191, store_bytes_per_clock: 11.7,
    fill_latencies: 3.15, merge_launches: 1.69, heat_share: 0.599, heating_us: 190,
    step_clocks: 63.9, load_queue: 0.462, exposed_stores: 2.1, l2_bytes_per_clock: 23.3,
    sum_bytes_per_clock: 6.62, dram_share: 0.988, dram_queue: 0.161, crowd_latencies: 2.27,
    crowd_kib: 299, reread_share: 0.219, evened_share: 0.4, short_low: 0.866, short_high: 1.21,
    long_low: 0.866, long_high: 1.21}
