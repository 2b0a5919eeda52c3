# The guesses that the H100's fits start from and are drawn back to. A kernel takes `any`, then
# every group that names it, in order.
any:
  {cool_share: 1, compute_share: 1, matmul_share: 1, split_share: 0.8, heat_share: 0.5,
   heating_us: 100, load_bytes_per_clock: 60, l2_bytes_per_clock: 40, store_bytes_per_clock: 20,
   sum_bytes_per_clock: 8, step_clocks: 100, block_clocks: 600, block_clocks_per_column: 40,
   softmax_clocks: 1500, split_clocks: 1000, mask_clocks: 300, dropout_clocks: 1500,
   row_clocks: 50, element_clocks: 0.2, tanh_clocks: 0.3, erf_clocks: 0.3, tap_clocks: 0.02,
   tap_power: 1, tap_latencies: 0.3, serial_clocks: 3, serial_power: 1, rows_per_sm: 4,
   exposed_stores: 0.8, tail_blocks: 1, evened_odds: 1, width_gain: 3, stride_cost: 0.2,
   off_sector_loads: 0.8, off_sector_stores: 0.5, off_fetch_l2: 0.4, off_sector_l2: 0.2,
   off_line_loads: 0.2, off_line_dram: 0.03, off_sector_dram: 0.15, dram_share: 0.95,
   dram_queue: 0.04, load_queue: 0.25, issue_queue: 1, sharpness: 3, dram_sharpness: 4,
   fill_latencies: 3, crowd_latencies: 2, crowd_kib: 500, crowd_elements: 1000000,
   merge_launches: 1.5, turn_launches: 3, turn_passes: 2, row_latencies: 0.5, trip_latencies: 1,
   wide_trip_share: 0.8, warm_share: 0.5, l2_share: 0.5, l2_edge: 4, reread_share: 0.001,
   kept_share: 0.5, tiles_per_sm: 1, step_share: 1, warm_gain: 0.5, warm_l2_share: 0.5,
   start_launches: 0.8}
matmul matmul_fp8 matmul_tf32 matmul_bias: {load_bytes_per_clock: 200, store_bytes_per_clock: 15}
matmul: {evened_odds: 0.001}
matmul_unaligned matmul_vocabulary bmm_unaligned: {cool_share: 0.25, compute_share: 0.35, load_bytes_per_clock: 10}
matmul_vocabulary bmm_unaligned: {odd_nt_cost: 0.4, off_sector_stores: 10}
bmm: {block_clocks: 3000, store_bytes_per_clock: 60}
conv conv_large conv_patch: {merge_launches: 20}
conv_stem conv_stem_dw conv_patch: {compute_share: 0.3, load_bytes_per_clock: 20, dram_share: 0.5}
conv_fallback: {compute_share: 0.002}
attention_cudnn attention_cudnn_backward: {mask_clocks: 5000}
attention_decode: {load_bytes_per_clock: 30}
attention_efficient attention_flash_backward attention_cudnn_backward attention_efficient_backward: {matmul_share: 0.3, block_clocks_per_column: 100}
softmax_warp softmax_registers softmax_long layernorm rmsnorm: {dram_queue: 0.3, element_clocks: 0.1}
softmax_registers softmax_long layernorm rmsnorm: {row_clocks: 300}
gelu add vectorized: {fill_latencies: 1, crowd_latencies: 0.5, dram_queue: 0.003}
reduce_rows reduce_columns loss: {serial_clocks: 600, serial_power: 0.8, element_clocks: 0.01, row_clocks: 5, rows_per_sm: 12}
sort optimizer embedding_backward: {fill_latencies: 30}
embedding: {row_clocks: 140, element_clocks: 0.05, fill_latencies: 1}
embedding_backward: {row_clocks: 40, element_clocks: 2.5, fill_latencies: 150, serial_clocks: 20, rows_per_sm: 16}
embedding_bag: {dram_share: 0.55, element_clocks: 0.5}
embedding_unsorted: {serial_clocks: 1.5, element_clocks: 0.5}
scatter: {element_clocks: 1.8}
scatter_add: {element_clocks: 0.6}
resize: {serial_clocks: 500, rows_per_sm: 300, element_clocks: 1}
bmm_fp32: {compute_share: 0.7}
scatter_sorted: {fill_latencies: 60, element_clocks: 0.5, serial_clocks: 1000, rows_per_sm: 48}
compiled compiled_rows: {dram_share: 1, element_clocks: 0.1, fill_latencies: 1}
compiled_costly: {dram_share: 1, element_clocks: 0.3, fill_latencies: 1}
compiled_sliced compiled_random compiled_transposed: {element_clocks: 1, fill_latencies: 1}
compiled_atomic: {dram_share: 1, element_clocks: 0.35, fill_latencies: 1}
compiled_contended: {element_clocks: 200}
host_copy: {link_share: 0.8, staged_gb_per_s: 10}
compiled_pooled: {element_clocks: 0.5, fill_latencies: 1}
