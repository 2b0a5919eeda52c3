schema: 1
title: NVIDIA GeForce RTX 4090
aliases: [GeForce RTX 4090]
source: ada-whitepaper
compute_capability: "8.9"
cores: 128
clock: 2520 MHz
matrix:  # accumulating in fp32, as torch does; accumulating in fp16 doubles fp16 and fp8
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 32, bf16: 64, fp16: 64, fp8: 128, int8: 256, int4: 512}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, int8: 2, int4: 2}
  datasheet:
    tf32: 82.6 TFLOP/s
    bf16: 165.2 TFLOP/s
    fp16: 165.2 TFLOP/s
    fp8: 330.3 TFLOP/s
    int8: 660.6 TOP/s
vector:
  fma_per_clock: {mark: derived, bf16: 128, fp16: 128}
  datasheet: {fp64: 1.29 TFLOP/s, fp32: 82.6 TFLOP/s}
memory:
  kind: GDDR6X
  size: {value: 24 GiB, mark: nominal}
  bandwidth: 1008 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 72 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 450 W
link_bandwidth: {value: 62 GB/s, mark: unverified}  # PCIe 4
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, mark: assumed}
  network: {value: 12.5 GB/s, mark: assumed}
