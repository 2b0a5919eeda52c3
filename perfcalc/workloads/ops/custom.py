"""Any other op, known only by its FLOPs and bytes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from perfcalc import display, units
from perfcalc.dtypes import DType
from perfcalc.workloads.ops.base import Op, Tensor, Tensors, hint

BYTE = DType("byte", 8)
_UPDATE_PASSES = {"adam": 7, "sgd": 5, "adagrad": 5}
"""A fused optimizer reads the gradient, and reads and writes the weight and its state."""


def _whole(dimension: units.Dimension, *, allow_zero: bool) -> Callable[[object, str], int]:
    return lambda raw, where: math.ceil(
        units.parse_quantity(raw, dimension, where, allow_zero=allow_zero)
    )


@dataclass(frozen=True, kw_only=True)
class Custom(Op):
    name = "custom"
    example = "flops=1.4e11 bytes=96MiB"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"unit": ("matrix", "vector")}

    flops: int = field(default=0, metadata={"read": _whole(units.FLOPS, allow_zero=True)})
    bytes: int = field(metadata={"read": _whole(units.BYTES, allow_zero=False)})
    unit: str = "matrix"  # type: ignore[misc]
    called: str = hint("custom")

    @property
    def label(self) -> str:
        return self.called

    def inputs(self, dtype: DType) -> Tensors:
        return (Tensor("all", (self.bytes,), BYTE),)

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("none", (0,), BYTE),)


@dataclass(frozen=True, kw_only=True)
class Streaming(Custom):
    """An op of PyTorch's that is not in the catalogue, with how its kernel walks through memory."""

    unit: str = "vector"  # type: ignore[misc]
    pattern: str
    elements: int
    rows: int = 0
    """The number of independent rows of a reduction, which blocks can share out."""
    shapes: tuple[tuple[int, ...], ...] = ((),)
    """The shapes of its main tensors."""

    @cached_property
    def shape(self) -> str:
        return ", ".join(display.shape(each) or "1" for each in self.shapes)

    def __str__(self) -> str:
        return f"{self.called} {self.shape}"


@dataclass(frozen=True, kw_only=True)
class HostCopy(Streaming):
    """A copy between the host's memory and the device's, which its link bounds."""

    called: str = "host_copy"
    pattern: str = "transfer"
    is_pageable: bool


@dataclass(frozen=True)
class Uncounted(Op):
    """An op or a kernel whose FLOPs and bytes are not known."""

    called: str

    @property
    def label(self) -> str:
        return self.called

    def __str__(self) -> str:
        return self.called


def list_update(name: str, elements: int, dtype: DType, lists: int = 0) -> Streaming:
    """An op on `lists` lists of tensors, as optimizers use. Each list holds so many elements."""
    fused = next((n for key, n in _UPDATE_PASSES.items() if key in name), None)
    passes = fused or lists + (not name.endswith(("norm", "zero", "copy")))
    return Streaming(
        called=name.removeprefix("fused_"),
        flops=elements,
        bytes=max(1, passes * dtype.bytes_of(elements)),
        pattern="optimizer" if fused else "foreach",
        elements=elements,
        shapes=((elements,),),
    )
