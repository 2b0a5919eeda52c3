"""What the ops of a pass take when they follow one another, with no rest between passes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from perfcalc.dtypes import DTYPES
from perfcalc.hardware.borrowing import Calibration
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.cache import EstimateCache
from perfcalc.models.predict.estimate import Estimate
from perfcalc.workloads.llm.ops import unavoidable_work
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.weight_formats import parse_weight_format
from perfcalc.workloads.workload import OpCall

FP8 = DTYPES["fp8"]
WARM_SHARE = 0.7
"""Of its time from cold caches, what an op on activations takes when they are still in the L2."""
SUSTAINED_LOSS = 0.17
"""What a compute-bound matmul loses once the card has settled at its power limit."""
HOT_SHARE = 0.65
"""Of a pass's time, what its matmuls must fill for the card to get there."""
_OVERHEAD_RANGE = (0.5, 2.0)  # assumed


class Cost(NamedTuple):
    """Of all the calls of one op in a pass, or of some overhead that is no op."""

    name: str
    calls: int
    estimate_s: float
    bound_s: float
    limit: str
    call: OpCall | None = None
    alone: Estimate | None = None
    """Of one call, by itself."""
    full_power_s: float = 0

    @property
    def range_s(self) -> tuple[float, float]:
        low, high = self.alone.summed_range if self.alone else _OVERHEAD_RANGE
        return max(self.bound_s, low * self.estimate_s), high * self.estimate_s

    def times(self, factor: float) -> "Cost":
        """Its estimate by that factor, down to its bound."""
        return self._replace(estimate_s=max(self.bound_s, factor * self.estimate_s))

    def repeated(self, passes: int, in_turn: float) -> "Cost":
        """In so many passes, which overlap so far as to take the time of `in_turn`."""
        estimate_s, bound_s = in_turn * self.estimate_s, in_turn * self.bound_s
        return self._replace(calls=passes * self.calls, estimate_s=estimate_s, bound_s=bound_s)


def total_s(costs: Iterable[Cost]) -> float:
    return sum(cost.estimate_s for cost in costs)


def range_s(costs: Iterable[Cost]) -> tuple[float, float]:
    lows_s, highs_s = zip(*(cost.range_s for cost in costs), strict=True)
    return sum(lows_s), sum(highs_s)


def _with_block_scales(call: OpCall) -> OpCall:
    """That kernel can run any fp8 experts, and on Hopper is several times as fast as their own."""
    if isinstance(op := call.op, Moe) and call.dtype == FP8 == op.stored(FP8).dtype:
        return call._replace(op=replace(op, weight_dtype=parse_weight_format("fp8-block")))
    return call


class PassTimer:
    """For one chip."""

    def __init__(self, calibration: Calibration) -> None:
        self._calibration, chip = calibration, calibration.chip
        self._gpu = cache(partial(Gpu, chip, shares=calibration.shares))
        self._estimates = EstimateCache(chip, calibration).estimates

    def costs(self, calls: Sequence[OpCall]) -> list[Cost]:
        found = map(self._estimates, (calls, list(map(_with_block_scales, calls))))
        costs = [
            self._cost(call, min(ways, key=lambda way: way.estimate_s))
            for call, *ways in zip(calls, *found, strict=True)
        ]
        # `predict` is about bursts, in which a card does not get to its power limit.
        hot_share = sum(cost.full_power_s for cost in costs) / (total_s(costs) or 1)
        loss = SUSTAINED_LOSS * min(1, hot_share / HOT_SHARE) ** 2
        return [
            c._replace(estimate_s=c.estimate_s + loss * c.full_power_s * self._is_cool(c))
            for c in costs
        ]

    def _is_cool(self, cost: Cost) -> bool:
        """Published times were taken with no rest, and have that loss in them already."""
        is_published = cost.call and isinstance(cost.call.op, Moe | QuantizedLinear)
        return not is_published and self._calibration.is_from_bursts

    def _cost(self, call: OpCall, alone: Estimate) -> Cost:
        op, count, gpu = call.op, call.calls, self._gpu(call.dtype)
        if isinstance(op, Collective):  # other work could hide it, so it adds nothing to the bound
            return Cost(call.label, count, count * alone.estimate_s, 0, "link", call, alone)
        roof, (flops, stored) = gpu.roof_of(op), unavoidable_work(call)
        bound_s, busy_s = roof.bound_s(flops, stored), gpu.reachable.compute_s(flops)
        # Any op at least finds its first input in the L2, which saves one wait for DRAM.
        time_s = alone.estimate_s - gpu.dram.idle_latency_s
        if op.unit == "vector" and 2 * call.bytes < gpu.l2_bytes:
            time_s = alone.estimate_s * WARM_SHARE
        limit = "compute" if roof.compute_s(flops) > roof.memory_s(stored) else "memory"
        limit = "launch" if max(bound_s, alone.bound_s) < gpu.launch_s else limit
        if isinstance(op, Moe):  # its bound reads the fewest experts, and a real batch reads more
            limit = "compute" if 2 * busy_s > time_s else "memory"
        time_s = max(time_s, busy_s, bound_s)
        totals_s, hot_s = (count * time_s, count * bound_s), count * busy_s * (limit == "compute")
        return Cost(call.label, count, *totals_s, limit, call, alone, hot_s)
