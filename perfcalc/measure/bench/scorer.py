"""Scores one contender's outcome against the ceilings and the spec, and diagnoses it."""

import math
import statistics
from collections.abc import Sequence

from perfcalc import display
from perfcalc.hardware.catalogue import calibration_of, capability_chip
from perfcalc.hardware.chip import Chip
from perfcalc.measure.bench.records import Described, DeviceFacts, Measured, Outcome, Roofs
from perfcalc.measure.timings import LaunchSettings, Timing, TimingMode
from perfcalc.models.change import noise
from perfcalc.models.diagnosis import Diagnosis
from perfcalc.models.gpu import sm_of
from perfcalc.models.inspection.pricing import LaunchPricer
from perfcalc.models.occupancy import Occupancy
from perfcalc.models.predict.estimate import estimate
from perfcalc.report.columns import Row
from perfcalc.report.saved import LIBRARY, LIBRARY_KERNELS
from perfcalc.workloads.workload import OPTIONS, OpCall

_CLOCK_HEADROOM = 1.15  # the clock is read between bursts, and may be higher in one
# How far an honest result can pass a measured ceiling, on a GPU and on a CPU. A CPU's last cache
# can outlast the eviction, and other programs may have slowed the ceiling's own run.
_PAST_CEILING = (2.0, 10.0)
_FROM_CACHE = 10  # an H100's L1 caches read ten times as fast as its DRAM
_REMEDIES = (
    "check bytes=, and that all its work is done in the call",
    "check flops=, and use --dtype tf32 for fp32 on tensor cores",
)
_SPEED = (
    *("time_s", "noise", "host_s", "flops_per_s", "bytes_per_s", "fraction_of_ceiling"),
    *("fraction_of_peak", "speedup", "limit", "advice", "timer"),
    *("clock_hz", "power_w", "throttled"),
)
_DIAGNOSED = ("kernels", "host_s", "spilled_bytes", "occupancy", "waves", "blocks_per_sm")
_USED = ("registers", "spilled_bytes", "smem_bytes")
_LAUNCH = ("kernels", *_USED, "blocks_per_sm", "occupancy", "waves")


class Scorer:
    def __init__(
        self, device: DeviceFacts, chip: Chip | None, ceilings: Roofs, mode: TimingMode
    ) -> None:
        self.device, self.chip, self.ceilings, self.mode = device, chip, ceilings, mode
        self.bandwidth, self.launch_s = ceilings.bandwidth, ceilings.launch_s
        family = capability_chip(device.compute_capability or "")
        self._sm = sm_of(family) if family else None
        self._sms = device.sms if family else 0

    @property
    def peak_bytes_per_s(self) -> float | None:
        return self.chip.get("memory.bandwidth") if self.chip else None

    def peak_flops_per_s(self, case: Described) -> float | None:
        is_known = self.chip and case.dtype in self.chip.dtypes
        return self.chip.peak(case.dtype, case.unit).flops_per_s if self.chip and is_known else None

    def ceiling_flops_per_s(self, case: Described) -> float | None:
        ceiling = self.ceilings.matmuls.get(case.dtype) if case.unit == "matrix" else None
        return ceiling.rate if ceiling else None

    def row(self, measured: Measured, outcome: Outcome) -> Row:
        case = measured.case
        peaks_s = _times_s(case, self.peak_bytes_per_s, self.peak_flops_per_s(case))
        row: Row = {
            "op": case.op,
            "impl": outcome.contender.name,
            "dtype": case.dtype.name,
            "shape": case.shape,
            **{key: getattr(case.work, key, None) for key in OPTIONS},
            "calls": case.calls,
            "origin": outcome.contender.origin,
            "status": outcome.status,
            "reason": outcome.reason,
            **dict.fromkeys(_SPEED),
            "flops": case.flops,
            "bytes": case.bytes,
            "flops_source": case.flops_source,
            "bytes_source": case.bytes_source,
            "bound_s": max(peaks_s) or None,
            "estimate_s": self._estimate_s(case, outcome.contender.name)
            or self._launches_s(outcome),
            "max_error": outcome.checked.max_error,
            "rms_error": outcome.checked.rms_error,
            **dict.fromkeys(_LAUNCH),
        }
        if not outcome.timing or not (time_s := outcome.time_s):
            return row
        row |= _timing_record(outcome.timing) | self._launch_record(outcome.timing.launches)
        ceilings_s = _times_s(case, self.bandwidth.rate, self.ceiling_flops_per_s(case))
        if fault := self._fault(case, outcome.timing, peaks_s, ceilings_s):
            return row | {"status": "error", "reason": fault}
        known = {key: row[key] for key in _DIAGNOSED}
        diagnosis = Diagnosis(time_s, *ceilings_s, self.launch_s, **known)
        peers_s = [
            other.time_s
            for other in measured.outcomes
            if other is not outcome and other.contender.origin == LIBRARY and other.time_s
        ]
        return row | {
            "flops_per_s": None if case.flops is None else case.flops / time_s,
            "bytes_per_s": case.bytes / time_s,
            "fraction_of_ceiling": diagnosis.fraction_of_ceiling,
            "fraction_of_peak": max(peaks_s) / time_s or None,
            "speedup": min(peers_s) / time_s if peers_s else None,
            "limit": diagnosis.limit,
            "advice": diagnosis.advice,
        }

    def _estimate_s(self, case: Described, contender: str) -> float | None:
        """Returns what `predict` says of the library's kernel, which holds for cold bursts."""
        chip, op = self.chip, case.work
        if not (chip and op and case.dtype in chip.dtypes):
            return None
        if any(self.mode) or not self.peak_bytes_per_s or contender not in LIBRARY_KERNELS:
            return None
        return estimate([OpCall(op, case.dtype)], chip, calibration_of(chip))[0].estimate_s

    def _launches_s(self, outcome: Outcome) -> float | None:
        """Returns what `inspect` says of a call that launches only Triton kernels, in a stream."""
        works = [work for work in outcome.launched if work]
        if not (works and self.chip and outcome.timing):
            return None
        if len(works) != len(outcome.timing.launches or ()) or not self.chip.get(
            "sm.exp_per_clock"
        ):
            return None
        pricer = LaunchPricer(calibration_of(self.chip))
        return sum(pricer.in_stream_s(work) for work in works)

    def _fault(
        self,
        case: Described,
        timing: Timing,
        peaks_s: tuple[float, float],
        ceilings_s: tuple[float, float],
    ) -> str | None:
        """From cold caches nothing beats the peak. With no peak, nothing far passes a ceiling."""
        sure = 1 if case.least_bytes is None else case.least_bytes / max(case.bytes, 1)
        past, cached = (
            _PAST_CEILING[self.device.kind == "cpu"],
            _FROM_CACHE if self.mode.warm else 1,
        )
        memory = (ceilings_s[0] * sure, past * cached, "bandwidth ceiling")
        compute = (ceilings_s[1], past, "compute ceiling")
        if peaks_s[0]:
            memory = (
                peaks_s[0] * sure,
                cached,
                "peak bandwidth" + " from cold caches" * (cached == 1),
            )
        if peaks_s[1]:
            # Cards boost past their rated clock. With no reading, the library's rate shows how far.
            rated_hz = self.chip.get("clock", math.inf) if self.chip else math.inf
            boosts = [reading.clock_hz / rated_hz for reading in timing.readings]
            boosts = boosts or [peaks_s[1] / (ceilings_s[1] or math.inf)]
            compute = (peaks_s[1], _CLOCK_HEADROOM * max(1, *boosts), "peak rate")
        for (least_s, headroom, limit), remedy in zip((memory, compute), _REMEDIES, strict=True):
            if least_s > headroom * timing.time_s:
                return (
                    f"{display.times(least_s / timing.time_s)} the {limit} is a fault in the "
                    f"counts or the timing; {remedy}"
                )
        return None

    def _launch_record(self, launches: Sequence[LaunchSettings | None] | None) -> Row:
        """The kernel with the most threads stands for a call that launches several."""
        record: Row = {"kernels": len(launches) if launches else None}
        if not (known := [launch for launch in launches or () if launch]):
            return record
        main = max(known, key=lambda launch: launch.blocks * launch.threads * launch.registers)
        record |= dict(zip(_USED, (main.registers, main.local_bytes, main.smem_bytes), strict=True))
        resident = self._sm and Occupancy(self._sm, main.threads, main.registers, main.smem_bytes)
        if resident and resident.blocks:
            record |= {"blocks_per_sm": resident.blocks, "occupancy": resident.share}
            record["waves"] = main.blocks / (resident.blocks * self._sms)
        return record


def _times_s(
    case: Described, bytes_per_s: float | None, flops_per_s: float | None
) -> tuple[float, float]:
    """Returns the memory time and the compute time at these rates, or 0 for an unknown one."""
    return (
        case.bytes / bytes_per_s if bytes_per_s else 0,
        case.flops / flops_per_s if case.flops and flops_per_s else 0,
    )


def _timing_record(timing: Timing) -> Row:
    readings = timing.readings
    powers_w = [reading.power_w for reading in readings if reading.power_w]
    return {
        "time_s": timing.time_s,
        "noise": noise(timing.samples_s),
        "host_s": timing.host_s,
        "timer": timing.method,
        "clock_hz": statistics.median(r.clock_hz for r in readings) if readings else None,
        "power_w": max(powers_w, default=None),
        "throttled": ", ".join(sorted({name for r in readings for name in r.throttles})) or None,
    }
