power_limit: {fitted_to: Prefills of five decoders on an H100., reproducible: false, added_time_share: 0.17, hot_share: 0.65}
serving: {blackwell_factor: 0.92, block_scaled_factor: 1.29, expert_parallel_factor: 0.75, mxfp4_factor: 0.57, sequence_s: 18.6e-6, prefill_layer_s: 0.62e-3, steps_waited: 5.9, arriving_together: 0.127, tpot_low: 0.73, tpot_high: 1.32, ttft_low: 0.61, ttft_high: 3.31}
training: {attention_factor: 1.09, hopper_attention_factor: 1.62, small_ops_factor: 1.77, contention_share: 0.84, between_steps_s: 0.044, step_low: 0.92, step_high: 1.12}
