schema: 1
title: NVIDIA A40
source: nvidia-datasheets
compute_capability: "8.6"
cores: {value: 84, source: device-reports}
clock: {value: 1740 MHz, source: device-reports}
matrix:
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, int8: 2}
  datasheet: {tf32: 74.8 TFLOP/s, bf16: 149.7 TFLOP/s, fp16: 149.7 TFLOP/s, int8: 299.3 TOP/s}
vector:
  datasheet: {fp32: 37.4 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 45416 MiB, source: device-reports}
  bandwidth: 696 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: {value: 6 MiB, source: device-reports}
  bytes_per_clock: {value: 64, mark: assumed}
power: 300 W
link_bandwidth: 112.5 GB/s  # with a bridge
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: {value: 2, mark: unverified}
  pcie: {value: 31 GB/s, source: ml-engineering}
  network: {value: 12.5 GB/s, mark: assumed}
