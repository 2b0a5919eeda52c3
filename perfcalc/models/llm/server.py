"""Works out what a decoder holds on some chips, and what a pass takes there."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from perfcalc.dtypes import DTYPES
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.costs import longest_stage_costs, pass_costs
from perfcalc.models.step.costs import FP8, Cost, Pricer
from perfcalc.workloads.llm import passes
from perfcalc.workloads.llm.parts.base import ForwardPass, Sequences, Types
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import Weights


class Draft(NamedTuple):
    """In speculative decoding, a small model drafts tokens and the large one verifies them."""

    server: "Server"
    tokens: int
    acceptance: float
    is_own: bool
    """The draft is the model's own prediction layer, which shares its embedding and its head."""

    def split(self, target: Split) -> Split:
        """The draft runs on the cards of the target's last stage."""
        if self.is_own:
            return target._replace(pp=1)
        return Split(max(n for n in self.server.weights.decoder.even_splits if target.tp % n == 0))

    def weight_bytes_per_chip(self, target: Split) -> float:
        weights, split = self.server.weights, self.split(target)
        shared_bytes = self.is_own * (2 - weights.decoder.tied) * weights.table_bytes / split.tp
        return max(0, weights.bytes_per_chip(split) - shared_bytes)


@dataclass(frozen=True, eq=False)
class Server:
    pricer: Pricer
    weights: Weights
    types: Types
    context: int
    memory_fraction: float
    prefix: int = 0
    """So many tokens start every prompt, and are cached once for all."""
    draft: Draft | None = None
    _priced: dict[ForwardPass, list[Cost]] = field(default_factory=dict)
    """Copies with other lengths, or other numbers of stages, share these passes."""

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

    @property
    def tokens_per_step(self) -> float:
        """A drafted token counts only if all before it were accepted, and the model adds one."""
        draft = self.draft
        return sum(draft.acceptance**n for n in range(draft.tokens + 1)) if draft else 1

    def _prefix_bytes_per_chip(self, split: Split, length: int) -> float:
        """A window or a recurrent state moves on with each answer, so those cannot be shared."""
        caches = self.weights.decoder.caches.items()
        each = sum(n * c.elements / min(split.tp, c.kv_heads) for c, n in caches if not c.window)
        return min(self.prefix, length) * each * self.types.kv.size_bytes * self.stage_share(split)

    def sequence_bytes_per_chip(self, split: Split, length: int | None = None) -> float:
        """A sequence holds this much for itself on each chip, by default at the full context."""
        length = length or self.context
        cached = self.weights.decoder.kv_elements(length, split.tp)
        held_bytes = self.types.kv.bytes_of(cached) + self.state_bytes / split.tp
        own_bytes = held_bytes * self.stage_share(split)
        if self.draft:
            own_bytes += self.draft.server.sequence_bytes_per_chip(self.draft.split(split), length)
        return own_bytes - (self._prefix_bytes_per_chip(split, length) if self.prefix else 0)

    def bytes_per_chip(self, split: Split, batch: int) -> float:
        own_bytes = math.ceil(batch / split.groups) * self.sequence_bytes_per_chip(split)
        own_bytes += self._prefix_bytes_per_chip(split, self.prefix) if self.prefix else 0
        own_bytes += self.draft.weight_bytes_per_chip(split) if self.draft else 0
        return self.weights.bytes_per_chip(split) + own_bytes

    def cache_room_bytes(self, split: Split) -> float:
        return self.room_bytes - self.bytes_per_chip(split, 0)

    def max_batch(self, split: Split, length: int | None = None) -> int:
        each_bytes = max(1, self.sequence_bytes_per_chip(split, length))
        return split.groups * max(0, int(self.cache_room_bytes(split) / each_bytes))

    @property
    def kv_bytes_per_token(self) -> int:
        return self.types.kv.bytes_of(self.weights.decoder.kv_elements_per_token)

    def min_tp(self, batch: int, longest: int) -> int | None:
        splits = map(Split, self.weights.decoder.even_splits)
        roomy = (x for x in splits if batch <= self.max_batch(x) and self.max_batch(x, longest))
        return next((split.tp for split in roomy), None)

    def chips_needed(self, batch: int) -> int:
        """So many chips hold the batch, however they are joined, with nothing held twice."""
        return math.ceil(self.bytes_per_chip(Split(), batch) / self.room_bytes)

    def costs(self, split: Split, *sequences: Sequences, routing: str = "uniform") -> list[Cost]:
        """Prices one group's pass through every stage. Each keeps the pace of the longest."""
        step = ForwardPass(self.types, split, sequences, routing=routing)
        whole, decoder = step._replace(split=split._replace(pp=1)), self.weights.decoder
        if whole not in self._priced:
            calls = [*passes.calls_of(self.weights, whole), *passes.exchanges_of(decoder, whole)]
            self._priced[whole] = pass_costs(self.pricer, calls)
        if split.pp == 1:
            return self._priced[whole]
        found = longest_stage_costs(self.pricer, decoder, step, self._priced[whole])
        return [cost.times(split.pp * share) for cost, share in found]


def as_served(types: Types, chip: Chip) -> Types:
    """Servers multiply mxfp4 experts by fp8 inputs, on a chip that reads 4 bits as they are."""
    return types._replace(mxfp4_experts=FP8 if DTYPES["fp4"] in chip.dtypes else None)
