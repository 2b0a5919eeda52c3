schema: 1
title: NVIDIA V100 SXM2 16 GB
aliases: [v100-sxm, v100-sxm2, v100-16gb, Tesla V100, Tesla V100-SXM2-16GB]
source: a100-whitepaper
compute_capability: "7.0"
cores: 80
clock: 1530 MHz
matrix:
  per_core: 8
  fma_per_clock: {source: v100-whitepaper, fp16: 64}
  datasheet: {fp16: 125 TFLOP/s}
vector:
  fma_per_clock: {mark: derived, fp16: 128}
  datasheet: {fp64: 7.8 TFLOP/s, fp32: 15.7 TFLOP/s, fp16: 31.4 TFLOP/s}
memory:
  kind: HBM2
  size: {value: 16160 MiB, source: device-reports}
  bandwidth: 900 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 6 MiB
  bytes_per_clock: {value: 25.6, mark: derived}  # 2048 over 80 SMs
power: 300 W
link_bandwidth: {value: 300 GB/s, source: ml-engineering}
calibration:
  source: deepbench
  mark: derived
  rates: {matrix_share: 0.868, fp32_share: 0.923, copy_share: 0.808}
  matmul: {cool_share: 1.08, load_bytes_per_clock: 154, store_bytes_per_clock: 6.46,
    fill_latencies: 34.8, merge_launches: 1.6, heat_share: 0.769, heating_us: 107, step_clocks: 130,
    load_queue: 0.521, exposed_stores: 1.24, l2_bytes_per_clock: 21.7, sum_bytes_per_clock: 7.49,
    dram_share: 1.24, dram_queue: 0.0471, crowd_latencies: 1.97, crowd_kib: 299,
    reread_share: 0.302, evened_share: 0.266, short_low: 0.869, short_high: 1.7, long_low: 0.869,
    long_high: 1.7}
  matmul_fp32: {cool_share: 0.942, load_bytes_per_clock: 54.5, store_bytes_per_clock: 8.08,
    fill_latencies: 34.2, merge_launches: 1.26, heat_share: 0.679, heating_us: 101,
    step_clocks: 95.2, load_queue: 0.189, exposed_stores: 0.497, l2_bytes_per_clock: 37.2,
    sum_bytes_per_clock: 37.9, dram_share: 1.24, dram_queue: 0.0398, crowd_latencies: 2,
    crowd_kib: 299, reread_share: 0.298, evened_share: 0.255, short_low: 0.859, short_high: 1.14,
    long_low: 0.859, long_high: 1.14}
