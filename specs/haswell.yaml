schema: 1
title: Intel Haswell E5-2699 v3
aliases: [E5-2699 v3]
source: tpu-v1-paper
cores: 18
clock: 2300 MHz
vector:
  peak: {fp32: 1.3 TFLOP/s, int8: 2.6 TOP/s}
memory: {bandwidth: 51 GB/s}
on_chip: {cache: 51 MiB}  # all its on-chip memory
power: 145 W
