# Written by `python -m benchmarks.refit`; see docs/refitting.md.
profiler_cost: {fitted_to: 'Ten steps that wait for the host, with and without stacks, in benchmarks/times/h100-hosts.',
  share: 0.877, op_us: 6.16, runtime_us: 1.51, function_us: 6.61}
