"""Whether a function computes what its reference does."""
