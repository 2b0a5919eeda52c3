"""Energy per multiply-add: the arithmetic, fetching its operands, and control."""

from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.models.systolic.schedule import ACCUMULATOR_BYTES, Array
from perfcalc.workloads.ops.matmul import Gemm

_FMA_ACCESSES = 4  # two inputs, and the accumulator in and out
_WARP_THREADS = 32
_WARPGROUP_WARPS = 4


class MacEnergy(NamedTuple):
    arithmetic_j: float
    operands_j: float
    control_j: float

    @property
    def total_j(self) -> float:
        return sum(self)


@dataclass(frozen=True)
class Engines:
    multiply_add_j: float
    instruction_j: float
    register_j: float
    smem_j_per_byte: float
    buffer_j_per_byte: float
    dram_j_per_byte: float
    element_bytes: float

    def weight_j(self, batch: int) -> float:
        """A weight comes from DRAM once, and the batch shares that cost."""
        return self.element_bytes * self.dram_j_per_byte / batch

    def scalar(self) -> MacEnergy:
        return MacEnergy(self.multiply_add_j, _FMA_ACCESSES * self.register_j, self.instruction_j)

    def ffma(self) -> MacEnergy:
        return self.scalar()._replace(control_j=self.instruction_j / _WARP_THREADS)

    def mma(self, shape: Gemm) -> MacEnergy:
        """Both inputs and the accumulator are in registers."""
        accesses = 1 / shape.n + 1 / shape.m + 2 / shape.k
        return MacEnergy(
            self.multiply_add_j, accesses * self.register_j, self.instruction_j / shape.macs
        )

    def wgmma(self, shape: Gemm) -> MacEnergy:
        """B comes straight from shared memory, and each of four warps issues the instruction."""
        registers_j = (1 / shape.n + 2 / shape.k) * self.register_j
        smem_j = self.element_bytes / shape.m * self.smem_j_per_byte
        control_j = _WARPGROUP_WARPS * self.instruction_j / shape.macs
        return MacEnergy(self.multiply_add_j, registers_j + smem_j, control_j)

    def systolic(self, array: Array, batch: int) -> MacEnergy:
        """An input serves a row of cells, a weight the batch, and a sum leaves once a column."""
        moved_bytes = self.element_bytes * (1 / array.columns + 1 / batch)
        moved_bytes += 2 * ACCUMULATOR_BYTES / array.rows
        control_j = self.instruction_j / (batch * array.cells)
        return MacEnergy(self.multiply_add_j, moved_bytes * self.buffer_j_per_byte, control_j)
