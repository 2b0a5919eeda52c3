schema: 1
title: NVIDIA A100 PCIe 80 GB
aliases: [NVIDIA A100 80GB PCIe]
extends: a100
source: nvidia-datasheets
memory:
  size: {value: 80 GiB, mark: nominal}
  bandwidth: 1935 GB/s
power: 300 W
link_bandwidth: {value: 600 GB/s, mark: unverified}  # with a bridge
calibration:
  source: neusight
  mark: derived
  rates: {fp32_share: 0.938}
  matmul_fp32: {cool_share: 1.04, load_bytes_per_clock: 387, store_bytes_per_clock: 2.66,
    fill_latencies: 153, merge_launches: 3.05, heat_share: 1.32, heating_us: 3.18e+03,
    step_clocks: 83.6, load_queue: 2.96, exposed_stores: 0.0261, l2_bytes_per_clock: 37.2,
    sum_bytes_per_clock: 0.25, dram_share: 0.928, dram_queue: 0.036, crowd_latencies: 1.94,
    crowd_kib: 299, reread_share: 0.293, evened_share: 0.0189, short_low: 0.95, short_high: 1.16,
    long_low: 0.95, long_high: 1.16}
