"""What to change in a step, and what each change would gain."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from perfcalc import display
from perfcalc.models.gpu import USUAL_LAUNCH_S
from perfcalc.models.step.activity import Activity
from perfcalc.models.step.costs import Cost, Pricer, total_s
from perfcalc.models.step.rewrites import REWRITES

_LEAST_SHARE = 0.01
"""Of the step. A smaller gain is lost in the noise between two runs."""
_LEAST_SPEEDUP = 1.1
"""By the estimates alone, so that their own error is never sold as a gain."""
_MOST = 5


class Advice(NamedTuple):
    kind: str
    advice: str
    before_s: float
    after_s: float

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
            found = Advice(kind, text, sum(cost.spent_s for cost in own), after_s)
            is_sure = sum(cost.estimate_s for cost in own) > _LEAST_SPEEDUP * after_s
            if is_sure and found.gain_s > least_s and all(place in calls for place in places):
                yield found
                for place in places:
                    del calls[place]


def on_waiting(idle_s: float, span_s: float, kernels: int, pricer: Pricer | None) -> Advice:
    """In a graph, only a launch's gap is left between two kernels."""
    gap_s = pricer.gpu(pricer.chip.dtype()).launch_s if pricer else USUAL_LAUNCH_S
    text = (
        "Replay the step as a CUDA graph, or raise the batch: the GPU waits for the host "
        f"{display.percent(idle_s / span_s)} of the time"
    )
    return Advice("host", text, idle_s, kernels * gap_s)


def on_communication(activity: Activity) -> Advice:
    """It can hide only behind work that hides none yet."""
    exposed_s = activity.exposed_communication_s
    text = (
        "Overlap communication with compute, by smaller buckets or earlier prefetch: nothing hides "
        f"{display.percent(exposed_s / max(exposed_s, activity.communication_s, 1e-12))} of it"
    )
    free_s = activity.busy_s - activity.communication_s
    return Advice("communication", text, exposed_s, max(0, exposed_s - free_s))


def worth_giving(advice: Sequence[Advice], step_s: float) -> list[Advice]:
    large = (each for each in advice if each.gain_s > _LEAST_SHARE * step_s)
    return sorted(large, key=lambda each: -each.gain_s)[:_MOST]
