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
link_bandwidth: {value: 62 GB/s, source: ml-engineering}  # PCIe 4
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, source: nvidia-datasheets}
  network: {value: 12.5 GB/s, mark: assumed}
calibration:
  source: neusight
  mark: derived
  rates: {fp32_share: 0.37}
  matmul_fp32: {cool_share: 0.697, load_bytes_per_clock: 29.7, store_bytes_per_clock: 9.82,
    merge_launches: 2.55, heat_share: 0.655, heating_us: 14.3, step_clocks: 106, load_queue: 0.312,
    exposed_stores: 0.43, l2_bytes_per_clock: 37.2, sum_bytes_per_clock: 8.68, dram_share: 4,
    dram_queue: 0.00292, crowd_latencies: 207, crowd_kib: 3.71e+03, off_sector_loads: 0.692,
    off_sector_stores: 1.04, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.238,
    off_line_dram: 0.0295, off_sector_dram: 0.159, reread_share: 7.94, kept_share: 0.307,
    tiles_per_sm: 1.13, evened_share: 1.57, short_low: 0.829, short_high: 1.3, long_low: 0.829,
    long_high: 1.3}
