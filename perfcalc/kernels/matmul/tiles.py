"""Chooses a matmul's tile with the `tile` model, and not by trying them."""

from functools import cache, lru_cache
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.hardware.catalogue import find_chip, load_chip, shipped_chips
from perfcalc.hardware.chip import Chip
from perfcalc.kernels.common.toolchain import GpuLimits, next_power_of_two
from perfcalc.models.tile.block import Patch
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.search import rank_tiles
from perfcalc.models.tile.tiled_gemm import USUAL_GROUP, TiledGemm
from perfcalc.workloads.ops.matmul import Gemm

_HOPPER_TILE, _HOPPER_GROUP = Gemm(128, 256, 64), 12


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
    return config_of(rank_tiles(setting, gemm, bulk_loads=persistent).plans[0])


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


def decode_config(gemm: Gemm, dtype: DType) -> Config | None:
    """A few rows only stream the weights, and narrow, deep tiles keep the most bytes in flight."""
    if gemm.m > _HOPPER_TILE.m // 2:
        return None
    tile = Gemm(max(16, next_power_of_two(gemm.m)), 32, min(256, int(512 // dtype.size_bytes)))
    return Config(tile, stages=4, warps=4, blocks_per_sm=2 if tile.m == 16 else 1)
