"""One chip, split and batch of `llm`, and the search for the best batch."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from perfcalc.models.llm.server import Cost, Server
from perfcalc.models.predict.estimate import Estimate

_LARGEST_SEARCHED = 2**16


class Limits(NamedTuple):
    ttft_s: float | None
    tpot_s: float | None


@dataclass(frozen=True)
class Point:
    server: Server
    tp: int
    batch: int
    prompt: int

    @cached_property
    def prefill(self) -> list[Cost]:
        return self.server.prefill(self.tp, self.batch, self.prompt)

    @cached_property
    def decode(self) -> list[Cost]:
        return self.server.decode(self.tp, self.batch)

    @property
    def ttft_s(self) -> float:
        return sum(cost.estimate_s for cost in self.prefill)

    @property
    def tpot_s(self) -> float:
        return sum(cost.estimate_s for cost in self.decode)

    @property
    def ttft_range_s(self) -> tuple[float, float]:
        return _range_s(self.prefill)

    @property
    def tpot_range_s(self) -> tuple[float, float]:
        return _range_s(self.decode)

    @property
    def estimates(self) -> list[Estimate]:
        return [cost.alone for cost in self.prefill + self.decode if cost.alone]

    @property
    def fits(self) -> bool:
        return self.batch <= self.server.max_batch(self.tp)

    def meets(self, limits: Limits) -> bool:
        return (
            self.fits
            and not (limits.tpot_s and self.tpot_s > limits.tpot_s)
            and not (limits.ttft_s and self.ttft_s > limits.ttft_s)
        )

    @property
    def tokens_per_s(self) -> float:
        return self.batch / self.tpot_s

    @property
    def tokens_per_s_per_chip(self) -> float:
        return self.tokens_per_s / self.tp

    @property
    def prompt_tokens_per_s_per_chip(self) -> float:
        return self.batch * self.prompt / self.ttft_s / self.tp


def _range_s(costs: list[Cost]) -> tuple[float, float]:
    lows_s, highs_s = zip(*(cost.range_s for cost in costs), strict=True)
    return sum(lows_s), sum(highs_s)


def best_batch(server: Server, tp: int, prompt: int, limits: Limits) -> Point:
    """The most tokens a second within the limits; a batch of one if none keeps them."""
    at = cache(lambda batch: Point(server, tp, batch, prompt))
    sizes = range(1, min(server.max_batch(tp), _LARGEST_SEARCHED) + 1)
    largest = bisect_left(sizes, True, key=lambda batch: not at(batch).meets(limits))
    # One more sequence can start another tile or wave, so a rounder batch may do better.
    nearby = {*range(largest - 3, largest + 1), *(largest // n * n for n in (8, 16, 32, 64, 128))}
    allowed = (at(batch) for batch in sorted(nearby) if batch > 0 and at(batch).meets(limits))
    return max(allowed, key=lambda point: point.tokens_per_s, default=at(1))
