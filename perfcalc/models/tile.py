"""A GEMM tile: `m × n` outputs, fed `k` columns of each operand at a time."""

from dataclasses import dataclass

from perfcalc.dtypes import DType
from perfcalc.workloads.ops import Gemm


@dataclass(frozen=True)
class Tile:
    shape: Gemm
    dtype: DType

    @property
    def stage_bytes(self) -> int:
        return self.dtype.bytes_of(self.shape.operands)

    @property
    def flops_per_byte(self) -> float:
        return self.shape.flops / self.stage_bytes

    def max_stages(self, smem_bytes: float) -> int:
        return int(smem_bytes // self.stage_bytes)


def operands_per_mac(shape: Gemm) -> float:
    """A's elements are each used `n` times and B's `m` times."""
    return shape.operands / shape.macs
