schema: 1
title: NVIDIA B200 (HGX)
aliases: [b200-sxm, hgx-b200]
source: xla
compute_capability: "10.0"
cores: 148
clock: 1965 MHz
matrix:
  per_core: 4
  clock: {value: 1856 MHz, source: hgx-page, mark: derived}  # reproduces the datasheet; not a vendor figure
  at_core_clock: [fp64]
  fma_per_clock:
    source: hgx-page
    mark: derived
    fp64: 16
    tf32: 512
    bf16: {value: 1024, source: xla}
    fp16: {value: 1024, source: xla}
    fp8: 2048
    fp4: 4096
    int8: 2048
  sparse: {source: hgx-page, tf32: 2, bf16: 2, fp16: 2, fp8: 2, fp4: 2, int8: 2}
  datasheet:
    source: hgx-page
    fp64: 37 TFLOP/s
    tf32: 1125 TFLOP/s
    bf16: 2250 TFLOP/s
    fp16: 2250 TFLOP/s
    fp8: 4500 TFLOP/s
    fp4: 9000 TFLOP/s
    int8: 4500 TOP/s
vector:
  datasheet: {source: hgx-page, fp64: 37 TFLOP/s, fp32: 75 TFLOP/s}
memory:
  kind: HBM3e
  size: 182631 MiB
  bandwidth: {value: 7672 GB/s, mark: derived}  # from its clock and bus; the DGX page says 8 TB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 126.5 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: {value: 1000 W, source: ml-engineering}
link_bandwidth: {value: 1800 GB/s, source: ml-engineering}
link:
  source: ml-engineering
  kind: switch
  gpus: 8
  sums: true
  network: 50 GB/s
