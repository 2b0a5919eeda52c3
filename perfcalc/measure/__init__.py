"""Running kernels on the device present: checks, timers and ceilings."""
