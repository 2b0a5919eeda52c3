"""The tiles of the matmul whose blocks share their loads in clusters."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.models.tile.hopper_time import STEP_BYTES, Tiling, resident_blocks
from perfcalc.workloads.ops.matmul import Gemm

_MOST_TOKENS = {
    16: {64: 256, 128: 256, 192: 200, 256: 192},
    8: {64: 208, 128: 208, 192: 128, 256: 96},
}
"""Registers allow this many tokens, by bits and weight rows. fp8 needs a second set of sums."""
_CLUSTERS = ((1, 1), (2, 1), (1, 2), (4, 1), (2, 2), (1, 4))
_WIDTHS_TRIED, _MOST_STAGES = 3, 12
_SMEM_BYTES, _BARRIER_BYTES = 227 * 1024, 16


class ClusterTile(NamedTuple):
    tokens: int
    weights: int
    across: int
    """A cluster has this many tiles with the same tokens."""
    down: int
    """A cluster has this many tiles with the same weights."""
    is_one_wave: bool
    """Each block has one tile, whose result can then leave through the stages' buffers."""

    @property
    def warpgroups(self) -> int:
        return 2 if self.weights == 256 else self.weights // 64

    @property
    def stages(self) -> int:
        return min(_MOST_STAGES, (_SMEM_BYTES - self._staging_bytes) // self._stage_bytes)

    @property
    def smem_bytes(self) -> int:
        return self.stages * self._stage_bytes + self._staging_bytes

    @property
    def _stage_bytes(self) -> int:
        return (self.tokens + self.weights) * STEP_BYTES + _BARRIER_BYTES

    @property
    def _staging_bytes(self) -> int:
        return 0 if self.is_one_wave else self.warpgroups * self.tokens * STEP_BYTES

    def blocks(self, m: int, n: int) -> int:
        down, across = -(-m // (self.tokens * self.down)), -(-n // (self.weights * self.across))
        return down * self.down * across * self.across


def cluster_choices(
    sms: int, gemm: Gemm, dtype: DType, steps: int
) -> Iterator[tuple[ClusterTile, Tiling]]:
    """For each height and cluster, only the few widths that fill the waves best are offered."""
    for weights, most in _MOST_TOKENS[int(dtype.bits)].items():
        widths = {8 * math.ceil(gemm.m / math.ceil(gemm.m / t) / 8) for t in range(8, most + 1, 8)}
        for across, down in _CLUSTERS:
            room, found = resident_blocks(sms, across * down), []
            for tokens in widths:
                tile = ClusterTile(tokens, weights, across, down, False)
                blocks = tile.blocks(gemm.m, gemm.n)
                tile = tile._replace(is_one_wave=blocks <= room)
                if tile.stages >= 3 and (down - 1) * tokens < gemm.m:
                    found.append((math.ceil(blocks / room) * (tokens + 32), tile, blocks))
            for _, tile, blocks in sorted(found)[:_WIDTHS_TRIED]:
                tiling = Tiling("clustered", *tile[:2], blocks, steps, cluster=(across, down))
                yield tile, tiling._replace(repeats=math.ceil(gemm.m / (tile.tokens * down)))
