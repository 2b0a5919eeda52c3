schema: 1
title: NVIDIA A100 PCIe 80 GB
aliases: [NVIDIA A100 80GB PCIe]
extends: a100
source: nvidia-datasheets
memory:
  size: 80 GiB  # nominal: the device reports a little less
  bandwidth: 1935 GB/s
power: 300 W
link_bandwidth: {value: 600 GB/s, mark: unverified}  # with a bridge
