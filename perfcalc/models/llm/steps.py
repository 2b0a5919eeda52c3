"""Gives the time of any step of a server, interpolated between passes that are priced in full."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from perfcalc.hardware import fitted
from perfcalc.models.llm.server import Server
from perfcalc.models.step.costs import FP8, Cost, total_s
from perfcalc.workloads.llm.parts.base import Sequences
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.quantized import Moe

ROUTING = "power_law_1.2"
"""Real tokens like some experts more. Of the routings that were timed, this fits servers best."""
_LEAST_CHUNK, _LEAST_CONTEXT = 64, 512
_GRAPHED_TOKENS = 512
"""Servers replay steps of up to about so many tokens from a CUDA graph, with few launches."""


class ServingConstants(NamedTuple):
    blackwell_factor: float
    """This is a kernel's time in a server over its estimate, on chips with tensor memory."""
    block_scaled_factor: float
    """The same factor holds for products with fp8 blocks."""
    expert_parallel_factor: float
    """The same factor holds for experts under expert parallelism, where routing is more even."""
    mxfp4_factor: float
    """The same factor holds for mxfp4 experts with fp8 inputs, priced as the nvfp4 kernel."""
    lockstep_factor: float
    """The same factor holds for all kernels of a model with experts, where micro-batches that are
    routed unevenly wait for each other. It is fitted to attention groups, and assumed for stages.
    """
    sequence_s: float
    """Scheduling and sampling take this long for each sequence in a step."""
    prefill_layer_s: float
    """A layer takes at least this long in a prefill, whose kernels the host launches in turn."""
    request_s: float
    """A request spends this long outside the scheduler, being tokenized and streamed."""
    steps_waited: float
    """A request also waits for so many decode steps, as the host runs ahead of the cards."""
    tpot_low: float = 1
    """This is the 5th percentile of measured over estimated TPOT, on models left out of a fit."""
    tpot_high: float = 1
    ttft_low: float = 1
    ttft_high: float = 1


def serving_constants() -> ServingConstants:
    return ServingConstants(**fitted.constants_in("llm", "serving"))


class _PassParts(NamedTuple):
    attention_s: float
    experts_s: float
    rest_s: float


def _interpolated(time_s: Callable[[int], float], size: int, least: int = 1) -> float:
    """Joins the times at the powers of two from `least` up, and at 0, with straight lines."""
    low = 1 << size.bit_length() - 1 if size >= least else 0
    high = max(least, 2 * low)
    if size == low:
        return time_s(low)
    return time_s(low) + (time_s(high) - time_s(low)) * (size - low) / (high - low)


class StepTimes:
    """A play has thousands of steps, and pricing one takes milliseconds, so few are priced.

    Attention groups and pipeline stages each have a micro-batch, and keep the slowest one's pace.
    """

    def __init__(
        self, server: Server, split: Split, constants: ServingConstants, factor: float = 1
    ) -> None:
        self.server, self.split, self.constants, self.factor = server, split, constants, factor
        draft = server.draft
        self.verified = 1 + draft.tokens if draft else 1
        self.draft = draft and StepTimes(draft.server, draft.split(split), constants, factor)
        has_experts = server.weights.decoder.expert_count > 0
        self._is_in_lockstep = has_experts and split.groups * split.pp > 1
        self._launching_s = factor * constants.prefill_layer_s * len(server.weights.decoder.layers)
        self._parts, self._line = cache(self._parts_of), cache(self._line_of)
        self._rest_s, self._experts_s = cache(self._rest_of), cache(self._experts_of)
        self.attention_s, self._lane_s = cache(self._attention_of), cache(self._lane_of)

    def costs(self, *sequences: Sequences) -> list[Cost]:
        """Prices one pass, with what a server's kernels take more or less than ours."""
        bare = self.server.costs(self.split, *sequences, routing=ROUTING)
        return [cost.times(self._factor_for(cost)) for cost in bare]

    def decoding(self, sequences: int, context: int) -> Sequences:
        """Gives one attention group's micro-batch, when the whole copy decodes so many."""
        groups, own = self.split.groups, math.ceil(sequences / self.split.pp)
        return Sequences(
            math.ceil(own / groups), self.verified, context, min(groups, own), is_decoding=True
        )

    def scheduling_s(self, sequences: int) -> float:
        return self.factor * self.constants.sequence_s * self.decoding(sequences, 1).batch

    def drafting_s(self, sequences: int, context: float) -> float:
        """The draft model runs in the last stage, whose pace all the others keep."""
        if not self.draft:
            return 0
        own = math.ceil(sequences / self.split.pp / self.split.groups) * self.draft.split.groups
        return (self.verified - 1) * self.split.pp * self.draft.decode_s(own, context)

    def decode_s(self, sequences: int, context: float) -> float:
        """A step takes this long if a copy decodes so many sequences, of that mean context."""
        start_s, token_s = self._line(sequences, int(context // _LEAST_CONTEXT).bit_length())
        return (
            start_s + token_s * context + (self.drafting_s(sequences, context) if self.draft else 0)
        )

    def prefill_s(self, sequences: int, busiest: int, tokens: int) -> float:
        """Prompt `tokens` add this to a step, but for attention. One lane has `busiest` of them."""
        own = math.ceil((sequences or 1) / self.split.pp)
        routed, lane = own * self.verified, math.ceil(own / self.split.groups) * self.verified
        added = max(busiest, tokens // self.split.pp)
        added_s = self._rest_s(lane + busiest - (not sequences)) - self._rest_s(lane)
        added_s += self._experts_s(routed + added) - self._experts_s(routed)
        if self.draft:
            added_s += self.split.pp * self.draft.prefill_s(0, busiest, busiest)
        return max(0, added_s)

    def launching_s(self, tokens: int) -> float:
        """The host takes this long to launch a step with so many prompt tokens."""
        return self._launching_s * min(1, tokens / _GRAPHED_TOKENS)

    def _factor_for(self, cost: Cost) -> float:
        assert cost.call and cost.each
        c, op = self.constants, cost.call.op
        applies = (
            (c.blackwell_factor, self.server.chip.get("sm.tensor_memory")),
            (c.block_scaled_factor, cost.each.kernel.endswith("_blocks")),
            (c.expert_parallel_factor, isinstance(op, Moe) and op.ep > 1),
            (c.mxfp4_factor, cost.each.kernel == "moe_fp4" and cost.call.dtype == FP8),
            (c.lockstep_factor, self._is_in_lockstep),
        )
        return self.factor * math.prod(factor for factor, is_so in applies if is_so)

    def _parts_of(self, sequences: Sequences) -> _PassParts:
        costs = self.costs(sequences)
        attention_s, experts_s = (
            total_s(cost for cost in costs if cost.call and isinstance(cost.call.op, kind))
            for kind in (Attention, Moe)
        )
        return _PassParts(attention_s, experts_s, total_s(costs) - attention_s - experts_s)

    def _chunk(self, new: int, cached: int = 0) -> _PassParts:
        return self._parts(Sequences(1, new, cached + new, groups=1))

    def _rest_of(self, tokens: int) -> float:
        return _interpolated(lambda size: self._chunk(size).rest_s, tokens)

    def _experts_of(self, tokens: int) -> float:
        if not self.server.weights.decoder.expert_count:
            return 0
        return _interpolated(lambda size: self._chunk(size).experts_s, tokens)

    def _attention_of(self, new: int, cached: int) -> float:
        """A chunk takes this long to attend to itself and to the tokens before it."""

        def of_size(size: int) -> float:
            return _interpolated(lambda n: self._chunk(size, n).attention_s, cached, 1024)

        own_s = _interpolated(of_size, max(_LEAST_CHUNK, new))
        return own_s + (self.split.pp * self.draft.attention_s(new, cached) if self.draft else 0)

    def _line_of(self, sequences: int, octave: int) -> tuple[float, float]:
        """Within an octave of contexts, a decode step takes a fixed time and some for a token."""
        high, own = _LEAST_CONTEXT << octave, math.ceil(sequences / self.split.pp)
        low, lane = high // 2 if octave else 1, math.ceil(own / self.split.groups)
        low_s, high_s = self._lane_s(lane, low), self._lane_s(lane, high)
        token_s = (high_s - low_s) / (high - low)
        shared_s = self._experts_s(own * self.verified) + self.scheduling_s(own * self.split.pp)
        return low_s - token_s * low + shared_s, token_s

    def _lane_of(self, sequences: int, context: int) -> float:
        """One lane takes this long to decode so many, but for the experts."""

        def of_batch(batch: int) -> float:
            parts = self._parts(Sequences(batch, self.verified, context, 1, is_decoding=True))
            return parts.attention_s + parts.rest_s

        return _interpolated(of_batch, sequences)
