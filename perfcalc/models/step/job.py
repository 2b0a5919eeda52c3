"""The ranks of a profiled job: each one's priced ops, idle time and advice, and who is late."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from perfcalc import display
from perfcalc.hardware import fitted
from perfcalc.models.step import advice as advisor
from perfcalc.models.step.activity import Activity, activity_of, summed
from perfcalc.models.step.advice import Advice
from perfcalc.models.step.costs import Cost, Pricer, is_impossible, matrix_flops, unpriced
from perfcalc.models.step.idle import DEVICE, Gap, IdleAnalysis
from perfcalc.models.step.ranks import match_collectives
from perfcalc.models.step.replay import Replay
from perfcalc.models.step.stalls import on_stalls
from perfcalc.models.totals import largest_first
from perfcalc.workloads.kinds import PRODUCTS, kind_of
from perfcalc.workloads.ops.custom import Uncounted
from perfcalc.workloads.timeline import Place, Rank, Span, SpanKind
from perfcalc.workloads.workload import OpCall, Role

_MOST_UNSEEN_SHARE = 0.2
"""With more of the time than this in products that are not counted, an MFU would mislead."""
_MORE_WORK, _MOST_NAMED = 1.05, 8


@dataclass
class RankProfile:
    """The part of a rank that is kept once its host's events have been read."""

    number: int
    calls: list[OpCall]
    activity: Activity
    gaps: list[Gap]
    steps: int
    total_s: float | None
    """All its steps with no profiler. It is None if the host's launches were not recorded."""
    kernels_part_s: float
    """The steps would be so much shorter if the kernels took no time."""
    stalls: list[Advice]
    ranges: list[Span]

    @classmethod
    def of(cls, rank: Rank, pricer: Pricer | None) -> "RankProfile":
        analysis = IdleAnalysis(rank, fitted.profiler_cost())
        replay = Replay.of(analysis)
        return cls(
            rank.number,
            rank.calls,
            activity_of(rank.calls),
            list(analysis.gaps()),
            len(rank.host.steps),
            replay.uncured_s if replay else None,
            replay.kernels_part_s() if replay else math.inf,
            list(on_stalls(analysis, replay, pricer)) if replay else [],
            [span for span in rank.host.spans if span.kind is SpanKind.RANGE],
        )

    @property
    def step_s(self) -> float | None:
        return self.total_s and self.each_step(self.total_s)

    @property
    def waiting_s(self) -> float:
        return sum(call.waiting_s for call in self.calls)

    @property
    def computing_s(self) -> float:
        return self.each_step(self.activity.busy_s - self.activity.exposed_communication_s)

    @property
    def host_s(self) -> float:
        return self.each_step(sum(gap.idle_s for gap in self.gaps if gap.cause != DEVICE))

    def each_step(self, total: float) -> float:
        return total / (self.steps or 1)


class ProfiledJob:
    """With `is_own_chip`, the ranks ran on the pricer's chip, and so cannot beat its bounds."""

    def __init__(
        self, ranks: Iterable[RankProfile], pricer: Pricer | None, is_own_chip: bool
    ) -> None:
        self.ranks, self.pricer = sorted(ranks, key=lambda rank: rank.number), pricer
        self.matching = match_collectives({rank.number: rank.calls for rank in self.ranks})
        self.activity = summed(rank.activity for rank in self.ranks)
        self.late, self._delay_s = self.matching.stragglers(self.activity.span_s / len(self.ranks))
        self.straggler = self.late[0] if self.late else None
        calls = [call for rank in self.ranks for call in rank.calls]
        self.costs = pricer.costs(calls) if pricer else list(map(unpriced, calls))
        self.miscounted: list[Cost] = []
        if pricer and is_own_chip:
            self._uncount_impossible(pricer)

    def _uncount_impossible(self, pricer: Pricer) -> None:
        """An op whose calls mostly beat its bound is counted wrong, and so is not counted."""
        beaten = Counter(
            c.call.identity for c in self.costs if c.call and is_impossible(c, pricer.chip)
        )
        if not beaten:
            return
        calls = Counter(cost.call.identity for cost in self.costs if cost.call)
        for place, cost in enumerate(self.costs):
            if (call := cost.call) and 2 * beaten[call.identity] >= calls[call.identity]:
                self.miscounted.append(cost)
                op = Uncounted(call.op.label)
                self.costs[place] = unpriced(call._replace(op=op, dtype=None, name=call.label))

    @property
    def step_s(self) -> float | None:
        known_s = [rank.step_s for rank in self.ranks if rank.step_s]
        return statistics.fmean(known_s) if known_s else None

    @cached_property
    def mfu(self) -> float | None:
        own = [cost.call for cost in self.costs if cost.call and cost.call.role != Role.EXCHANGE]
        unseen = (c for c in own if not c.is_counted and kind_of(c) in (*PRODUCTS, "other"))
        is_seen = sum(c.time_s or 0 for c in unseen) <= _MOST_UNSEEN_SHARE * sum(
            c.time_s or 0 for c in own
        )
        at_peak_s = self.pricer.at_peak_s(own) if self.pricer and is_seen else 0
        return at_peak_s / self.activity.span_s or None

    @cached_property
    def shown(self) -> RankProfile:
        """Gains are on the clock, so advice on ops is for one rank: the straggler, or the first."""
        return next((rank for rank in self.ranks if rank.number == self.straggler), self.ranks[0])

    @property
    def clock_s(self) -> float:
        """The time that a gain is a share of."""
        return max(self.shown.total_s or self.shown.activity.span_s, self.shown.activity.busy_s)

    @cached_property
    def advice(self) -> list[Advice]:
        costs = [cost for cost in self.costs if cost.call and cost.call.rank == self.shown.number]
        found = list(advisor.on_ops(costs, self.pricer)) if self.pricer else []
        if self.shown.activity.communication_s:
            # Collectives that are left over from before the first step are no part of a gain.
            own = dropwhile(lambda c: self.shown.steps and c.call and c.call.step is None, costs)
            found.append(advisor.on_communication(list(own)))
        stalls = list(self._stalls())
        found += self._on_the_straggler(costs, stalls)
        return advisor.worth_giving([*found, *stalls], self.clock_s, self.shown.kernels_part_s)

    def _stalls(self) -> Iterator[Advice]:
        """Ranks run the same code, so a cure is named once, with the rank if not all need it."""
        alike: dict[object, list[Advice]] = {}
        for rank in self.ranks:
            for each in rank.stalls:
                alike.setdefault((each.kind, *each.place[:2]), []).append(
                    each._replace(rank=rank.number)
                )
        for own in alike.values():
            largest = max(own, key=lambda each: each.gain_s)
            stalled = [each.rank for each in own]
            if len(own) == len(self.ranks):
                yield largest._replace(rank=None)
                continue
            # The job gains no more than the other ranks spend waiting.
            waits_s = [s for rank, s in self.matching.waits_s.items() if rank not in stalled]
            gain_s = min(sum(each.gain_s for each in own), *waits_s) if waits_s else largest.gain_s
            together = f". Cure it on {_named(stalled)} together" * (len(own) > 1)
            yield largest._replace(
                advice=largest.advice + together, after_s=largest.before_s - gain_s
            )

    def _on_the_straggler(self, costs: Sequence[Cost], stalls: list[Advice]) -> Iterator[Advice]:
        if not self.late:
            return
        late, others = self.shown, [rank for rank in self.ranks if rank.number not in self.late]
        usual = sorted(others, key=lambda rank: rank.computing_s)[len(others) // 2]
        slower_s, idler_s = late.computing_s - usual.computing_s, late.host_s - usual.host_s
        who, place = _named(self.late), advisor.commonest_place(costs)
        late_flops, usual_flops = (x.each_step(matrix_flops(x.calls)) for x in (late, usual))
        slower = display.times(late.computing_s / (usual.computing_s or 1))
        if max(slower_s, idler_s) < late.each_step(self._delay_s) / 4:
            text, place = (
                f"Find what delays {who}: neither the kernels nor the host show it",
                Place(),
            )
        elif idler_s > slower_s:
            place = _idlest_place(late, usual)
            text = (
                f"Speed up the host of {who}: the GPU idles {display.seconds(idler_s)} a step "
                "longer than the others, which wait"
            )
            if any(each.rank in self.late and each.place.source == place.source for each in stalls):
                text += ". This is the same time as that rank's stall, and the gains do not add up"
        elif late_flops > _MORE_WORK * usual_flops:
            text = (
                f"Even out the work of {who}: with more FLOPs, the kernels take {slower} as long "
                "as on the other ranks, which wait"
            )
        else:
            text = (
                f"Check the GPU of {who} for throttling or uneven work: slow kernels take "
                f"{slower} as long as on the other ranks, which wait"
            )
        yield Advice("straggler", text, self.clock_s, self.clock_s - self._delay_s, place)


def _named(ranks: Sequence[int | None]) -> str:
    shown = [
        *map(str, ranks[:_MOST_NAMED]),
        *[f"{len(ranks) - _MOST_NAMED} more"] * (len(ranks) > _MOST_NAMED),
    ]
    return f"rank{'s' * (len(ranks) > 1)} {display.listing(shown)}"


def _idlest_place(late: RankProfile, usual: RankProfile) -> Place:
    signed = [
        (gap.place, x * gap.idle_s) for x, rank in ((1, late), (-1, usual)) for gap in rank.gaps
    ]
    return next(iter(largest_first((Place(p.source, p.ranges[-1:]), s) for p, s in signed)))
