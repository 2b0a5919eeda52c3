schema: 1
title: NVIDIA A100 SXM 80 GB
aliases: [a100-sxm, a100-sxm4, a100-80gb, a100-sxm-80gb, NVIDIA A100-SXM4-80GB]
source: xla
compute_capability: "8.0"
cores: 108  # the full die has 128
clock: 1410 MHz
matrix:
  per_core: 4
  fma_per_clock:
    source: a100-whitepaper
    mark: derived
    fp64: 16
    tf32: 128
    bf16: {value: 256, source: xla}
    fp16: {value: 256, source: xla}
    int8: 512
    int4: 1024
  sparse: {source: a100-whitepaper, tf32: 2, bf16: 2, fp16: 2, int8: 2, int4: 2}
  datasheet:
    source: a100-whitepaper
    fp64: 19.5 TFLOP/s
    tf32: 156 TFLOP/s
    bf16: 312 TFLOP/s
    fp16: 312 TFLOP/s
    int8: 624 TOP/s
    int4: 1248 TOP/s
vector:
  source: a100-whitepaper
  fma_per_clock: {mark: derived, bf16: 128, fp16: 256}
  datasheet: {fp64: 9.7 TFLOP/s, fp32: 19.5 TFLOP/s, bf16: 39 TFLOP/s, fp16: 78 TFLOP/s}
memory:
  kind: HBM2e
  size: 81158 MiB
  bandwidth: 2039 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 40 MiB
  bytes_per_clock: {value: 47.41, source: a100-whitepaper, mark: derived}  # 5120 over 108 SMs
power: {value: 400 W, source: ml-engineering}
link_bandwidth: {value: 600 GB/s, source: ml-engineering}
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.824, copy_share: 0.789}
  matmul: {cool_share: 1.06, load_bytes_per_clock: 345, store_bytes_per_clock: 8.78,
    fill_latencies: 3.38, merge_launches: 0.716, heat_share: 0.686, heating_us: 778,
    step_clocks: 242, load_queue: 0.583, exposed_stores: 0.761, l2_bytes_per_clock: 29.8,
    sum_bytes_per_clock: 18.2, dram_share: 0.936, dram_queue: 0.0399, crowd_latencies: 5.31,
    crowd_kib: 291, reread_share: 0.32, evened_share: 0.484, short_low: 0.834, short_high: 1.26,
    long_low: 0.886, long_high: 1.2}
  matmul_long: {compute_share: 1.02, load_bytes_per_clock: 56.8, sharpness: 10.2, step_clocks: 25.2,
    block_clocks: 522, store_bytes_per_clock: 3.83, evened_share: 6.09, dram_share: 0.966,
    dram_sharpness: 2.18, crowd_kib: 484, fill_latencies: 11.2, crowd_latencies: 3.34,
    sum_bytes_per_clock: 7.37, merge_launches: 0.502, short_low: 0.892, short_high: 1.1,
    long_low: 0.892, long_high: 1.1}
