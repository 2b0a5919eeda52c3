cublas_choice:
  fitted_to: The kernels that cuBLAS chose for 961 matmuls on an H100.
  reproducible: false
  outputs_per_clock: 30.7
  load_bytes_per_clock: 75
  l2_bytes_per_clock: 45
  store_bytes_per_clock: 32
  sum_bytes_per_clock: 3
  load_queue: 0.16
  l2_queue: 0.04
  exposed_stores: 0.85
  start_clocks: 5000
  merge_clocks: 1500
  no_cluster_cost: 1.05
  slabs_along_m_cost: 1.015
triton_block:
  fitted_to: Every tile of 35 random bf16 matmuls on an H100.
  reproducible: false
  setup_clocks: 650
  barrier_clocks: 135
  load_issue_clocks: 12
  queued_instructions: 3
  arrival_clocks: 320
  store_bytes_per_clock: 22
  unpipelined_passes: 3
  half_line_cost: 1.28
  crowding_bytes: 153600
  old_mma_share: 0.63
