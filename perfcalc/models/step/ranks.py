"""Matches collectives across ranks, to find who waits for whom.

Ranks' clocks differ, but a collective ends on all of them together. So the rank that spent least
time in it came last, and whatever another spent beyond that was waiting.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from perfcalc.workloads.workload import OpCall, Role

_LEAST_SHARE, _CLEARLY = 0.02, 2
"""A straggler costs this share of the time, and so many times what the next worst rank does."""


class Matching(NamedTuple):
    matched: int
    unmatched: int
    delays_s: Counter[int]
    """The time that collectives would have saved if a rank had come with the next latest."""

    def straggler(self, span_s: float) -> int | None:
        (rank, delay_s), (_, next_s), *_ = [*self.delays_s.most_common(2), (0, 0), (0, 0)]
        return rank if delay_s > max(_LEAST_SHARE * span_s, _CLEARLY * next_s) else None


def match_collectives(ranks: Mapping[int, list[OpCall]]) -> Matching:
    """Sets each collective's `waiting_s` in these lists."""
    series = defaultdict[object, dict[int, list[int]]](lambda: defaultdict(list))
    for rank, calls in ranks.items():
        for place, call in enumerate(calls):
            if call.role == Role.EXCHANGE and (kernel := call.main_kernel):
                group = [
                    str((kernel.message or {}).get(f"Process Group {x}")) for x in ("Name", "Ranks")
                ]
                series[call.step, call.op.label, *group][rank].append(place)
    matched, unmatched, delays_s = 0, 0, Counter[int]()
    for places in (each for each in series.values() if len(each) > 1):
        if len({len(own) for own in places.values()}) > 1:  # nothing says which call a rank lacks
            unmatched += max(map(len, places.values()))
            continue
        for together in zip(*places.values(), strict=True):
            members = dict(zip(places, together, strict=True))
            times_s = {rank: ranks[rank][place].time_s or 0 for rank, place in members.items()}
            last, before_last, *_ = sorted(times_s, key=times_s.__getitem__)
            delays_s[last] += times_s[before_last] - times_s[last]
            matched += 1
            for rank, place in members.items():
                ranks[rank][place] = ranks[rank][place]._replace(
                    waiting_s=times_s[rank] - times_s[last]
                )
    return Matching(matched, unmatched, delays_s)
