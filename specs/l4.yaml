schema: 1
title: NVIDIA L4
source: nvidia-datasheets
compute_capability: "8.9"
cores: {value: 58, source: device-reports}  # some databases say 60
clock: {value: 2040 MHz, source: device-reports}
matrix:
  per_core: {value: 4, mark: derived}
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, fp8: 256, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, int8: 2}
  datasheet:
    tf32: 60 TFLOP/s
    bf16: 121 TFLOP/s
    fp16: 121 TFLOP/s
    fp8: 242.5 TFLOP/s
    int8: 242.5 TOP/s
vector:
  datasheet: {fp64: 0.473 TFLOP/s, fp32: 30.3 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 22518 MiB, source: device-reports}
  bandwidth: 300 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: {value: 48 MiB, source: device-reports}
  bytes_per_clock: {value: 64, mark: assumed}
power: 72 W
link_bandwidth: {value: 62 GB/s, source: ml-engineering}  # PCIe 4
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, source: nvidia-datasheets}
  network: {value: 12.5 GB/s, mark: assumed}
