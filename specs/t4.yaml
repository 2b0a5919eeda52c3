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
  matmul: {cool_share: 1.06, load_bytes_per_clock: 217, store_bytes_per_clock: 9.39,
    fill_latencies: 15.1, merge_launches: 1.6, heat_share: 1.1, heating_us: 147, step_clocks: 72.2,
    load_queue: 0.242, exposed_stores: 1.28, l2_bytes_per_clock: 40.3, sum_bytes_per_clock: 7.49,
    dram_share: 0.921, dram_queue: 0.0981, crowd_latencies: 2.04, crowd_kib: 300,
    reread_share: 0.324, evened_share: 0.394, short_low: 0.889, short_high: 1.27, long_low: 0.889,
    long_high: 1.27}
  matmul_fp32: {cool_share: 0.98, load_bytes_per_clock: 62.6, store_bytes_per_clock: 2.45,
    fill_latencies: 12, merge_launches: 2.44, heat_share: 0.746, heating_us: 86.5,
    step_clocks: 96.3, load_queue: 0.201, exposed_stores: 0.877, l2_bytes_per_clock: 37.2,
    sum_bytes_per_clock: 8.34, dram_share: 1.35, dram_queue: 1.06, crowd_latencies: 1.97,
    crowd_kib: 299, reread_share: 6.18, evened_share: 0.227, short_low: 0.816, short_high: 1.22,
    long_low: 0.816, long_high: 1.22}
