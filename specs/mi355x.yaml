schema: 1
title: AMD Instinct MI355X
aliases: [Instinct MI355X]
source: ml-engineering
cores: 256
clock: 2400 MHz
matrix:
  per_core: 4
  fma_per_clock: {mark: derived, bf16: 512, fp16: 512, fp8: 1024, fp6: 2048, fp4: 2048, int8: 1024}
  peak: {mark: unverified, fp64: 78.6 TFLOP/s}
  datasheet:
    bf16: 2500 TFLOP/s
    fp16: 2500 TFLOP/s
    fp8: 5000 TFLOP/s
    fp6: 10100 TFLOP/s
    fp4: 10100 TFLOP/s
    int8: 5000 TOP/s
vector:
  peak: {fp64: {value: 78.6 TFLOP/s, source: rocm}, fp32: 157.3 TFLOP/s}
memory: {kind: HBM3e, size: {value: 288 GiB, mark: nominal}, bandwidth: 8 TB/s}
l2: {source: rocm, size: 32 MiB}  # eight of 4 MiB
on_chip: {source: rocm, cache: 256 MiB}
sm:  # a compute unit, as listed for the MI350X, which is the same silicon
  source: llvm-amdgpu
  warp_size: {value: 64, source: rocm}
  max_warps: {value: 32, source: rocm}
  max_blocks: 32
  max_threads_per_block: 1024
  registers: {value: 131072, source: rocm}
  max_registers_per_thread: 512  # vector and accumulator registers together
  register_unit: 512
  partitions: 4
  smem: {value: 160 KiB, source: rocm}
  smem_per_block: {value: 160 KiB, source: rocm}
  smem_unit: {value: 1280 B, mark: unverified}
  smem_reserved: 0 B
power: 1400 W
link_bandwidth: 1071 GB/s
link:
  source: amd-datasheets
  kind: mesh
  gpus: 8
  network: {value: 50 GB/s, mark: unverified}
