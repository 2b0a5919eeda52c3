# Written by `python -m benchmarks.refit`; see docs/refitting.md.
profiler_cost: {fitted_to: 'Ten steps that wait for the host, with and without stacks, in benchmarks/times/h100-hosts.',
  share: 0.877, op_us: 6.16, runtime_us: 1.51, function_us: 6.61}
host_cost: {fitted_to: 'The steps in benchmarks/times/h100-whole-steps.csv, but for those of unseen
    models.', op_us: 7.16, training_op_us: 10.8, module_us: 5.67, weight_us: 10.1, launch_us: 9.97,
  compiled_launch_us: 29.3, cublas_us: 8.26, cudnn_us: 39.8}
