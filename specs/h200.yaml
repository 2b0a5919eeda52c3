schema: 1
title: NVIDIA H200 SXM
aliases: [h200-sxm, h200-sxm5, h200-141gb]
extends: h100
source: ml-engineering
memory:
  kind: HBM3e
  size: {value: 143156 MiB, source: device-reports}
  bandwidth: 4.8 TB/s
l2:
  size: {value: 60 MiB, source: device-reports}  # some tables say 50
measured:
  source: probe
  mark: measured
  dram: {read: 4.573 TB/s, write: 4.703 TB/s, copy: 4.291 TB/s, latency: 337.1 ns, energy: 124.3 pJ}
  l2: {read: 7.585 TB/s, latency: 142.8 ns}
  smem: {read: 33.26 TB/s}
  matrix:
    bf16: 943.6 TFLOP/s
    fp16: 906.6 TFLOP/s
    tf32: 482.8 TFLOP/s
    fp8: 1845 TFLOP/s
    int8: 1833 TOP/s
    fp64: 60.78 TFLOP/s
  matmul:
    bf16: 798.4 TFLOP/s
    fp16: 766.9 TFLOP/s
    tf32: 409.4 TFLOP/s
    fp8: 1468 TFLOP/s
    int8: 963.4 TOP/s
    fp64: 60.21 TFLOP/s
    fp32: 50.77 TFLOP/s
  vector: {fp32: 65.92 TFLOP/s, fp64: 33.24 TFLOP/s, fp16: 110.3 TFLOP/s, bf16: 110.4 TFLOP/s}
  exp: 4.17 T/s
  launch: 1.426 us
  idle_power: 129.4 W
  energy: {bf16: 0.6523 pJ, fp16: 0.6756 pJ, fp8: 0.3339 pJ, int8: 0.3133 pJ, fp32: 5.254 pJ}
  sustained:
    bf16: 859.9 TFLOP/s
    fp16: 825 TFLOP/s
    tf32: 437.1 TFLOP/s
    fp8: 1678 TFLOP/s
    int8: 1787 TOP/s
    fp64: 60.15 TFLOP/s
calibration:
  source: aiconfigurator
  mark: derived
  rates: {matrix_share: 0.788, copy_share: 0.871}
  matmul: {cool_share: 0.912, load_bytes_per_clock: 274, store_bytes_per_clock: 11,
    fill_latencies: 3.32, merge_launches: 1.12, heat_share: 1.42, heating_us: 1.45e+03,
    step_clocks: 128, load_queue: 0.111, exposed_stores: 0.455, l2_bytes_per_clock: 74.1,
    sum_bytes_per_clock: 11.1, dram_share: 0.925, dram_queue: 0.0733, crowd_latencies: 1.93,
    crowd_kib: 261, reread_share: 0.332, evened_share: 0.448, short_low: 0.908, short_high: 1.23,
    long_low: 0.921, long_high: 1.21}
  matmul_long: {compute_share: 1.03, load_bytes_per_clock: 172, sharpness: 9, step_clocks: 13,
    block_clocks: 481, store_bytes_per_clock: 4.66, evened_share: 5.25, dram_share: 0.963,
    dram_sharpness: 2.76, crowd_kib: 462, fill_latencies: 5.99, crowd_latencies: 2.69,
    sum_bytes_per_clock: 18.1, merge_launches: 1.01, short_low: 0.928, short_high: 1.19,
    long_low: 0.926, long_high: 1.1}
