schema: 1
title: Google TPU7x
aliases: [tpuv7, tpuv7x, Ironwood]
source: google-tpu-docs
cores: 2
clock: {value: 2200 MHz, mark: unverified}
matrix:  # these arrays alone would need 4.4 GHz
  per_core: 2
  array: 256x256
  peak: {bf16: 2307 TFLOP/s, fp8: 4614 TFLOP/s}
vector:  # 8x128 lanes of four ALUs, each with one operation a clock. They work in fp32 on any type
  peak: {mark: assumed, bf16: 18 TFLOP/s}
memory: {kind: HBM, size: 192 GiB, bandwidth: 7380 GB/s}
on_chip:
  buffer: {value: 128 MiB, source: jax, mark: derived}  # 64 a core
link_bandwidth: 1200 GB/s
link: {mark: unverified, kind: torus, axes: 3, ring: 4, gpus: 9216}
