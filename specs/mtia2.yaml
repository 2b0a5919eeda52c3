schema: 1
title: Meta MTIA v2
aliases: [mtia-v2, mtia2i]
source: mtia-summaries
cores: 64
clock: 1.35 GHz
matrix:
  peak: {bf16: 177 TFLOP/s, fp16: 177 TFLOP/s, int8: 354 TOP/s}
  sparse: {bf16: 2, fp16: 2, int8: 2}
vector:
  peak: {fp32: 2.76 TFLOP/s, bf16: 5.53 TFLOP/s, fp16: 5.53 TFLOP/s, int8: 11.06 TOP/s}
memory:
  kind: LPDDR5
  size: 128 GB
  bandwidth: {value: 204.8 GB/s, mark: unverified}
on_chip: {buffer: 256 MB}
power: 90 W
link_bandwidth: {value: 63 GB/s, mark: unverified}  # eight lanes of PCIe 5
link:
  kind: pcie
  gpus: 24
