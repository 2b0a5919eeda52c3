"""One file per op: the Triton kernel, its reference and its contenders."""
