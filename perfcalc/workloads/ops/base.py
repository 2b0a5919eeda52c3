"""An op declares its tensors and its FLOPs. Bytes and benchmark inputs follow from the tensors."""

import math
from dataclasses import Field, dataclass, fields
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
    """Its axes as they lie in memory, outermost first, if not row-major."""

    @property
    def bytes(self) -> int:
        return self.dtype.bytes_of(self.touched or math.prod(self.shape))


Tensors = tuple[Tensor, ...]


@cache
def sizes_of(name: str) -> dict[str, Field[Any]]:
    return {field.name: field for field in fields(OPS[name])}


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

    @property
    def elements_spilled(self) -> int:
        """Further traffic when each step is its own kernel and intermediates go through memory."""
        return 0

    def bytes_moved(self, dtype: DType) -> int:
        """Each input read once and each output written once."""
        known = vars(self).setdefault("_bytes", {})  # a fit asks a thousand times
        if dtype not in known:
            known[dtype] = sum([x.bytes for x in self.inputs(dtype) + self.outputs(dtype)])
        return int(known[dtype])

    def unfused_bytes(self, dtype: DType) -> int:
        return self.bytes_moved(dtype) + self.outputs(dtype)[0].dtype.bytes_of(
            self.elements_spilled
        )

    def _default(self, size: str, value: int) -> None:
        """Fills in a size whose default is another size. Until then it is 0."""
        if not getattr(self, size):
            object.__setattr__(self, size, value)

    @cached_property
    def shape(self) -> str:
        """Its sizes as they are typed, without those left at their defaults."""
        return " ".join(
            f"{name}={int(value) if value is True else value}"
            for name, field in sizes_of(self.name).items()
            if (value := getattr(self, name)) != field.default
        )

    def __str__(self) -> str:
        return f"{self.name} {self.shape}"
