"""A step of a whole model: its ops in the order that they run, from a profile or a dry run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from perfcalc.workloads.workload import OPTIONS, OpCall


class Kernel(NamedTuple):
    start_us: float
    duration_us: float
    name: str
    blocks: int = 1
    bytes: int | None = None
    """Of a copy or a fill."""
    message: Mapping[str, Any] | None = None
    """Of a collective."""


class Entry(NamedTuple):
    """One call of one op."""

    label: str
    call: OpCall | None
    """None if its FLOPs and bytes are not known."""
    phase: str | None
    module: str | None
    kernels: tuple[Kernel, ...] = ()
    time_s: float | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """Calls that share it are one row of a report."""
        return (self.call[:2] if self.call else self.label), self.phase

    @property
    def record(self) -> dict[str, Any]:
        """The keys that name it in a report's row."""
        unknown = {
            "name": self.label,
            "op": self.label,
            **dict.fromkeys(("shape", "dtype", *OPTIONS)),
        }
        return (self.call.record if self.call else unknown) | {"phase": self.phase}

    @property
    def main_kernel(self) -> Kernel | None:
        return max(self.kernels, key=lambda kernel: kernel.duration_us, default=None)


def merged_calls(entries: Iterable[Entry]) -> list[OpCall]:
    """The counted ops, each once, with its mean time."""
    alike = defaultdict(list)
    for entry in entries:
        alike[entry.identity].append(entry)
    return [
        call._replace(calls=len(own), time_s=sum(e.time_s or 0 for e in own) / len(own) or None)
        for own in alike.values()
        if (call := own[0].call)
    ]


def module_label(classes: Sequence[str]) -> str | None:
    """The innermost module's class, under that of its parent. So all layers add up in one row."""
    return ".".join(classes[-2:]) or None
