profiler_cost: {share: 0.7, op_us: 3.0, runtime_us: 3.0, function_us: 1.0}
