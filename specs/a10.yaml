schema: 1
title: NVIDIA A10  # not the A10G, which has another tensor rate
source: gpu-databases
compute_capability: "8.6"
cores: 72
clock: 1695 MHz
matrix:
  source: nvidia-datasheets
  per_core: 4
  fma_per_clock:
    mark: derived
    tf32: {value: 64, mark: unverified}
    bf16: 128
    fp16: 128
    int8: {value: 256, mark: unverified}
  sparse: {tf32: 2, bf16: 2, fp16: 2, int8: 2}
  datasheet: {bf16: 125 TFLOP/s}
vector:
  datasheet: {source: nvidia-datasheets, fp32: 31.2 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 23028 MiB, source: device-reports}
  bandwidth: 600 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 6 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 150 W
link_bandwidth: {value: 62 GB/s, source: ml-engineering}  # PCIe 4
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, mark: assumed}
  network: {value: 12.5 GB/s, mark: assumed}
