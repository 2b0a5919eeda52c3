schema: 1
title: NVIDIA A100 SXM 40 GB
aliases: [a100-sxm-40gb, NVIDIA A100-SXM4-40GB]
extends: a100
source: a100-whitepaper
memory:
  kind: HBM2
  size: {value: 40 GiB, mark: nominal}
  bandwidth: 1555 GB/s
