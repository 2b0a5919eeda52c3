schema: 1
title: NVIDIA Rubin (one GPU of an NVL72)
aliases: [vera-rubin, r200, rubin-nvl72]
source: rubin-page
cores: 224  # no clock or compute capability is published, so its SMs are not modelled
matrix:  # the headline 50 PFLOP/s in NVFP4 is not dense
  peak: {tf32: 2000 TFLOP/s, bf16: 4000 TFLOP/s, fp16: 4000 TFLOP/s, fp8: 17500 TFLOP/s, fp4: 35000 TFLOP/s, int8: 250 TOP/s}
vector:
  peak: {fp64: 33 TFLOP/s, fp32: 130 TFLOP/s}
memory: {kind: HBM4, size: 288 GB, bandwidth: 19.2 TB/s}  # older tables say 22
link_bandwidth: 3 TB/s  # older tables say 3.6
link:
  kind: switch
  gpus: 72
  sums: {value: true, mark: assumed}
  network: {value: 100 GB/s, mark: assumed}
