schema: 1
title: NVIDIA A100 PCIe 80 GB
aliases: [NVIDIA A100 80GB PCIe]
extends: a100
source: nvidia-datasheets
memory:
  size: {value: 80 GiB, mark: nominal}
  bandwidth: 1935 GB/s
power: 300 W
link_bandwidth: {value: 600 GB/s, mark: unverified}  # with a bridge
link:
  source: nvidia-datasheets
  kind: bridge
  gpus: 2
  network: {value: 25 GB/s, mark: assumed}
