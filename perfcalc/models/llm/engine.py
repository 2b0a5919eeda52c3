"""Plays one copy of a model under some load, and gathers what its requests see."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import accumulate, cycle, repeat
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from perfcalc.models.llm.batch import LARGEST_SEARCHED
from perfcalc.models.llm.scheduler import Scheduler, SchedulerRules, ServedRequest
from perfcalc.models.llm.server import Server
from perfcalc.models.llm.steps import StepTimes
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.traffic import Request, RequestMix

USUAL_CHUNK = 8192
"""This is vLLM's and TensorRT-LLM's default."""
USUAL_ROUNDS = 10
"""Each client sends so many requests in the published benchmarks."""
MOST_REPLAYED = 10_000
_FEWEST_COUNTED, _ENOUGH_COUNTED, _COUNTED_FOR_TAILS = 64, 384, 1000
_ENOUGH_IN_FLIGHT = 256
"""With so many requests in flight, further lanes would only repeat those played."""
_ROUGHLY_COUNTED, _MOST_CHUNKS_PLAYED = 128, 20_000
_MOST_VARIED_PLAYS, _SHORT_ANSWER, _ENOUGH_OVER_PLAYS = 7, 400, 1280
"""Few clients with short answers fall into step, so their play is repeated with varied lengths."""
_LENGTH_SPREAD, _LEAST_ANSWER_SPREAD, _VARIED_LENGTHS = 0.1, 4, 32

_Value = TypeVar("_Value")
_Clients = tuple[Iterator[Request], Iterator[float]]
"""The requests that clients send, and the factors on their delays between two."""


class PlayOutcome(NamedTuple):
    """A play gives this. The arrays have an entry for each request, and the rest are means."""

    ttfts_s: NDArray[np.float64]
    tpots_s: NDArray[np.float64]
    weights: NDArray[np.float64]
    stay_s: float
    """A request takes this long from its sending to its last token, once the start is over."""
    waiting_share: float
    """This share of that time is spent waiting for room."""
    queued_s: float
    delay_s: float
    preempted_s: float
    """This part of the TPOT is spent out of the cache."""
    batch: int
    context: int
    decode_share: float
    """This share of the time of a sequence's steps would be left with no prompt in them."""

    def statistic(self, times_s: NDArray[np.float64], percentile: float | None) -> float:
        """Gives the mean, if there is no percentile."""
        if percentile is None:
            return float(times_s @ self.weights)
        order = np.argsort(times_s)
        place = np.searchsorted(np.cumsum(self.weights[order]), percentile / 100 - 1e-9)
        return float(times_s[order[min(int(place), len(order) - 1)]])


@dataclass(frozen=True, eq=False)
class Engine:
    server: Server
    times: StepTimes
    mix: RequestMix
    chunk: int = USUAL_CHUNK
    max_running: int | None = None
    rounds: float = USUAL_ROUNDS
    prefilled_in_s: float | None = None
    """If another pool prefills the prompts, a request is there for about so long."""
    is_rough: bool = False
    """A rough engine plays fewer requests, to sift the splits of a wide search."""
    _played: dict[object, PlayOutcome] = field(default_factory=dict, init=False)

    @property
    def split(self) -> Split:
        return self.times.split

    @cached_property
    def fits(self) -> bool:
        return self.server.max_batch(self.split, self.mix.longest) > 0

    @cached_property
    def largest_batch(self) -> int:
        """So many requests run at once to their ends, with none preempted."""
        room = self.server.max_batch(self.split) * self.fits
        return min(room, self.max_running or room, LARGEST_SEARCHED * self.split.groups)

    @cached_property
    def capacity_per_s(self) -> float:
        """One copy keeps up with at most so many requests a second."""
        # Answers that are half written leave room for more, until preemptions undo the gain.
        full = self.largest_batch or _ENOUGH_COUNTED
        sizes = [full] if self.is_rough else [full, full + max(16, full // 2)]
        return max(n / self.with_clients(n).stay_s for n in sizes)

    def with_clients(self, clients: int) -> PlayOutcome:
        """All clients start at once, and each sends a new request when its last has ended."""
        if clients not in self._played:
            self._played[clients] = self._play_clients(clients)
        return self._played[clients]

    def at_rate(self, requests_per_s: float, one_in: int) -> PlayOutcome:
        """Of the requests that arrive at this rate, the copy takes one in so many."""
        if (key := (requests_per_s, one_in)) not in self._played:
            self._played[key] = self._play_arrivals(requests_per_s, one_in)
        return self._played[key]

    def rough_latencies_s(self, clients: int, percentile: float | None) -> tuple[float, float]:
        """Guesses the TTFT and the TPOT with no play, as if prompts flowed in evenly."""
        times, mix, lanes = self.times, self.mix, self.split.lanes
        new = max(1, mix.prompt - self._cached)
        chunk = min(self.chunk, new)
        decode_s = times.decode_s(clients, mix.prompt + mix.generate / 2)
        chunk_s = times.prefill_s(clients, chunk, lanes * chunk)
        chunk_s += times.attention_s(chunk, mix.prompt - (new + chunk) // 2)
        prompt_s = new / chunk * max(chunk_s, times.launching_s(chunk) - decode_s)
        others_s = (clients - 1) / lanes * prompt_s
        # At the start, a request waits for the prompts of the clients before it.
        ahead = 1 - self.rounds * (1 - percentile / 100) if percentile else 0.5 / self.rounds
        waited_s = times.constants.request_s + (1 + times.constants.steps_waited) * decode_s
        tpot_s = decode_s / self.server.tokens_per_step + others_s / mix.generate
        return prompt_s + waited_s + max(0, ahead) * others_s, tpot_s

    @property
    def _cached(self) -> int:
        return self.server.prefix if self.prefilled_in_s is None else self.mix.longest

    @cached_property
    def _held_bytes(self) -> Callable[[int], float]:
        return cache(partial(self.server.sequence_bytes_per_chip, self.split))

    def _scheduler(self, lanes: int, requests: Iterator[Request]) -> Scheduler:
        server, split, share = self.server, self.split, lanes / self.split.lanes
        most_running = min(self.max_running or math.inf, LARGEST_SEARCHED * split.groups)
        rules = SchedulerRules(
            self.times,
            lanes,
            self.chunk,
            math.ceil(share * most_running),
            share * split.groups * server.cache_room_bytes(split) if self.fits else math.inf,
            self._held_bytes,
            self._cached,
            server.tokens_per_step,
            self.prefilled_in_s or self.times.constants.request_s,
        )
        return Scheduler(rules, requests)

    def _lanes_played(self, in_flight: float) -> int:
        lanes = self.split.lanes
        return min(lanes, math.ceil(lanes * _ENOUGH_IN_FLIGHT / max(1, in_flight)))

    def _play_clients(self, clients: int) -> PlayOutcome:
        """A few rounds stand for all. Clients far past what can run only make the queue longer."""
        kept = min(clients, max(_ENOUGH_COUNTED, 3 * (self.largest_batch or _ENOUGH_COUNTED)))
        lanes, resends = self._lanes_played(kept), self.rounds > 1
        first = max(1, round(kept * lanes / self.split.lanes))
        enough = _ROUGHLY_COUNTED if self.is_rough else _ENOUGH_COUNTED
        later = min(enough, max(_FEWEST_COUNTED, (USUAL_ROUNDS - 1) * first))
        later = max(first, later if self.mix.is_uniform else _COUNTED_FOR_TAILS) * resends
        plays: list[_Clients] = [(self.mix.for_clients(), repeat(1.0))]
        if self.mix.is_uniform and resends and first > 1 and not self.is_rough:
            chunks = math.ceil(self.mix.prompt / self.chunk)
            affordable = min(_ENOUGH_OVER_PLAYS, _MOST_CHUNKS_PLAYED // chunks)
            affordable = affordable // (first + later) - 1
            seeds = range(min(_MOST_VARIED_PLAYS, _SHORT_ANSWER // self.mix.generate, affordable))
            plays += (_varied(self.mix.requests[0], self._cached, seed) for seed in seeds)
        played = [self._play_rounds(lanes, each, first, later) for each in plays]
        outcome = _pooled([each for each, _ in played])
        is_first = np.concatenate([each for _, each in played])
        longer_s = outcome.stay_s * (clients / kept - 1)
        queued_s = longer_s * np.where(is_first, 0.5, 1)
        return outcome._replace(
            ttfts_s=outcome.ttfts_s + queued_s,
            stay_s=outcome.stay_s + longer_s,
            waiting_share=1 - (1 - outcome.waiting_share) * kept / clients,
            queued_s=outcome.queued_s + float(queued_s @ outcome.weights),
        )

    def _play_rounds(
        self, lanes: int, clients: _Clients, first: int, later: int
    ) -> tuple[PlayOutcome, NDArray[np.bool_]]:
        """Also says which requests were their clients' first."""
        requests, delays = clients
        scheduler = self._scheduler(lanes, requests)
        done = scheduler.play(repeat(0.0, first), range(first + later), delays if later else None)
        is_first = np.array([request.number < first for request in done])
        weights = np.where(is_first, 1 / first, (self.rounds - 1) / (later or 1)) / self.rounds
        outcome = self._outcome(scheduler, done, weights, ~is_first if later else is_first)
        return outcome if later else outcome._replace(stay_s=scheduler.now_s), is_first

    def _play_arrivals(self, requests_per_s: float, one_in: int) -> PlayOutcome:
        busy = min(1, requests_per_s / one_in / self.capacity_per_s)
        in_flight = busy * (self.largest_batch or _ENOUGH_COUNTED)
        lanes = self._lanes_played(in_flight)
        share = lanes / self.split.lanes
        if recorded_per_s := self.mix.requests_per_s:
            return self._replay(recorded_per_s / requests_per_s, round(one_in / share), lanes)
        filling = in_flight * share
        warm = math.ceil(
            max(_FEWEST_COUNTED, filling) if self.is_rough else _FEWEST_COUNTED + 2 * filling
        )
        size = _ROUGHLY_COUNTED if self.is_rough else max(warm, _COUNTED_FOR_TAILS)
        counted = range(warm, warm + size)
        scheduler = self._scheduler(lanes, self.mix.drawn())
        arrivals_s = _arrivals_s(requests_per_s, one_in / share, min(size, _COUNTED_FOR_TAILS))
        done = scheduler.play(arrivals_s, counted)
        return self._outcome(scheduler, done, np.full(len(done), 1 / len(done)), slice(None))

    def _replay(self, stretch: float, copies: int, lanes: int) -> PlayOutcome:
        """The recorded requests go to the copies in turn, and as many copies are played as fit."""
        done: list[ServedRequest] = []
        for copy in range(min(copies, len(self.mix.requests))):
            own = self.mix.requests[copy::copies][:MOST_REPLAYED]
            if copy and len(done) + len(own) > MOST_REPLAYED:
                break
            scheduler = self._scheduler(lanes, iter(own))
            done += scheduler.play((x.arrival_s * stretch for x in own), range(len(own)))
        return self._outcome(scheduler, done, np.full(len(done), 1 / len(done)), slice(None))

    def _outcome(
        self,
        scheduler: Scheduler,
        done: list[ServedRequest],
        weights: NDArray[np.float64],
        steady: NDArray[np.bool_] | slice,
    ) -> PlayOutcome:
        ttfts_s, tpots_s, later, queued_s, delay_s, preempted_s = np.array(
            [
                (x.ttft_s, x.tpot_s, x.generate - 1, x.queued_s, x.delay_s, x.preempted_s)
                for x in done
            ]
        ).T
        stay_s = (ttfts_s + later * tpots_s)[steady].mean()
        decoded = scheduler.decoded or math.inf
        # Answers that are a little longer than the mix's own stand for a little more than one.
        answers = (later[steady].mean() + 1) / self.mix.generate if self.mix.is_uniform else 1
        return PlayOutcome(
            ttfts_s,
            tpots_s,
            weights,
            float(stay_s / answers),
            float((queued_s + preempted_s)[steady].mean() / stay_s),
            float(queued_s @ weights),
            float(delay_s @ weights),
            float(preempted_s / np.maximum(1, later) @ weights),
            max(1, round(scheduler.batches / decoded)),
            round(scheduler.contexts / decoded) or 1,
            scheduler.decode_s / scheduler.stepped_s if scheduler.decoded else 1,
        )


def _varied(request: Request, cached: int, seed: int) -> _Clients:
    """Spreads the lengths and the delays evenly around their means, each in a seeded order."""
    prompt, generate, _ = request
    places = np.linspace(-1, 1, _VARIED_LENGTHS)
    # A tenth of a short answer is under a token. An answer needs two tokens to have a TPOT.
    spread = max(_LENGTH_SPREAD * generate, min(_LEAST_ANSWER_SPREAD, generate - 2))
    prompts = [prompt + round(x) for x in places * _LENGTH_SPREAD * max(0, prompt - cached)]
    answers = [generate + round(x) for x in places * spread]
    draw = random.Random(seed)

    def shuffled(values: list[_Value]) -> Iterator[_Value]:
        while True:
            yield from draw.sample(values, len(values))

    return map(Request, shuffled(prompts), shuffled(answers)), shuffled((1 + places).tolist())


def _pooled(plays: Sequence[PlayOutcome]) -> PlayOutcome:
    """Joins the requests of several plays, and averages their means."""
    ttfts_s, tpots_s, weights, *means = zip(*plays, strict=True)
    stay_s, waiting, queued_s, delay_s, preempted_s, batch, context, decoding = map(fmean, means)
    return PlayOutcome(
        np.concatenate(ttfts_s),
        np.concatenate(tpots_s),
        np.concatenate(weights) / len(plays),
        stay_s,
        waiting,
        queued_s,
        delay_s,
        preempted_s,
        round(batch),
        round(context),
        decoding,
    )


def _arrivals_s(requests_per_s: float, one_in: float, period: int) -> Iterator[float]:
    """Yields every so-manyth arrival of a Poisson process, scaled to the exact mean rate."""
    draw = random.Random(0)
    gaps = [draw.gammavariate(one_in, 1) for _ in range(period)]
    unit_s = one_in / requests_per_s / fmean(gaps)
    return accumulate(gap * unit_s for gap in cycle(gaps))
