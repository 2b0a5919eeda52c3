schema: 1
title: NVIDIA A100 SXM 80 GB
aliases: [a100-sxm, a100-sxm4, a100-80gb, a100-sxm-80gb, NVIDIA A100-SXM4-80GB]
source: xla
compute_capability: "8.0"
cores: 108  # the full die has 128
clock: 1410 MHz
matrix:
  per_core: 4
  fma_per_clock:
    source: a100-whitepaper
    mark: derived
    fp64: 16
    tf32: 128
    bf16: {value: 256, source: xla}
    fp16: {value: 256, source: xla}
    int8: 512
    int4: 1024
  sparse: {source: a100-whitepaper, tf32: 2, bf16: 2, fp16: 2, int8: 2, int4: 2}
  datasheet:
    source: a100-whitepaper
    fp64: 19.5 TFLOP/s
    tf32: 156 TFLOP/s
    bf16: 312 TFLOP/s
    fp16: 312 TFLOP/s
    int8: 624 TOP/s
    int4: 1248 TOP/s
vector:
  source: a100-whitepaper
  fma_per_clock: {mark: derived, bf16: 128, fp16: 256}
  datasheet: {fp64: 9.7 TFLOP/s, fp32: 19.5 TFLOP/s, bf16: 39 TFLOP/s, fp16: 78 TFLOP/s}
memory:
  kind: HBM2e
  size: 81158 MiB
  bandwidth: 2039 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 40 MiB
  bytes_per_clock: {value: 47.41, source: a100-whitepaper, mark: derived}  # 5120 over 108 SMs
power: {value: 400 W, source: ml-engineering}
link_bandwidth: {value: 600 GB/s, source: ml-engineering}
link:
  source: ml-engineering
  kind: switch
  gpus: 8
  pcie: {value: 31 GB/s, source: ml-engineering}
  network: 25 GB/s
