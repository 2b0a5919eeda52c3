"""Models a language model on some chips: its memory, its TTFT and its TPOT."""
