"""What to change in a step, and what each change would gain."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perfcalc import display
from perfcalc.models.step.activity import Activity
from perfcalc.models.step.costs import Cost, Pricer, total_s
from perfcalc.models.step.rewrites import REWRITES
from perfcalc.models.totals import largest_first
from perfcalc.workloads.timeline import Place
from perfcalc.workloads.workload import Role

_LEAST_SHARE = 0.01
"""A gain of a smaller share of the step is lost in the noise between two runs."""
_LEAST_SPEEDUP = 1.1
"""The estimates alone must show this speedup, so that their error is never sold as a gain."""
_MOST = 5


class Advice(NamedTuple):
    kind: str
    advice: str
    before_s: float
    after_s: float
    place: Place
    rank: int | None = None
    ops: tuple[str, ...] = ()
    """The labels of the ops that would change."""

    @property
    def gain_s(self) -> float:
        return self.before_s - self.after_s


def on_ops(costs: Sequence[Cost], pricer: Pricer) -> Iterator[Advice]:
    """Each gain is the time of the ops that go, less the estimate of those that come."""
    calls = {place: cost.call for place, cost in enumerate(costs) if cost.call and cost.each}
    least_s = _LEAST_SHARE * sum(cost.spent_s for cost in costs)
    for find in REWRITES:
        for kind, text, places, instead in list(find(calls, pricer.chip)):
            own, after_s = [costs[place] for place in places], total_s(pricer.costs(instead))
            found = Advice(
                kind, text, sum(cost.spent_s for cost in own), after_s, commonest_place(own)
            )
            is_sure = sum(cost.estimate_s for cost in own) > _LEAST_SPEEDUP * after_s
            if is_sure and found.gain_s > least_s and all(place in calls for place in places):
                yield found._replace(ops=tuple(dict.fromkeys(calls[p].label for p in places)))
                for place in places:
                    del calls[place]


def commonest_place(costs: Sequence[Cost]) -> Place:
    """The source, or else the range and module, where these ops spent most time."""
    own = ((cost.call, cost.spent_s) for cost in costs if cost.call)
    times_s = largest_first((c.source or (c.ranges[-1:], c.module), s) for c, s in own)
    if isinstance(found := next(iter(times_s), ((), None)), str):
        return Place(found)
    return Place(None, found[0], (found[1],) if found[1] else ())


def graph_advice(before_s: float, after_s: float, place: Place) -> Advice:
    text = (
        "Replay the step as a CUDA graph, or raise the batch: the GPU waits for launches "
        f"{display.percent(1 - after_s / before_s)} of the time"
    )
    return Advice("host", text, before_s, after_s, place)


def on_communication(activity: Activity, costs: Sequence[Cost]) -> Advice:
    """It can hide only behind work that hides none yet."""
    exposed_s = activity.exposed_communication_s
    text = (
        "Overlap communication with compute, by smaller buckets or earlier prefetch: nothing hides "
        f"{display.percent(exposed_s / max(exposed_s, activity.communication_s, 1e-12))} of it"
    )
    free_s = activity.busy_s - activity.communication_s
    place = commonest_place([c for c in costs if c.call and c.call.role == Role.EXCHANGE])
    # A rank's wait for the others is not hidden by starting sooner.
    exposed_s = max(0, exposed_s - sum(cost.call.waiting_s for cost in costs if cost.call))
    return Advice("communication", text, exposed_s, max(0, exposed_s - free_s), place)


def worth_giving(advice: Sequence[Advice], step_s: float) -> list[Advice]:
    large = (each for each in advice if each.gain_s > _LEAST_SHARE * step_s)
    return sorted(large, key=lambda each: -each.gain_s)[:_MOST]
