"""Ops on `[m,n]`: element by element, or row by row."""

from dataclasses import dataclass
from typing import ClassVar

from perfcalc.dtypes import DType
from perfcalc.workloads.ops.base import Op, Tensor, Tensors


@dataclass(frozen=True, kw_only=True)
class RowWise(Op):
    """An op on `[m,n]` that gives `[m,n]`."""

    example = "m=8192 n=4096"
    flops_per_element: ClassVar[int]
    """An exponential, a tanh or a comparison counts as one."""
    operands: ClassVar[tuple[str, ...]] = ("x",)
    parameters: ClassVar[tuple[str, ...]] = ()
    """Vectors of length `n`."""
    spills: ClassVar[int] = 0
    """Further passes over `[m,n]`, unfused: a reduction makes one, and any other step two."""

    m: int = 1
    n: int

    @property
    def elements(self) -> int:
        return self.m * self.n

    @property
    def flops(self) -> int:
        return self.flops_per_element * self.elements

    @property
    def extent(self) -> tuple[int, ...]:
        return (self.m, self.n)

    def inputs(self, dtype: DType) -> Tensors:
        whole = (Tensor(name, self.extent, dtype) for name in self.operands)
        return (*whole, *(Tensor(name, (self.n,), dtype) for name in self.parameters))

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", self.extent, dtype),)

    @property
    def elements_spilled(self) -> int:
        return self.spills * self.elements


class Elementwise(RowWise):
    example = "n=2^28"

    @property
    def extent(self) -> tuple[int, ...]:
        return (self.n,) if self.m == 1 else (self.m, self.n)


class Copy(Elementwise):
    name = "copy"
    flops_per_element = 0


class Add(Elementwise):
    name = "add"
    flops_per_element = 1
    operands = ("x", "other")


@dataclass(frozen=True, kw_only=True)
class Gelu(Elementwise):
    name = "gelu"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"form": ("tanh", "erf")}
    flops_per_element = 9
    spills = 16

    form: str = "tanh"

    @property
    def flops(self) -> int:
        return 5 * self.elements if self.form == "erf" else super().flops

    @property
    def elements_spilled(self) -> int:
        return 9 * self.elements if self.form == "erf" else super().elements_spilled


class Softmax(RowWise):
    name = "softmax"
    flops_per_element = 5  # maximum, subtract, exponential, sum, divide
    spills = 6


class LayerNorm(RowWise):
    name = "layernorm"
    flops_per_element = 7  # sum, subtract, square, sum, scale, weight, bias
    spills = 10
    parameters = ("weight", "bias")


class RmsNorm(RowWise):
    name = "rmsnorm"
    flops_per_element = 4  # square, sum, scale, weight
    spills = 5
    parameters = ("weight",)
