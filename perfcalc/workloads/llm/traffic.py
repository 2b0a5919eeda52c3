"""Describes the requests that a server is sent: their lengths, and perhaps when they arrive."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from statistics import fmean
from typing import NamedTuple

_ANSWER_SPREAD, _ANSWERS = 0.1, 233
_SHUFFLED, _MOST_DRAWN = 1000, 4000
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Request(NamedTuple):
    prompt: int
    generate: int
    arrival_s: float = 0


@dataclass(frozen=True, eq=False)
class RequestMix:
    requests: tuple[Request, ...]
    """The requests are in the order of their arrival, and the first comes at 0."""

    @cached_property
    def prompt(self) -> int:
        return round(fmean(each.prompt for each in self.requests))

    @cached_property
    def generate(self) -> int:
        return round(fmean(each.generate for each in self.requests))

    @cached_property
    def context(self) -> int:
        """Requests in flight have this mean full context, as long answers stay longer."""
        contexts = [each.prompt + each.generate for each in self.requests]
        return round(fmean(contexts, [each.generate for each in self.requests]))

    @cached_property
    def longest(self) -> int:
        return max(each.prompt + each.generate for each in self.requests)

    @cached_property
    def is_uniform(self) -> bool:
        return len({each[:2] for each in self.requests}) == 1

    @property
    def requests_per_s(self) -> float | None:
        """The requests arrive at this mean rate, if their times are known."""
        span_s = self.requests[-1].arrival_s
        return (len(self.requests) - 1) / span_s if span_s else None

    def drawn(self) -> Iterator[Request]:
        """Yields the requests for ever, each pass through them in a new seeded order."""
        # A short list is repeated first, so that its rare requests can come close together.
        draw, pool = random.Random(0), self.requests * math.ceil(_SHUFFLED / len(self.requests))
        while True:
            yield from draw.sample(pool, min(len(pool), _MOST_DRAWN))

    def for_clients(self) -> Iterator[Request]:
        """Answers of one length are spread a little, or clients would stay in step for ever."""
        if not self.is_uniform:
            return self.drawn()
        places = ((0.5 + n * _GOLDEN_RATIO) % 1 for n in range(_ANSWERS))
        shares = (1 + _ANSWER_SPREAD * (2 * place - 1) for place in places)
        return cycle(Request(self.prompt, round(self.generate * share)) for share in shares)
