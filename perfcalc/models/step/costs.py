"""Prices a step: the one place where a list of ops gets its bounds and estimates."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

from perfcalc.dtypes import DTYPES
from perfcalc.hardware import fitted
from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.links import has_link
from perfcalc.models.predict.estimate import Estimate, estimate
from perfcalc.models.totals import largest_first
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.quantized import Moe
from perfcalc.workloads.weight_formats import parse_weight_format
from perfcalc.workloads.workload import OpCall

FP8 = DTYPES["fp8"]
_OVERHEAD_RANGE = (0.5, 2.0)  # assumed
_BOOST_SHARE = 0.8
"""A card that boosts past its rated clock can run in this share of its bound."""


class Cost(NamedTuple):
    """The time of all the calls of one op, or of some overhead that is no op."""

    name: str
    calls: int
    estimate_s: float = 0
    bound_s: float = 0
    limit: str | None = None
    call: OpCall | None = None
    each: Estimate | None = None
    """The estimate of one call. It is None if the op is not counted, or the chip not known."""

    @property
    def spent_s(self) -> float:
        """The measured time, or else the estimated one."""
        time_s = self.call.time_s if self.call else None
        return self.estimate_s if time_s is None else self.calls * time_s

    @property
    def range_s(self) -> tuple[float, float]:
        low, high = self.each.summed_range if self.each else _OVERHEAD_RANGE
        return max(self.bound_s, low * self.estimate_s), high * self.estimate_s

    def times(self, factor: float) -> "Cost":
        """Scales the estimate, but never below the bound."""
        return self._replace(estimate_s=max(self.bound_s, factor * self.estimate_s))

    def repeated(self, passes: int, in_turn: float) -> "Cost":
        """The cost of so many passes, which overlap so far as to take the time of `in_turn`."""
        estimate_s, bound_s = in_turn * self.estimate_s, in_turn * self.bound_s
        return self._replace(calls=passes * self.calls, estimate_s=estimate_s, bound_s=bound_s)


def unpriced(call: OpCall) -> Cost:
    return Cost(call.name or call.op.label, call.calls, call=call)


def total_s(costs: Iterable[Cost]) -> float:
    return sum(cost.estimate_s for cost in costs)


def range_s(costs: Iterable[Cost]) -> tuple[float, float]:
    lows_s, highs_s = zip(*(cost.range_s for cost in costs), strict=True)
    return sum(lows_s), sum(highs_s)


class Pricer:
    """Prices steps on one chip. A step or a search meets few ops many times, so they are cached."""

    def __init__(self, calibration: Calibration) -> None:
        self.calibration, self.chip = calibration, calibration.chip
        self.gpu = cache(partial(Gpu, self.chip, shares=calibration.shares))
        self._has_link = cache(partial(has_link, self.chip))
        self._known: dict[object, Estimate] = {}

    def costs(self, step: Sequence[OpCall], *, sustained: bool = False) -> list[Cost]:
        """With `sustained`, each phase repeats with no rest, up to the card's power limit."""
        # An op that crosses a link is bounded by that link, or not at all.
        known = [c.is_counted and (not c.in_step or self._has_link(c.op)) for c in step]
        found = iter(self._estimates(list(compress(step, known))))
        each = [next(found) if is_known else None for is_known in known]
        return [
            Cost(c.name or c.op.label, n, n * e.estimate_s, n * e.bound_s, e.limit, c, e)
            if e
            else unpriced(c)
            for c, e in zip(step, self._throttled(step, each) if sustained else each, strict=True)
            for n in [c.calls]
        ]

    def _estimates(self, calls: list[OpCall]) -> list[Estimate]:
        keys = [(call.op, call.dtype, call.in_step) for call in calls]
        new = {key: call for key, call in zip(keys, calls, strict=True) if key not in self._known}
        as_run = [call._replace(dtype=call.dtype_on(self.chip)) for call in new.values()]
        self._known.update(zip(new, estimate(as_run, self.chip, self.calibration), strict=True))
        for key, call in zip(new, as_run, strict=True):
            op = call.op
            if call.in_step and isinstance(op, Moe) and call.dtype == FP8 == op.stored(FP8).dtype:
                # A server can run any fp8 experts on the block-scaled kernel, if that is faster.
                blocks = replace(op, weight_dtype=parse_weight_format("fp8-block"))
                (other,) = estimate([call._replace(op=blocks)], self.chip, self.calibration)
                self._known[key] = min(self._known[key], other, key=lambda e: e.estimate_s)
        return [self._known[key] for key in keys]

    def _throttled(
        self, step: Sequence[OpCall], estimates: list[Estimate | None]
    ) -> list[Estimate | None]:
        """The busier a phase keeps the tensor cores, the further their clock falls."""
        priced = [(call, each) for call, each in zip(step, estimates, strict=True) if each]
        hot_s = largest_first((call.phase, call.calls * each.matrix_s) for call, each in priced)
        all_s = largest_first((call.phase, call.calls * each.estimate_s) for call, each in priced)
        power = fitted.power_limit()
        heat = {
            phase: min(1, hot_s[phase] / s / power.hot_share) ** 2 for phase, s in all_s.items()
        }
        return [
            each and each.throttled(power.added_time_share * heat[call.phase])
            for call, each in zip(step, estimates, strict=True)
        ]

    def at_peak_s(self, step: Iterable[OpCall]) -> float:
        """The time that the matrix FLOPs take at their peak. Over a step's time, it is the MFU."""
        nearest = cache(self.chip.nearest_dtype)
        products = (call for call in step if call.op.unit == "matrix")
        return sum(c.op.flops / self.gpu(nearest(c.dtype)).peak.flops_per_s for c in products)


def matrix_flops(step: Iterable[OpCall], *, unmasked: bool = False) -> int:
    """With `unmasked`, attention's masked scores count too, as in torch's FLOP counter."""
    ops = (call.op for call in step if call.op.unit == "matrix")
    return sum(
        (replace(op, causal=False) if unmasked and isinstance(op, Attention) else op).flops
        for op in ops
    )


def is_impossible(cost: Cost, chip: Chip) -> bool:
    """Whether an op was measured under its own bound, which means that its count is wrong."""
    call, each = cost.call, cost.each
    if not (
        call and each and call.time_s is not None and call.time_s < _BOOST_SHARE * each.bound_s
    ):
        return False
    if each.limit != "memory":
        return True
    # Inputs may still lie in the caches, and outputs may not have left them yet.
    cached_bytes = 2 * max(chip.get("l2.size", 0), chip.get("on_chip.cache", 0))
    uncached_s = (call.bytes - cached_bytes) / chip.need("memory.bandwidth")
    return bool(call.time_s < _BOOST_SHARE * uncached_s)
