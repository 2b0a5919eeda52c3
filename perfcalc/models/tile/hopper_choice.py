"""Chooses which of our Hopper matmul kernels runs a given product, and on what tile."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.models.tile.block import Patch
from perfcalc.models.tile.cluster_tiles import ClusterTile, cluster_choices
from perfcalc.models.tile.hopper_time import STEP_BYTES, Tiling
from perfcalc.models.tile.tiled_gemm import USUAL_GROUP
from perfcalc.workloads.ops.matmul import Gemm

_HOPPER_TILE, _HOPPER_GROUP = Gemm(128, 256, 64), 12
_TOKENS = (16, 32, 48, 64, 80, 96, 128, 144, 160, 192, 256)
_MOST_SWAPPED_ROWS = {16: 1024, 8: 384}
# fp8 needs a second set of sums, to add up in fp32.
_MOST_FP8_OUTPUTS = 128 * 160
_STAGING_BYTES = 220 * 1024
_HANDOVER_STEPS, _FEWEST_HELPED_STEPS = 4, 16
_STRIP_WAVES = {1: 1, 2: 0.65, 4: 0.45}
"""A last wave takes this share of a full one's time, by the strips that its tiles are cut into."""
_MANY_WAVES = 4
"""Past this many waves, a ragged last wave costs less than a tile that needs more power."""
_FULL_SHARE = 0.96
"""If the large tiles fill their waves this well, narrower ones have nothing to gain."""


class SwappedConfig(NamedTuple):
    tokens: int
    """The tokens of a tile are a power of two, or the sum of two: Triton has no other shapes."""
    weights: int
    depth: int
    stages: int
    splits: int = 1


class Config(NamedTuple):
    tile: Gemm
    stages: int
    warps: int
    blocks_per_sm: int = 1
    group: int = USUAL_GROUP
    strips: int = 1
    """Each tile of the last wave is cut into this many strips."""
    helped_steps: int = 0
    """An idle program takes over this many steps of each tile in the last wave."""

    def grid(self, gemm: Gemm) -> Patch:
        return Patch(self.tile.m, self.tile.n).count_in(gemm)


Choice = Config | SwappedConfig | ClusterTile


def _swapped_choices(sms: int, gemm: Gemm, dtype: DType) -> Iterator[tuple[Choice, Tiling]]:
    steps = _steps(gemm, dtype)
    shares = [math.ceil(gemm.m / parts) for parts in (1, 2, 3, 4, 6, 8, 12)]
    widths = {
        min(t for t in _TOKENS if t >= s) for s in shares if s <= 256 and (s > 24 or s == gemm.m)
    }
    for tokens, weights in product(sorted(widths), (64, 128)):
        tiles = Patch(tokens, weights).count_in(gemm).outputs
        room = (_STAGING_BYTES) // ((tokens + weights) * STEP_BYTES)
        at_once = 2 if room >= 8 else 1  # longer steps wait less often, if four stages still fit
        if dtype.bits < 16 and tokens * weights > _MOST_FP8_OUTPUTS:
            continue
        for splits in {
            max(1, min(8, waves * sms // tiles, steps // at_once // 2)) for waves in (0, 1, 2)
        }:
            depth, stages = int(at_once * STEP_BYTES // dtype.size_bytes), min(8, room // at_once)
            tiling = Tiling("swapped", tokens, weights, tiles, steps, splits, at_once)
            tiling = tiling._replace(repeats=math.ceil(gemm.m / tokens))
            yield SwappedConfig(tokens, weights, depth, stages, splits), tiling


def _steps(gemm: Gemm, dtype: DType) -> int:
    return math.ceil(dtype.bytes_of(gemm.k) / STEP_BYTES)


def _large_choices(
    sms: int, gemm: Gemm, steps: int, most_strips: int = 4
) -> Iterator[tuple[Config, Tiling]]:
    """In a last wave, the programs with no tile take strips, or the ends of the others' sums."""
    tiles = Patch(*_HOPPER_TILE[:2]).count_in(gemm).outputs
    waves, left = divmod(tiles, sms)
    group = _HOPPER_GROUP if tiles > sms else sms  # a single wave needs no grouping
    config = Config(_HOPPER_TILE, stages=4, warps=8, group=group)
    if tiles > sms // 2:
        strips = next((count for count in (most_strips, 2) if 0 < left * count <= sms), 1)
        rounds = waves + (left > 0) * _STRIP_WAVES[strips]
        busy = min(1, tiles / sms)
        yield (
            config._replace(strips=strips),
            Tiling("strips", 128, 256, rounds * sms * busy, steps, rounds=rounds),
        )
    each = math.ceil(left / (sms - left))
    helped = (steps - _HANDOVER_STEPS * each) // (each + 1)
    if left > sms // 4 and helped >= _FEWEST_HELPED_STEPS:
        rounds, busy = waves + 1 - helped / steps, 1 if waves else min(1, 2 * left / sms)
        yield (
            config._replace(helped_steps=helped),
            Tiling("helped", 128, 256, rounds * sms * busy, steps, rounds=rounds),
        )


def choices_on_hopper(
    sms: int, gemm: Gemm, dtype: DType, may_cluster: bool = True
) -> dict[Choice, Tiling]:
    """The rows must suit TMA. If there is no choice, the plain persistent kernel runs.

    The clustered kernel has no activation, and needs NVRTC.
    """
    choices, steps = dict[Choice, Tiling](), _steps(gemm, dtype)
    if gemm.m <= _MOST_SWAPPED_ROWS.get(int(dtype.bits), 0) and gemm.m * gemm.n < 2**28:
        choices.update(_swapped_choices(sms, gemm, dtype))
    if dtype.bits == 16 and gemm.m > _HOPPER_TILE.m // 2:
        large = dict[Choice, Tiling](_large_choices(sms, gemm, steps))
        # A large matmul is limited by power, and this tile moves the fewest bytes.
        rounds = min((tiling.rounds for tiling in large.values()), default=0)
        is_full = gemm.m * gemm.n > _FULL_SHARE * math.prod(_HOPPER_TILE[:2]) * sms * rounds > 0
        if gemm.m > _MOST_SWAPPED_ROWS[16] and (rounds > _MANY_WAVES or is_full):
            return large
        choices.update(large)
    if dtype.bits <= 16 and may_cluster:
        if gemm.m < min(_TOKENS):  # TMA is slow past an edge, and a clustered tile overhangs less
            choices = {choice: tiling for choice, tiling in choices.items() if tiling.splits > 1}
        choices.update(cluster_choices(sms, gemm, dtype, steps))
    if dtype.bits < 16:
        return {c: t._replace(kernel=f"{t.kernel}_fp8") for c, t in choices.items()}
    return choices


@lru_cache(4096)
def gated_config(sms: int, gemm: Gemm, dtype: DType) -> Config | None:
    """Only the large kernel joins two products. A strip of it must hold 64 columns of each."""
    choices = _large_choices(sms, gemm, _steps(gemm, dtype), most_strips=2)
    if dtype.bits != 16 or gemm.m <= _HOPPER_TILE.m // 2:
        return None
    return min(choices, key=lambda each: each[1].rounds, default=(None,))[0]


@lru_cache(4096)
def fastest_on_hopper(
    sms: int, gemm: Gemm, dtype: DType, may_cluster: bool = True
) -> tuple[Choice, Tiling] | None:
    choices = choices_on_hopper(sms, gemm, dtype, may_cluster)
    read_bytes = dtype.bytes_of(gemm.operands)
    return min(choices.items(), key=lambda each: each[1].time_us(sms, read_bytes), default=None)
