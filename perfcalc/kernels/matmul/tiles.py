"""Chooses a matmul's tile with a model, and not by trying them."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.hardware.catalogue import find_chip, load_chip, shipped_chips
from perfcalc.hardware.chip import Chip
from perfcalc.kernels.common.box_tiles import SHAPES, BoxTile
from perfcalc.kernels.common.toolchain import GpuLimits
from perfcalc.kernels.matmul.swapped import Config as SwappedConfig
from perfcalc.models.tile.block import Patch
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.hopper_time import STEP_BYTES, Tiling
from perfcalc.models.tile.search import rank_tiles
from perfcalc.models.tile.tiled_gemm import USUAL_GROUP, TiledGemm
from perfcalc.workloads.ops.matmul import Gemm

_HOPPER_TILE, _HOPPER_GROUP = Gemm(128, 256, 64), 12
_TOKENS = (16, 32, 48, 64, 80, 96, 128, 144, 160, 192, 256)
_MOST_SWAPPED_ROWS = {16: 1024, 8: 384}
_MOST_FP8_OUTPUTS, _MOST_FP8_BOX = (
    128 * 160,
    128 * 192,
)  # fp8 needs a second set of sums, to add up in fp32
_SPARE_BYTES = 7 * 1024
_STRIP_WAVES = {1: 1, 2: 0.65, 4: 0.45}
"""What a last wave costs, by the strips that its tiles are cut into."""
_MANY_WAVES = 4
"""Past this, a ragged last wave costs less than a tile that needs more power."""


class Config(NamedTuple):
    tile: Gemm
    stages: int
    warps: int
    blocks_per_sm: int = 1
    group: int = USUAL_GROUP
    strips: int = 1
    """What each tile of the last wave is cut into."""
    helped_steps: int = 0
    """Or the steps of each that a program with no tile takes over."""

    def grid(self, gemm: Gemm) -> Patch:
        return Patch(self.tile.m, self.tile.n).count_in(gemm)


Choice = Config | SwappedConfig | BoxTile


def config_of(plan: TiledGemm) -> Config:
    block = plan.block
    return Config(block.tile.shape, block.stages, block.warps, block.blocks_per_sm, plan.group)


@cache
def _chip_like(gpu: GpuLimits) -> Chip:
    """Its own spec, or a relative's with its count of SMs and its shared memory."""
    chip = find_chip(gpu.name) if gpu.capability[0] else None
    if chip is None:
        capability = "{}.{}".format(*gpu.capability)
        relatives = (c for c in shipped_chips() if c.get("compute_capability") == capability)
        chip = next(relatives, None) or load_chip("a100")
    chip = chip.with_figure("cores", gpu.sms, "the device")
    return chip.with_figure("sm.smem_per_block", gpu.smem_per_block, "the device")


@lru_cache(4096)
def modelled_config(gpu: GpuLimits, gemm: Gemm, dtype: DType, persistent: bool) -> Config:
    """The best tile that fits, for the portable kernel or the plain persistent one."""
    chip = _chip_like(gpu)
    # A chip's spec may lack the type: tiles are then sized as for one of the same width.
    alike = (kind for kind in chip.dtypes if kind.bits == dtype.bits)
    setting = TileChip(chip, dtype if dtype in chip.dtypes else next(alike, chip.dtype()))
    plans = rank_tiles(setting, gemm, bulk_loads=persistent).plans
    # The model sees little between 256x128 and 128x256, but with TMA the tall one is slower.
    return config_of(next(p for p in plans if not persistent or p.block.tile.shape.m <= 128))


def hopper_config(gpu: GpuLimits, gemm: Gemm, dtype: DType) -> Config | None:
    """For 16-bit work that can fill the chip with its one tile.

    A large matmul is limited by power, and 128x256 moves the fewest bytes that registers allow.
    """
    tiles = Patch(*_HOPPER_TILE[:2]).count_in(gemm).outputs
    if dtype.bits != 16 or gemm.m <= _HOPPER_TILE.m // 2 or 2 * tiles <= gpu.sms:
        return None
    strips = next((count for count in (4, 2) if 0 < tiles % gpu.sms * count <= gpu.sms), 1)
    group = _HOPPER_GROUP if tiles > gpu.sms else gpu.sms  # a single wave needs no grouping
    return Config(_HOPPER_TILE, stages=4, warps=8, group=group, strips=strips)


def _swapped_choices(gpu: GpuLimits, gemm: Gemm, dtype: DType) -> Iterator[tuple[Choice, Tiling]]:
    steps, kernel = _steps(gemm, dtype), "swapped" if dtype.bits == 16 else "swapped_fp8"
    shares = [math.ceil(gemm.m / parts) for parts in (1, 2, 3, 4, 6, 8, 12)]
    widths = {
        min(t for t in _TOKENS if t >= s) for s in shares if s <= 256 and (s > 24 or s == gemm.m)
    }
    for tokens, weights in product(sorted(widths), (64, 128)):
        tiles = Patch(tokens, weights).count_in(gemm).outputs
        room = (gpu.smem_per_block - _SPARE_BYTES) // ((tokens + weights) * STEP_BYTES)
        at_once = 2 if room >= 8 else 1  # longer steps wait less often, if four stages still fit
        if dtype.bits < 16 and tokens * weights > _MOST_FP8_OUTPUTS:
            continue
        for splits in {
            max(1, min(8, waves * gpu.sms // tiles, steps // at_once // 2)) for waves in (0, 1, 2)
        }:
            depth, stages = int(at_once * STEP_BYTES // dtype.size_bytes), min(8, room // at_once)
            tiling = Tiling(kernel, tokens, weights, tiles, steps, splits, at_once)
            yield SwappedConfig(tokens, weights, depth, stages, splits), tiling


def _steps(gemm: Gemm, dtype: DType) -> int:
    return math.ceil(dtype.bytes_of(gemm.k) / STEP_BYTES)


@lru_cache(4096)
def fastest_on_hopper(gpu: GpuLimits, gemm: Gemm, dtype: DType, has_epilogue: bool) -> Choice:
    """Which of our four kernels for aligned rows, with its tile."""
    choices, steps = dict[Choice, Tiling](), _steps(gemm, dtype)
    large = hopper_config(gpu, gemm, dtype)
    if gemm.m <= _MOST_SWAPPED_ROWS.get(int(dtype.bits), 0) and gemm.m * gemm.n < 2**28:
        choices.update(_swapped_choices(gpu, gemm, dtype))
    if large and (tiles := large.grid(gemm).outputs) > gpu.sms:
        last_wave = (tiles % gpu.sms > 0) * _STRIP_WAVES[large.strips]
        if tiles > _MANY_WAVES * gpu.sms and gemm.m > _MOST_SWAPPED_ROWS[16]:
            return large
        choices[large] = Tiling("strips", 128, 256, (tiles // gpu.sms + last_wave) * gpu.sms, steps)
    if dtype.bits <= 16 and gemm.m > 64 and not has_epilogue:
        shapes = (s for s in SHAPES if dtype.bits == 16 or 2 * math.prod(s) <= _MOST_FP8_BOX)
        for tile in (BoxTile((1, 1, rows), width) for rows, width in shapes):
            tiles = Patch(tile.rows, tile.width).count_in(gemm).outputs
            choices[tile] = Tiling("box", tile.rows, tile.width, tiles, steps)
    if not choices:
        return large or modelled_config(gpu, gemm, dtype, True)
    read_bytes = dtype.bytes_of(gemm.operands)
    return min(choices, key=lambda each: choices[each].time_us(gpu.sms, read_bytes))
