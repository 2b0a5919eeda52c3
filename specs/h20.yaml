schema: 1
title: NVIDIA H20  # no document of NVIDIA's was found
aliases: [h20-96gb]
source: export-summaries
compute_capability: {value: "9.0", source: device-reports}
cores: {value: 78, source: device-reports}
clock: {value: 1980 MHz, mark: unverified}
matrix:
  per_core: 4
  clock: {value: 1853 MHz, mark: derived}  # what reproduces the quoted peaks
  fma_per_clock:
    mark: derived
    tf32: 64
    bf16: 128
    fp16: 128
    fp8: {value: 256, mark: unverified}
    int8: 256
  datasheet: {tf32: 74 TFLOP/s, bf16: 148 TFLOP/s, fp16: 148 TFLOP/s, int8: 296 TOP/s}
vector:  # the 44 TFLOP/s that is quoted for fp32 would need 2.2 GHz
  fma_per_clock: {fp64: null}
  peak: {fp64: 1 TFLOP/s}
memory:
  kind: HBM3
  size: {value: 97285 MiB, source: device-reports}
  bandwidth: 4 TB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 60 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: {value: 500 W, source: device-reports}
link_bandwidth: {value: 900 GB/s, source: device-reports}
link:
  source: device-reports
  kind: switch
  gpus: 8
  network: {value: 50 GB/s, mark: assumed}
