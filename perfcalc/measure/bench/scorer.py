"""Scores one contender's outcome against the ceilings and the spec, and diagnoses it."""

import statistics
from collections.abc import Sequence

from perfcalc import display
from perfcalc.hardware.catalogue import calibration_of, capability_chip
from perfcalc.hardware.chip import Chip
from perfcalc.measure.bench.harness import Measured, Outcome
from perfcalc.measure.checking.case import LIBRARY, Case
from perfcalc.measure.device import Device
from perfcalc.measure.timing.bursts import Mode, Timing
from perfcalc.measure.timing.ceiling import Ceilings
from perfcalc.measure.timing.graphs import Launch
from perfcalc.models.change import noise
from perfcalc.models.diagnosis import Diagnosis
from perfcalc.models.gpu import sm_of
from perfcalc.models.occupancy import Occupancy
from perfcalc.models.predict.estimate import estimate
from perfcalc.report.columns import Row
from perfcalc.report.saved import LIBRARY_KERNELS
from perfcalc.workloads.workload import OPTIONS, OpCall

_CLOCK_HEADROOM = 1.15  # cards boost past the clock that their compute peak is rated at
_SPEED = (
    *("time_s", "noise", "host_s", "flops_per_s", "bytes_per_s", "fraction_of_ceiling"),
    *("fraction_of_peak", "speedup", "limit", "advice", "timer"),
    *("clock_hz", "power_w", "throttled"),
)
_DIAGNOSED = ("kernels", "host_s", "spilled_bytes", "occupancy", "waves", "blocks_per_sm")
_USED = ("registers", "spilled_bytes", "smem_bytes")
_LAUNCH = ("kernels", *_USED, "blocks_per_sm", "occupancy", "waves")


class Scorer:
    def __init__(self, device: Device, chip: Chip | None, ceilings: Ceilings, mode: Mode) -> None:
        self.device, self.chip, self.ceilings, self.mode = device, chip, ceilings, mode
        # Taken now: a kernel's fault can leave the device unusable afterwards.
        self.bandwidth, self.launch_s = ceilings.bandwidth, ceilings.launch_s
        family = capability_chip(device.compute_capability or "")
        self._sm = sm_of(family) if family else None
        self._sms = device.sms if family else 0

    @property
    def peak_bytes_per_s(self) -> float | None:
        return self.chip.get("memory.bandwidth") if self.chip else None

    def peak_flops_per_s(self, case: Case) -> float | None:
        is_known = self.chip and case.dtype in self.chip.dtypes
        return self.chip.peak(case.dtype, case.unit).flops_per_s if self.chip and is_known else None

    def ceiling_flops_per_s(self, case: Case) -> float | None:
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
            "estimate_s": self._estimate_s(case, outcome.contender.name),
            "max_error": outcome.comparison.max_error,
            "rms_error": outcome.comparison.rms_error,
            **dict.fromkeys(_LAUNCH),
        }
        if not outcome.timing or not (time_s := outcome.time_s):
            return row
        row |= _timing_record(outcome.timing) | self._launch_record(outcome.timing.launches)
        if fault := self._fault(time_s, *peaks_s):
            return row | {"status": "error", "reason": fault}
        ceilings_s = _times_s(case, self.bandwidth.rate, self.ceiling_flops_per_s(case))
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

    def _estimate_s(self, case: Case, contender: str) -> float | None:
        """What `predict` says of the library's kernel, which is for cold bursts."""
        chip, op = self.chip, case.work
        if not (chip and op and case.dtype in chip.dtypes):
            return None
        if any(self.mode) or not self.peak_bytes_per_s or contender not in LIBRARY_KERNELS:
            return None
        return estimate([OpCall(op, case.dtype)], chip, calibration_of(chip))[0].estimate_s

    def _fault(self, time_s: float, memory_s: float, compute_s: float) -> str | None:
        """From cold caches, nothing beats the peak."""
        if memory_s > time_s and not self.mode.warm:
            return (
                f"{display.times(memory_s / time_s)} the peak bandwidth from cold caches is a "
                "fault in the counts or the timing; check bytes=, and that all its work is done in "
                "the call"
            )
        if compute_s > _CLOCK_HEADROOM * time_s:
            return (
                f"{display.times(compute_s / time_s)} the peak rate is a fault in the counts or "
                "the timing; check flops=, and use --dtype tf32 for fp32 on tensor cores"
            )
        return None

    def _launch_record(self, launches: Sequence[Launch | None] | None) -> Row:
        """Of several kernels, the one with the most threads stands for the call."""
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
    case: Case, bytes_per_s: float | None, flops_per_s: float | None
) -> tuple[float, float]:
    """Memory and compute time at these rates; 0 for one that is not known."""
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
