"""Chooses how rows are dealt out to programs, from their width."""

from functools import lru_cache
from typing import NamedTuple

from perfcalc.kernels.common.toolchain import GpuLimits, next_power_of_two

WORD_BYTES = 16


class Config(NamedTuple):
    rows: int
    """That a program takes at once."""
    pieces: int
    threads: int
    """For each row."""
    stages: int = 3
    programs_per_sm: int = 1
    """These two are for the gradients of weights."""
    lag_bytes: int = 4 * 2**20
    """Enough that a summary is there when wanted. At 12 MiB, the L2 loses rows."""

    def parts(self, words: int) -> int:
        return max(1, -(-words // (self.pieces * self.threads)))


def fitted(words: int, pieces: int, most_threads: int, least_warps: int = 1) -> Config:
    """The fewest threads that hold the row in so many pieces; or the most, with equal parts."""
    words = max(words, 1)
    threads = min(most_threads, next_power_of_two(-(-words // pieces)))
    threads = max(threads, 32 if words > 16 else 16)  # 16 hold the elements at a row's two ends
    parts, warps = -(-words // (threads * pieces)), 4 if words <= 32 else least_warps
    return Config(max(1, 32 * warps // threads), -(-words // (parts * threads)), threads)


@lru_cache(4096)
def config_for(m: int, words: int, operands: int, has_sums: bool, gpu: GpuLimits) -> Config:
    if has_sums:
        return fitted(words, 2, 512)._replace(programs_per_sm=2)
    return fitted(words, 8 // operands, 512) if words <= 4096 // operands else fitted(words, 4, 256)
