"""A decoder on some chips: what it holds, and what a pass takes."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.hardware.calibration import Calibration
from perfcalc.hardware.chip import Chip
from perfcalc.models.chip_rates import memory_roof
from perfcalc.models.library.forecast import Forecast, forecast
from perfcalc.models.library.machine import machine_of
from perfcalc.workloads.passes import (
    Call,
    Pass,
    Types,
    kv_share,
    splits_evenly,
    weight_bytes_per_chip,
)
from perfcalc.workloads.weights import Weights

WARM_SHARE = 0.7
"""Of its time from cold caches, what an op on activations takes when they are still in the L2."""
SUSTAINED_LOSS = 0.17
"""What a compute-bound matmul loses once the card has settled at its power limit."""
HOT_SHARE = 0.65
"""Of a pass's time, what its matmuls must fill for the card to get there."""
ALL_REDUCE_S = 5e-6
"""Assumed: an all-reduce of almost nothing."""
LINK_SHARE = 0.75
"""Assumed: of a link's bandwidth, what an all-reduce reaches."""


class Cost(NamedTuple):
    """Of all the calls of one op in a pass."""

    name: str
    calls: int
    estimate_s: float
    bound_s: float
    limit: str
    call: Call | None = None
    forecast: Forecast | None = None


@dataclass(frozen=True)
class Server:
    chip: Chip
    calibration: Calibration
    weights: Weights
    types: Types
    context: int
    memory_fraction: float

    @property
    def room_bytes(self) -> float:
        return self.memory_fraction * float(self.chip.need("memory.size"))

    @property
    def sequence_bytes(self) -> int:
        return self.types.kv.bytes_of(self.weights.decoder.kv_elements(self.context))

    def bytes_per_chip(self, tp: int, batch: int) -> float:
        cache_bytes = batch * self.sequence_bytes * kv_share(self.weights.decoder, tp)
        return weight_bytes_per_chip(self.weights, tp) + cache_bytes

    def max_batch(self, tp: int) -> int:
        free_bytes = self.room_bytes - self.bytes_per_chip(tp, 0)
        return max(0, int(free_bytes / (self.sequence_bytes * kv_share(self.weights.decoder, tp))))

    def min_tp(self, batch: int) -> int | None:
        decoder = self.weights.decoder
        counts = (tp for tp in range(1, min(decoder.heads, 1024) + 1) if splits_evenly(decoder, tp))
        return next((tp for tp in counts if batch <= self.max_batch(tp)), None)

    def chips_needed(self, batch: int) -> int:
        """However they are joined, with nothing held twice."""
        return math.ceil(self.bytes_per_chip(1, batch) / self.room_bytes)

    def prefill(self, tp: int, batch: int, prompt: int) -> list[Cost]:
        return self._costs(Pass(self.weights, self.types, tp, batch, prompt, prompt))

    def decode(self, tp: int, batch: int) -> list[Cost]:
        """The last token's step, with the cache full."""
        return self._costs(Pass(self.weights, self.types, tp, batch, 1, self.context))

    def _costs(self, step: Pass) -> list[Cost]:
        calls, by_width = step.calls(), defaultdict(list)
        for call in calls:
            by_width[call.weight_bytes].append(call)
        found: dict[Call, Forecast] = {}
        for width, own in by_width.items():
            works = [(call.op, call.dtype) for call in own]
            found |= dict(
                zip(own, forecast(works, self.chip, self.calibration, width), strict=True)
            )
        costs = self._heated([self._cost(call, found[call]) for call in calls])
        return [*costs, self._all_reduces(step)] if step.tp > 1 else costs

    def _cost(self, call: Call, found: Forecast) -> Cost:
        roof = memory_roof(self.chip, self.chip.peak(call.dtype), None)
        machine = machine_of(self.chip, call.dtype, "matrix")
        bound_s = roof.bound_s(call.flops, call.kept_bytes)
        is_warm = (
            call.op.unit == "vector" and 2 * call.op.bytes_moved(call.dtype) < machine.l2_bytes
        )
        # Any other op at least finds its first input there, which saves one wait for DRAM.
        estimate_s = (
            found.estimate_s * WARM_SHARE if is_warm else found.estimate_s - machine.latency_s
        )
        estimate_s = max(estimate_s, call.flops / machine.matmul_flops_per_s, bound_s)
        limit = (
            "compute" if roof.compute_s(call.flops) > roof.memory_s(call.kept_bytes) else "memory"
        )
        if max(bound_s, found.bound_s) < machine.launch_s:
            limit = "launch"
        return Cost(
            call.name, call.times, call.times * estimate_s, call.times * bound_s, limit, call, found
        )

    def _heated(self, costs: list[Cost]) -> list[Cost]:
        """Passes follow one another without rest, unlike the bursts that `predict` is about."""
        busy_s = [self._at_full_power_s(cost) for cost in costs]
        heat = min(1, sum(busy_s) / sum(cost.estimate_s for cost in costs) / HOT_SHARE) ** 2
        return [
            cost._replace(estimate_s=cost.estimate_s + heat * SUSTAINED_LOSS * own_s)
            for cost, own_s in zip(costs, busy_s, strict=True)
        ]

    def _at_full_power_s(self, cost: Cost) -> float:
        if not cost.call or cost.limit != "compute":
            return 0
        machine = machine_of(self.chip, cost.call.dtype, "matrix")
        return cost.calls * cost.call.flops / machine.matmul_flops_per_s

    def _all_reduces(self, step: Pass) -> Cost:
        """In a ring, each chip sends all but its own part twice. They are taken not to overlap."""
        one_way_bytes_per_s = self.chip.need("link_bandwidth") / 2
        sending_s = 2 * (step.tp - 1) / step.tp * step.exchanged_bytes / one_way_bytes_per_s
        count = 2 * step.decoder.layers
        # A server could hide them behind other work, so they add nothing to the bound.
        return Cost("all-reduce", count, count * (ALL_REDUCE_S + sending_s / LINK_SHARE), 0, "link")
