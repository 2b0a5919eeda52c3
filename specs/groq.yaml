schema: 1
title: Groq LPU, first generation
aliases: [groq-lpu, GroqChip]
source: groq-brief
clock: 900 MHz
matrix:
  peak: {fp16: 188 TFLOP/s, int8: 750 TOP/s}
memory: {kind: SRAM, size: 230 MB, bandwidth: 80 TB/s}
