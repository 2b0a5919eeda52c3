# Written by `python -m benchmarks.refit`; see docs/refitting.md.
outline: {fitted_to: 'The steps in benchmarks/times/h100-whole-steps.csv, but for those of unseen
    models.', slowdown: 1.15}
