"""Models as people train them: fp32 weights, run under bf16 autocast, eager or compiled.

Each function gives a module and its inputs, on the default device.
"""
