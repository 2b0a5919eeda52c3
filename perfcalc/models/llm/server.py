"""A decoder on some chips: what it holds, and what a pass takes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from perfcalc.dtypes import DTYPES, DType
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.costs import longest_stage_costs
from perfcalc.models.step.costs import FP8, Cost, Pricer
from perfcalc.workloads.llm import passes
from perfcalc.workloads.llm.parts.base import Pass, Sequences, Types
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import Weights


@dataclass(frozen=True, eq=False)
class Server:
    pricer: Pricer
    weights: Weights
    types: Types
    context: int
    memory_fraction: float

    @property
    def chip(self) -> Chip:
        return self.pricer.chip

    @property
    def room_bytes(self) -> float:
        return self.memory_fraction * float(self.chip.need("memory.size"))

    @property
    def sequence_bytes(self) -> int:
        return self.types.kv.bytes_of(self.weights.decoder.kv_elements(self.context))

    @property
    def state_bytes(self) -> int:
        return self.weights.decoder.state_bytes(self.types.activations)

    def stage_share(self, split: Split) -> float:
        return split.stage_share(len(self.weights.decoder.layers))

    def sequence_bytes_per_chip(self, split: Split) -> float:
        """On each of the chips that hold it, with its context full."""
        cached = self.weights.decoder.kv_elements(self.context, split.tp)
        held_bytes = self.types.kv.bytes_of(cached) + self.state_bytes / split.tp
        return held_bytes * self.stage_share(split)

    def bytes_per_chip(self, split: Split, batch: int) -> float:
        own_bytes = math.ceil(batch / split.groups) * self.sequence_bytes_per_chip(split)
        return self.weights.bytes_per_chip(split) + own_bytes

    def max_batch(self, split: Split) -> int:
        free_bytes = self.room_bytes - self.weights.bytes_per_chip(split)
        each_bytes = max(1, self.sequence_bytes_per_chip(split))
        return split.groups * max(0, int(free_bytes / each_bytes))

    @property
    def kv_bytes_per_token(self) -> int:
        return self.types.kv.bytes_of(self.weights.decoder.kv_elements_per_token)

    def min_tp(self, batch: int) -> int | None:
        counts = self.weights.decoder.even_splits
        return next((tp for tp in counts if batch <= self.max_batch(Split(tp))), None)

    def chips_needed(self, batch: int) -> int:
        """However they are joined, with nothing held twice."""
        return math.ceil(self.bytes_per_chip(Split(), batch) / self.room_bytes)

    def costs(self, split: Split, *sequences: Sequences, routing: str = "uniform") -> list[Cost]:
        """Of one group's pass through every stage. Each stage keeps the pace of the longest."""
        return self._costs(Pass(self.types, split, sequences, routing=routing))

    @cached_property
    def _costs(self) -> Callable[[Pass], list[Cost]]:
        return cache(self._costs_of)

    def _costs_of(self, step: Pass) -> list[Cost]:
        calls, decoder = passes.calls_of(self.weights, step), self.weights.decoder
        found = longest_stage_costs(self.pricer, decoder, step, calls)
        return [cost.times(step.split.pp * share) for cost, share in found]


def as_served(weights: Weights, types: Types, chip: Chip, kv: DType | None) -> Types:
    """Servers that multiply in 8 bits or fewer mostly keep their cache in fp8 too."""
    own = weights.decoder.quantization
    if kv is None and not (own and own.kv_dtype) and types.matmul.name in ("fp8", "fp4"):
        types = types._replace(kv=FP8)
    return types._replace(mxfp4_experts=FP8 if DTYPES["fp4"] in chip.dtypes else None)
