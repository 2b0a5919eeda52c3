"""Chooses how rows are dealt out to programs, from their width."""

from functools import lru_cache
from typing import NamedTuple

from perfcalc.kernels.common.toolchain import GpuLimits, next_power_of_two

VECTOR_BYTES = 16


class Config(NamedTuple):
    rows: int
    """That a program takes at once."""
    block: int
    pieces: int
    warps: int
    stages: int = 0
    """With any, a program takes `rounds` rows in turn, and loads this many ahead, less one."""
    rounds: int = 1
    lags: bool = False
    """A row is finished one round late, when its team's summaries are surely there."""

    def parts(self, span: int) -> int:
        return -(-span // (self.block * self.pieces))


def fitted(span: int, vector: int, pieces: int, most_warps: int, least_warps: int = 4) -> Config:
    """The fewest warps that hold the row in so many pieces, or else the most."""
    threads = min(32 * most_warps, next_power_of_two(-(-span // (pieces * vector))))
    threads = max(threads, min(32, next_power_of_two(-(-span // vector))))
    parts = -(-span // (threads * vector * pieces))
    warps = max(least_warps if parts == 1 else 1, threads // 32)
    return Config(
        32 * warps // threads, threads * vector, -(-span // (parts * threads * vector)), warps
    )


@lru_cache(4096)
def config_for(
    m: int, span: int, vector: int, operands: int, is_aligned: bool, has_sums: bool, gpu: GpuLimits
) -> Config:
    if has_sums:
        config = fitted(span, vector, 2, 16)
        return config._replace(
            stages=3, rounds=-(-m * config.parts(span) // (config.rows * gpu.sms))
        )
    if is_aligned and span <= 16384:
        return fitted(span, vector, 4, 32)
    return fitted(span, vector, 4, 8)._replace(stages=3, rounds=8)
