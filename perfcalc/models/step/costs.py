"""Each op of a step with its bound and its estimate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.cache import EstimateCache
from perfcalc.models.predict.estimate import Estimate
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.step import Entry
from perfcalc.workloads.workload import OpCall


class Cost(NamedTuple):
    entry: Entry
    estimate: Estimate | None
    """None if the op is not counted, or the chip not known."""

    @property
    def estimate_s(self) -> float:
        return self.estimate.estimate_s if self.estimate else 0

    @property
    def spent_s(self) -> float:
        """Measured, or else estimated."""
        return self.estimate_s if self.entry.time_s is None else self.entry.time_s


class Pricer:
    """Estimates ops inside a step on one chip."""

    def __init__(self, chip: Chip, calibration: Calibration) -> None:
        self.chip = chip
        self.gpu = cache(partial(Gpu, chip, shares=calibration.shares))
        self.estimates = EstimateCache(chip, calibration, self._in_a_step).estimates

    def _in_a_step(self, call: OpCall) -> OpCall:
        return OpCall(call.op, self.chip.nearest_dtype(call.dtype), in_step=True)

    def total_s(self, calls: Sequence[OpCall]) -> float:
        return sum(each.estimate_s for each in self.estimates(calls))

    def costs(self, entries: Sequence[Entry]) -> list[Cost]:
        found = iter(self.estimates([entry.call for entry in entries if entry.call]))
        return [Cost(entry, next(found) if entry.call else None) for entry in entries]

    @property
    def graph_gap_s(self) -> float:
        return self.gpu(self.chip.dtype()).launch_s

    def at_peak_s(self, entries: Iterable[Entry]) -> float:
        """What the matrix FLOPs alone would take. Over a step's time, it is the MFU."""
        nearest = cache(self.chip.nearest_dtype)
        return sum(
            call.op.flops / self.gpu(nearest(call.dtype)).peak.flops_per_s
            for entry in entries
            if (call := entry.call) and call.op.unit == "matrix"
        )


def step_range(costs: Sequence[Cost]) -> tuple[float, float]:
    ranges = [(c.estimate_s, *c.estimate.summed_range) for c in costs if c.estimate]
    return sum(s * low for s, low, _ in ranges), sum(s * high for s, _, high in ranges)


def unmasked_flops(entries: Iterable[Entry]) -> int:
    """As torch's FLOP counter has it: attention's masked scores count too."""
    ops = (entry.call.op for entry in entries if entry.call and entry.call.op.unit == "matrix")
    return sum((replace(op, causal=False) if isinstance(op, Attention) else op).flops for op in ops)


def matrix_flops(entries: Iterable[Entry]) -> int:
    return sum(e.call.op.flops for e in entries if e.call and e.call.op.unit == "matrix")
