"""Runs the microbenchmarks, and turns their times into rates and latencies."""
