schema: 1
title: NVIDIA B200 (HGX)
aliases: [b200-sxm, hgx-b200]
source: xla
compute_capability: "10.0"
cores: 148
clock: 1965 MHz
matrix:
  per_core: 4
  clock: {value: 1856 MHz, source: hgx-page, mark: derived}  # reproduces the datasheet; not a vendor figure
  at_core_clock: [fp64]
  fma_per_clock:
    source: hgx-page
    mark: derived
    fp64: 16
    tf32: 512
    bf16: {value: 1024, source: xla}
    fp16: {value: 1024, source: xla}
    fp8: 2048
    fp4: 4096
    int8: 2048
  sparse: {source: hgx-page, tf32: 2, bf16: 2, fp16: 2, fp8: 2, fp4: 2, int8: 2}
  datasheet:
    source: hgx-page
    fp64: 37 TFLOP/s
    tf32: 1125 TFLOP/s
    bf16: 2250 TFLOP/s
    fp16: 2250 TFLOP/s
    fp8: 4500 TFLOP/s
    fp4: 9000 TFLOP/s
    int8: 4500 TOP/s
vector:
  datasheet: {source: hgx-page, fp64: 37 TFLOP/s, fp32: 75 TFLOP/s}
memory:
  kind: HBM3e
  size: 182631 MiB
  bandwidth: {value: 7672 GB/s, mark: derived}  # from its clock and bus; the DGX page says 8 TB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 126.5 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: {value: 1000 W, source: ml-engineering}
link_bandwidth: {value: 1800 GB/s, source: ml-engineering}
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.716, copy_share: 0.884}
  matmul: {cool_share: 0.844, load_bytes_per_clock: 164, store_bytes_per_clock: 51.3,
    fill_latencies: 2.33, merge_launches: 1.33, heat_share: 0.457, heating_us: 524,
    step_clocks: 66.6, load_queue: 0.102, exposed_stores: 0.88, l2_bytes_per_clock: 76,
    sum_bytes_per_clock: 12.3, dram_share: 0.955, dram_queue: 0.112, crowd_latencies: 1.15,
    crowd_kib: 219, reread_share: 0.288, evened_share: 0.197, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.524,
    off_line_dram: 0.031, off_sector_dram: 0.159, kept_share: 7.57, tiles_per_sm: 0.902,
    short_low: 0.892, short_high: 1.32, long_low: 0.9, long_high: 1.19}
  matmul_long: {compute_share: 1.01, load_bytes_per_clock: 94.3, sharpness: 8.37, step_clocks: 33,
    block_clocks: 546, store_bytes_per_clock: 4.06, evened_share: 4.67, dram_share: 1.03,
    dram_sharpness: 3.57, crowd_kib: 459, fill_latencies: 12.9, crowd_latencies: 3.23,
    sum_bytes_per_clock: 17.1, merge_launches: 0.598, short_low: 0.827, short_high: 1.56,
    long_low: 0.821, long_high: 1.16}
