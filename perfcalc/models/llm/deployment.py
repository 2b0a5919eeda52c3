"""Models copies of a server under some load, and says where their requests' time goes."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.costs import widened_range_s
from perfcalc.models.llm.engine import Engine, PlayOutcome
from perfcalc.models.llm.pools import PrefillPool
from perfcalc.models.step.costs import Cost, total_s
from perfcalc.workloads.llm.parts.base import Sequences

OVERLOADED_S = 600
"""An overloaded server's TTFT is that of the requests that arrive in so long a time."""
_LARGER_POOLS = (1, 1.2, 1.5, 2, 4, 8)


class ServerPlan(NamedTuple):
    """A plan has a chip, a split and a kind of request, but no load or number of copies yet."""

    engine: Engine
    limits: Limits = Limits(None, None)
    pool: PrefillPool | None = None
    ttft_factor: float = 1
    """A measured run's TTFT was so many times ours, once its steps had been matched."""

    def with_clients(self, clients: int, replicas: int = 1) -> "Deployment":
        outcome = self.engine.with_clients(math.ceil(clients / replicas))
        return self._deployed(outcome, replicas, clients / outcome.stay_s, clients)

    def at_rate(self, requests_per_s: float, replicas: int) -> "Deployment":
        """A load that it cannot keep up with has a full server, and a queue that only grows."""
        if (overload := requests_per_s / replicas / self.engine.capacity_per_s - 1) >= 0:
            clients = max(1, self.engine.largest_batch)
            full = self.engine.with_clients(clients)
            queued_s = overload * OVERLOADED_S * np.cumsum(full.weights)
            outcome = full._replace(
                ttfts_s=full.ttfts_s + queued_s,
                queued_s=full.queued_s + float(queued_s @ full.weights),
            )
            served_per_s = replicas * clients / outcome.stay_s
            return self._deployed(outcome, replicas, served_per_s, replicas * clients, True)
        outcome = self.engine.at_rate(requests_per_s, replicas)
        return self._deployed(outcome, replicas, requests_per_s, None)

    def _deployed(
        self,
        outcome: PlayOutcome,
        replicas: int,
        requests_per_s: float,
        clients: int | None,
        is_overloaded: bool = False,
    ) -> "Deployment":
        def behind(pool: PrefillPool | None) -> Deployment:
            own = pool.before(outcome, requests_per_s) if pool else outcome
            in_flight = clients or max(1, round(requests_per_s * own.stay_s))
            capped = in_flight - replicas * (self.engine.max_running or in_flight)
            waiting = max(capped, round(in_flight * own.waiting_share))
            return Deployment(
                self.engine.server,
                self.engine.split,
                max(1, math.ceil((in_flight - waiting) / replicas)),
                self.engine.mix.prompt,
                replicas,
                plan=self,
                outcome=own,
                concurrency=in_flight,
                waiting=waiting,
                requests_per_s=clients / own.stay_s if clients else requests_per_s,
                is_open=clients is None,
                is_overloaded=is_overloaded,
                pool=pool,
            )

        if not self.pool:
            return behind(None)
        pool, limits = self.pool.sized_for(requests_per_s), self.limits._replace(tpot_s=None)
        sizes = dict.fromkeys(math.ceil(pool.replicas * factor) for factor in _LARGER_POOLS)
        larger = (behind(pool._replace(replicas=size)) for size in sizes)
        return next((each for each in larger if each.excess(limits) <= 1), None) or behind(pool)


@dataclass(frozen=True, kw_only=True, eq=False)
class Deployment(Point):
    """A deployment's `batch` is the mean number of requests that one copy has let in."""

    plan: ServerPlan
    outcome: PlayOutcome
    concurrency: int
    waiting: int
    requests_per_s: float
    is_open: bool
    """Requests arrive at a rate, and not from a fixed number of clients."""
    is_overloaded: bool
    pool: PrefillPool | None

    @property
    def engine(self) -> Engine:
        return self.plan.engine

    @property
    def generate(self) -> int:
        return self.engine.mix.generate

    @property
    def longest(self) -> int:
        return self.engine.mix.longest

    @property
    def fits(self) -> bool:
        return self.engine.fits and (not self.pool or self.pool.engine.fits)

    def meets(self, limits: Limits) -> bool:
        return super().meets(limits) and not self.is_overloaded

    def resized(self, size: int) -> "Deployment":
        return self.plan.with_clients(size, self.replicas)

    def grown_for(self, requests_per_s: float) -> "Deployment | None":
        """Gives enough copies, each as full as these, to serve that load within the limits."""
        if not self.meets(self.plan.limits):
            return None
        copies = math.ceil(requests_per_s * self.replicas / self.requests_per_s)
        return self.plan.with_clients(copies * math.ceil(self.size / self.replicas), copies)

    @property
    def size(self) -> int:
        return self.concurrency

    @property
    def largest_size(self) -> int:
        return self.replicas * self.engine.largest_batch

    def latencies_s(self, percentile: float | None) -> tuple[float, float]:
        own = self.outcome
        ttft_s, tpot_s = (own.statistic(each, percentile) for each in (own.ttfts_s, own.tpots_s))
        return self.plan.ttft_factor * ttft_s, tpot_s

    @property
    def ttft_s(self) -> float:
        return self.latencies_s(None)[0]

    @property
    def tpot_s(self) -> float:
        return self.latencies_s(None)[1]

    @cached_property
    def decode(self) -> list[Cost]:
        """The mean decode step, priced in full, shares out the time that such steps took."""
        own, times, tokens = self.outcome, self.engine.times, self.server.tokens_per_step
        step = [
            *times.costs(times.decoding(own.batch, own.context)),
            _overhead("scheduling", times.scheduling_s(own.batch), "host"),
            _overhead("drafting", times.drafting_s(own.batch, own.context), "draft"),
        ]
        stepping_s = self.tpot_s - own.preempted_s
        factor = own.decode_share * stepping_s / total_s(step) * tokens
        costs = [cost.repeated(1, 1 / tokens).times(factor) for cost in step]
        costs.append(_overhead("preemption", own.preempted_s, "queue"))
        return _filled(costs, "others' prefills", self.tpot_s, "prefill")

    @cached_property
    def prefill(self) -> list[Cost]:
        """Prices a mean prompt's own chunks, and names what it waits for."""
        own, engine = self.outcome, self.pool.engine if self.pool else self.engine
        cached = min(engine.server.prefix, self.prompt - 1)
        chunks = math.ceil((self.prompt - cached) / engine.chunk)
        new = math.ceil((self.prompt - cached) / chunks)
        chunk = engine.times.costs(Sequences(1, new, (cached + self.prompt + new) // 2, groups=1))
        trips = 1 + (chunks - 1) / engine.split.pp  # chunks follow one another through the stages
        launching_s = trips * (engine.times.launching_s(new) - total_s(chunk))
        costs = [
            *(cost.repeated(chunks, trips) for cost in chunk),
            _overhead("launching", max(0, launching_s), "host"),
            _overhead("cache transfer", self.pool.transfer.time_s if self.pool else 0, "link"),
            _overhead("outside the steps", own.delay_s, "host"),
            _overhead("waiting for room", own.queued_s, "queue"),
        ]
        return _filled(costs, "other requests' steps", self.ttft_s, "queue")

    @property
    def ttft_range_s(self) -> tuple[float, float]:
        c = self.engine.times.constants
        return widened_range_s(self.prefill, c.ttft_low, c.ttft_high)

    @property
    def tpot_range_s(self) -> tuple[float, float]:
        c = self.engine.times.constants
        return widened_range_s(self.decode, c.tpot_low, c.tpot_high)

    @property
    def all_gpus(self) -> int:
        return self.gpus + (self.pool.gpus if self.pool else 0)

    @property
    def tokens_per_s(self) -> float:
        return self.requests_per_s * self.generate

    @property
    def delivered_tokens_per_s(self) -> float:
        return self.tokens_per_s

    @property
    def tokens_per_s_per_chip(self) -> float:
        return self.tokens_per_s / self.all_gpus

    @property
    def prompt_tokens_per_s_per_chip(self) -> float:
        return self.requests_per_s * self.prompt / self.all_gpus


def _overhead(name: str, time_s: float, limit: str) -> Cost:
    return Cost(name, 1, time_s, 0, limit)


def _filled(costs: list[Cost], name: str, whole_s: float, limit: str) -> list[Cost]:
    """Names what the costs leave of a time that was played, or scales them down to it."""
    costs = [cost for cost in costs if cost.estimate_s > 0]
    if (left_s := whole_s - total_s(costs)) > 1e-9 * whole_s:
        return [*costs, _overhead(name, left_s, limit)]
    return [cost.repeated(1, whole_s / total_s(costs)) for cost in costs]
