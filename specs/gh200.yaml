schema: 1
title: NVIDIA GH200 96 GB  # the size in its driver's name is the CPU's memory
aliases: [gh200-96gb, NVIDIA GH200 480GB, NVIDIA GH200 120GB]
extends: h100
source: device-reports
memory:
  size: 96768 MiB
  bandwidth: {value: 4023 GB/s, mark: derived}  # from its clock and bus
l2:
  size: 60 MiB
power: {value: 900 W, source: jupiter}  # with the CPU
link:
  source: jupiter
  kind: mesh
  gpus: 4
  network: 25 GB/s
