schema: 1
title: NVIDIA L40S
source: nvidia-datasheets
compute_capability: "8.9"
cores: {value: 142, source: device-reports}
clock: {value: 2520 MHz, source: device-reports}
matrix:
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, fp8: 256, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, int8: 2}
  datasheet:
    tf32: 183 TFLOP/s
    bf16: 362.05 TFLOP/s
    fp16: 362.05 TFLOP/s
    fp8: 733 TFLOP/s
    int8: 733 TOP/s
vector:
  datasheet: {fp64: 1.43 TFLOP/s, fp32: 91.6 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 45373 MiB, source: device-reports}
  bandwidth: 864 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: {value: 96 MiB, source: device-reports}
  bytes_per_clock: {value: 64, mark: assumed}
power: 350 W
link_bandwidth: {value: 62 GB/s, source: ml-engineering}  # PCIe 4
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, source: aiconfigurator-systems}
  network: {value: 50 GB/s, mark: assumed}
