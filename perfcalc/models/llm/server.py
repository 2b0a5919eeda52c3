"""A decoder on some chips: what it holds, and what a pass takes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimate import Estimate, estimate
from perfcalc.models.predict.estimators.streaming import sending_s
from perfcalc.workloads.llm import passes
from perfcalc.workloads.llm.ops import unavoidable_work
from perfcalc.workloads.llm.parts.base import Step, Types
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.ops.quantized import Moe
from perfcalc.workloads.workload import OpCall

WARM_SHARE = 0.7
"""Of its time from cold caches, what an op on activations takes when they are still in the L2."""
SUSTAINED_LOSS = 0.17
"""What a compute-bound matmul loses once the card has settled at its power limit."""
HOT_SHARE = 0.65
"""Of a pass's time, what its matmuls must fill for the card to get there."""
_LINK_RANGE = (0.6, 1.7)  # assumed


class Cost(NamedTuple):
    """Of all the calls of one op in a pass."""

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
        low, high = self.alone.summed_range if self.alone else _LINK_RANGE
        return max(self.bound_s, low * self.estimate_s), high * self.estimate_s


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

    @property
    def state_bytes(self) -> int:
        return self.weights.decoder.state_bytes(self.types.activations)

    def sequence_bytes_per_chip(self, tp: int) -> float:
        cached = self.weights.decoder.kv_elements(self.context, tp)
        return self.types.kv.bytes_of(cached) + self.state_bytes / tp

    def bytes_per_chip(self, tp: int, batch: int) -> float:
        return self.weights.bytes_per_chip(tp) + batch * self.sequence_bytes_per_chip(tp)

    def max_batch(self, tp: int) -> int:
        free_bytes = self.room_bytes - self.weights.bytes_per_chip(tp)
        return max(0, int(free_bytes / max(1, self.sequence_bytes_per_chip(tp))))

    @property
    def kv_bytes_per_token(self) -> int:
        return self.types.kv.bytes_of(self.weights.decoder.kv_elements_per_token)

    def min_tp(self, batch: int) -> int | None:
        counts = self.weights.decoder.even_splits
        return next((tp for tp in counts if batch <= self.max_batch(tp)), None)

    def chips_needed(self, batch: int) -> int:
        """However they are joined, with nothing held twice."""
        return math.ceil(self.bytes_per_chip(1, batch) / self.room_bytes)

    def prefill(self, tp: int, batch: int, prompt: int) -> list[Cost]:
        return self._costs(Step(self.types, tp, batch, prompt, prompt))

    def decode(self, tp: int, batch: int) -> list[Cost]:
        """The last token's step, with the cache full."""
        return self._costs(Step(self.types, tp, batch, 1, self.context))

    def _costs(self, step: Step) -> list[Cost]:
        calls = passes.calls_of(self.weights, step)
        alone = estimate(calls, self.chip, self.calibration)
        costs = self._heated(list(map(self._cost, calls, alone)))
        return [*costs, self._all_reduces(step)] if step.tp > 1 else costs

    def _cost(self, call: OpCall, alone: Estimate) -> Cost:
        op, dtype = call.op, call.dtype or self.types.activations
        gpu = Gpu(self.chip, dtype, shares=self.calibration.shares)
        roof, (flops, stored) = gpu.roof(), unavoidable_work(call)
        bound_s, busy_s = roof.bound_s(flops, stored), gpu.reachable.compute_s(flops)
        # Any op at least finds its first input in the L2, which saves one wait for DRAM.
        time_s = alone.estimate_s - gpu.dram.idle_latency_s
        if op.unit == "vector" and 2 * call.bytes < gpu.l2_bytes:
            time_s = alone.estimate_s * WARM_SHARE
        limit = "compute" if roof.compute_s(flops) > roof.memory_s(stored) else "memory"
        limit = "launch" if max(bound_s, alone.bound_s) < gpu.launch_s else limit
        if isinstance(op, Moe):  # its bound reads the fewest experts, and a real batch reads more
            limit = "compute" if 2 * busy_s > time_s else "memory"
        count, time_s = call.calls, max(time_s, busy_s, bound_s)
        totals_s, hot_s = (count * time_s, count * bound_s), count * busy_s * (limit == "compute")
        return Cost(call.label, count, *totals_s, limit, call, alone, hot_s)

    def _heated(self, costs: list[Cost]) -> list[Cost]:
        """Passes follow one another without rest, unlike the bursts that `predict` is about."""
        hot_share = sum(c.full_power_s for c in costs) / sum(c.estimate_s for c in costs)
        loss = SUSTAINED_LOSS * min(1, hot_share / HOT_SHARE) ** 2
        return [c._replace(estimate_s=c.estimate_s + loss * c.full_power_s) for c in costs]

    def _all_reduces(self, step: Step) -> Cost:
        """In a ring, each chip sends all but its own part twice. They are taken not to overlap."""
        decoder = self.weights.decoder
        summed_bytes = step.types.activations.bytes_of(step.tokens * decoder.hidden)
        sent_bytes = 2 * (step.tp - 1) / step.tp * summed_bytes
        each_s = sending_s(sent_bytes, self.chip.need("link_bandwidth"))
        count = passes.blocks_of(decoder)
        # A server could hide them behind other work, so they add nothing to the bound.
        return Cost("all-reduce", count, count * each_s, 0, "link")
