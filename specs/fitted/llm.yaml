# Written by `python -m benchmarks.refit`; see docs/refitting.md.
power_limit: {fitted_to: Prefills of five decoders on an H100., reproducible: false, added_time_share: 0.17,
  hot_share: 0.65}
serving: {fitted_to: 'Runs of vLLM, TensorRT-LLM and SGLang in NVIDIA''s aiconfigurator 0.12.0.',
  blackwell_factor: 0.882, block_scaled_factor: 1.28, expert_parallel_factor: 0.717, mxfp4_factor: 0.604,
  sequence_s: 1.8e-05, prefill_layer_s: 0.000591, steps_waited: 5.91, arriving_together: 0.133, tpot_low: 0.727,
  tpot_high: 1.3, ttft_low: 0.606, ttft_high: 3.36}
training: {fitted_to: Runs of MPT models in MosaicML's llm-foundry., attention_factor: 1.1, hopper_attention_factor: 1.65,
  small_ops_factor: 1.84, contention_share: 0.854, between_steps_s: 0.0447, step_low: 0.932, step_high: 1.12}
