"""A GEMM tile: `m × n` outputs, fed `k` columns of each operand at a time."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.models.occupancy import Occupancy, Sm
from perfcalc.workloads.ops.matmul import Gemm

_BASE_REGISTERS, _REGISTERS_PER_LOAD = 26, 2.6  # fitted to what Triton's compiler allocates
_LOAD_BYTES, _BARRIER_BYTES = 16, 1024
REGISTER_BYTES = 4
WARPGROUP_WARPS = 4
_OUTPUTS_PER_WARP = 2048  # 64 accumulators a thread
_FEWEST_WARPS, _MOST_WARPS = 4, 8


class Patch(NamedTuple):
    """A patch is the outputs that one level of the hierarchy owns."""

    m: int
    n: int

    @property
    def outputs(self) -> int:
        return self.m * self.n

    @property
    def operands_per_mac(self) -> float:
        """A's elements are each used `n` times and B's `m` times."""
        return (self.m + self.n) / self.outputs

    def flops_per_byte(self, dtype: DType) -> float:
        return 2 * self.outputs / ((self.m + self.n) * dtype.size_bytes)

    def split(self, parts: int) -> "Patch | None":
        """Returns the squarest of `parts` equal pieces, if the patch divides evenly."""
        pieces = [
            Patch(self.m // down, self.n * down // parts)
            for down in range(1, parts + 1)
            if parts % down == 0 and self.m % down == 0 and self.n % (parts // down) == 0
        ]
        return min(pieces, key=sum, default=None)

    def count_in(self, gemm: Gemm) -> "Patch":
        """Counts the patches that cover the GEMM's outputs, down and across."""
        return Patch(-(-gemm.m // self.m), -(-gemm.n // self.n))

    def read_bytes(self, gemm: Gemm, dtype: DType) -> int:
        """Returns the bytes read if each patch reads its own rows of A and columns of B."""
        down, across = self.count_in(gemm)
        return dtype.bytes_of((gemm.m * across + gemm.n * down) * gemm.k)


@dataclass(frozen=True)
class Tile:
    shape: Gemm
    dtype: DType

    @property
    def patch(self) -> Patch:
        return Patch(self.shape.m, self.shape.n)

    @property
    def stage_bytes(self) -> int:
        return self.dtype.bytes_of(self.shape.operands)

    @property
    def flops_per_byte(self) -> float:
        return self.patch.flops_per_byte(self.dtype)

    @property
    def accumulator_bytes(self) -> int:
        return self.patch.outputs * max(REGISTER_BYTES, self.dtype.bytes_of(1))

    @property
    def usual_warps(self) -> int:
        return (
            _MOST_WARPS if self.patch.outputs >= _MOST_WARPS * _OUTPUTS_PER_WARP else _FEWEST_WARPS
        )

    def max_stages(self, smem_bytes: float) -> int:
        return int(smem_bytes // self.stage_bytes)


@dataclass(frozen=True)
class Block:
    """A block is a tile with the threads and buffers that compute it."""

    tile: Tile
    warps: int
    stages: int
    sm: Sm
    tensor_memory_bytes: float | None = None
    """Accumulators live in tensor memory, on an SM that has it."""
    given_registers: int | None = None
    bulk_loads: bool = False
    """TMA fetches its tiles, so its threads need no loads of their own."""

    @property
    def threads(self) -> int:
        return self.warps * self.sm.warp_size

    @property
    def smem_bytes(self) -> int:
        tile = self.tile  # with TMA, outputs leave through a buffer of half a tile
        staging_bytes = tile.dtype.product.bytes_of(tile.patch.outputs // 2) + _BARRIER_BYTES
        return self.stages * tile.stage_bytes + self.bulk_loads * staging_bytes

    @property
    def accumulators_per_thread(self) -> int:
        """Counts the accumulators that a thread keeps in registers."""
        if self.tensor_memory_bytes:
            return 0
        return math.ceil(self.tile.accumulator_bytes / REGISTER_BYTES / self.threads)

    @property
    def loads_per_thread(self) -> float:
        """Counts the loads that a thread issues in each step."""
        return 0 if self.bulk_loads else self.tile.stage_bytes / _LOAD_BYTES / self.threads

    @property
    def other_registers(self) -> int:
        """A thread's other registers are mostly an address and a mask for each load."""
        return round(_BASE_REGISTERS + _REGISTERS_PER_LOAD * self.loads_per_thread)

    @property
    def registers(self) -> int:
        return self.given_registers or self.accumulators_per_thread + self.other_registers

    @property
    def limits(self) -> dict[str, int]:
        limits = Occupancy(self.sm, self.threads, self.registers, self.smem_bytes).limits
        if self.tensor_memory_bytes:
            limits["tensor_memory"] = int(self.tensor_memory_bytes // self.tile.accumulator_bytes)
        return limits

    @cached_property
    def blocks_per_sm(self) -> int:
        return min(self.limits.values())

    @property
    def limiter(self) -> str:
        limits = self.limits
        return min(limits, key=limits.__getitem__)
