schema: 1
title: Google TPU v6e
aliases: [TPU v6 lite, v6e, Trillium]
source: google-tpu-docs
cores: 1
matrix:  # no clock is published, and these arrays alone would need 3.5 GHz
  per_core: 2
  array: 256x256
  peak: {bf16: 918 TFLOP/s, fp8: 918 TFLOP/s, int8: 1836 TOP/s, int4: {value: 3680 TOP/s, source: jax}}
vector:  # 8x128 lanes of four ALUs, each with one operation a clock. They work in fp32 on any type
  peak: {mark: assumed, bf16: 7.2 TFLOP/s}  # at 1.75 GHz
memory: {kind: HBM, size: 32 GiB, bandwidth: 1638 GB/s}
on_chip:
  buffer: {value: 128 MiB, source: jax}
link_bandwidth: 800 GB/s
link: {source: scaling-book, kind: torus, axes: 2, ring: 16, gpus: 256}
