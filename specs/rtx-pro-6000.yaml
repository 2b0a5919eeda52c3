schema: 1
title: NVIDIA RTX PRO 6000 Blackwell Server Edition
aliases: [rtx-pro-6000-server, rtx-pro-6000-blackwell]
source: device-reports
compute_capability: "12.0"
cores: 188
clock: 2430 MHz
matrix:  # its product page prints rounded sparse peaks
  source: rtx-pro-whitepaper
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, fp8: 256, fp4: 512, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, fp4: 2, int8: 2}
  datasheet: {source: nvidia-datasheets, tf32: 234 TFLOP/s}
memory:
  kind: GDDR7
  size: 97250 MiB
  bandwidth: {value: 1597 GB/s, source: nvidia-datasheets}  # slower than in the other editions
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 128 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: {value: 600 W, source: nvidia-datasheets}
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.859, copy_share: 0.947}
  matmul: {cool_share: 1.13, load_bytes_per_clock: 136, store_bytes_per_clock: 7.95,
    fill_latencies: 0.378, merge_launches: 1.58, heat_share: 0.72, heating_us: 1.72e+03,
    step_clocks: 875, load_queue: 0.552, exposed_stores: 0.655, l2_bytes_per_clock: 37.2,
    sum_bytes_per_clock: 55.9, dram_share: 0.971, dram_queue: 0.0343, crowd_latencies: 0.48,
    crowd_kib: 323, reread_share: 0.287, evened_share: 0.402, short_low: 0.92, short_high: 1.09,
    long_low: 0.92, long_high: 1.09}
  matmul_long: {compute_share: 1, load_bytes_per_clock: 29, sharpness: 8.17, step_clocks: 29.7,
    block_clocks: 511, store_bytes_per_clock: 4.07, evened_share: 5.08, dram_share: 0.977,
    dram_sharpness: 2.18, crowd_kib: 475, fill_latencies: 4.75, crowd_latencies: 2.5,
    sum_bytes_per_clock: 11, merge_launches: 0.471, short_low: 0.942, short_high: 1.08,
    long_low: 0.942, long_high: 1.08}
