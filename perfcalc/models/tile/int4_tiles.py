"""Chooses the tile of our Hopper matmul with 4-bit weights."""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from perfcalc.models.tile.hopper_time import MACS_PER_US, TileCosts, costs_of
from perfcalc.workloads.ops.matmul import Gemm

_GROUP, _ROW_BYTES = 128, 68
"""A group has this many weights in each row, which take this many bytes with their scale."""
_SHAPES = {
    8: ((64, 4), (128, 3), (256, 1)),
    16: ((64, 2), (64, 4), (128, 3), (256, 1)),
    32: ((64, 2), (64, 3), (128, 2), (256, 1)),
    64: ((64, 2), (128, 2)),
    128: ((64, 2), (128, 1)),
}
"""For each number of tokens, registers allow these weight rows and programs on an SM."""
_SPLITS = (1, 2, 3, 4, 6, 8)


class Int4Tile(NamedTuple):
    tokens: int
    rows: int
    programs_per_sm: int
    splits: int

    @property
    def registers(self) -> int:
        """Each thread starts with this many. The loading warp counts as a whole warpgroup."""
        return min(248, 2**16 // (self.programs_per_sm * (2 * self.rows + 128)) // 8 * 8)

    @property
    def stages(self) -> int:
        room_bytes = 228 * 1024 // self.programs_per_sm - 1536
        return min(8, room_bytes // self._step_bytes)

    @property
    def _step_bytes(self) -> int:
        return _ROW_BYTES * self.rows + 2 * _GROUP * self.tokens

    def tiles(self, m: int, n: int) -> int:
        return math.ceil(m / self.tokens) * math.ceil(n / self.rows)

    def time_us(self, sms: int, gemm: Gemm, costs: TileCosts | None = None) -> float:
        """An SM's programs share its units, but each of them also takes its steps in turn."""
        c, outputs, groups = costs or costs_of("int4"), self.rows * self.tokens, _groups(gemm)
        programs, steps = self.tiles(gemm.m, gemm.n) * self.splits, math.ceil(groups / self.splits)
        on_busiest_sm = math.ceil(programs / sms)
        step_us = c.joined(
            self.rows / 64 * c.unpack_us,
            outputs * _GROUP / (c.tensor_share * MACS_PER_US),
            self._step_bytes / c.load_bytes_per_us,
        )
        shared_us = on_busiest_sm * (steps * step_us + outputs / c.stored_per_us)
        alone_us = steps * (step_us + c.step_us) + c.tile_us
        busy_us = c.joined(shared_us, math.ceil(on_busiest_sm / self.programs_per_sm) * alone_us)
        partial_outputs = (self.splits > 1) * self.splits * gemm.m * gemm.n
        return c.total_us(busy_us, gemm.n * groups * _ROW_BYTES, partial_outputs)


def _groups(gemm: Gemm) -> int:
    return math.ceil(gemm.k / _GROUP)


def int4_choices(gemm: Gemm) -> list[Int4Tile]:
    whole = min(max(_SHAPES), max(min(_SHAPES), 1 << (gemm.m - 1).bit_length()))
    return [
        Int4Tile(tokens, rows, programs, splits)
        for tokens in (whole, whole // 2)[: 1 + (whole >= 64)]
        for (rows, programs), splits in product(_SHAPES[tokens], _SPLITS)
        if splits == 1 or (splits <= _groups(gemm) and splits * gemm.m * gemm.n < 2**28)
    ]


@lru_cache(4096)
def fastest_int4_tile(sms: int, gemm: Gemm) -> Int4Tile:
    return min(int4_choices(gemm), key=lambda tile: tile.time_us(sms, gemm))
