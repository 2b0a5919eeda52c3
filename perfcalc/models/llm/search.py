"""Searches for the splits that are worth trying, and for the best size within the limits."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise
from operator import mul

from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.deployment import Deployment, ServerPlan
from perfcalc.models.llm.engine import Engine
from perfcalc.models.llm.server import Server
from perfcalc.workloads.llm.decoder import MOST_CHIPS
from perfcalc.workloads.llm.split import Split, splits_of

_ROOMIER, _NODE_GPUS, _MOST_GPUS_A_COPY = 4, 8, 72
"""A search takes copies of up to four times the fewest cards, or of up to a node or a rack."""
_NEAR_ENOUGH, _ROUGHLY, _REFINED = 0.02, 0.12, 6
_FULLEST = 0.95
"""Past this share of a server's capacity, its queue takes longer to settle than a play lasts."""
_LONE_NOISE = 0.1
"""A lone client draws other requests than a load does, so it may be this much slower."""
_IDLE_SHARE = 0.01
"""With copies that are busy for so little of the time, more of them would not help."""


def candidate_splits(server: Server, gpus: int) -> list[Split]:
    """Gives the splits that hold the model, or else the nearest. 0 cards means any number."""
    decoder = server.weights.decoder
    sizes = decoder.even_splits, decoder.expert_count, len(decoder.layers)
    most = max(_NODE_GPUS, _ROOMIER * server.chips_needed(1), min(gpus, _MOST_GPUS_A_COPY))
    counts = range(1, min(gpus or most, most, MOST_CHIPS) + 1)
    counts_tried = [n for n in counts if (gpus % n == 0 if gpus else n.bit_count() == 1)]
    splits = [split for count in counts_tried for split in splits_of(count, *sizes)]
    nearest = min(splits, key=lambda split: server.bytes_per_chip(split, 1))
    return [split for split in splits if server.max_batch(split)] or [nearest]


def best_batch(like: Point, limits: Limits) -> Point:
    """Finds the batch with the most tokens a second within the limits, or else a batch of 1."""
    at, sizes = cache(like.resized), range(1, like.largest_size + 1)
    largest = bisect_left(sizes, True, key=lambda size: not at(size).meets(limits))
    # One more sequence can start another tile or wave, so a rounder batch may do better.
    nearby = {*range(largest - 3, largest + 1), *(largest // n * n for n in (8, 16, 32, 64, 128))}
    allowed = (at(size) for size in sorted(nearby) if size > 0 and at(size).meets(limits))
    return max(allowed, key=lambda point: point.tokens_per_s, default=at(1))


def most_clients(plan: ServerPlan, replicas: int, slack: float = _NEAR_ENOUGH) -> Deployment:
    """Finds the fullest server within the limits, or else one with a client for each copy.

    Rough latencies choose each size to play, and are then corrected by what that play gave.
    """
    limits, engine = plan.limits, plan.engine
    good, bad, factors = 0, max(1, engine.largest_batch) + 1, (1.0, 1.0)

    def is_past(each: int) -> bool:
        rough_s = engine.rough_latencies_s(each, limits.percentile)
        return limits.excess_of(*map(mul, rough_s, factors)) > 1 - slack / 2

    while bad - good > max(1, slack * good):
        sizes = range(good + 1, bad)
        place = bisect_left(sizes, True, key=is_past) - 1 if limits else len(sizes) - 1
        # Each play moves on by a step at least, or a guess that stays wrong would make it crawl.
        step = min(int(slack * sizes[max(0, place)]), len(sizes) // 2)
        last = len(sizes) - 1 - step * (bad <= engine.largest_batch)
        each = sizes[min(max(place, step * bool(good)), last)]
        point = plan.with_clients(each * replicas, replicas)
        good, bad = (each, bad) if point.excess(limits) <= 1 else (good, each)
        if 1 - slack <= point.excess(limits) <= 1 or not limits:
            break
        rough_s = engine.rough_latencies_s(each, limits.percentile)
        ttft_s, tpot_s = point.latencies_s(limits.percentile)
        factors = ttft_s / rough_s[0], tpot_s / rough_s[1]
    return plan.with_clients(max(1, good) * replicas, replicas)


def fullest_servers(ways: Iterable[tuple[ServerPlan, int]], is_wide: bool) -> list[Deployment]:
    """A wide search comes only near each one's limits, and then closer for each chip's best."""
    if not is_wide:
        return [most_clients(*way) for way in ways]
    found, seen = [most_clients(*way, _ROUGHLY) for way in ways], Counter[object]()
    for at, point in sorted(enumerate(found), key=lambda x: -x[1].tokens_per_s_per_chip):
        seen[point.server, point.gpus] += 1
        if seen[point.server, point.gpus] <= _REFINED:
            found[at] = most_clients(point.plan, point.replicas)
    return found


def fewest_copies(plan: ServerPlan, requests_per_s: float) -> Deployment | None:
    """Finds the fewest copies that serve this load within the limits, if any number does."""
    lone = plan.with_clients(1)
    if not lone.fits or lone.excess(plan.limits) > 1 + _LONE_NOISE:
        return None
    at = cache(lambda copies: plan.at_rate(requests_per_s, copies))
    fewest = math.ceil(requests_per_s / (_FULLEST * plan.engine.capacity_per_s))
    idle = max(fewest, math.ceil(requests_per_s * lone.outcome.stay_s / _IDLE_SHARE))

    def excess(copies: int) -> float:
        return at(copies).excess(plan.limits)

    if plan.engine.is_rough and 0 < (least := lone.excess(plan.limits)) < 1:
        guess = _guessed_copies(plan, requests_per_s)
        copies = _roughly_fewest(excess, least, guess, fewest - 1, idle)
        return at(copies) if copies else None
    if at(fewest).meets(plan.limits):
        return at(fewest)
    for few, many in pairwise(min(idle, fewest * factor) for factor in (1, 2, 6, idle)):
        if at(many).meets(plan.limits):
            return at(_fewest_within(excess, few, many))
    return None


def _guessed_copies(plan: ServerPlan, requests_per_s: float) -> int:
    """By Little's law, so many copies serve the load, if rough latencies say how full each gets."""
    engine, limits = plan.engine, plan.limits

    def is_past(clients: int) -> bool:
        return limits.excess_of(*engine.rough_latencies_s(clients, None)) > 1

    clients = bisect_left(range(1, engine.largest_batch + 1), True, key=is_past) or 1
    ttft_s, tpot_s = engine.rough_latencies_s(clients, None)
    return math.ceil(requests_per_s * (ttft_s + engine.mix.generate * tpot_s) / clients)


def _roughly_fewest(
    excess: Callable[[int], float], lone: float, guess: int, few: int, most: int
) -> int | None:
    """Corrects a guess until it is just within the limits. `lone` is an idle copy's excess."""
    many, guess = most + 1, min(max(guess, few + 1), most)
    while True:
        few, many = (few, guess) if excess(guess) <= 1 else (guess, many)
        # One over a latency falls about evenly with each copy's load.
        needed = guess * (1 - lone / excess(guess)) / (1 - lone)
        is_near = guess == many and needed > (1 - _ROUGHLY) * many
        if is_near or many - few <= max(1, _ROUGHLY * many):
            return many if many <= most else None
        # A light load already slows steps much, so a correction upwards would fall short by half.
        needed += max(0, needed - guess) * (many > most)
        if not few < (guess := math.ceil(needed * (1 + _ROUGHLY / 3))) < many:
            guess = max(few + 1, math.isqrt(few * many))


def _fewest_within(excess: Callable[[int], float], few: int, many: int) -> int:
    """Finds the fewest copies with an `excess` within 1: `few` are too few, and `many` will do."""
    while many - few > max(1, _NEAR_ENOUGH * many):
        # A latency grows with each copy's load, and soars as the server gets full.
        share = math.log(excess(many)) / math.log(excess(many) / excess(few))
        load = 1 / many + (1 / few - 1 / many) * min(0.8, max(0.2, share))
        guess = min(max(round(1 / load), few + 1), many - 1)
        few, many = (few, guess) if excess(guess) <= 1 else (guess, many)
    return many


def best_prefiller(engines: Iterable[Engine], limits: Limits) -> Engine:
    """Picks the split that prefills most for a card, and leaves half the TTFT for waiting."""

    def demerit(engine: Engine) -> tuple[float, float]:
        lone_s = engine.with_clients(1).stay_s if limits.ttft_s else 0
        late_s = max(0, lone_s - (limits.ttft_s or 0) / 2)
        return late_s, engine.split.gpus / engine.capacity_per_s

    return min(engines, key=demerit)
