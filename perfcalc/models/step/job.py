"""The ranks of a profiled job: each one's priced ops, idle time and advice, and who is late."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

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
_MORE_WORK = 1.05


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
    stalls: list[Advice]
    ranges: list[Span]

    @classmethod
    def of(cls, rank: Rank, pricer: Pricer | None) -> "RankProfile":
        analysis = IdleAnalysis(rank, fitted.profiler_cost())
        replay = Replay(analysis) if any(call.kernels for call in analysis.calls) else None
        return cls(
            rank.number,
            rank.calls,
            activity_of(rank.calls),
            list(analysis.gaps()),
            len(rank.host.steps),
            replay.total_s() if replay else None,
            list(on_stalls(analysis, replay, pricer)) if replay else [],
            [span for span in rank.host.spans if span.kind is SpanKind.RANGE],
        )

    @property
    def step_s(self) -> float | None:
        return self.total_s and self.total_s / (self.steps or 1)

    @property
    def waiting_s(self) -> float:
        return sum(call.waiting_s for call in self.calls)

    @property
    def computing_s(self) -> float:
        return self.activity.busy_s - self.activity.exposed_communication_s


class ProfiledJob:
    """With `is_own_chip`, the ranks ran on the pricer's chip, and so cannot beat its bounds."""

    def __init__(
        self, ranks: Iterable[RankProfile], pricer: Pricer | None, is_own_chip: bool
    ) -> None:
        self.ranks, self.pricer = sorted(ranks, key=lambda rank: rank.number), pricer
        self.matching = match_collectives({rank.number: rank.calls for rank in self.ranks})
        self.activity = summed(rank.activity for rank in self.ranks)
        self.straggler = self.matching.straggler(self.activity.span_s / len(self.ranks))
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
        found += [
            advisor.on_communication(self.shown.activity, costs),
            *self._on_the_straggler(costs),
        ]
        return advisor.worth_giving([*found, *self._stalls()], self.clock_s)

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
            yield largest._replace(rank=None) if len(own) == len(self.ranks) else largest

    def _on_the_straggler(self, costs: Sequence[Cost]) -> Iterator[Advice]:
        if self.straggler is None:
            return
        late, others = self.shown, [rank for rank in self.ranks if rank is not self.shown]
        usual = sorted(others, key=lambda rank: rank.computing_s)[len(others) // 2]
        slower_s, idler_s = late.computing_s - usual.computing_s, _host_s(late) - _host_s(usual)
        delay_s, place = self.matching.delays_s[late.number], advisor.commonest_place(costs)
        why = (
            f"its kernels take {display.times(late.computing_s / (usual.computing_s or 1))} as long"
        )
        if max(slower_s, idler_s) < delay_s / 4:
            text, place = (
                f"Find why rank {late.number} is late: neither its kernels nor its host show it",
                Place(),
            )
        elif idler_s > slower_s:
            place = _idlest_place(late, usual)
            text = (
                f"Speed up the host of rank {late.number}: its GPU idles "
                f"{display.seconds(idler_s)} longer than the others', which wait for it"
            )
        elif matrix_flops(late.calls) > _MORE_WORK * matrix_flops(usual.calls):
            text = (
                f"Even out the work of rank {late.number}: it has more FLOPs than the others, so "
                f"{why}, and they wait for it"
            )
        else:
            text = (
                f"Check the GPU of rank {late.number} for throttling or uneven work: {why} as the "
                "others', which wait for its slow kernels"
            )
        yield Advice("straggler", text, self.clock_s, self.clock_s - delay_s, place)


def _host_s(rank: RankProfile) -> float:
    return sum(gap.idle_s for gap in rank.gaps if gap.cause != DEVICE)


def _idlest_place(late: RankProfile, usual: RankProfile) -> Place:
    signed = [
        (gap.place, x * gap.idle_s) for x, rank in ((1, late), (-1, usual)) for gap in rank.gaps
    ]
    return next(iter(largest_first((Place(p.source, p.ranges[-1:]), s) for p, s in signed)))
