"""Chooses the tile of our Hopper matmul with 4-bit weights."""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from perfcalc.models.tile.hopper_time import MACS_PER_US, TileCosts, costs_of, resident_blocks
from perfcalc.workloads.ops.matmul import Gemm

_GROUP, _ROW_BYTES = 128, 68
"""A group has this many weights in each row, which take this many bytes with their scale."""
_BLOCKS = {
    16: ((64, 1, 4), (64, 2, 2), (64, 2, 3), (128, 1, 2), (128, 1, 3), (192, 1, 2)),
    40: ((64, 1, 4), (64, 2, 1), (64, 2, 2), (128, 1, 1), (128, 1, 2), (192, 1, 1)),
    64: ((64, 2, 1), (128, 1, 1), (128, 1, 2), (192, 1, 1)),
    128: ((64, 2, 1), (128, 1, 1), (192, 1, 1)),
}
"""Up to so many tokens, registers allow these weight rows, teams and blocks on an SM."""
_MOST_SPLITS, _MOST_STAGES = 8, 24
_SM_BYTES, _RESERVED_BYTES, _BARRIER_BYTES = 228 * 1024, 1024, 1024


class Int4Tile(NamedTuple):
    tokens: int
    rows: int
    teams: int
    """So many sets of warpgroups take a block's steps in turn."""
    blocks_per_sm: int
    splits: int
    """So many blocks, in one cluster, share a tile's steps."""

    @property
    def threads(self) -> int:
        return 2 * self.rows * self.teams + 32

    @property
    def stages(self) -> int:
        """Each team has stages of its own."""
        room_bytes = _SM_BYTES // self.blocks_per_sm - _RESERVED_BYTES - _BARRIER_BYTES
        return min(_MOST_STAGES, room_bytes // self._step_bytes) // self.teams * self.teams

    @property
    def smem_bytes(self) -> int:
        return _BARRIER_BYTES + self.stages * self._step_bytes

    @property
    def _step_bytes(self) -> int:
        return _ROW_BYTES * self.rows + 2 * _GROUP * self.tokens

    def blocks(self, m: int, n: int) -> int:
        return math.ceil(m / self.tokens) * math.ceil(n / self.rows) * self.splits

    def time_us(self, sms: int, gemm: Gemm, costs: TileCosts | None = None) -> float:
        """An SM's blocks share its units, but each team also takes its own steps in turn."""
        c, outputs, groups = costs or costs_of("int4"), self.rows * self.tokens, _groups(gemm)
        blocks, steps = self.blocks(gemm.m, gemm.n), math.ceil(groups / self.splits)
        waves = blocks / resident_blocks(sms, self.splits, self.blocks_per_sm)
        on_busiest_sm = math.ceil(waves * self.blocks_per_sm)
        step_us = c.joined(
            self.rows / 64 * c.unpack_us,
            outputs * _GROUP / (c.tensor_share * MACS_PER_US),
            self._step_bytes / c.load_bytes_per_us,
        )
        sums_us = outputs * self.teams / (c.merged_per_us if self.splits > 1 else c.stored_per_us)
        piled = c.piled_blocks * (on_busiest_sm < self.blocks_per_sm)
        shared_us = (on_busiest_sm + piled) * (steps * step_us + sums_us)
        alone_us = math.ceil(steps / self.teams) * (step_us + c.step_us) + c.tile_us
        busy_us = c.joined(shared_us, math.ceil(waves) * alone_us)
        total_us = c.total_us(busy_us, gemm.n * groups * _ROW_BYTES, 0)
        return total_us + c.cluster_us * math.log2(self.splits) + c.handover_us / self.blocks_per_sm


def _groups(gemm: Gemm) -> int:
    return math.ceil(gemm.k / _GROUP)


def int4_choices(gemm: Gemm) -> list[Int4Tile]:
    fewest_down = math.ceil(gemm.m / max(_BLOCKS))
    widths = {8 * math.ceil(gemm.m / down / 8) for down in (fewest_down, math.ceil(gemm.m / 64))}
    return [
        Int4Tile(tokens, *block, splits)
        for tokens in sorted(widths)
        for block, splits in product(
            next(own for most, own in _BLOCKS.items() if tokens <= most),
            range(1, 1 + min(_MOST_SPLITS, _groups(gemm))),
        )
    ]


@lru_cache(4096)
def fastest_int4_tile(sms: int, gemm: Gemm) -> Int4Tile:
    return min(int4_choices(gemm), key=lambda tile: tile.time_us(sms, gemm))
