# A made-up accelerator. Try: perfcalc roofline --chip examples/my-npu.yaml
schema: 1
title: My NPU
source: design review notes
cores: 2
clock: 1 GHz
matrix:
  array: 64x64
  fma_per_clock: {int8: 2, bf16: 1}
vector:
  fma_per_clock: {fp32: 128}
memory:
  kind: LPDDR5
  size: 16 GiB
  bandwidth: 100 GB/s
on_chip: {buffer: 8 MiB, accumulators: 512 KiB}
