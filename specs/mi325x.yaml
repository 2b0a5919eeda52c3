schema: 1
title: AMD Instinct MI325X
aliases: [Instinct MI325X]
extends: mi300x
source: amd-datasheets
memory: {kind: HBM3e, size: {value: 256 GiB, mark: nominal}, bandwidth: 6 TB/s}
power: 1000 W
link:
  network: {value: 50 GB/s, mark: unverified}
