"""A server with a steady number of requests in flight, whose prefills interrupt its decoding."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import cached_property

from perfcalc.hardware import fitted
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.costs import widened_range_s
from perfcalc.models.step.costs import FP8, Cost, total_s
from perfcalc.workloads.llm.parts.base import Sequences
from perfcalc.workloads.ops.quantized import Moe

USUAL_CHUNK = 8192
"""vLLM's and TensorRT-LLM's default."""
ROUTING = "power_law_1.2"
"""Real tokens like some experts more. Of the routings that were timed, this fits servers best."""
_MOST_RUNNING = 1024
"""Where a search stops, as servers do by default."""
_ROUNDS = 30


@dataclass(frozen=True, kw_only=True)
class Steady(Point):
    """`batch` is the requests that one copy runs at once. Any others wait for room in its cache."""

    concurrency: int
    """Over all copies."""
    generate: int
    chunk: int
    constants: fitted.ServerConstants = field(default_factory=fitted.serving)

    def resized(self, size: int) -> "Steady":
        room = self.server.max_batch(self.split) or size  # if none fits, it is a what-if
        return replace(self, concurrency=size, batch=min(math.ceil(size / self.replicas), room))

    @property
    def size(self) -> int:
        return self.concurrency

    @property
    def largest_size(self) -> int:
        return self.replicas * min(super().largest_size, _MOST_RUNNING * self._lanes)

    def for_load(self, requests_per_s: float) -> "Steady":
        """On the fewest copies that serve so many, none of them fuller than this one."""
        copies = self.copies_for(requests_per_s)
        like = replace(self, replicas=copies)
        sizes = range(1, copies * self.batch)
        enough = bisect_left(sizes, requests_per_s, key=lambda n: like.resized(n).requests_per_s)
        return like.resized(enough + 1)

    def copies_for(self, requests_per_s: float) -> int:
        return math.ceil(requests_per_s * self.replicas / self.requests_per_s)

    @property
    def waiting(self) -> int:
        return max(0, self.concurrency - self.replicas * self.batch)

    @property
    def _lanes(self) -> int:
        return self.split.groups * self.split.pp

    @property
    def chunks(self) -> int:
        return math.ceil(self.prompt / self.chunk)

    @cached_property
    def _prompts_in_a_step(self) -> int:
        """As many as it takes to keep up with the answers that end, if they fit in a chunk."""
        wanted = math.ceil(self.micro_batch * self.chunks / self.generate)
        return max(1, min(wanted, self.micro_batch, self.chunk // self.prompt))

    def _factor(self, cost: Cost) -> float:
        assert cost.call and cost.each
        c, op = self.constants, cost.call.op
        applies = (
            (c.blackwell_factor, self.server.chip.get("sm.tensor_memory")),
            (c.block_scaled_factor, cost.each.kernel.endswith("_blocks")),
            (c.expert_parallel_factor, isinstance(op, Moe) and op.ep > 1),
            (c.mxfp4_factor, cost.each.kernel == "moe_fp4" and cost.call.dtype == FP8),
        )
        return math.prod(factor for factor, is_so in applies if is_so)

    def _step(self, *prefilling: Sequences) -> list[Cost]:
        c = self.constants
        decoding = self.sequences(1, self.prompt + math.ceil(self.generate / 2))
        bare = self.server.costs(self.split, *prefilling, decoding, routing=ROUTING)
        costs = [cost.times(self._factor(cost)) for cost in bare]
        return [*costs, _overhead("scheduling", c.sequence_s * self.micro_batch, "host")]

    @cached_property
    def decode_step(self) -> list[Cost]:
        """With each answer half written."""
        return self._step()

    @cached_property
    def mixed_step(self) -> list[Cost]:
        """The same, with a prompt's average chunk beside it."""
        new = math.ceil(self.prompt / self.chunks)
        prompts, groups = self._prompts_in_a_step, self.split.groups
        # Where one group has a chunk, each of the others may have one too.
        chance = min(1, self.batch / self._lanes * self.chunks / prompts / self.generate)
        busy = max(1, round(groups * chance / (1 - (1 - chance) ** groups)))
        return self._step(Sequences(prompts, new, (self.prompt + new) // 2, min(busy, self.batch)))

    @cached_property
    def _entry(self) -> list[Cost]:
        """What a first token takes, but for the waits that depend on the TPOT."""
        c, mixed_s = self.constants, total_s(self.mixed_step)
        host_s = max(0, c.prefill_layer_s * len(self.server.weights.decoder.layers) - mixed_s)
        each_s = self.chunks * self.interruption_s / self._prompts_in_a_step
        ahead = c.arriving_together * (self.batch - 1) / self._lanes / 2
        # Chunks follow one another through the stages.
        trips = 1 + (self.chunks - 1) / self.split.pp
        return [
            *(cost.repeated(self.chunks, trips) for cost in self.mixed_step),
            _overhead("launching", host_s, "host"),
            _overhead("earlier prompts", ahead * each_s, "queue"),
        ]

    @cached_property
    def interruption_s(self) -> float:
        return max(0, total_s(self.mixed_step) - total_s(self.decode_step))

    @cached_property
    def mixed_share(self) -> float:
        """Of the steps. It follows from the rate of requests, which in turn depends on it."""
        entry_s, decode_s = total_s(self._entry), total_s(self.decode_step)
        steps = self.constants.steps_waited + self.generate - 1
        others = (self.batch - 1) / self._lanes * self.chunks / self._prompts_in_a_step
        share = 0.0
        for _ in range(_ROUNDS):
            tpot_s = decode_s + share * self.interruption_s
            own = min(1, others * tpot_s / (entry_s + steps * tpot_s))
            share = 1 - (1 - own) ** self._lanes  # stages and groups wait for the slowest
        return share

    @cached_property
    def decode(self) -> list[Cost]:
        interrupted_s = self.mixed_share * self.interruption_s
        return [*self.decode_step, _overhead("others' prefills", interrupted_s, "prefill")]

    @cached_property
    def _unqueued(self) -> list[Cost]:
        waited_s = self.constants.steps_waited * self.tpot_s
        return [*self._entry, _overhead("steps in flight", waited_s, "queue")]

    @cached_property
    def _queued_s(self) -> tuple[float, float]:
        """By Little's law, what a request waits for room in the cache, and for a step's chunk."""
        answer_s = (self.generate - 1) * self.tpot_s
        requests, chunks_s = (
            self.concurrency / self.replicas,
            self.chunks * total_s(self.mixed_step),
        )
        by_cache_s = requests / self.batch * (chunks_s + answer_s) * bool(self.waiting)
        by_chunks_s = requests * chunks_s / (self._lanes * self._prompts_in_a_step)
        stay_s = answer_s + total_s(self._unqueued)
        return by_cache_s - stay_s, by_chunks_s - stay_s

    @property
    def queues_for_chunks(self) -> bool:
        return self._queued_s[1] > max(0, self._queued_s[0])

    @cached_property
    def prefill(self) -> list[Cost]:
        name = "a full chunk" if self.queues_for_chunks else "a full cache"
        costs = [*self._unqueued, _overhead(name, max(self._queued_s), "queue")]
        return [cost for cost in costs if cost.estimate_s > 0]

    @property
    def ttft_range_s(self) -> tuple[float, float]:
        return widened_range_s(self.prefill, self.constants.ttft_low, self.constants.ttft_high)

    @property
    def tpot_range_s(self) -> tuple[float, float]:
        return widened_range_s(self.decode, self.constants.tpot_low, self.constants.tpot_high)

    @property
    def requests_per_s(self) -> float:
        return self.concurrency / (self.ttft_s + (self.generate - 1) * self.tpot_s)

    @property
    def tokens_per_s(self) -> float:
        return self.requests_per_s * self.generate

    @property
    def delivered_tokens_per_s(self) -> float:
        return self.tokens_per_s

    @property
    def prompt_tokens_per_s_per_chip(self) -> float:
        return self.requests_per_s * self.prompt / self.gpus


def _overhead(name: str, time_s: float, limit: str) -> Cost:
    return Cost(name, 1, time_s, 0, limit)
