# Written by `python -m benchmarks.refit`; see docs/refitting.md.
power_limit: {fitted_to: Prefills of five decoders on an H100., reproducible: false, added_time_share: 0.17,
  hot_share: 0.65}
serving: {fitted_to: 'Runs of vLLM, TensorRT-LLM and SGLang in NVIDIA''s aiconfigurator 0.12.0, and
    TensorRT-LLM''s published throughputs.', blackwell_factor: 0.883, block_scaled_factor: 1.31, expert_parallel_factor: 0.692,
  mxfp4_factor: 0.593, lockstep_factor: 1.45, sequence_s: 1.69e-05, prefill_layer_s: 0.000605, request_s: 0.0209,
  steps_waited: 4.27, tpot_low: 0.733, tpot_high: 1.3, ttft_low: 0.549, ttft_high: 3.03}
training: {fitted_to: Runs of MPT models in MosaicML's llm-foundry., attention_factor: 1.09, hopper_attention_factor: 1.65,
  small_ops_factor: 1.88, contention_share: 0.865, between_steps_s: 0.0435, step_low: 0.925, step_high: 1.12}
