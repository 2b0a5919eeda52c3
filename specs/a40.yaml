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
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: {value: 2, mark: unverified}
  pcie: {value: 31 GB/s, source: ml-engineering}
  network: {value: 12.5 GB/s, mark: assumed}
calibration:
  source: vidur
  mark: derived
  rates: {matrix_share: 0.804, copy_share: 0.807}
  matmul: {cool_share: 1.05, load_bytes_per_clock: 263, store_bytes_per_clock: 5.06,
    fill_latencies: 3.05, merge_launches: 1.83, heat_share: 1.03, heating_us: 370,
    step_clocks: 90.6, load_queue: 0.235, exposed_stores: 1.04, l2_bytes_per_clock: 17.2,
    sum_bytes_per_clock: 63.3, dram_share: 0.98, dram_queue: 0.126, crowd_latencies: 2.2,
    reread_share: 0.0194, evened_share: 0.108, crowd_kib: 299, off_sector_loads: 0.856,
    off_sector_stores: 0.562, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.202,
    off_line_dram: 0.00942, off_sector_dram: 0.159, kept_share: 0.492, tiles_per_sm: 0.478,
    short_low: 0.871, short_high: 1.19, long_low: 0.871, long_high: 1.19}
