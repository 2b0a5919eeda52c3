schema: 1
title: NVIDIA RTX PRO 6000 Blackwell Server Edition
aliases: [rtx-pro-6000-server, rtx-pro-6000-blackwell]
source: device-reports
compute_capability: "12.0"
cores: 188
clock: 2430 MHz
matrix:  # its product page prints rounded sparse peaks
  source: rtx-pro-whitepaper
  per_core: 4
  fma_per_clock: {mark: derived, tf32: 64, bf16: 128, fp16: 128, fp8: 256, fp4: 512, int8: 256}
  sparse: {tf32: 2, bf16: 2, fp16: 2, fp8: 2, fp4: 2, int8: 2}
  datasheet: {source: nvidia-datasheets, tf32: 234 TFLOP/s}
memory:
  kind: GDDR7
  size: 97250 MiB
  bandwidth: {value: 1597 GB/s, source: nvidia-datasheets}  # slower than in the other editions
  latency: {value: 700 ns, mark: assumed}
l2:
  size: 128 MiB
  bytes_per_clock: {value: 64, mark: assumed}
power: {value: 600 W, source: nvidia-datasheets}
link_bandwidth: {value: 126 GB/s, source: ml-engineering}  # PCIe 5
link:
  kind: {value: pcie, source: nvidia-datasheets}
  gpus: {value: 8, source: aiconfigurator-systems}
  network: {value: 50 GB/s, mark: assumed}
