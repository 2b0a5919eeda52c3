"""Estimates for one chip. A step or a search meets few ops many times, so each is done once."""

from collections.abc import Callable, Sequence

from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.chip import Chip
from perfcalc.models.predict.estimate import Estimate, estimate
from perfcalc.workloads.workload import OpCall


class EstimateCache:
    """`as_run` turns a call into the one that is estimated."""

    def __init__(
        self,
        chip: Chip,
        calibration: Calibration,
        as_run: Callable[[OpCall], OpCall] = lambda call: call,
    ) -> None:
        self._chip, self._calibration, self._as_run = chip, calibration, as_run
        self._known: dict[object, Estimate] = {}

    def estimates(self, calls: Sequence[OpCall]) -> list[Estimate]:
        new = {call[:2]: call for call in calls if call[:2] not in self._known}
        found = estimate(list(map(self._as_run, new.values())), self._chip, self._calibration)
        self._known.update(zip(new, found, strict=True))
        return [self._known[call[:2]] for call in calls]
