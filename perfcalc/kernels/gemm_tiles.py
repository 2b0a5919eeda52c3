"""Chooses a matmul's tile with the `tile` model, and not by trying them."""

from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.hardware.catalogue import find_chip, load_chip, shipped_chips
from perfcalc.hardware.chip import Chip
from perfcalc.kernels.toolchain import Gpu, next_power_of_two
from perfcalc.models.tile import Patch, Tile
from perfcalc.models.tile_chip import TileChip
from perfcalc.models.tiled_gemm import USUAL_GROUP, TiledGemm
from perfcalc.workloads.ops import Gemm

_TILES = ((128, 256), (128, 128), (128, 64), (64, 128), (64, 64), (32, 64), (16, 64), (16, 32))
_HOPPER_TILE, _HOPPER_GROUP = Gemm(128, 256, 64), 12
_BARRIER_BYTES = 1024


class Config(NamedTuple):
    tile: Gemm
    stages: int
    warps: int
    blocks_per_sm: int = 1
    group: int = USUAL_GROUP
    strips: int = 1
    """What each tile of the last wave is cut into."""

    def grid(self, gemm: Gemm) -> Patch:
        return Patch(self.tile.m, self.tile.n).count_in(gemm)


def config_of(plan: TiledGemm) -> Config:
    block = plan.block
    return Config(block.tile.shape, block.stages, block.warps, group=plan.group)


@cache
def _chip_like(gpu: Gpu) -> Chip:
    """Its own spec, or a relative's with its count of SMs and its shared memory."""
    chip = find_chip(gpu.name) if gpu.capability[0] else None
    if chip is None:
        capability = "{}.{}".format(*gpu.capability)
        relatives = (c for c in shipped_chips() if c.get("compute_capability") == capability)
        chip = next(relatives, None) or load_chip("a100")
    chip = chip.with_figure("cores", gpu.sms, "the device")
    return chip.with_figure("sm.smem_per_block", gpu.smem_per_block, "the device")


@lru_cache(4096)
def modelled_config(gpu: Gpu, gemm: Gemm, dtype: DType, persistent: bool) -> Config:
    """The best tile that fits, for the portable kernel or the plain persistent one."""
    chip = _chip_like(gpu)
    setting = TileChip(chip, dtype if dtype in chip.dtypes else chip.dtype())
    depth = int(128 // dtype.size_bytes)
    # fp8 keeps a second set of sums, and fp32 its operands, in registers.
    most_outputs = {"fp32": 64 * 128, "fp8": 128 * 128}.get(dtype.name, 128 * 256)
    plans = []
    for (m, n), k, stages in product(_TILES, (depth, depth // 2), (3, 4, 6, 2)):
        block = setting.block(Tile(Gemm(m, n, k), dtype), None, stages)
        block = replace(block, bulk_loads=persistent)
        staging_bytes = m * n // 2 * max(2, dtype.bits // 8) * persistent
        needed_bytes = block.smem_bytes + staging_bytes + _BARRIER_BYTES
        if m * n <= most_outputs and block.blocks_per_sm and needed_bytes <= gpu.smem_per_block:
            resident = min(block.blocks_per_sm, gpu.smem_per_block // needed_bytes)
            estimate_s = setting.plan(gemm, block).estimate_s
            plans.append((estimate_s, Config(block.tile.shape, stages, block.warps, resident)))
    return min(plans)[1]


def hopper_config(gpu: Gpu, gemm: Gemm, dtype: DType) -> Config | None:
    """For 16-bit work that can fill the chip with its one tile.

    A large matmul is limited by power, and 128x256 moves the fewest bytes that registers allow.
    """
    tiles = Patch(*_HOPPER_TILE[:2]).count_in(gemm).outputs
    if dtype.bits != 16 or gemm.m <= _HOPPER_TILE.m // 2 or 2 * tiles <= gpu.sms:
        return None
    strips = next((count for count in (4, 2) if 0 < tiles % gpu.sms * count <= gpu.sms), 1)
    group = _HOPPER_GROUP if tiles > gpu.sms else gpu.sms  # a single wave needs no grouping
    return Config(_HOPPER_TILE, stages=4, warps=8, group=group, strips=strips)


def decode_config(gemm: Gemm, dtype: DType) -> Config | None:
    """A few rows only stream the weights, and narrow, deep tiles keep the most bytes in flight."""
    if gemm.m > _HOPPER_TILE.m // 2:
        return None
    tile = Gemm(max(16, next_power_of_two(gemm.m)), 32, min(256, int(512 // dtype.size_bytes)))
    return Config(tile, stages=4, warps=4, blocks_per_sm=2 if tile.m == 16 else 1)
