schema: 1
title: NVIDIA GH200 144 GB
aliases: [NVIDIA GH200 144G HBM3e]
extends: gh200
source: device-reports
memory:
  kind: HBM3e
  size: 146831 MiB  # by nvidia-smi; CUDA sees some hundreds fewer
  bandwidth: {value: 4.8 TB/s, source: ml-engineering}
