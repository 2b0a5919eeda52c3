# Written by `python -m benchmarks.refit`; see docs/refitting.md.
power_limit: {fitted_to: Prefills of five decoders on an H100., reproducible: false, added_time_share: 0.17,
  hot_share: 0.65}
serving: {fitted_to: 'Runs of vLLM, TensorRT-LLM and SGLang in NVIDIA''s aiconfigurator 0.12.0, and
    TensorRT-LLM''s published throughputs.', blackwell_factor: 0.881, block_scaled_factor: 1.3, expert_parallel_factor: 0.693,
  mxfp4_factor: 0.592, lockstep_factor: 1.46, sequence_s: 1.7e-05, prefill_layer_s: 0.000594, request_s: 0.0178,
  steps_waited: 4.7, tpot_low: 0.733, tpot_high: 1.29, ttft_low: 0.562, ttft_high: 3.05}
training: {fitted_to: Runs of MPT models in MosaicML's llm-foundry., attention_factor: 1.1, hopper_attention_factor: 1.65,
  small_ops_factor: 1.84, contention_share: 0.854, between_steps_s: 0.0447, step_low: 0.932, step_high: 1.12}
