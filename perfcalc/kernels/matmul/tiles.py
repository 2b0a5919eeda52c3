"""Chooses a matmul's tile with a model, and not by trying them."""

from functools import cache, lru_cache

from perfcalc.dtypes import DType
from perfcalc.hardware.catalogue import find_chip, load_chip, shipped_chips
from perfcalc.hardware.chip import Chip
from perfcalc.kernels.common.toolchain import GpuLimits
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.hopper_choice import Config
from perfcalc.models.tile.search import plain_plan
from perfcalc.models.tile.tiled_gemm import TiledGemm
from perfcalc.workloads.ops.matmul import Gemm


def config_of(plan: TiledGemm) -> Config:
    block = plan.block
    return Config(block.tile.shape, block.stages, block.warps, block.blocks_per_sm, plan.group)


@cache
def _chip_like(gpu: GpuLimits) -> Chip:
    """Finds the GPU's spec or a relative's, and gives it the GPU's SMs and shared memory."""
    chip = find_chip(gpu.name) if gpu.capability[0] else None
    if chip is None:
        capability = "{}.{}".format(*gpu.capability)
        relatives = (c for c in shipped_chips() if c.get("compute_capability") == capability)
        chip = next(relatives, None) or load_chip("a100")
    chip = chip.with_figure("cores", gpu.sms, "the device")
    return chip.with_figure("sm.smem_per_block", gpu.smem_per_block, "the device")


@lru_cache(4096)
def modelled_config(gpu: GpuLimits, gemm: Gemm, dtype: DType, persistent: bool) -> Config:
    """Chooses the best tile that fits, for the portable kernel or the plain persistent one."""
    chip = _chip_like(gpu)
    # A chip's spec may lack the type: tiles are then sized as for one of the same width.
    alike = (kind for kind in chip.dtypes if kind.bits == dtype.bits)
    setting = TileChip(chip, dtype if dtype in chip.dtypes else next(alike, chip.dtype()))
    return config_of(plain_plan(setting, gemm, persistent))
