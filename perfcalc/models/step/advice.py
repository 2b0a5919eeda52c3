"""What to change in a step, and what each change would gain."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perfcalc import display
from perfcalc.models.step.activity import activity_of
from perfcalc.models.step.costs import Cost, Pricer, total_s
from perfcalc.models.step.rewrites import REWRITES
from perfcalc.models.totals import largest_first
from perfcalc.workloads.timeline import Place, is_compiled
from perfcalc.workloads.workload import Role

_LEAST_SHARE = 0.01
"""A gain of a smaller share of the step is lost in the noise between two runs."""
_LEAST_SPEEDUP = 1.1
"""The estimates alone must show this speedup, so that their error is never sold as a gain."""
_MOST = 5
_FAR_SLOWER = 5
"""The estimate of a collective is not off by this factor, on the links that a spec describes."""
_OF_ACTIVATIONS = ("all_to_all", "send_recv")
_SAME_LAUNCHES = ("tensor_cores", "padding", "library", "channels_last", "communication")
"""These kinds of advice shorten the GPU's work, and leave the host with as much to do."""
_AFTER_THE_HOST = ". The host sets the step's pace, so little of this shows until it keeps up"


class Advice(NamedTuple):
    kind: str
    advice: str
    before_s: float
    after_s: float
    place: Place
    rank: int | None = None
    ops: tuple[str, ...] = ()
    """The labels of the ops that would change."""
    awaits_the_host: bool = False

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
    how = ' with mode="reduce-overhead"' * is_compiled(place.ranges)
    text = (
        f"Replay the step as a CUDA graph{how}, or raise the batch: the GPU waits for launches "
        f"{display.percent(1 - after_s / before_s)} of the time"
    )
    return Advice("host", text, before_s, after_s, place)


def on_communication(costs: Sequence[Cost]) -> Advice:
    """Communication can hide only behind work that hides none yet."""
    calls = [cost.call for cost in costs if cost.call]
    own = [(c, c.call) for c in costs if c.call and c.call.role == Role.EXCHANGE]
    activity, place = activity_of(calls), commonest_place([cost for cost, _ in own])
    share = activity.exposed_communication_s / max(activity.communication_s, 1e-12)
    # A rank's wait for the others is not hidden by starting sooner.
    exposed_s = max(0, activity.exposed_communication_s - sum(c.waiting_s for _, c in own))
    sent_s = sum(cost.spent_s - call.waiting_s for cost, call in own if cost.each)
    expected_s = total_s(cost for cost, _ in own)
    if sent_s > max(_FAR_SLOWER * expected_s, exposed_s / 2):
        text = (
            "Look for a late rank or a slow network, before trying to overlap: collectives take "
            f"{display.times(sent_s / expected_s)} as long as this chip's links need"
        )
        return Advice("communication", text, exposed_s, exposed_s * expected_s / sent_s, place)
    longest = next(iter(largest_first((call.op.label, cost.spent_s) for cost, call in own)), None)
    means = "smaller buckets or earlier prefetch"
    # Only gradients and sharded weights can go early. Activations are needed at once.
    is_inference = {call.phase for call in calls} - {None, "communication"} == {"forward"}
    if longest in _OF_ACTIVATIONS or (is_inference and longest != "all_gather"):
        means = "running two halves of the batch in turn"
    text = (
        f"Overlap communication with compute, by {means}: nothing hides "
        f"{display.percent(min(1, share))} of it"
    )
    free_s = activity.busy_s - activity.communication_s
    return Advice("communication", text, exposed_s, max(0, exposed_s - free_s), place)


def worth_giving(advice: Iterable[Advice], step_s: float, kernels_part_s: float) -> list[Advice]:
    """If its kernels took no time, the step would be only `kernels_part_s` shorter."""

    def on_the_clock_s(each: Advice) -> float:
        return min(each.gain_s, kernels_part_s) if each.kind in _SAME_LAUNCHES else each.gain_s

    large = (each for each in advice if each.gain_s > _LEAST_SHARE * step_s)
    return [
        each._replace(advice=each.advice + _AFTER_THE_HOST, awaits_the_host=True)
        if on_the_clock_s(each) < each.gain_s / 2
        else each
        for each in sorted(large, key=on_the_clock_s, reverse=True)[:_MOST]
    ]
