"""A language model on some chips: memory, TTFT and TPOT."""
