# Written by `python -m benchmarks.refit`; see docs/refitting.md.
profiler_cost: {fitted_to: 'Ten steps that wait for the host, with and without stacks, in benchmarks/times/h100-hosts.',
  share: 0.877, op_us: 6.16, runtime_us: 1.51, function_us: 6.61}
host_cost: {fitted_to: 'The steps in benchmarks/times/h100-whole-steps.csv, but for those of unseen
    models.', op_us: 3.45, training_op_us: 7.74, module_us: 6.78, weight_us: 19.2, launch_us: 16.9,
  compiled_launch_us: 47.1, cublas_us: 11.2, cudnn_us: 22.4}
