schema: 1
title: NVIDIA H20-3e
aliases: [h20-141gb]
extends: h20
source: device-reports
memory:
  kind: {value: HBM3e, mark: unverified}
  size: 143771 MiB  # by nvidia-smi; CUDA sees some hundreds fewer
  bandwidth: {value: 4.8 TB/s, mark: unverified}
