schema: 1
title: NVIDIA T4
aliases: [Tesla T4]
source: gpu-databases
compute_capability: "7.5"
cores: 40
clock: 1590 MHz
matrix:
  per_core: 8
  fma_per_clock: {mark: derived, fp16: 64, int8: 128, int4: 256}
  datasheet: {source: t4-launch-report, fp16: 65 TFLOP/s, int8: 130 TOP/s, int4: 260 TOP/s}
vector:
  datasheet: {fp64: 0.254 TFLOP/s, fp32: 8.1 TFLOP/s}
memory:
  kind: GDDR6
  size: {value: 15109 MiB, source: device-reports}
  bandwidth: 320 GB/s
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 4 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: 70 W
link_bandwidth: {value: 31.5 GB/s, mark: unverified}  # PCIe 3
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, mark: assumed}
  network: {value: 12.5 GB/s, mark: assumed}
