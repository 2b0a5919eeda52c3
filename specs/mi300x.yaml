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
