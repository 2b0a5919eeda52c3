# Written by `python -m benchmarks.refit`; see docs/refitting.md.
swapped: {fitted_to: The H200's times in h200-tiles.csv., tensor_share: 1.05, load_bytes_per_us: 147000.0,
  step_us: 0.00392, tile_us: 1.67, stored_per_us: 21800.0, start_us: 0.894, sharpness: 2.35, l2_bytes_per_us: 129000.0,
  token_share: 0.366, repeat_share: 0.0102, crowding: 0.0326, merge_us: 0.737, merged_per_us: 670000.0,
  rest_columns: 52.5}
swapped_fp8: {fitted_to: The H200's times in h200-tiles.csv., tensor_share: 1.5, load_bytes_per_us: 177000.0,
  step_us: 0.173, tile_us: 2.15, stored_per_us: 17600.0, start_us: 0.501, sharpness: 2.03, l2_bytes_per_us: 240000.0,
  token_share: 1.0, repeat_share: 0.166, crowding: 0.0657, merge_us: 0.681, merged_per_us: 769000.0,
  rest_columns: 144.0}
box: {fitted_to: 'Sweeps of the convolution that loads boxes of pixels, on an H100.', reproducible: false,
  tensor_share: 1.03, load_bytes_per_us: 179000, l2_bytes_per_us: 114000, step_us: 0.00098, tile_us: 0.132,
  stored_per_us: 14500, merge_us: 1, merged_per_us: 1000000, start_us: 2.43, sharpness: 3.2, rest_columns: 13.6}
strips: {fitted_to: The H200's times in h200-tiles.csv., tensor_share: 1.04, load_bytes_per_us: 148000.0,
  step_us: 0.02, tile_us: 0.366, stored_per_us: 51600.0, start_us: 3.16, sharpness: 3.34, l2_bytes_per_us: 116000.0}
helped: {fitted_to: The H200's times in h200-tiles.csv., tensor_share: 1.06, load_bytes_per_us: 150000.0,
  step_us: 0.02, tile_us: 0.575, stored_per_us: 20000.0, start_us: 5.42, sharpness: 3.24, l2_bytes_per_us: 118000.0}
gather: {fitted_to: 'Sweeps of the convolution that gathers its pixels, on an H100.', reproducible: false,
  tensor_share: 0.899, load_bytes_per_us: 92800, l2_bytes_per_us: 155000, step_us: 0.00336, tile_us: 0.332,
  stored_per_us: 8380, merge_us: 0.624, merged_per_us: 805000, start_us: 1.99, sharpness: 2.99, rest_columns: 16}
attention_order: {fitted_to: 'Sweeps of attention over the number of heads that are taken together,
    on an H100.', reproducible: false, unshared_slowdown_64: 0.05, unshared_slowdown_128: 0.3}
clustered: {fitted_to: The H200's times in h200-tiles.csv., tensor_share: 0.959, load_bytes_per_us: 191000.0,
  step_us: 0.0433, tile_us: 0.0186, stored_per_us: 16300.0, start_us: 2.17, sharpness: 3.88, l2_bytes_per_us: 108000.0,
  token_share: 0.425, repeat_share: 0.515, crowding: 0.0724, fewest_tokens: 12.1, cluster_us: 0.136}
clustered_fp8: {fitted_to: The H200's times in h200-tiles.csv., tensor_share: 1.02, load_bytes_per_us: 203000.0,
  step_us: 0.0561, tile_us: 0.0168, stored_per_us: 20600.0, start_us: 2.15, sharpness: 2.63, l2_bytes_per_us: 162000.0,
  token_share: 1.0, repeat_share: 0.37, crowding: 0.148, fewest_tokens: 6.21, cluster_us: 0.0999}
int4: {fitted_to: The H100's times in h100-tiles.csv., tensor_share: 1.5, load_bytes_per_us: 126000.0,
  step_us: 0.0208, tile_us: 1.33, stored_per_us: 7450.0, start_us: 0.212, sharpness: 2.37, merged_per_us: 4620.0,
  cluster_us: 0.23, piled_blocks: 0.164, handover_us: 0.511, unpack_us: 0.109}
