# Written by `python -m benchmarks.refit`; see docs/refitting.md.
timing: {fitted_to: 'The plain and fitted kernels in benchmarks/times/h100-triton.csv, on an H100.',
  start_us: 1.04, dispatch_clocks: 155.0, program_clocks: 141.0, warp_start_clocks: 15.9, mma_share: 0.958,
  line_clocks: 0.819, read_line_clocks: 2.01, read_sector_clocks: 0.0791, store_line_clocks: 2.87,
  partial_sector_clocks: 0.802, narrow_sector_clocks: 0.937, atomic_sector_clocks: 3.15, atomic_queue_clocks: 3.27,
  store_bytes_per_clock: 17.4, unwritten_l2_share: 0.175, scatter_cost: 0.472, latency_factor: 1.14,
  miss_exponent: 0.148, own_issue_share: 0.301, own_tensor_share: 0.511, own_l1_share: 0.632, own_port_share: 0.259,
  spill_line_clocks: 3.09, queue_share: 0.14, dram_queue: 0.101, pipe_sharpness: 3.11, sharpness: 5.47}
range: {fitted_to: 'The same times, with a fifth of the kinds left out at a time.', low: 0.784, high: 1.23}
