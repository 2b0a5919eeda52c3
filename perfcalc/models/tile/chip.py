"""A GPU as the tile models see it, and how a block's work is shared out on it."""

from functools import cached_property, partial
from typing import NamedTuple

from perfcalc import display
from perfcalc.errors import InputError
from perfcalc.models.gpu import LEVEL_KEYS, Gpu, sm_of
from perfcalc.models.occupancy import Sm
from perfcalc.models.roofline import Roof
from perfcalc.models.tile.block import WARPGROUP_WARPS, Block, Patch, Tile
from perfcalc.models.tile.tiled_gemm import NO_CLUSTER, USUAL_GROUP, TiledGemm
from perfcalc.workloads.ops.matmul import Gemm

_WARPGROUP_ROWS = 64
_USUAL_K_BYTES = 128  # one swizzled row of shared memory


class Level(NamedTuple):
    """A level of the hierarchy says who owns a patch, and where its operands come from."""

    name: str
    patch: Patch
    source: str


class TileChip(Gpu):
    @property
    def usual_k(self) -> int:
        return int(_USUAL_K_BYTES // self.dtype.size_bytes)

    @property
    def smem_per_block(self) -> float:
        return float(self.chip.need("sm.smem_per_block"))

    def fed_from(self, source: str) -> Roof | None:
        """Returns the whole chip's roof when fed from `source`. Registers always keep up."""
        level = {"DRAM": "dram", "L2": "l2", "shared memory": "smem"}.get(source)
        if level is None or (level == "l2" and self.chip.get(LEVEL_KEYS[level]) is None):
            return None
        return self.roof(level)

    @property
    def _uses_wide_mma(self) -> bool:
        return self.peak.unit == "matrix" and self.dtype.name != "fp64"

    @property
    def has_wgmma(self) -> bool:
        return self.chip.get("compute_capability") == "9.0" and self._uses_wide_mma

    @cached_property
    def _sm(self) -> Sm:
        return sm_of(self.chip)

    def compute_s(self, tile: Tile) -> float:
        return tile.shape.flops / self.core_flops_per_s

    def transfer_s(self, tile: Tile, level: str) -> float:
        return tile.stage_bytes / self.core_bytes_per_s(level)

    def plan(
        self,
        gemm: Gemm,
        block: Block,
        cluster: Patch = NO_CLUSTER,
        group: int = USUAL_GROUP,
        reader: Level | None = None,
    ) -> TiledGemm:
        reader = reader or self.reader(block)
        plan = partial(TiledGemm, gemm, block, reader.patch, self, cluster=cluster, group=group)
        if reader.name != "warp":
            return plan("asynchronous")
        return plan("old" if self.has_wgmma or block.tensor_memory_bytes else "plain")

    def block(
        self, tile: Tile, warps: int | None, stages: int, registers: int | None = None
    ) -> Block:
        tensor_memory = self.chip.get("sm.tensor_memory") if self._uses_wide_mma else None
        return Block(tile, warps or tile.usual_warps, stages, self._sm, tensor_memory, registers)

    def reader(self, block: Block) -> Level:
        """The tensor core itself reads shared memory on newer GPUs, and each warp on older ones."""
        patch, groups = block.tile.patch, block.warps // WARPGROUP_WARPS
        if patch.m % _WARPGROUP_ROWS == 0:
            if block.tensor_memory_bytes:
                return Level(
                    "tensor core", Patch(min(patch.m, 128), min(patch.n, 256)), "shared memory"
                )
            if self.has_wgmma and groups:
                across = max(1, groups // (patch.m // _WARPGROUP_ROWS))
                rows = Patch(_WARPGROUP_ROWS, max(1, min(patch.n // across, 256)))
                return Level("warpgroup", rows, "shared memory")
        if (piece := patch.split(block.warps)) is None:
            raise InputError(
                f"--warps: {block.warps} warps cannot share {display.shape(patch)} outputs "
                "equally; choose a number that divides them"
            )
        return Level("warp", piece, "shared memory")

    def innermost(self, warp: Patch, warp_size: int) -> Level | None:
        """A warp's registers feed an MMA instruction, or else each thread's own FMAs."""
        if self.peak.unit == "vector":
            return (patch := warp.split(warp_size)) and Level("thread", patch, "registers")
        is_small = self.dtype.name == "fp64" or not self.chip.at_least(7.5)
        return Level("MMA", Patch(8 if is_small else 16, 8), "registers")
