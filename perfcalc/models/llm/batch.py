"""Models one batch of a language model, on one chip and split."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from perfcalc.models.llm.server import Server
from perfcalc.models.predict.estimate import Estimate
from perfcalc.models.step.costs import Cost, range_s, total_s
from perfcalc.workloads.llm.parts.base import Sequences
from perfcalc.workloads.llm.split import Split

LARGEST_SEARCHED = 2**16


class Limits(NamedTuple):
    ttft_s: float | None
    tpot_s: float | None
    percentile: float | None = None
    """The limits hold for this percentile of the requests, or else for their mean."""

    def __bool__(self) -> bool:
        return bool(self.ttft_s or self.tpot_s)

    def excess_of(self, ttft_s: float, tpot_s: float) -> float:
        """Gives the largest ratio of a latency to its limit."""
        return max(ttft_s / (self.ttft_s or math.inf), tpot_s / (self.tpot_s or math.inf))


@dataclass(frozen=True)
class Point:
    server: Server
    split: Split
    batch: int
    prompt: int
    replicas: int = 1
    """There are so many copies of the model, each with such a batch."""

    @property
    def gpus(self) -> int:
        return self.replicas * self.split.gpus

    @property
    def generate(self) -> int:
        return self.server.context - self.prompt

    @property
    def longest(self) -> int:
        return self.server.context

    @property
    def micro_batch(self) -> int:
        """One pass has so many sequences, as stages and attention groups each have their own."""
        return math.ceil(self.batch / self.split.groups / self.split.pp)

    def sequences(self, new: int, length: int) -> Sequences:
        groups = min(self.split.groups, math.ceil(self.batch / self.split.pp))
        return Sequences(self.micro_batch, new, length, groups)

    @cached_property
    def prefill(self) -> list[Cost]:
        """Each micro-batch after the first comes out one stage's time later."""
        size, split = self.micro_batch, self.split
        later = math.ceil(self.batch / split.groups / size) - 1
        costs = self.server.costs(split, self.sequences(self.prompt, self.prompt))
        return [cost.times(1 + later / split.pp) for cost in costs]

    @cached_property
    def decode(self) -> list[Cost]:
        """Prices the last token's step, with the cache full."""
        return self.server.costs(self.split, self.sequences(1, self.server.context))

    @property
    def ttft_s(self) -> float:
        return total_s(self.prefill)

    @property
    def tpot_s(self) -> float:
        return total_s(self.decode)

    @property
    def ttft_range_s(self) -> tuple[float, float]:
        return range_s(self.prefill)

    @property
    def tpot_range_s(self) -> tuple[float, float]:
        return range_s(self.decode)

    @property
    def estimates(self) -> list[Estimate]:
        return [cost.each for cost in self.prefill + self.decode if cost.each]

    @property
    def fits(self) -> bool:
        return self.batch <= self.server.max_batch(self.split)

    def meets(self, limits: Limits) -> bool:
        return self.fits and self.excess(limits) <= 1

    def latencies_s(self, percentile: float | None) -> tuple[float, float]:
        """Gives the TTFT and the TPOT. All the sequences of a batch have the same."""
        return self.ttft_s, self.tpot_s

    def excess(self, limits: Limits) -> float:
        return limits.excess_of(*self.latencies_s(limits.percentile)) if limits else 0

    def resized(self, size: int) -> "Point":
        return replace(self, batch=size)

    @property
    def size(self) -> int:
        """A search or a sweep varies this size."""
        return self.batch

    @property
    def largest_size(self) -> int:
        return min(self.server.max_batch(self.split), LARGEST_SEARCHED)

    @property
    def tokens_per_s(self) -> float:
        return self.replicas * self.batch / self.tpot_s

    @property
    def delivered_tokens_per_s(self) -> float:
        """This rate counts the prefill's time too, as whole answers take it."""
        answer = max(1, self.generate)
        return self.replicas * self.batch * answer / (self.ttft_s + (answer - 1) * self.tpot_s)

    @property
    def tokens_per_s_per_chip(self) -> float:
        return self.tokens_per_s / self.gpus

    @property
    def prompt_tokens_per_s_per_chip(self) -> float:
        return self.batch * self.prompt / self.ttft_s / self.split.gpus
