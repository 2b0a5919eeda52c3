"""The one search for a matmul's tile: `perfcalc tile` shows it, and our kernels launch its pick."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from perfcalc.models.tile.block import Block, Patch, Tile
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.tiled_gemm import NO_CLUSTER, USUAL_GROUP, TiledGemm
from perfcalc.workloads.ops.matmul import Gemm

_ROWS, _COLUMNS = (16, 32, 64, 128, 256), (32, 64, 128, 256)
_STAGES = range(2, 8)
_FEWEST_OUTPUTS_FOR_EIGHT_WARPS = 64 * 64
_MOST_OUTPUTS = {"fp32": 128 * 128, "fp8": 128 * 128}


class Ranking(NamedTuple):
    plans: list[TiledGemm]
    """Returns the best plan for each `m × n`, fastest first. Those that spill come last."""
    too_large: list[Block]


def spills(block: Block) -> bool:
    """Triton also keeps fp32's operands in registers, and a second set of sums for fp8."""
    most_outputs = _MOST_OUTPUTS.get(block.tile.dtype.name, math.inf)
    return block.tile.patch.outputs > most_outputs and not block.tensor_memory_bytes


def candidates(setting: TileChip, stages: int | None, warps: int | None) -> Iterator[list[Block]]:
    """Returns every block that the search tries for each `m × n`, whether it fits or not."""
    depths = (setting.usual_k, setting.usual_k // 2, setting.usual_k * 2)
    for m, n in product(_ROWS, _COLUMNS):
        usual_warps = (8, 4) if m * n >= _FEWEST_OUTPUTS_FOR_EIGHT_WARPS else (4,)
        ways = product(depths, [warps] if warps else usual_warps, [stages] if stages else _STAGES)
        yield [setting.block(Tile(Gemm(m, n, k), setting.dtype), w, s) for k, w, s in ways]


def rank_tiles(
    setting: TileChip,
    gemm: Gemm,
    stages: int | None = None,
    warps: int | None = None,
    cluster: Patch = NO_CLUSTER,
    group: int = USUAL_GROUP,
    *,
    bulk_loads: bool = False,
) -> Ranking:
    found = Ranking([], [])
    for blocks in candidates(setting, stages, warps):
        blocks = [replace(block, bulk_loads=bulk_loads) for block in blocks]
        if not (fitting := [block for block in blocks if block.blocks_per_sm]):
            found.too_large.append(blocks[0])
        else:
            plans = (setting.plan(gemm, block, cluster, group) for block in fitting)
            found.plans.append(min(plans, key=lambda plan: plan.estimate_s))
    found.plans.sort(key=lambda plan: (spills(plan.block), plan.estimate_s))
    return found


def plain_plan(setting: TileChip, gemm: Gemm, has_tma: bool) -> TiledGemm:
    """Plans our plain Triton kernels. With TMA, 256x128 is slower than the model can see."""
    plans = rank_tiles(setting, gemm, bulk_loads=has_tma).plans
    return next(plan for plan in plans if not has_tma or plan.block.tile.shape.m <= 128)
