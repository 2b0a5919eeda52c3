"""An op declares its tensors and its FLOPs. Bytes and benchmark inputs follow from the tensors."""

import math
from dataclasses import Field, dataclass, field, fields
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

from perfcalc.dtypes import DType

OPS: dict[str, type["Op"]] = {}


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: DType
    touched: float | None = None
    """The elements that the op reads, if not all."""
    order: tuple[int, ...] | None = None
    """The order of its axes in memory, outermost first, if it is not row-major."""
    indexes: int | None = None
    """The number of things that it chooses from, if it holds ids."""
    has_gradient: bool = True

    @property
    def bytes(self) -> int:
        return self.dtype.bytes_of(self.touched or math.prod(self.shape))


Tensors = tuple[Tensor, ...]


def hint(default: Any) -> Any:
    """A field that nobody types: how a library ran the op, which only its estimate depends on."""
    return field(default=default, metadata={"typed": False})


@cache
def sizes_of(name: str) -> dict[str, Field[Any]]:
    typed = (each for each in fields(OPS[name]) if each.metadata.get("typed", True))
    place = {"batch": -1, "backward": 1}
    return {each.name: each for each in sorted(typed, key=lambda f: place.get(f.name, 0))}


@dataclass(frozen=True, kw_only=True)
class Op:
    """A subclass that sets `name` is thereby known to every command. Its fields are its sizes."""

    name: ClassVar[str]
    example: ClassVar[str]
    unit: ClassVar[str] = "vector"
    """The kind of unit that does its arithmetic."""
    choices: ClassVar[dict[str, tuple[str, ...]]] = {}
    aliases: ClassVar[dict[str, str]] = {}
    """Other usual names of its sizes."""
    options: ClassVar[tuple[str, ...]] = ()
    """Fields that are keys of their own in a report's row, and stay out of `shape`."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            OPS[cls.name] = cls

    @property
    def flops(self) -> int:
        raise NotImplementedError

    def inputs(self, dtype: DType) -> Tensors:
        raise NotImplementedError

    def outputs(self, dtype: DType) -> Tensors:
        raise NotImplementedError

    def tensors(self, dtype: DType) -> Tensors:
        """All that it reads and writes."""
        return self.inputs(dtype) + self.outputs(dtype)

    @property
    def is_backward(self) -> bool:
        return False

    @property
    def parts(self) -> tuple["Op", ...]:
        """The ops that a library runs it as, one after another."""
        return (self,)

    @property
    def label(self) -> str:
        return self.name

    @property
    def elements_spilled(self) -> int:
        """Further traffic when each step is its own kernel and intermediates go through memory."""
        return 0

    def bytes_moved(self, dtype: DType) -> int:
        """The traffic when each input is read once and each output is written once."""
        known = vars(self).setdefault("_bytes", {})  # a fit asks a thousand times
        if dtype not in known:
            known[dtype] = sum([x.bytes for x in self.tensors(dtype)])
        return int(known[dtype])

    def unfused_bytes(self, dtype: DType) -> int:
        return self.bytes_moved(dtype) + self.outputs(dtype)[0].dtype.bytes_of(
            self.elements_spilled
        )

    def _default(self, size: str, value: int) -> None:
        """Fills in a size whose default is another size. Until then it is 0."""
        if not getattr(self, size):
            object.__setattr__(self, size, value)

    def _typed(self, options: bool) -> str:
        return " ".join(
            f"{name}={int(value) if value is True else value}"
            for name, size in sizes_of(self.name).items()
            if (value := getattr(self, name)) != size.default and (name in self.options) == options
        )

    @cached_property
    def shape(self) -> str:
        """The op's sizes as they are typed, without those left at their defaults."""
        return self._typed(options=False)

    def __str__(self) -> str:
        return f"{self.label} {self.shape} {self._typed(options=True)}".rstrip()


@dataclass(frozen=True, kw_only=True)
class Differentiable(Op):
    """An op that stands for its backward pass alone when `backward` is set.

    `inputs` and `outputs` are those of the forward pass either way.
    """

    saved: ClassVar[tuple[str, ...]] = ()
    """The tensors of the forward pass that the backward pass reads again."""

    backward: bool = False

    @property
    def forward_flops(self) -> int:
        raise NotImplementedError

    @property
    def backward_flops(self) -> int:
        return 2 * self.forward_flops

    @property
    def flops(self) -> int:
        return self.backward_flops if self.backward else self.forward_flops

    @property
    def is_backward(self) -> bool:
        return self.backward

    def tensors(self, dtype: DType) -> Tensors:
        inputs, outputs = self.inputs(dtype), self.outputs(dtype)
        if not self.backward:
            return inputs + outputs
        gradients = (
            Tensor(f"d{x.name}", x.shape, x.dtype.product, order=x.order)
            for x in outputs + inputs
            if x.has_gradient
        )
        return (*(x for x in inputs + outputs if x.name in self.saved), *gradients)
