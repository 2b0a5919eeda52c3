schema: 1
title: NVIDIA V100 SXM2 32 GB
aliases: [Tesla V100-SXM2-32GB]
extends: v100
source: a100-whitepaper
memory:
  size: {value: 32 GiB, mark: nominal}
