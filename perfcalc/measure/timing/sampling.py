"""Takes samples from several contenders in turn, until their medians are steady."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from perfcalc.models.change import floor_error, median_error


class StopRule(NamedTuple):
    min_samples: int = 7
    max_samples: int = 60
    steady: float = 0.001
    """The `error`, as a share of the time, at which a contender is done."""
    budget_s: float = 0.08
    """Once every contender has `min_samples`, sampling stops after this long."""
    warm_up_s: float = 0
    """Samples taken in this first stretch are dropped."""
    error: Callable[[Sequence[float]], float] = median_error
    least_s: float = 0


BURST = StopRule()
SUSTAINED = StopRule(min_samples=5, steady=0.003, budget_s=3, warm_up_s=2)
IN_TURNS = (
    StopRule(15, 100, 0.0005, 0.4),
    StopRule(40, 5000, 0.02, 40, error=floor_error, least_s=6),
)
"""The rules for two versions of one function: on a GPU, and on a CPU, which may be busy."""


def interleave(
    samplers: Mapping[str, Callable[[], float | None]],
    rule: StopRule,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, list[float]]:
    """Takes rounds of one sample each, in rotating order, so that none always follows another.

    A sampler that gives None has failed, and is left out from then on.
    """
    samples: dict[str, list[float]] = {name: [] for name in samplers}
    names, started_s, rounds = list(samplers), clock() + rule.warm_up_s, 0
    while names and rounds < rule.max_samples:
        counts = not rule.warm_up_s or clock() >= started_s
        for name in names.copy():
            if (sample := samplers[name]()) is None:
                names.remove(name)
            elif counts:
                samples[name].append(sample)
        names, rounds = names[1:] + names[:1], rounds + counts
        if rounds < rule.min_samples or (spent_s := clock() - started_s) < rule.least_s:
            continue
        if spent_s > rule.budget_s or all(
            rule.error(samples[name]) <= rule.steady for name in names
        ):
            break
    return samples
