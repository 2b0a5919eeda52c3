schema: 1
title: NVIDIA GeForce RTX 3090
aliases: [GeForce RTX 3090]
source: rtx-whitepaper
compute_capability: "8.6"
cores: 82
clock: 1695 MHz
matrix:  # accumulating in fp32, as torch does; accumulating in fp16 doubles fp16
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 32, bf16: 64, fp16: 64, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, int8: 2}
  datasheet:
    tf32: 35.6 TFLOP/s
    bf16: 71.2 TFLOP/s
    fp16: 71.2 TFLOP/s
    int8: 284.7 TOP/s
vector:
  datasheet: {fp32: 35.6 TFLOP/s}
memory:
  kind: GDDR6X
  size: {value: 24259 MiB, source: device-reports}
  bandwidth: 936 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 6 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 350 W
link_bandwidth: {value: 112.5 GB/s, source: ga102-whitepaper}
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: {value: 2, mark: unverified}
  pcie: {value: 31 GB/s, mark: unverified}
  network: {value: 12.5 GB/s, mark: assumed}
