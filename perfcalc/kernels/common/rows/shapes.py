"""Chooses how rows are dealt out to programs, from their width."""

from functools import lru_cache
from typing import NamedTuple

from perfcalc.kernels.common.toolchain import GpuLimits, next_power_of_two

WORD_BYTES = 16
_FEW_WORDS_AN_SM = 2048


class RowConfig(NamedTuple):
    rows: int
    """A program takes this many rows at once."""
    pieces: int
    threads: int
    """Each row gets this many threads."""
    stages: int = 3
    programs_per_sm: int = 1
    """`stages` and `programs_per_sm` apply only to the gradients of weights."""
    lag_bytes: int = 4 * 2**20
    """A row is finished this far behind the one being summed up. At 12 MiB, the L2 loses rows."""

    def parts(self, words: int) -> int:
        return max(1, -(-words // (self.pieces * self.threads)))


def fitted(words: int, pieces: int, most_threads: int, least_warps: int = 1) -> RowConfig:
    """Takes the fewest threads that hold the row, or else the most, and cuts it in equal parts."""
    words = max(words, 1)
    threads = min(most_threads, next_power_of_two(-(-words // pieces)))
    threads = max(threads, 32 if words > 16 else 16)  # 16 hold the elements at a row's two ends
    parts, warps = -(-words // (threads * pieces)), 4 if words <= 32 else least_warps
    return RowConfig(max(1, 32 * warps // threads), -(-words // (parts * threads)), threads)


@lru_cache(4096)
def config_for(
    m: int, words: int, is_aligned: bool, operands: int, sums: int, has_centre: bool, gpu: GpuLimits
) -> RowConfig:
    """`sums` is how many weights have their gradients summed, each in registers of its own."""
    if sums:
        # A thread needs up to 255 registers, so an SM holds 256 of them.
        is_whole = words <= 1536
        config = fitted(words, 4 if is_whole else 2, 256 if words <= 1024 else 512)
        stages = 2 + (gpu.smem_per_block > 2**17 or words <= 1024) + (words <= 768)
        return config._replace(
            stages=stages, programs_per_sm=max(1, 256 // (config.rows * config.threads))
        )
    if words <= 2048:
        is_few = m * words < _FEW_WORDS_AN_SM * gpu.sms  # then more threads finish each row sooner
        pieces = 2 if is_few else 8 // operands
        return fitted(words, max(pieces, -(-words // 512)), 512, 1 if is_few else 4)
    if 3072 < words <= 4096 and operands == 1 and is_aligned and not has_centre:
        return fitted(words, 8, 512)  # with one reduction, a single program keeps its SM busy
    if operands > 1:
        return fitted(words, 2, 256)._replace(lag_bytes=7 * 2**20)
    return fitted(words, 4, 256 if is_aligned else 128)
