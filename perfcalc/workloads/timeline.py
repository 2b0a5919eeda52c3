"""What a profiler saw of one rank, in no format's own terms, and the same once it is joined up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from perfcalc.workloads.workload import KernelRun, OpCall


class SpanKind(IntEnum):
    """Of two spans with the same start and end, the one of the lower kind lies outside."""

    STEP = 0
    RANGE = 1
    MODULE = 2
    FUNCTION = 3
    OP = 4
    RUNTIME = 5
    OVERHEAD = 6


class Span(NamedTuple):
    """Something that a host thread was inside of for a while."""

    start_us: float
    end_us: float
    kind: SpanKind
    name: str
    number: Any = None
    """A step's number, a runtime call's correlation, or the id of an op and its backward."""
    recorded: Mapping[str, Any] | None = None
    """An op's arguments. All spans of the same op and arguments share one object."""


class Card(NamedTuple):
    name: str | None = None
    sms: int = 0
    memory_bytes: float = 0
    is_past_ampere: bool = False


@dataclass
class Timeline:
    """One device's events, and the spans of each thread in the process that drove it."""

    kernels: list[KernelRun]
    threads: Mapping[object, list[Span]]
    card: Card = field(default_factory=Card)
    rank: int | None = None
    world_size: int | None = None
    is_pytorchs: bool = False
    """PyTorch's profiler recorded it. That is the one whose cost to the host has been measured."""
    warnings: list[str] = field(default_factory=list)


class Frame(NamedTuple):
    """One call of a user's function."""

    source: str
    start_us: float
    end_us: float
    caller: "Frame | None"


class Place(NamedTuple):
    """The function, ranges, modules and op that the host was in."""

    source: str | None = None
    ranges: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    phase: str = "forward"
    step: int | None = None
    frame: Frame | None = None
    is_launching: bool = False
    """The host is in PyTorch's autograd, optimizer or compiled code, on its way to a launch."""
    sources: tuple[str, ...] = ()
    op: Span | None = None

    @property
    def innermost_range(self) -> str | None:
        return self.ranges[-1] if self.ranges else None


def is_compiled(ranges: tuple[str, ...]) -> bool:
    """Whether one of these ranges is the mark of a graph that torch.compile made."""
    return any(name.startswith("## Call CompiledFxGraph") for name in ranges)


class RuntimeCall(NamedTuple):
    """A call into CUDA or HIP that launches kernels, waits for them, or allocates."""

    start_us: float
    end_us: float
    name: str
    place: Place
    kernels: tuple[KernelRun, ...] = ()
    waits: bool = False
    allocates: bool = False


class HostActivity(NamedTuple):
    """The events of the thread that drove a device, with those of its backward thread."""

    calls: list[RuntimeCall]
    changes: list[tuple[float, Place]]
    """The times at which its place changed."""
    spans: list[Span]
    steps: list[Span]


class Rank(NamedTuple):
    number: int
    calls: list[OpCall]
    host: HostActivity
    timeline: Timeline
