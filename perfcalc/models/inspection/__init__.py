"""Follows a compiled Triton kernel with no GPU, and estimates its time."""
