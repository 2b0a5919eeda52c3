"""Takes samples from several contenders in turn, until their medians are steady."""

import math
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

_MAD_TO_DEVIATION = 1.4826  # for a normal distribution
_MEDIAN_EFFICIENCY = math.sqrt(math.pi / 2)


class StopRule(NamedTuple):
    min_samples: int = 7
    max_samples: int = 60
    steady: float = 0.001
    """The median's standard error, as a share of it, at which a contender is done."""
    budget_s: float = 0.1
    """Once every contender has `min_samples`, sampling stops after this long."""


def noise(samples: Sequence[float]) -> float:
    """A standard deviation that outliers do not move, as a share of the median."""
    middle = statistics.median(samples)
    return _MAD_TO_DEVIATION * statistics.median(abs(s - middle) for s in samples) / middle


def median_error(samples: Sequence[float]) -> float:
    """The median's standard error, as a share of it."""
    return _MEDIAN_EFFICIENCY * noise(samples) / math.sqrt(len(samples))


def interleave(
    samplers: Mapping[str, Callable[[], float]],
    rule: StopRule,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, list[float]]:
    """Rounds of one sample each. The order rotates, so that none always inherits another's heat."""
    samples: dict[str, list[float]] = {name: [] for name in samplers}
    names, started_s = list(samplers), clock()
    for count in range(1, rule.max_samples + 1):
        for name in names:
            samples[name].append(samplers[name]())
        names = names[1:] + names[:1]
        if count >= rule.min_samples and (
            clock() - started_s > rule.budget_s
            or all(median_error(taken) <= rule.steady for taken in samples.values())
        ):
            break
    return samples
