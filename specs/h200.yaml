schema: 1
title: NVIDIA H200 SXM
aliases: [h200-sxm, h200-sxm5, h200-141gb]
extends: h100
source: ml-engineering
memory:
  kind: HBM3e
  size: {value: 143156 MiB, source: device-reports}
  bandwidth: 4.8 TB/s
l2:
  size: {value: 60 MiB, source: device-reports}  # some tables say 50
