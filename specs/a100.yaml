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
  matmul: {load_bytes_per_clock: 290, store_bytes_per_clock: 6.52, fill_latencies: 2.82,
    merge_launches: 0.617, heat_share: 0.808, heating_us: 553, step_clocks: 215, load_queue: 0.686,
    exposed_stores: 0.533, l2_bytes_per_clock: 30.2, sum_bytes_per_clock: 18.5, dram_share: 0.934,
    dram_queue: 0.0396, crowd_latencies: 5.8, crowd_kib: 319, reread_share: 0.108,
    evened_share: 0.549, cool_share: 1.11, off_sector_loads: 0.856, off_sector_stores: 0.562,
    off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.165, off_line_dram: 0.0291,
    off_sector_dram: 0.159, kept_share: 0.465, tiles_per_sm: 1.11, short_low: 0.826,
    short_high: 1.18, long_low: 0.885, long_high: 1.21}
  matmul_long: {compute_share: 1.02, load_bytes_per_clock: 56.8, sharpness: 10.2, step_clocks: 25.2,
    block_clocks: 522, store_bytes_per_clock: 3.83, evened_share: 6.09, dram_share: 0.966,
    dram_sharpness: 2.18, crowd_kib: 484, fill_latencies: 11.2, crowd_latencies: 3.34,
    sum_bytes_per_clock: 7.37, merge_launches: 0.502, short_low: 0.892, short_high: 1.1,
    long_low: 0.892, long_high: 1.1}
