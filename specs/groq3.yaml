schema: 1
title: Groq 3 LPU
aliases: [groq-3-lpx, lp30]
source: groq3-summaries
matrix:
  peak: {mark: derived, fp8: 1230 TFLOP/s}  # a rack of 256 has 315 PFLOP/s
memory: {kind: SRAM, size: 500 MB, bandwidth: 150 TB/s}
link_bandwidth: {value: 2.5 TB/s, mark: derived}  # a rack has 640 TB/s
link:
  gpus: 256
  network: {value: 12.5 GB/s, mark: assumed}
