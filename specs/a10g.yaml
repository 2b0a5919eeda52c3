schema: 1
title: NVIDIA A10G  # more SMs than the A10, each with half its tensor rate
source: device-reports
compute_capability: "8.6"
cores: 80
clock: 1710 MHz
matrix:
  source: nvidia-datasheets
  per_core: 4
  fma_per_clock:
    mark: derived
    tf32: {value: 32, mark: unverified}
    bf16: 64
    fp16: 64
    int8: {value: 128, mark: unverified}
  sparse: {tf32: 2, bf16: 2, fp16: 2, int8: 2}
  datasheet: {bf16: 70 TFLOP/s, fp16: 70 TFLOP/s}
memory:
  kind: GDDR6
  size: 22587 MiB
  bandwidth: 600 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 6 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 300 W
link_bandwidth: {value: 62 GB/s, source: ml-engineering}  # PCIe 4
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, source: device-reports}
  network: {value: 12.5 GB/s, mark: assumed}
