"""Matches collectives across ranks, to find who waits for whom.

Ranks' clocks differ, but a collective ends on all of them together. So the rank that spent least
time in it came last, and whatever another spent beyond that was waiting.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from perfcalc.workloads.workload import OpCall, Role

_LEAST_SHARE = 0.02
"""Stragglers cost at least this share of the time."""


class Matching(NamedTuple):
    matched: int
    unmatched: int
    waits_s: dict[int, float]
    """The whole wait of each rank that has a matched collective."""

    def stragglers(self, span_s: float) -> tuple[list[int], float]:
        """The ranks that wait far less than the rest, and the time that they cost.

        A delay passes from one process group to the next, so only the whole wait shows its origin.
        """
        ranks = sorted(self.waits_s, key=lambda rank: (round(self.waits_s[rank], 9), rank))
        waits_s = [self.waits_s[rank] for rank in ranks[: len(ranks) // 2 + 1]]
        leads = [(b - a, count) for count, (a, b) in enumerate(pairwise(waits_s), 1) if b > 2 * a]
        delay_s, count = max(leads, default=(0, 0))
        return (ranks[:count], delay_s) if delay_s > _LEAST_SHARE * span_s else ([], 0)


def match_collectives(ranks: Mapping[int, list[OpCall]]) -> Matching:
    """Sets each collective's `waiting_s` in these lists."""
    steps = [{call.step for call in calls} - {None} for calls in ranks.values()]
    is_numbered_alike = bool(set.intersection(*steps))
    series = defaultdict[object, dict[int, list[int]]](lambda: defaultdict(list))
    for (rank, calls), numbers in zip(ranks.items(), steps, strict=True):
        order = (
            {}
            if is_numbered_alike
            else {n: i for i, n in enumerate(sorted(numbers, key=lambda n: n or 0))}
        )
        for place, call in enumerate(calls):
            if call.role == Role.EXCHANGE and (kernel := call.main_kernel):
                group = [
                    str((kernel.message or {}).get(f"Process Group {x}")) for x in ("Name", "Ranks")
                ]
                series[order.get(call.step, call.step), call.op.label, *group][rank].append(place)
    matched, unmatched, waits_s = 0, 0, defaultdict[int, float](float)
    for places in (each for each in series.values() if len(each) > 1):
        if len({len(own) for own in places.values()}) > 1:  # nothing says which call a rank lacks
            unmatched += max(map(len, places.values()))
            continue
        for together in zip(*places.values(), strict=True):
            members = dict(zip(places, together, strict=True))
            times_s = {rank: ranks[rank][place].time_s or 0 for rank, place in members.items()}
            least_s, matched = min(times_s.values()), matched + 1
            for rank, place in members.items():
                ranks[rank][place] = ranks[rank][place]._replace(waiting_s=times_s[rank] - least_s)
                waits_s[rank] += times_s[rank] - least_s
    return Matching(matched, unmatched, dict(waits_s))
