"""A whole GEMM cut into blocks: quantization, traffic at each level, and its time."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from perfcalc.hardware.fitted import triton_block
from perfcalc.models.gpu import Gpu
from perfcalc.models.loaded_memory import LINE_BYTES
from perfcalc.models.pipeline import Pipeline
from perfcalc.models.tile.block import WARPGROUP_WARPS, Block, Patch
from perfcalc.models.tile.block_time import BlockTime, overlapped
from perfcalc.workloads.ops.matmul import Gemm

NO_CLUSTER = Patch(1, 1)
USUAL_GROUP = 8
_L2_LATENCY_SHARE = 0.4  # of the idle latency of DRAM, as the pointer chase finds
_INSTRUCTION_K_BYTES = 32


@dataclass(frozen=True)
class TiledGemm:
    gemm: Gemm
    block: Block
    reader: Patch
    """The reader's outputs share one read of shared memory: a warp's, or a warpgroup's."""
    gpu: Gpu
    instruction: Literal["asynchronous", "old", "plain"] = "plain"
    """`old` is a warp's instruction on a GPU whose peak needs the asynchronous one."""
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
        """Returns the share of the multiply-adds done that are not padding."""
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
        """Returns the rows and columns of tiles that run at the same time, on average."""
        running = min(self.slots, self.tiles)
        rows = max(min(self.group, self.grid.m, running), running / self.grid.n)
        return rows, running / rows

    def _operand_bytes(self, a_reads: float, b_reads: float) -> float:
        m, n, k = self.gemm
        return (m * a_reads + n * b_reads) * k * self.block.tile.dtype.size_bytes

    @cached_property
    def l2_read_bytes(self) -> float:
        """Each cluster reads its rows of A and columns of B once, and multicasts them."""
        return self._operand_bytes(
            -(-self.grid.n // self.cluster.n), -(-self.grid.m // self.cluster.m)
        )

    @cached_property
    def dram_read_bytes(self) -> float:
        """Blocks that run together share their reads. An operand is read again if L2 loses it."""
        (rows, columns), room = self.wave, self.gpu.l2_bytes
        a_share, b_share = rows / self.grid.m, columns / self.grid.n
        a_reads = 1 if self._operand_bytes(a_share, b_share) <= room else 1 / b_share
        b_reads = 1 if self._operand_bytes(a_share, 1) <= room else 1 / a_share
        return min(self._operand_bytes(a_reads, b_reads), self.l2_read_bytes)

    @property
    def dram_bytes(self) -> float:
        return self.dram_read_bytes + self.block.tile.dtype.product.bytes_of(
            self.gemm.m * self.gemm.n
        )

    @property
    def l2_hit_rate(self) -> float:
        return 1 - self.dram_read_bytes / self.l2_read_bytes

    @property
    def _start_s(self) -> float:
        """A kernel starts with the gap after the last one, and a first wait for the L2."""
        return self.gpu.launch_s + _L2_LATENCY_SHARE * self.gpu.dram.idle_latency_s

    @property
    def _matrix_s(self) -> float:
        share = triton_block().old_mma_share if self.instruction == "old" else 1
        return self.block.tile.shape.flops / (share * self.gpu.core_flops_per_s)

    @property
    def _smem_s(self) -> float:
        tile = self.block.tile
        return (
            tile.shape.flops
            / self.reader.flops_per_byte(tile.dtype)
            / self.gpu.core_bytes_per_s("smem")
        )

    @property
    def _issue_s(self) -> float:
        block, tile, exposed = self.block, self.block.tile, 1.0
        if self.instruction == "asynchronous":
            readers = block.warps / WARPGROUP_WARPS
            each = tile.patch.outputs / self.reader.outputs / readers
            instructions = each * tile.dtype.bytes_of(tile.shape.k) / _INSTRUCTION_K_BYTES
            exposed = max(0, 1 - triton_block().queued_instructions / instructions)
        clocks = (
            triton_block().barrier_clocks
            + exposed * block.loads_per_thread * triton_block().load_issue_clocks
        )
        passes = triton_block().unpipelined_passes * (block.stages == 1)
        return (
            clocks / self.gpu.busy_clock_hz
            + passes * tile.stage_bytes / self.gpu.core_bytes_per_s("smem")
        )

    @cached_property
    def block_time(self) -> BlockTime:
        tile, gpu, steps = self.block.tile, self.gpu, self.k_steps
        is_short = tile.dtype.bytes_of(tile.shape.k) < LINE_BYTES
        bytes_per_s = self.gpu.core_bytes_per_s("l2") / (
            triton_block().half_line_cost if is_short else 1
        )
        transfer_s = tile.stage_bytes / bytes_per_s
        share = 1 - (1 - _L2_LATENCY_SHARE) * self.l2_hit_rate
        latency_s = (
            share * gpu.dram.idle_latency_s + triton_block().arrival_clocks / gpu.busy_clock_hz
        )
        stored_bytes = tile.dtype.product.bytes_of(self.gemm.m * self.gemm.n) / self.tiles
        ends_clocks = (
            triton_block().setup_clocks + stored_bytes / triton_block().store_bytes_per_clock
        )
        return BlockTime(
            steps,
            self.block.stages,
            Pipeline(latency_s, transfer_s, max(self._matrix_s, self._smem_s)),
            self._issue_s,
            ends_clocks / gpu.busy_clock_hz + min(self.block.stages, steps) * transfer_s,
            self.l2_read_bytes / (self.tiles * steps) / bytes_per_s,
            None if self.block.bulk_loads else tile.stage_bytes,
        )

    def _sms_s(self, block: BlockTime) -> float:
        full, rest = divmod(self.tiles, self.slots)
        last_s = block.wave_s(rest, self.gpu.sms) if rest else 0
        return full * block.wave_s(self.slots, self.gpu.sms) + last_s

    @property
    def _dram_s(self) -> float:
        return self.dram_bytes / self.gpu.dram.ceiling_bytes_per_s

    @property
    def peak_s(self) -> float:
        return self.gemm.flops / self.gpu.peak.flops_per_s

    @cached_property
    def estimate_s(self) -> float:
        return self._start_s + overlapped(self._sms_s(self.block_time), self._dram_s)

    @cached_property
    def slowdowns(self) -> dict[str, float]:
        """Returns the factors that turn the time at peak into the estimate, one for each cost."""
        real, gpu = self.block_time, self.gpu
        busiest_steps = -(-self.tiles // gpu.sms) * real.steps
        fed = real._replace(loop=Pipeline(0, 0, real.loop.compute_s), ends_s=0, l2_s=0)
        waiting = fed._replace(loop=replace(fed.loop, latency_s=real.loop.latency_s))
        times_s = {
            "": self.peak_s,
            "padding": self.peak_s / self.tile_efficiency,
            "idle SMs": busiest_steps * self.block.tile.shape.flops / self.gpu.core_flops_per_s,
            "a slower instruction": busiest_steps * self._matrix_s,
            "shared-memory reads": busiest_steps * real.loop.compute_s,
            "barriers and loads": self._sms_s(fed),
            "exposed latency": self._sms_s(waiting),
            "L2 traffic": self._sms_s(real._replace(ends_s=0)),
            "fill and store": self._sms_s(real),
            "DRAM traffic": self.estimate_s - self._start_s,
            "launch": self.estimate_s,
        }
        return {cause: after / before for (_, before), (cause, after) in pairwise(times_s.items())}

    @property
    def main_loss(self) -> str:
        """When the launch or DRAM sets the time, the other factors cost little."""
        sms_s = self._sms_s(self.block_time)
        if max(sms_s, self._dram_s) < self._start_s:
            return "launch"
        if self._dram_s > sms_s:
            return "DRAM traffic"
        return max(self.slowdowns, key=self.slowdowns.__getitem__)

    def main_loss_against(self, other: "TiledGemm") -> str:
        return max(self.slowdowns, key=lambda cause: self.slowdowns[cause] / other.slowdowns[cause])
