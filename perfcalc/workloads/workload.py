"""The one record of work: every reader gives it, and every command takes it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.workloads.ops.base import Op

OPTIONS = ("bias", "layout")


class OpCall(NamedTuple):
    op: Op
    dtype: DType | None = None
    """None leaves it to `--dtype` or the chip."""
    calls: int = 1
    name: str | None = None
    phase: str | None = None
    time_s: float | None = None
    """Measured, for one call."""
    origin: str = "op"
    """Where an error about it points: a file and line."""
    module: str | None = None
    in_step: bool = False
    """It runs straight after the op that made its inputs, and its time leaves out the launch."""

    @property
    def label(self) -> str:
        return self.name or str(self.op)

    @property
    def bytes(self) -> int:
        assert self.dtype
        return self.op.bytes_moved(self.dtype)

    @property
    def record(self) -> dict[str, Any]:
        """The keys that name it in a report's row."""
        op, dtype = self.op, self.dtype and self.dtype.name
        record = {"name": self.label, "op": op.label, "shape": op.shape, "dtype": dtype}
        options = {key: getattr(op, key) if key in op.options else None for key in OPTIONS}
        return record | options | {"phase": self.phase, "calls": self.calls}


@dataclass
class Workload:
    calls: list[OpCall] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    chip: str | None = None
    """The one that its times were measured on."""
    is_cold: bool = True
    """Its times are of bursts from cold caches, as estimates are."""
