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
  matmul: {cool_share: 1.11, load_bytes_per_clock: 154, store_bytes_per_clock: 5.47,
    fill_latencies: 39.3, heat_share: 0.734, heating_us: 106, step_clocks: 124, load_queue: 0.686,
    exposed_stores: 1.09, l2_bytes_per_clock: 37.2, dram_share: 1.3, dram_queue: 0.0463,
    crowd_latencies: 1.97, reread_share: 0.293, evened_share: 0.305, merge_launches: 1.6,
    sum_bytes_per_clock: 7.49, crowd_kib: 299, off_sector_loads: 0.856, off_sector_stores: 0.562,
    off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254, off_line_dram: 0.0295,
    off_sector_dram: 0.159, kept_share: 0.495, tiles_per_sm: 1.02, short_low: 0.873,
    short_high: 1.74, long_low: 0.873, long_high: 1.74}
  matmul_fp32: {cool_share: 0.969, load_bytes_per_clock: 41.7, store_bytes_per_clock: 7.71,
    fill_latencies: 35.3, merge_launches: 0.974, heat_share: 0.942, heating_us: 130,
    step_clocks: 170, load_queue: 0.172, exposed_stores: 0.319, sum_bytes_per_clock: 34.1,
    dram_share: 1.45, dram_queue: 0.0295, crowd_latencies: 1.97, reread_share: 0.306,
    evened_share: 0.315, l2_bytes_per_clock: 37.2, crowd_kib: 299, off_sector_loads: 0.804,
    off_sector_stores: 6.85, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.249,
    off_line_dram: 0.0295, off_sector_dram: 0.159, kept_share: 0.5, tiles_per_sm: 0.982,
    short_low: 0.856, short_high: 1.14, long_low: 0.856, long_high: 1.14}
