"""Ops on `[m,n]`: element by element, or row by row."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import Differentiable, Op, Tensor, Tensors, hint


@dataclass(frozen=True, kw_only=True)
class RowWise(Differentiable):
    """An op on `[m,n]` that gives `[m,n]`."""

    example = "m=8192 n=4096"
    flops_per_element: ClassVar[int]
    """An exponential, a tanh or a comparison counts as one."""
    backward_flops_per_element: ClassVar[int]
    operands: ClassVar[tuple[str, ...]] = ("x",)
    parameters: ClassVar[tuple[str, ...]] = ()
    """The names of its parameters, which are vectors of length `n`."""
    spills: ClassVar[int] = 0
    """Further passes over `[m,n]`, unfused: a reduction makes one, and any other step two."""

    m: int = 1
    n: int

    @property
    def elements(self) -> int:
        return self.m * self.n

    @property
    def forward_flops(self) -> int:
        return self.flops_per_element * self.elements

    @property
    def backward_flops(self) -> int:
        return self.backward_flops_per_element * self.elements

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
    flops_per_element = backward_flops_per_element = 0


class Add(Elementwise):
    name = "add"
    flops_per_element, backward_flops_per_element = 1, 0
    operands = ("x", "other")


class Mul(Elementwise):
    name = "mul"
    flops_per_element, backward_flops_per_element = 1, 2
    operands = saved = ("x", "other")


class Relu(Elementwise):
    name = "relu"
    flops_per_element = backward_flops_per_element = 1
    saved = ("y",)


class Silu(Elementwise):
    name = "silu"
    flops_per_element, backward_flops_per_element = 4, 9  # negate, exponential, add, divide
    saved = ("x",)
    spills = 3  # the sigmoid is written and read, and x is read again


class SwiGlu(Elementwise):
    """The gated activation `silu(gate) * up`."""

    name = "swiglu"
    example = "m=8192 n=14336"
    flops_per_element, backward_flops_per_element = 5, 12
    operands = saved = ("gate", "up")
    spills = 2


@dataclass(frozen=True, kw_only=True)
class Gelu(Elementwise):
    name = "gelu"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"form": ("tanh", "erf")}
    flops_per_element, backward_flops_per_element = 9, 18
    saved = ("x",)
    spills = 16

    form: str = "tanh"

    @property
    def forward_flops(self) -> int:
        return 5 * self.elements if self.form == "erf" else super().forward_flops

    @property
    def elements_spilled(self) -> int:
        return 9 * self.elements if self.form == "erf" else super().elements_spilled


@dataclass(frozen=True, kw_only=True)
class Softmax(RowWise):
    name = "softmax"
    flops_per_element = 5  # maximum, subtract, exponential, sum, divide
    backward_flops_per_element = 4
    saved = ("y",)
    spills = 6

    is_log: bool = hint(False)
    is_multiplied: bool = hint(False)
    """PyTorch's backward pass first multiplies the gradient by the output, in another kernel."""

    @property
    def parts(self) -> tuple[Op, ...]:
        if not self.backward or self.is_log or self.is_multiplied:
            return (self,)
        return Mul(m=self.m, n=self.n), replace(self, is_multiplied=True)


class LayerNorm(RowWise):
    name = "layernorm"
    flops_per_element = 7  # sum, subtract, square, sum, scale, weight, bias
    backward_flops_per_element = 14
    saved = ("x", "weight")
    spills = 10
    parameters = ("weight", "bias")


class RmsNorm(RowWise):
    name = "rmsnorm"
    flops_per_element = 4  # square, sum, scale, weight
    backward_flops_per_element = 10
    saved = ("x", "weight")
    spills = 5
    parameters = ("weight",)


@dataclass(frozen=True, kw_only=True)
class Rope(RowWise):
    """Rotary embedding of `m` tokens, each with heads of `n` elements in all."""

    name = "rope"
    flops_per_element = backward_flops_per_element = 3
    saved = ("cos", "sin")
    spills = 8  # the halves are negated and joined, then two products and their sum

    head_dim: int = 0

    def __post_init__(self) -> None:
        self._default("head_dim", math.gcd(self.n, 128))
        if self.n % self.head_dim or self.head_dim % 2:
            raise InputError("head_dim must be even, and divide n")

    def inputs(self, dtype: DType) -> Tensors:
        angles = Tensor("cos", (self.m, self.head_dim // 2), dtype, has_gradient=False)
        return (*super().inputs(dtype), angles, angles._replace(name="sin"))


@dataclass(frozen=True, kw_only=True)
class Reduction(RowWise):
    """`[m,n]` to one value for each row; or, `over=m`, for each column."""

    choices: ClassVar[dict[str, tuple[str, ...]]] = {"over": ("n", "m")}
    flops_per_element, backward_flops_per_element = 1, 0

    over: str = "n"

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.m if self.over == "n" else self.n,), dtype),)


class Sum(Reduction):
    name = "sum"


class Mean(Reduction):
    name = "mean"


class Max(Reduction):
    name = "max"
    backward_flops_per_element = 1
    saved = ("x", "y")
