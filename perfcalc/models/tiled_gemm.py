"""A whole GEMM cut into blocks: quantization, traffic at each level, and a time to rank by."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from perfcalc.models.pipeline import Pipeline
from perfcalc.models.tile import Block, Patch
from perfcalc.workloads.ops import Gemm

NO_CLUSTER = Patch(1, 1)
USUAL_GROUP = 8
TIE = 1.02
"""The model cannot tell apart two estimates that are closer than this."""


class Gpu(NamedTuple):
    """Rates are for one SM, except the DRAM's."""

    sms: int
    flops_per_s: float
    smem_bytes_per_s: float
    l2_bytes_per_s: float
    l2_bytes: float
    dram_bytes_per_s: float
    latency_s: float


@dataclass(frozen=True)
class TiledGemm:
    gemm: Gemm
    block: Block
    reader: Patch
    """The outputs that share one read of shared memory: a warp's, or a warpgroup's."""
    gpu: Gpu
    cluster: Patch = NO_CLUSTER
    group: int = USUAL_GROUP
    """Blocks start down a column of this many tile rows, before they move across."""

    @cached_property
    def grid(self) -> Patch:
        return self.block.tile.patch.count_in(self.gemm)

    @property
    def tiles(self) -> int:
        return self.grid.outputs

    @property
    def k_steps(self) -> int:
        return -(-self.gemm.k // self.block.tile.shape.k)

    @property
    def tile_efficiency(self) -> float:
        """The share of the multiply-adds done that are not padding."""
        return self.gemm.macs / (self.tiles * self.k_steps * self.block.tile.shape.macs)

    @cached_property
    def slots(self) -> int:
        return self.gpu.sms * self.block.blocks_per_sm

    @property
    def waves(self) -> int:
        return -(-self.tiles // self.slots)

    @property
    def wave_efficiency(self) -> float:
        return self.tiles / (self.waves * self.slots)

    @property
    def wave(self) -> tuple[float, float]:
        """The rows and columns of tiles that run at the same time, on average."""
        running = min(self.slots, self.tiles)
        rows = max(min(self.group, self.grid.m, running), running / self.grid.n)
        return rows, running / rows

    def _operand_bytes(self, a_reads: float, b_reads: float) -> float:
        m, n, k = self.gemm
        return (m * a_reads + n * b_reads) * k * self.block.tile.dtype.size_bytes

    @property
    def l2_read_bytes(self) -> float:
        """Each cluster reads its rows of A and columns of B once, and multicasts them."""
        return self._operand_bytes(
            -(-self.grid.n // self.cluster.n), -(-self.grid.m // self.cluster.m)
        )

    @property
    def dram_read_bytes(self) -> float:
        """Blocks that run together share their reads. An operand is read again if L2 loses it."""
        (rows, columns), room = self.wave, self.gpu.l2_bytes
        a_share, b_share = rows / self.grid.m, columns / self.grid.n
        a_reads = 1 if self._operand_bytes(a_share, b_share) <= room else 1 / b_share
        b_reads = 1 if self._operand_bytes(a_share, 1) <= room else 1 / a_share
        return min(self._operand_bytes(a_reads, b_reads), self.l2_read_bytes)

    @property
    def dram_bytes(self) -> float:
        return self.dram_read_bytes + self.block.tile.dtype.bytes_of(self.gemm.m * self.gemm.n)

    @property
    def l2_hit_rate(self) -> float:
        return 1 - self.dram_read_bytes / self.l2_read_bytes

    @cached_property
    def slowdowns(self) -> dict[str, float]:
        """Factors that together turn the time at peak into the estimate."""
        tile, gpu = self.block.tile, self.gpu
        smem = max(
            1, gpu.flops_per_s / gpu.smem_bytes_per_s / self.reader.flops_per_byte(tile.dtype)
        )
        shared = Patch(tile.shape.m * self.cluster.m, tile.shape.n * self.cluster.n)
        transfer_s = tile.shape.flops / shared.flops_per_byte(tile.dtype) / gpu.l2_bytes_per_s
        loop = Pipeline(gpu.latency_s, transfer_s, smem * tile.shape.flops / gpu.flops_per_s)
        # Blocks on one SM share it, so the busiest SM's count of tiles sets the time.
        rounds = -(-self.tiles // gpu.sms)
        utilization = loop.utilization(min(self.block.blocks_per_sm, rounds) * self.block.stages)
        looping_s = rounds * self.k_steps * loop.compute_s / utilization
        store_s = tile.dtype.bytes_of(tile.patch.outputs) / gpu.l2_bytes_per_s
        sm_s = looping_s + self.waves * (gpu.latency_s + transfer_s + store_s)
        return {
            "padding": 1 / self.tile_efficiency,
            "idle SMs": rounds * gpu.sms / self.tiles,
            "shared-memory reads": smem,
            "L2 traffic": 1 / loop.max_utilization,
            "exposed latency": loop.max_utilization / utilization,
            "fill and store": sm_s / looping_s,
            "DRAM traffic": max(1, (gpu.latency_s + self.dram_bytes / gpu.dram_bytes_per_s) / sm_s),
        }

    @property
    def peak_s(self) -> float:
        return self.gemm.flops / (self.gpu.sms * self.gpu.flops_per_s)

    @property
    def estimate_s(self) -> float:
        return self.peak_s * math.prod(self.slowdowns.values())

    @property
    def main_loss(self) -> str:
        slowdowns = self.slowdowns  # when DRAM sets the time, the others cost nothing
        return (
            "DRAM traffic"
            if slowdowns["DRAM traffic"] > 1
            else max(slowdowns, key=slowdowns.__getitem__)
        )

    def main_loss_against(self, other: "TiledGemm") -> str:
        return max(self.slowdowns, key=lambda cause: self.slowdowns[cause] / other.slowdowns[cause])
