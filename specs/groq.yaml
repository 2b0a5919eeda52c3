schema: 1
title: Groq LPU, first generation
aliases: [groq-lpu, GroqChip]
source: groq-brief
clock: 900 MHz
matrix:
  peak: {fp16: 188 TFLOP/s, int8: 750 TOP/s}
memory: {kind: SRAM, size: 230 MB, bandwidth: 80 TB/s}
link_bandwidth: {value: 480 GB/s, mark: unverified}  # 16 links of 4 lanes at 30 Gbit/s each way
