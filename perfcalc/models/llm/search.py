"""The searches of `llm`: the splits that are worth trying, and the best size within limits."""

from bisect import bisect_left
from functools import cache

from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.server import Server
from perfcalc.workloads.llm.decoder import MOST_CHIPS
from perfcalc.workloads.llm.split import Split, splits_of

_ROOMIER, _NODE_GPUS, _MOST_GPUS_A_COPY = 4, 8, 64
"""A search takes copies of up to four times the fewest cards, or of up to a node."""


def candidate_splits(server: Server, gpus: int) -> list[Split]:
    """The splits that hold the model, or else the nearest. With 0 cards, any number is tried."""
    decoder = server.weights.decoder
    sizes = decoder.even_splits, decoder.expert_count, len(decoder.layers)
    most = max(_NODE_GPUS, _ROOMIER * server.chips_needed(1), min(gpus, _MOST_GPUS_A_COPY))
    counts = range(1, min(gpus or most, most, MOST_CHIPS) + 1)
    counts_tried = [n for n in counts if (gpus % n == 0 if gpus else n.bit_count() == 1)]
    splits = [split for count in counts_tried for split in splits_of(count, *sizes)]
    nearest = min(splits, key=lambda split: server.bytes_per_chip(split, 1))
    return [split for split in splits if server.max_batch(split)] or [nearest]


def best_within(like: Point, limits: Limits) -> Point:
    """The size with the most tokens a second within the limits; one, if none keeps them."""
    at, sizes = cache(like.resized), range(1, like.largest_size + 1)
    largest = bisect_left(sizes, True, key=lambda size: not at(size).meets(limits))
    # One more sequence can start another tile or wave, so a rounder batch may do better.
    nearby = {*range(largest - 3, largest + 1), *(largest // n * n for n in (8, 16, 32, 64, 128))}
    allowed = (at(size) for size in sorted(nearby) if size > 0 and at(size).meets(limits))
    return max(allowed, key=lambda point: point.tokens_per_s, default=at(1))
