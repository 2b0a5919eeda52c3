schema: 1
title: NVIDIA K80, one die  # as the TPU v1 paper ran it: no boost, ECC on
aliases: [Tesla K80]
source: tpu-v1-paper
cores: 13
clock: 560 MHz
vector:
  peak: {fp32: 2.8 TFLOP/s}
memory: {bandwidth: 160 GB/s}
on_chip: {cache: 8 MiB}  # all its on-chip memory
power: 150 W
link_bandwidth: {value: 31.5 GB/s, mark: unverified}  # PCIe 3
link: {mark: assumed, kind: pcie, gpus: 8, network: 12.5 GB/s}
