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
    time_s: float | None = None

    def timed(self, time_s: float | None) -> "Placed":
        rate = self.flops / time_s if self.flops and time_s else None
        return self._replace(time_s=time_s, measured_flops_per_s=rate)

    @property
    def calls(self) -> int:
        return self.call.calls if self.call else 1

    @property
    def fraction_of_bound(self) -> float | None:
        if self.time_s and self.bound_s:
            return self.bound_s / self.time_s
        return self.measured_flops_per_s and self.measured_flops_per_s / self.bound_flops_per_s

    @property
    def unfused_bytes(self) -> int | None:
        op = self.call and self.call.op
        if not op or op.is_backward:
            return None
        is_on_chip = self.bytes != op.bytes_moved(self.gpu.dtype)
        return int(self.bytes or 0) if is_on_chip else op.unfused_bytes(self.gpu.dtype)

    @property
    def unfused_bound_s(self) -> float | None:
        moved = self.unfused_bytes
        return self.roof.bound_s(self.flops, moved) if self.flops and moved else None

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
        moved = gpu.dram_bytes(call.op) if level == "dram" else moved
        roof = gpu.roof_of(call.op, level)
        placed = Placed(gpu, level, roof, call.label, flops / moved, flops, moved, call)
        yield placed.timed(call.time_s) if call.time_s else placed


class Total(NamedTuple):
    total_bound_s: float
    average_bound_s: float
    """Returns the bound if arithmetic and traffic could overlap across the whole list."""


def total_of(placed: Sequence[Placed]) -> Total:
    compute_s = sum(each.calls * each.roof.compute_s(each.flops or 0) for each in placed)
    memory_s = sum(each.calls * each.roof.memory_s(each.bytes or 0) for each in placed)
    return Total(sum(each.calls * (each.bound_s or 0) for each in placed), max(compute_s, memory_s))
