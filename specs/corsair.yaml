schema: 1
title: d-Matrix Corsair
source: corsair-summaries
matrix:  # block-scaled MXINT8 and MXINT4, for a card of eight chiplets
  peak: {int8: 2400 TOP/s, int4: 9600 TOP/s}
memory: {kind: SRAM, size: 2 GB, bandwidth: 150 TB/s}  # behind it: 256 GB of LPDDR5 at 400 GB/s
power: 600 W
link_bandwidth: {value: 126 GB/s, mark: unverified}  # PCIe 5
