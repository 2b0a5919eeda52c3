"""A training run on some cards: the time of a step, and the memory of each card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from perfcalc.hardware import fitted
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.costs import longest_stage_costs, pass_costs, widened_range_s
from perfcalc.models.llm.sharding import Sharding, exposed_share
from perfcalc.models.step.costs import Cost, Pricer, total_s
from perfcalc.workloads.llm.passes import exchanges_of
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.training import MicroBatch
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Differentiable
from perfcalc.workloads.ops.custom import Streaming
from perfcalc.workloads.workload import OpCall

MFU_CONVENTION = "PaLM: 6N + 12 × layers × width × sequence FLOPs a token, over the dense peak"
OLDER_ATTENTION = "flash"
_MOMENT_BYTES, _MASTER_BYTES = 8, 4  # AdamW's two moments and its copy of a weight, in fp32


class Memory(NamedTuple):
    weight_bytes_per_chip: float
    gradient_bytes: float
    optimizer_bytes: float
    activation_bytes: float


@dataclass(frozen=True)
class TrainingRun:
    pricer: Pricer
    micro: MicroBatch
    gpus: int
    accumulate: int
    recompute: bool
    zero: int
    memory_fraction: float
    constants: fitted.TrainingConstants = field(default_factory=fitted.training)

    @property
    def chip(self) -> Chip:
        return self.pricer.chip

    @property
    def split(self) -> Split:
        return self.micro.step.split

    @property
    def data_parallel_size(self) -> int:
        """So many batches run side by side."""
        return self.gpus // (self.split.tp * self.split.pp)

    @property
    def tokens(self) -> int:
        """One optimizer step takes so many tokens."""
        return self.micro.step.tokens * self.accumulate * self.data_parallel_size

    @property
    def _layers(self) -> int:
        return len(self.micro.weights.decoder.layers)

    @property
    def _stage_share(self) -> float:
        return self.split.stage_share(self._layers)

    @cached_property
    def _shardings(self) -> list[Sharding]:
        dtype = self.micro.step.types.activations
        return [
            Sharding(
                held.weight_bytes,
                held.trained * dtype.size_bytes,
                held.trained * self.micro.gradient_dtype.size_bytes,
                dtype,
                self._layers * self._stage_share,
                self.gpus // (held.stride * self.split.pp),
                self.zero,
                held.stride,
            )
            for held in self.micro.held
        ]

    @property
    def _owned(self) -> float:
        """A card's optimizer updates so many parameters."""
        pairs = zip(self.micro.held, self._shardings, strict=True)
        return sum(held.trained * sharding.share(1) for held, sharding in pairs)

    @property
    def _state_bytes(self) -> int:
        return _MOMENT_BYTES + _MASTER_BYTES * (self.micro.step.types.activations.bits < 32)

    @cached_property
    def memory(self) -> Memory:
        micro = self.micro
        weights = (each.held_weight_bytes for each in self._shardings)
        gradients = (each.held_gradient_bytes for each in self._shardings)
        saved_bytes, rerun_bytes = float(micro.layers_saved_bytes), 0.0
        if self.recompute:
            saved_bytes, rerun_bytes = self._layers * micro.stream_bytes, saved_bytes / self._layers
        in_flight = min(self.split.pp, self.accumulate)  # in the first stage
        working_bytes = max(rerun_bytes, micro.loss_bytes)
        activation_bytes = saved_bytes * self._stage_share * in_flight + working_bytes
        return Memory(
            sum(weights), sum(gradients), self._owned * self._state_bytes, activation_bytes
        )

    @property
    def room_bytes(self) -> float:
        return self.memory_fraction * float(self.chip.need("memory.size"))

    @property
    def fits(self) -> bool:
        return sum(self.memory) <= self.room_bytes

    @property
    def max_batch(self) -> int:
        *fixed_bytes, activation_bytes = self.memory
        each_bytes = activation_bytes / self.micro.step.sequences[0].batch
        return max(0, int((self.room_bytes - sum(fixed_bytes)) / each_bytes))

    def _factor(self, cost: Cost) -> float:
        assert cost.call
        op, c = cost.call.op, self.constants
        if isinstance(op, Attention):
            older = c.attention_factor * (
                c.hopper_attention_factor if self.chip.at_least(9.0) else 1
            )
            return older if op.library == OLDER_ATTENTION else 1
        return c.small_ops_factor if op.unit == "vector" and isinstance(op, Differentiable) else 1

    def _pass(self, calls: Sequence[OpCall]) -> list[Cost]:
        """Prices a pass in the longest stage for every micro-batch, with its exchanges exposed."""
        decoder, step = self.micro.weights.decoder, self.micro.step
        costs = pass_costs(self.pricer, [*calls, *exchanges_of(decoder, step)])
        found = longest_stage_costs(self.pricer, decoder, step, costs)
        return [
            cost.times(self._factor(cost)).repeated(self.accumulate, self.accumulate * share)
            for cost, share in found
        ]

    @cached_property
    def gradient_sync(self) -> list[Cost]:
        """The time of what data parallelism sends is whole here, as if nothing hid it."""
        calls = [c for each in self._shardings for c in each.exchanges(self.chip, self.accumulate)]
        return pass_costs(self.pricer, calls)

    def _optimizer(self) -> list[Cost]:
        dtype, owned = self.micro.step.types.activations, math.ceil(self._owned)
        moved = owned * 2 * self._state_bytes + dtype.bytes_of(owned)
        moved += self.micro.gradient_dtype.bytes_of(owned)
        op = Streaming(called="adamw", pattern="optimizer", elements=owned, bytes=moved)
        # Assumed: fewer cards wait less, and one waits for none.
        waited_s = self.constants.between_steps_s * min(1, math.log2(self.gpus) / 3)
        waits = [Cost("between steps", 1, waited_s, 0, "host")] * (self.gpus > 1)
        return [*pass_costs(self.pricer, [OpCall(op, dtype, 1, "AdamW")]), *waits]

    @cached_property
    def phases(self) -> dict[str, list[Cost]]:
        phases = {"forward": self._pass(self.micro.forward)}
        if self.recompute:
            phases["recompute"] = self._pass(self.micro.layers_forward)
        phases["backward"] = self._pass(self.micro.backward)
        passes_s = sum(map(total_s, phases.values()))
        if sync_s := total_s(self.gradient_sync):
            backward_s = total_s(phases["backward"]) / self.accumulate
            shown = exposed_share(sync_s, passes_s, backward_s, self.zero, self.constants)
            phases["communication"] = [cost.times(shown) for cost in self.gradient_sync]
        if idle_s := passes_s * (self.split.pp - 1) / self.accumulate:
            phases["pipeline"] = [Cost("bubble", 1, idle_s, 0, "idle")]
        return phases | {"optimizer": self._optimizer()}

    @property
    def costs(self) -> list[Cost]:
        return [cost for costs in self.phases.values() for cost in costs]

    @property
    def step_s(self) -> float:
        return total_s(self.costs)

    @property
    def step_range_s(self) -> tuple[float, float]:
        return widened_range_s(self.costs, self.constants.step_low, self.constants.step_high)

    @property
    def exposed_communication_s(self) -> float:
        return total_s(cost for cost in self.costs if cost.limit == "link")

    @property
    def communication_s(self) -> float:
        hidden_s = total_s(self.gradient_sync) - total_s(self.phases.get("communication", ()))
        return self.exposed_communication_s + hidden_s

    @property
    def tokens_per_s(self) -> float:
        return self.tokens / self.step_s

    @property
    def mfu(self) -> float:
        peak = self.gpus * self.chip.peak(self.micro.matmul).flops_per_s
        return self.micro.model_flops_per_token * self.tokens_per_s / peak
