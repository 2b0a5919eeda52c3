schema: 1
title: NVIDIA Rubin CPX
aliases: [cpx]
source: rubin-cpx-summaries
matrix:  # only NVFP4 is published: 30 PFLOP/s sparse, and about 20 dense
  peak: {fp4: 20000 TFLOP/s}
  sparse: {mark: derived, fp4: 1.5}
memory: {kind: GDDR7, size: 128 GB, bandwidth: 2 TB/s}  # about
link_bandwidth: {value: 242 GB/s, source: ml-engineering, mark: derived}  # PCIe 6; it has no NVLink
link:
  kind: pcie
  gpus: {value: 8, mark: assumed}
  network: {value: 100 GB/s, mark: assumed}
