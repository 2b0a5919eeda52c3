schema: 1
title: NVIDIA GeForce RTX 5090
aliases: [GeForce RTX 5090]
source: rtx-whitepaper
compute_capability: "12.0"
cores: 170
clock: 2407 MHz  # nominal: users report kernels up to 8% above the peak that it gives
matrix:  # accumulating in fp32, as torch does; accumulating in fp16 doubles fp16 and fp8
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 32, bf16: 64, fp16: 64, fp8: 128, fp4: 512, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, fp4: 2, int8: 2}
  datasheet:
    tf32: 104.8 TFLOP/s
    bf16: 209.5 TFLOP/s
    fp16: 209.5 TFLOP/s
    fp8: 419 TFLOP/s
    fp4: 1676 TFLOP/s
    int8: 838 TOP/s
vector:
  fma_per_clock: {mark: derived, bf16: 128, fp16: 128}
  datasheet: {fp32: 104.8 TFLOP/s}
memory:
  kind: GDDR7
  size: {value: 32199 MiB, source: device-reports}
  bandwidth: 1792 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 96 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 575 W
link_bandwidth: {value: 126 GB/s, source: ml-engineering}  # PCIe 5
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, mark: assumed}
  network: {value: 12.5 GB/s, mark: assumed}
