schema: 1
title: AWS Trainium2
aliases: [trn2]
source: aws-neuron
cores: 8
clock: 2.4 GHz
matrix:  # the arrays alone; the chip's headline figures are higher: bf16 667, fp8 1299, fp32 181
  array: 128x128
  fma_per_clock: {fp32: {value: 0.25, mark: derived}, tf32: 1, bf16: 1, fp16: 1, fp8: 2}
  sparse: {mark: derived, tf32: 4, bf16: 4, fp16: 4, fp8: 2}
  datasheet:  # eight times a core's
    {mark: derived, fp32: 160 TFLOP/s, tf32: 632 TFLOP/s, bf16: 632 TFLOP/s, fp16: 632 TFLOP/s, fp8: 1264 TFLOP/s}
vector:
  clock: 0.96 GHz
  fma_per_clock: {fp32: 256, bf16: 512, fp16: 512}
scalar: {clock: 1.2 GHz, exp_per_clock: 128}
memory: {kind: HBM, size: 96 GiB, bandwidth: 2900 GB/s}
on_chip: {mark: derived, buffer: 224 MiB, accumulators: 16 MiB}  # 28 and 2 a core
link_bandwidth: 1280 GB/s
