schema: 1
title: AWS Trainium3
aliases: [trn3]
source: aws-neuron
cores: 8
clock: 2.4 GHz
matrix:  # the arrays alone; the chip's headline bf16 figure is 671. fp8 and fp4 are MX types
  array: 128x128
  fma_per_clock: {mark: derived, fp32: 0.25, tf32: 1, bf16: 1, fp16: 1, fp8: 4, fp4: 4}
  datasheet: {mark: derived, bf16: 632 TFLOP/s, fp16: 632 TFLOP/s, fp8: 2517 TFLOP/s}
vector:
  clock: 1.2 GHz
  fma_per_clock: {fp32: {value: 256, mark: unverified}, bf16: 512, fp16: 512}
scalar: {clock: 1.2 GHz, exp_per_clock: 256}
memory: {kind: HBM3e, size: 144 GiB, bandwidth: 4.7 TB/s}  # AWS also gives 4.9
on_chip: {mark: derived, buffer: 256 MiB, accumulators: 16 MiB}  # 32 and 2 a core
link_bandwidth: 2.56 TB/s
