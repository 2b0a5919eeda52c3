schema: 1
title: NVIDIA V100 PCIe 32 GB
aliases: [Tesla V100-PCIE-32GB]
extends: v100-pcie
source: device-reports
memory:
  size: 32480 MiB
