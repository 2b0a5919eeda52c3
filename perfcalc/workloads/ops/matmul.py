"""Matrix products."""

from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.workloads.ops.base import Op, Tensor, Tensors


class Gemm(NamedTuple):
    """The sizes of `x[m,k] @ w[n,k].T`."""

    m: int
    n: int
    k: int

    @property
    def macs(self) -> int:
        return self.m * self.n * self.k

    @property
    def flops(self) -> int:
        return 2 * self.macs

    @property
    def operands(self) -> int:
        return (self.m + self.n) * self.k


@dataclass(frozen=True)
class Matmul(Op):
    name = "matmul"
    example = "m=4096 n=4096 k=4096"
    unit = "matrix"

    m: int
    n: int
    k: int

    @property
    def gemm(self) -> Gemm:
        return Gemm(self.m, self.n, self.k)

    @property
    def flops(self) -> int:
        return 2 * self.m * self.n * self.k

    def inputs(self, dtype: DType) -> Tensors:
        return Tensor("x", (self.m, self.k), dtype), Tensor("w", (self.n, self.k), dtype)

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.m, self.n), dtype.product),)


class MatmulBiasGelu(Matmul):
    """The epilogue runs on the vector units, beside the matmul, and so adds no FLOPs to it."""

    name = "matmul_bias_gelu"

    def inputs(self, dtype: DType) -> Tensors:
        return (*super().inputs(dtype), Tensor("bias", (self.n,), dtype.product))

    @property
    def elements_spilled(self) -> int:
        return 4 * self.m * self.n  # the bias and the GELU each read and write the result
