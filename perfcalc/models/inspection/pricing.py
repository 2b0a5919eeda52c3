"""Prices a followed launch on one chip: its time, the range around that, and its limit."""

from typing import NamedTuple

from perfcalc.dtypes import DTYPES
from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.fitted import constants_in
from perfcalc.models.gpu import Gpu
from perfcalc.models.inspection.timing import KernelTime, TimingConstants, kernel_time
from perfcalc.models.inspection.work import KernelWork

# Assumed: how much the range widens on a chip with the same SM, and on any other.
_SAME_SM_DOUBT, _OTHER_SM_DOUBT = 1.1, 1.4
_MOSTLY_WAITING = 1.5
"""A program's own time includes its arithmetic, so it must be this much longer to be the limit."""


class LaunchEstimate(NamedTuple):
    estimate_s: float
    low_s: float
    high_s: float
    limit: str
    working: KernelTime


class LaunchPricer:
    def __init__(self, calibration: Calibration) -> None:
        chip, reference = calibration.chip, calibration.reference
        self.gpu = Gpu(chip, DTYPES["fp32"], "vector", calibration.shares)
        self.constants = TimingConstants(**constants_in("inspect", "timing"))
        self.is_calibrated = chip == reference
        is_alike = chip.get("compute_capability") == reference.get("compute_capability")
        self._doubt = 1 if self.is_calibrated else _SAME_SM_DOUBT if is_alike else _OTHER_SM_DOUBT

    def time_s(self, work: KernelWork, is_alone: bool = True) -> float:
        return float(kernel_time(work, self.gpu, self.constants, is_alone).estimate_s)

    def in_stream_s(self, work: KernelWork) -> float:
        """Returns the cost of one more launch among many: its gap and all its stores count."""
        busy_s = self.time_s(work, is_alone=False) - self.constants.start_us * 1e-6
        return busy_s + self.gpu.launch_s

    def estimate(self, work: KernelWork, is_alone: bool = True) -> LaunchEstimate:
        working, spread = (
            kernel_time(work, self.gpu, self.constants, is_alone),
            constants_in("inspect", "range"),
        )
        estimate_s = float(working.estimate_s)
        low_s, high_s = (
            estimate_s * spread["low"] / self._doubt,
            estimate_s * spread["high"] * self._doubt,
        )
        return LaunchEstimate(estimate_s, low_s, high_s, self._limit(work, working), working)

    def _limit(self, work: KernelWork, working: KernelTime) -> str:
        parts_s = working.parts_s | {"launch": self.constants.start_us * 1e-6}
        parts_s["latency"] = parts_s["latency"] / _MOSTLY_WAITING
        limit = max(parts_s, key=parts_s.__getitem__)
        is_sparse = (
            work.programs < self.gpu.sms * (work.blocks_per_sm if limit == "latency" else 1) / 2
        )
        return (
            "few programs" if is_sparse and limit not in ("memory", "launch", "atomics") else limit
        )
