"""The catalogue of ops: their sizes, FLOPs and least traffic. A new op is one class here."""

from dataclasses import MISSING, dataclass, fields
from typing import ClassVar, NamedTuple

from perfcalc.dtypes import DType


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


@dataclass(frozen=True, kw_only=True)
class Op:
    name: ClassVar[str]
    example: ClassVar[str]
    unit: ClassVar[str] = "vector"
    """The kind of unit that does its arithmetic."""
    choices: ClassVar[dict[str, tuple[str, ...]]] = {}

    @property
    def flops(self) -> int:
        raise NotImplementedError

    @property
    def elements_moved(self) -> int:
        """Each input read once and each output written once."""
        raise NotImplementedError

    def bytes_moved(self, dtype: DType) -> int:
        return dtype.bytes_of(self.elements_moved)

    @property
    def shape(self) -> str:
        """Its sizes as they are typed, without those left at their defaults."""
        return " ".join(
            f"{field.name}={getattr(self, field.name)}"
            for field in fields(self)
            if field.default is MISSING or getattr(self, field.name) != field.default
        )

    def __str__(self) -> str:
        return f"{self.name} {self.shape}"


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
        return self.gemm.flops

    @property
    def elements_moved(self) -> int:
        return self.gemm.operands + self.m * self.n


@dataclass(frozen=True, kw_only=True)
class RowWise(Op):
    """An op on `[m,n]` that gives `[m,n]`."""

    example = "m=8192 n=4096"
    flops_per_element: ClassVar[int]
    """An exponential, a tanh or a comparison counts as one."""

    m: int = 1
    n: int

    @property
    def elements(self) -> int:
        return self.m * self.n

    @property
    def flops(self) -> int:
        return self.flops_per_element * self.elements

    @property
    def elements_moved(self) -> int:
        return 2 * self.elements


@dataclass(frozen=True, kw_only=True)
class Gelu(RowWise):
    name = "gelu"
    example = "n=2^28"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"form": ("tanh", "erf")}
    flops_per_element = 9

    form: str = "tanh"

    @property
    def flops(self) -> int:
        return 5 * self.elements if self.form == "erf" else super().flops


class Softmax(RowWise):
    name = "softmax"
    flops_per_element = 5  # maximum, subtract, exponential, sum, scale


OPS: dict[str, type[Op]] = {op.name: op for op in (Matmul, Gelu, Softmax)}
