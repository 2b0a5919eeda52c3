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
link:
  source: dgx-1
  kind: mesh
  gpus: 8
  to_peer: 50 GB/s  # at best: in a DGX-1, some peers have half of this, or no link
  pcie: {value: 15.75 GB/s, mark: unverified}
  network: 6.25 GB/s
calibration:
  source: deepbench
  mark: derived
  rates: {matrix_share: 0.868, fp32_share: 0.923, copy_share: 0.808}
  matmul: {cool_share: 1.1, load_bytes_per_clock: 159, store_bytes_per_clock: 6.36,
    merge_launches: 1.6, heat_share: 0.789, heating_us: 111, step_clocks: 114, load_queue: 0.614,
    exposed_stores: 1.26, l2_bytes_per_clock: 28.6, sum_bytes_per_clock: 7.49, dram_share: 1.44,
    dram_queue: 0.0433, crowd_latencies: 55.2, crowd_kib: 4.44e+03, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254,
    off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.295, kept_share: 0.496,
    tiles_per_sm: 1.02, evened_share: 0.333, short_low: 0.894, short_high: 1.66, long_low: 0.894,
    long_high: 1.66}
  matmul_fp32: {cool_share: 0.979, load_bytes_per_clock: 43.1, store_bytes_per_clock: 7.92,
    merge_launches: 1.3, heat_share: 1.09, heating_us: 146, step_clocks: 151, load_queue: 0.163,
    exposed_stores: 0.36, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 35.6, dram_share: 1.62,
    dram_queue: 0.0294, crowd_latencies: 39.1, crowd_kib: 5.66e+03, off_sector_loads: 0.816,
    off_sector_stores: 6.34, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.25,
    off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 0.305, kept_share: 0.5,
    tiles_per_sm: 0.985, evened_share: 0.319, short_low: 0.854, short_high: 1.13, long_low: 0.854,
    long_high: 1.13}
