"""Any other op, known only by its FLOPs and bytes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

from perfcalc import units
from perfcalc.dtypes import DType
from perfcalc.workloads.ops.base import Op, Tensor, Tensors

_BYTE = DType("byte", 8)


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
    called: str = field(default="custom", metadata={"typed": False})

    @property
    def label(self) -> str:
        return self.called

    def inputs(self, dtype: DType) -> Tensors:
        return (Tensor("all", (self.bytes,), _BYTE),)

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("none", (0,), _BYTE),)
