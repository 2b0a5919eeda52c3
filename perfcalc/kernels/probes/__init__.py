"""Microbenchmarks in Triton. Inline PTX fixes an instruction where the compiler would choose."""
