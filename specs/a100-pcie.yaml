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
  matmul_fp32: {cool_share: 1.12, load_bytes_per_clock: 41, store_bytes_per_clock: 1.67,
    fill_latencies: 148, merge_launches: 3.13, heat_share: 1.75, heating_us: 3.16e+03,
    step_clocks: 52.3, load_queue: 0.995, exposed_stores: 0.0261, sum_bytes_per_clock: 0.25,
    crowd_latencies: 1.94, reread_share: 0.223, evened_share: 0.0169, l2_bytes_per_clock: 37.2,
    dram_share: 1.2, dram_queue: 0.0285, crowd_kib: 299, off_sector_loads: 0.129,
    off_sector_stores: 0.231, off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.109,
    off_line_dram: 0.0295, off_sector_dram: 0.159, kept_share: 0.523, tiles_per_sm: 1.02,
    short_low: 0.949, short_high: 1.16, long_low: 0.949, long_high: 1.16}
