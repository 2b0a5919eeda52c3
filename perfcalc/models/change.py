"""Whether two measured times differ by more than noise.

Samples within a run show only part of the noise: each process gets other buffers and another
clock history. So a drift between runs, set for each timer, is added to each median's error.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

DEVIATIONS = 3
_FASTEST, _LEAN = 3, 2
_MAD_TO_DEVIATION = 1.4826  # for a normal distribution
_MEDIAN_EFFICIENCY = math.sqrt(math.pi / 2)


class Drift(NamedTuple):
    """Drift is the standard deviation of a time from one run to the next."""

    share: float
    floor_s: float


DRIFTS = {
    "graph": Drift(0.006, 10e-9),  # about twice what reruns on one H100 show
    "profiler": Drift(0.006, 50e-9),  # two profiles of one step agree within 1%
    "wall clock": Drift(0.05, 1e-6),  # assumed
    "cpu": Drift(0.12, 1e-6),  # assumed, for a shared machine
}
# What is left between two processes that take turns: each has buffers and code of its own.
DRIFTS_IN_TURNS = {
    "graph": Drift(0.002, 5e-9),
    "wall clock": Drift(0.02, 0.5e-6),  # assumed
    "cpu": Drift(0.035, 0.5e-6),  # about twice what a busy machine shows
}


def noise(samples: Sequence[float]) -> float:
    """Noise is a standard deviation that outliers do not move, as a share of the median."""
    middle = statistics.median(samples)
    return _MAD_TO_DEVIATION * statistics.median(abs(s - middle) for s in samples) / middle


def median_error(samples: Sequence[float]) -> float:
    """Returns the median's standard error, as a share of the median."""
    return _MEDIAN_EFFICIENCY * noise(samples) / math.sqrt(len(samples))


def floor_error(samples: Sequence[float]) -> float:
    """Returns the spread of the fastest samples, which is small if each met a quiet moment."""
    fastest = sorted(samples)[: _FASTEST + 2]
    return math.log(fastest[-1] / fastest[0]) / 2


class Run(NamedTuple):
    time_s: float
    samples_s: Sequence[float]
    drift: Drift

    @property
    def error(self) -> float:
        return math.hypot(median_error(self.samples_s), self.drift_share)

    @property
    def drift_share(self) -> float:
        return math.hypot(self.drift.share, self.drift.floor_s / self.time_s)


class Change(NamedTuple):
    """A change is the new time over the old, less 1, with its interval."""

    share: float
    low: float
    high: float

    @classmethod
    def between(cls, old: Run, new: Run, machine_ratio: float = 1) -> "Change":
        """`machine_ratio` is how far unchanged work moved meanwhile, which widens the interval."""
        error = math.hypot(old.error, new.error) + abs(math.log(machine_ratio)) / DEVIATIONS
        return cls._around(new.time_s / old.time_s, error)

    @classmethod
    def in_turns(cls, old: Run, new: Run) -> "Change":
        """Each round's two samples met the same conditions, so their ratio is free of those."""
        ratios = [b / a for a, b in zip(old.samples_s, new.samples_s, strict=True)]
        error = math.hypot(median_error(ratios), old.drift_share, new.drift_share)
        return cls._around(statistics.median(ratios), error)

    @classmethod
    def at_their_fastest(cls, old: Run, new: Run) -> "Change":
        """Other programs on a CPU only ever add time, and unevenly: enough to halve a median.

        One side may have had a lull to itself, so most rounds must lean the same way too.
        """
        olds, news = (sorted(run.samples_s)[:_FASTEST] for run in (old, new))
        spreads = (math.log(own[-1] / own[0]) / 2 for own in (olds, news))
        error = math.hypot(*spreads, old.drift_share, new.drift_share)
        change = cls._around(statistics.median(news) / statistics.median(olds), error)
        signs = [(b > a) - (b < a) for a, b in zip(old.samples_s, new.samples_s, strict=True)]
        lean = sum(signs) / math.sqrt(len(signs))  # in standard deviations of a coin's tosses
        return change._replace(
            low=change.low if lean > _LEAN else min(change.low, 0),
            high=change.high if lean < -_LEAN else max(change.high, 0),
        )

    @classmethod
    def _around(cls, ratio: float, error: float) -> "Change":
        margin = math.exp(min(DEVIATIONS * error, 50))
        return cls(ratio - 1, ratio / margin - 1, ratio * margin - 1)

    def verdict(self, threshold: float) -> str:
        """A change counts when it is past the threshold and its interval leaves out zero."""
        if self.share > threshold and self.low > 0:
            return "slower"
        if self.share < -threshold and self.high < 0:
            return "faster"
        half_width = (self.high - self.low) / 2
        is_sharp = half_width <= 2 * threshold or not self.low < 0 < self.high
        return "same" if abs(self.share) <= threshold and is_sharp else "inconclusive"
