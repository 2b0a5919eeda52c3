"""The one record of work: every reader gives it, and every command takes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.custom import Uncounted
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear

OPTIONS = ("bias", "layout")


class Role(IntEnum):
    """The part of a model that an op belongs to, in the order that a token meets them."""

    EMBEDDING = 0
    LAYER = 1
    HEAD = 2
    LOSS = 3
    EXCHANGE = 4


class KernelRun(NamedTuple):
    """One kernel, copy or fill that a profiler saw on a device."""

    start_us: float
    duration_us: float
    name: str
    blocks: int = 1
    bytes: int | None = None
    """The size of a copy or a fill."""
    message: Mapping[str, Any] | None = None
    """The arguments that the profiler recorded for a collective."""
    stream: object = None
    correlation: object = None
    """The id that it shares with the call that launched it."""

    @property
    def end_us(self) -> float:
        return self.start_us + self.duration_us


class OpCall(NamedTuple):
    """An op with a data type and a number of calls. A step is a list of these, in running order."""

    op: Op
    dtype: DType | None = None
    """With no type here, `--dtype` or the chip decides."""
    calls: int = 1
    name: str | None = None
    phase: str | None = None
    time_s: float | None = None
    """The measured time of one call."""
    origin: str = "op"
    """The file and line that an error about this op points to."""
    module: str | None = None
    in_step: bool = False
    """The op runs straight after the one that made its inputs, so the L2 is warm."""
    role: Role = Role.LAYER
    kernels: tuple[KernelRun, ...] = ()
    source: str | None = None
    """The user's function that it came from, as `FILE:LINE FUNCTION`."""
    ranges: tuple[str, ...] = ()
    """The named ranges that it ran in, outermost first."""
    step: int | None = None
    rank: int = 0
    waiting_s: float = 0
    """The part of a collective's time that went on waiting for other ranks."""
    modules: tuple[str, ...] = ()
    """The classes of the modules that it ran in, outermost first."""
    sources: tuple[str, ...] = ()
    """The user's functions that led to it, outermost first."""

    @property
    def label(self) -> str:
        return self.name or str(self.op)

    @property
    def is_counted(self) -> bool:
        return not isinstance(self.op, Uncounted)

    @property
    def bytes(self) -> int:
        assert self.dtype
        return self.op.bytes_moved(self.dtype)

    def dtype_on(self, chip: Chip) -> DType:
        """The type that a chip runs it in. Weights too narrow for its units are unpacked."""
        is_unpacked = isinstance(self.op, QuantizedLinear | Moe) and self.dtype not in chip.dtypes
        return chip.dtype() if is_unpacked else chip.nearest_dtype(self.dtype)

    @property
    def identity(self) -> tuple[object, ...]:
        """Calls that share an identity are one row of a report."""
        return self.op, self.dtype, self.phase

    @property
    def main_kernel(self) -> KernelRun | None:
        return max(self.kernels, key=lambda kernel: kernel.duration_us, default=None)

    @property
    def record(self) -> dict[str, Any]:
        """The keys that name this call in a report's row."""
        op, dtype = self.op, self.dtype and self.dtype.name
        shape = op.shape if self.is_counted else None
        record = {"name": self.label, "op": op.label, "shape": shape, "dtype": dtype}
        options = {key: getattr(op, key) if key in op.options else None for key in OPTIONS}
        return record | options | {"phase": self.phase, "calls": self.calls}


@dataclass
class Workload:
    calls: list[OpCall] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    chip: str | None = None
    """The chip that the times were measured on."""
    is_cold: bool = True
    """The times are of bursts from cold caches, as estimates are."""
