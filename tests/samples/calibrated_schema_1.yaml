schema: 1
title: NVIDIA H200, as probed, calibrated
extends: ./probed_schema_1.yaml
calibration:
  source: fitted to times.json
  mark: derived
  matmul:
    cool_share: 1.364
    load_bytes_per_clock: 233.4
    store_bytes_per_clock: 14.24
    fill_latencies: 2.687
    merge_launches: 1.59
    heat_share: 1.703
    heating_us: 10.98
    step_clocks: 102.4
    load_queue: 0.1703
    exposed_stores: 0.5301
    l2_bytes_per_clock: 51.82
    sum_bytes_per_clock: 6.709
    dram_share: 0.9496
    dram_queue: 0.05675
    crowd_latencies: 2.274
    crowd_kib: 252.9
    off_sector_loads: 0.5885
    off_sector_stores: 0.2195
    off_fetch_l2: 0.05733
    off_sector_l2: 0.06309
    off_line_loads: 0.282
    off_line_dram: 0.06903
    off_sector_dram: 0.09408
    short_low: 0.9274
    short_high: 1.105
    long_low: 0.9212
    long_high: 1.14
  matmul_fp8:
    cool_share: 1.02
    load_bytes_per_clock: 207.0
    store_bytes_per_clock: 11.0
    fill_latencies: 3.39
    merge_launches: 1.85
    short_low: 0.9389
    short_high: 1.165
    long_low: 0.9141
    long_high: 1.154
  matmul_tf32:
    cool_share: 1.23
    load_bytes_per_clock: 203.0
    store_bytes_per_clock: 12.9
    fill_latencies: 6.67
    merge_launches: 1.29
    short_low: 0.8584
    short_high: 1.243
    long_low: 0.8584
    long_high: 1.243
  matmul_fp32:
    cool_share: 0.936
    load_bytes_per_clock: 38.1
    store_bytes_per_clock: 7.56
    fill_latencies: 10.6
    merge_launches: 2.64
    short_low: 0.8789
    short_high: 1.156
    long_low: 0.8789
    long_high: 1.156
  matmul_unaligned:
    cool_share: 0.7208
    load_bytes_per_clock: 10.01
    store_bytes_per_clock: 18.8
    fill_latencies: 9.723
    merge_launches: 0.6225
    width_gain: 8.296
    short_low: 0.8002
    short_high: 1.308
    long_low: 0.8002
    long_high: 1.308
  attention_prefill:
    matmul_share: 1.625
    softmax_clocks: 1441.0
    block_clocks_per_column: 19.87
    tail_share: 1.278
    dram_queue: 0.03545
    fill_latencies: 8.153
    short_low: 0.9388
    short_high: 1.056
    long_low: 0.9371
    long_high: 1.046
  attention_decode:
    load_bytes_per_clock: 34.96
    block_clocks: 218.3
    dram_share: 0.9736
    dram_queue: 0.01123
    fill_latencies: 9.784
    merge_launches: 1.246
    short_low: 0.9146
    short_high: 1.153
    long_low: 0.9688
    long_high: 1.112
  gelu:
    dram_share: 1.003
    fill_latencies: 1.448
    crowd_latencies: 0.03298
    crowd_elements: 469305.0
    tanh_clocks: 0.281
    erf_clocks: 0.329
    dram_queue: 0.003031
    short_low: 0.8727
    short_high: 1.113
    long_low: 0.8895
    long_high: 1.11
  add:
    dram_share: 1.029
    fill_latencies: 0.8787
    crowd_latencies: 1.117
    crowd_elements: 3452285.0
    short_low: 0.9293
    short_high: 1.074
    long_low: 0.9293
    long_high: 1.074
  layernorm:
    row_latencies: 1.46
    trip_latencies: 2.71
    wide_trip_share: 1.06
    warm_share: 0.485
    row_clocks: 277.0
    element_clocks: 0.0184
    issue_queue: 0.861
    dram_queue: 0.266
    l2_share: 0.491
    l2_edge: 5.15
    short_low: 0.9837
    short_high: 1.131
    long_low: 0.9837
    long_high: 1.131
  rmsnorm:
    row_latencies: 0.687
    trip_latencies: 2.09
    wide_trip_share: 0.796
    warm_share: 0.452
    row_clocks: 108.0
    element_clocks: 0.00611
    issue_queue: 0.519
    dram_queue: 0.267
    l2_share: 0.472
    l2_edge: 4.78
    short_low: 0.9536
    short_high: 1.183
    long_low: 0.9536
    long_high: 1.183
