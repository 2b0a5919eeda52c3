"""Work set under the roof of the unit that does it, fed from one level of memory."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.roofline import Roof
from perfcalc.workloads.workload import OpCall


class Placed(NamedTuple):
    gpu: Gpu
    level: str
    roof: Roof
    name: str
    flops_per_byte: float
    flops: float | None = None
    bytes: float | None = None
    call: OpCall | None = None
    measured_flops_per_s: float | None = None

    @property
    def bound_flops_per_s(self) -> float:
        return self.roof.bound_flops_per_s(self.flops_per_byte)

    @property
    def limit(self) -> str:
        return self.roof.limit(self.flops_per_byte)

    @property
    def bound_s(self) -> float | None:
        return self.roof.bound_s(self.flops or 0, self.bytes) if self.bytes else None


def place(calls: Iterable[OpCall], chip: Chip, level: str) -> Iterator[Placed]:
    gpu_for = cache(partial(Gpu, chip))
    for call in calls:
        gpu, flops, moved = gpu_for(call.dtype, call.op.unit), call.op.flops, call.bytes
        yield Placed(gpu, level, gpu.roof(level), call.label, flops / moved, flops, moved, call)


class Total(NamedTuple):
    total_bound_s: float
    average_bound_s: float
    """If arithmetic and traffic could overlap across the whole list."""


def total_of(placed: Sequence[Placed]) -> Total:
    compute_s = sum(each.roof.compute_s(each.flops or 0) for each in placed)
    memory_s = sum(each.roof.memory_s(each.bytes or 0) for each in placed)
    return Total(sum(each.bound_s or 0 for each in placed), max(compute_s, memory_s))
