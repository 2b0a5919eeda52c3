# The constants that rank the tiles of our own Hopper kernels. `TileCosts` in
# perfcalc/models/tile/hopper_time.py says what each one means.
swapped:
  fitted_to: Sweeps of the swapped matmul in 16 bits, on an H100.
  reproducible: false
  tensor_share: 1.2
  load_bytes_per_us: 280000
  l2_bytes_per_us: 182000
  step_us: 0.0126
  tile_us: 1.58
  stored_per_us: 166000
  merge_us: 0.784
  merged_per_us: 616000
  start_us: 1.42
  sharpness: 2.01
  rest_columns: 54.4
swapped_fp8:
  fitted_to: Sweeps of the swapped matmul in fp8, on an H100.
  reproducible: false
  tensor_share: 1.52
  load_bytes_per_us: 2300000
  l2_bytes_per_us: 194000
  step_us: 0.162
  tile_us: 1.81
  stored_per_us: 10100
  merge_us: 0.663
  merged_per_us: 660000
  start_us: 1.12
  sharpness: 1.69
  rest_columns: 138
box:
  fitted_to: Sweeps of the implicit GEMM in 16 bits, on an H100.
  reproducible: false
  tensor_share: 1.03
  load_bytes_per_us: 179000
  l2_bytes_per_us: 114000
  step_us: 0.00098
  tile_us: 0.132
  stored_per_us: 14500
  merge_us: 1
  merged_per_us: 1000000
  start_us: 2.43
  sharpness: 3.2
  rest_columns: 13.6
strips:
  fitted_to: Sweeps of the large matmul with its last wave in strips, on an H100.
  reproducible: false
  tensor_share: 1.17
  load_bytes_per_us: 111000
  l2_bytes_per_us: 108000
  step_us: 0.019
  tile_us: 0.145
  stored_per_us: 127000
  merge_us: 1
  merged_per_us: 1000000
  start_us: 3.34
  sharpness: 3.45
  rest_columns: 16
helped:
  fitted_to: Sweeps of the large matmul with helpers in its last wave, on an H100.
  reproducible: false
  tensor_share: 1.21
  load_bytes_per_us: 114000
  l2_bytes_per_us: 114000
  step_us: 0.0193
  tile_us: 0.24
  stored_per_us: 44400
  merge_us: 1
  merged_per_us: 1000000
  start_us: 6
  sharpness: 3.05
  rest_columns: 16
box_fp8:
  fitted_to: Sweeps of the implicit GEMM in fp8, on an H100.
  reproducible: false
  tensor_share: 1.18
  load_bytes_per_us: 392000
  l2_bytes_per_us: 171000
  step_us: 0.058
  tile_us: 0.213
  stored_per_us: 20400
  merge_us: 1
  merged_per_us: 1000000
  start_us: 2.92
  sharpness: 2.47
  rest_columns: 21.5
gather:
  fitted_to: Sweeps of the convolution that gathers its pixels, on an H100.
  reproducible: false
  tensor_share: 0.899
  load_bytes_per_us: 92800
  l2_bytes_per_us: 155000
  step_us: 0.00336
  tile_us: 0.332
  stored_per_us: 8380
  merge_us: 0.624
  merged_per_us: 805000
  start_us: 1.99
  sharpness: 2.99
  rest_columns: 16
# Attention's slowdown if no two programs shared a read of the keys, by the size of a head.
attention_order:
  fitted_to: Sweeps of attention over the number of heads that are taken together, on an H100.
  reproducible: false
  unshared_slowdown_64: 0.05
  unshared_slowdown_128: 0.3
