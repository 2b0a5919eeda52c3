schema: 1
title: Cerebras WSE-3
aliases: [cerebras]
source: wse3-summaries
cores: 900000
matrix:  # the vendor's 125 PFLOP/s is sparse
  peak: {mark: unverified, fp16: 12500 TFLOP/s}
  sparse: {mark: unverified, fp16: 10}
memory: {kind: SRAM, size: 44 GB, bandwidth: 21 PB/s}
power: 23 kW  # about; the whole system
link_bandwidth: {value: 300 GB/s, mark: unverified}  # 12 ports of 100 Gbit/s
