"""The arguments of a PyTorch op, as a profile or a dry run of a module shows them."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.custom import Streaming


class Operand(NamedTuple):
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: DType

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def axes(self) -> list[tuple[int, int]]:
        """Returns the stride and size of each axis that has more than one element."""
        return [pair for pair in zip(self.strides, self.shape, strict=True) if pair[1] > 1]

    @property
    def bytes(self) -> int:
        """An expanded axis is read once."""
        return self.dtype.bytes_of(math.prod(size for stride, size in self.axes if stride))

    @property
    def is_dense(self) -> bool:
        """A dense tensor fills one stretch of memory, in whatever order."""
        reach = 1
        for stride, size in sorted(self.axes):
            if stride != reach:
                return False
            reach *= size
        return True

    @property
    def innermost(self) -> int | None:
        """Returns the axis along which the tensor lies in memory, counted from the last as -1."""
        pairs = enumerate(zip(self.strides, self.shape, strict=True), -len(self.shape))
        return min(((s, a) for a, (s, size) in pairs if size > 1 and s), default=(0, None))[1]

    @property
    def is_channels_last(self) -> bool:
        """The strides tell the layout even where a plane has one element."""
        return len(self.shape) >= 4 and self.strides[1] == 1 and self.strides[-1] >= self.shape[1]

    @property
    def is_row_major(self) -> bool:
        return self.is_dense and self.axes == sorted(self.axes, reverse=True)


Arguments = tuple[Any, ...]
"""Each argument is an Operand, a tuple of them, a plain value, or None."""
Counted = tuple[Op, DType]
Rule = Callable[[str, Arguments], Counted | None]
RULES: dict[str, Rule] = {}
_MOVES = ("copy", "fill", "zero", "cat", "gather", "index", "index_select", "roll", "flip")


def rule(names: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def row_major(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def operands_in(arguments: Arguments) -> list[Operand]:
    flat = (x for each in arguments for x in (each if type(each) is tuple else [each]))
    return [x for x in flat if isinstance(x, Operand)]


def argument(arguments: Arguments, index: int | None, default: Any = None) -> Any:
    is_given = index is not None and index < len(arguments) and arguments[index] is not None
    return arguments[index or 0] if is_given else default


def rated(dtype: DType) -> DType:
    """Returns the type whose peak applies: vector units treat integers and flags like fp32."""
    return dtype if dtype.name in ("fp64", "fp32", "bf16", "fp16") else DTYPES["fp32"]


def streaming(
    name: str,
    pattern: str,
    shown: Sequence[Operand],
    moved: float,
    elements: int,
    rows: int = 0,
    turns: float = 0,
) -> Counted:
    """A streaming op is taken to do one FLOP for each element.

    `turns` stands for the elements in its time, where it has other work than theirs.
    """
    op = Streaming(
        called=name,
        flops=elements * (name not in _MOVES),
        bytes=max(1, round(moved)),
        pattern=pattern,
        elements=round(turns) or elements,
        rows=rows,
        shapes=tuple(dict.fromkeys(x.shape for x in shown[:3])),
    )
    return op, rated(shown[0].dtype)
