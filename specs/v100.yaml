schema: 1
title: NVIDIA V100 SXM2 16 GB
aliases: [v100-sxm, v100-sxm2, v100-16gb, Tesla V100, Tesla V100-SXM2-16GB]
source: a100-whitepaper
compute_capability: "7.0"
cores: 80
clock: 1530 MHz
matrix:
  per_core: 8
  fma_per_clock: {source: v100-whitepaper, fp16: 64}
  datasheet: {fp16: 125 TFLOP/s}
vector:
  fma_per_clock: {mark: derived, fp16: 128}
  datasheet: {fp64: 7.8 TFLOP/s, fp32: 15.7 TFLOP/s, fp16: 31.4 TFLOP/s}
memory:
  kind: HBM2
  size: {value: 16160 MiB, source: device-reports}
  bandwidth: 900 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 6 MiB
  bytes_per_clock: {value: 25.6, mark: derived}  # 2048 over 80 SMs
power: 300 W
link_bandwidth: {value: 300 GB/s, source: ml-engineering}
link:
  source: dgx-1
  kind: mesh
  gpus: 8
  to_peer: 50 GB/s  # at best: in a DGX-1, some peers have half of this, or no link
  pcie: {value: 15.75 GB/s, mark: unverified}
  network: 6.25 GB/s
