schema: 1
title: AMD Instinct MI300X
aliases: [Instinct MI300X]
source: rocm
cores: 304
clock: {value: 2100 MHz, source: ml-engineering}
matrix:
  per_core: 4
  fma_per_clock: {mark: derived, fp64: 32, fp32: 32, tf32: 128, bf16: 256, fp16: 256, fp8: 512, int8: 512}
  datasheet:
    fp64: 163.4 TFLOP/s
    fp32: 163.4 TFLOP/s
    tf32: 653.7 TFLOP/s
    bf16: 1307.4 TFLOP/s
    fp16: 1307.4 TFLOP/s
    fp8: 2614.9 TFLOP/s
    int8: 2614.9 TOP/s
vector:
  fma_per_clock: {fp64: 64, fp32: 128}
  datasheet: {fp64: 81.7 TFLOP/s, fp32: 163.4 TFLOP/s}
memory: {kind: HBM3, size: 192 GiB, bandwidth: 5300 GB/s}
l2: {size: 32 MiB}  # eight of 4 MiB
on_chip: {cache: 256 MiB}
sm:  # a compute unit
  source: llvm-amdgpu
  warp_size: {value: 64, source: rocm}
  max_warps: {value: 32, source: rocm}
  max_blocks: 32
  max_threads_per_block: 1024
  registers: {value: 131072, source: rocm}
  max_registers_per_thread: 512  # vector and accumulator registers together
  register_unit: 512
  partitions: 4
  smem: {value: 64 KiB, source: rocm}
  smem_per_block: {value: 64 KiB, source: rocm}
  smem_unit: {value: 512 B, mark: unverified}
  smem_reserved: 0 B
power: {value: 750 W, source: ml-engineering}
link_bandwidth: {value: 896 GB/s, source: ml-engineering}
link:
  source: ml-engineering
  kind: mesh
  gpus: 8
  network: 50 GB/s
calibration:
  source: aiter-block-scaled
  mark: derived
  matmul_fp8: {cool_share: 0.702, load_bytes_per_clock: 57.2, store_bytes_per_clock: 3.47,
    fill_latencies: 1.83, merge_launches: 4.42, heat_share: 0.905, heating_us: 3.58,
    step_clocks: 411, load_queue: 0.538, exposed_stores: 0.238, sum_bytes_per_clock: 12.3,
    dram_share: 2.51, dram_queue: 1.07, crowd_latencies: 1.4, crowd_kib: 293, reread_share: 2.1,
    evened_share: 1.35, l2_bytes_per_clock: 37.2, off_sector_loads: 0.856, off_sector_stores: 0.562,
    off_fetch_l2: 0.378, off_sector_l2: 0.222, off_line_loads: 0.254, off_line_dram: 0.0295,
    off_sector_dram: 0.159, kept_share: 0.434, tiles_per_sm: 6.74, short_low: 0.839,
    short_high: 1.21, long_low: 0.904, long_high: 1.14}
