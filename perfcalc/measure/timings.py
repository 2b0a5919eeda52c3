"""What timing gives. Plain values that need no torch, so that they pass between processes."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

MARKER = "spin_kernel"
"""The kernel of `torch.cuda._sleep`, by which a profiled program marks off its calls."""


class TimingMode(NamedTuple):
    warm: bool = False
    sustained: bool = False


class Ceiling(NamedTuple):
    rate: float
    """The rate is in bytes or FLOPs a second."""
    kernel: str


class LaunchSettings(NamedTuple):
    blocks: int
    threads: int
    registers: int
    smem_bytes: int
    local_bytes: int
    """A thread's local memory holds spilled registers, and arrays that did not fit in any."""


class CardState(NamedTuple):
    clock_hz: float
    power_w: float | None
    throttles: tuple[str, ...]


@dataclass
class Timing:
    """How one contender is timed, and what came of it."""

    method: str
    calls: int
    fallback_reason: str | None = None
    host_s: float | None = None
    launches: Sequence[LaunchSettings | None] | None = None
    samples_s: list[float] = field(default_factory=list)
    readings: list[CardState] = field(default_factory=list)

    @property
    def time_s(self) -> float:
        return statistics.median(self.samples_s)
