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
sm:  # as listed for the MI350X, which is the same silicon
  {source: rocm, warp_size: 64, max_warps: 32, registers: 131072, smem: 160 KiB, smem_per_block: 160 KiB}
power: 1400 W
link_bandwidth: 1071 GB/s
