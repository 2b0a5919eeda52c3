"""Scores what `bench` measured, and builds its report."""

from typing import NamedTuple

import perfcalc
from perfcalc import display
from perfcalc.errors import UnavailableError
from perfcalc.hardware.chip import Chip
from perfcalc.measure.case import Case
from perfcalc.measure.ceiling import Ceiling
from perfcalc.measure.harness import Outcome
from perfcalc.measure.sampling import noise
from perfcalc.measure.timers import Stopwatch
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View

_IDENTITY = ("op", "shape", "dtype", "impl")
_AT_THE_LIMIT = 0.95


class Measured(NamedTuple):
    case: Case
    outcomes: list[Outcome]


def build_report(
    measured: list[Measured], stopwatch: Stopwatch, ceiling: Ceiling, chip: Chip | None, named: bool
) -> Report:
    device = stopwatch.device
    peak = chip.get("memory.bandwidth") if chip else None
    pairs = [(each, outcome) for each in measured for outcome in each.outcomes]
    rows = [_row(each, outcome, ceiling.rate, peak) for each, outcome in pairs]
    varying = [key for key in _IDENTITY[:3] if len({row[key] for row in rows}) > 1]
    shared = " ".join(str(rows[0][key]) for key in _IDENTITY[:3] if key not in varying)
    problems = {_problem(row, varying): row["status"] for row in rows if row["status"] != "ok"}
    failures = [text for text, status in problems.items() if status != "skipped" or named]
    warnings = []
    if device.kind == "cpu":
        warnings.append("These are CPU times, and say nothing about any GPU.")
    elif chip is None:
        warnings.append(f"No spec matches {device.name}, so there is no peak; pass --chip FILE.")
    only_missing = set(problems.values()) == {"skipped"} and named
    return Report(
        "bench",
        {
            "device": device.name,
            "chip": chip.name if chip else None,
            "peak_bytes_per_s": peak,
            "ceiling_bytes_per_s": ceiling.rate,
        },
        rows,
        _verdict(measured, ceiling.rate),
        View(
            f"{display.op_sizes(shared) or 'Benchmarks'} on {device.name}",
            summary=("peak_bytes_per_s", "ceiling_bytes_per_s"),
            columns=(
                *varying,
                "impl",
                *(["status"] if problems else []),
                "time_s",
                "noise",
                "bytes_per_s",
                "fraction_of_ceiling",
                "fraction_of_peak",
            ),
            labels=len(varying) + 1,
            notes=list(problems),
        ),
        warnings=warnings,
        explanation=_working(measured, stopwatch, ceiling),
        failures=failures,
        failure_status=UnavailableError.exit_status if only_missing else 1,
        environment=device.environment() | {"perfcalc": perfcalc.__version__},
        samples=[
            {key: row[key] for key in _IDENTITY} | {"calls": o.calls, "times_s": o.samples_s}
            for row, (_, o) in zip(rows, pairs, strict=True)
            if o.samples_s
        ],
    )


def _problem(row: Record, varying: list[str]) -> str:
    label = " ".join(str(row[key]) for key in (*varying, "impl"))
    return f"{display.op_sizes(label)}: {row['status']}, {row['reason']}"


def _row(measured: Measured, outcome: Outcome, ceiling: float, peak: float | None) -> Record:
    case, time_s = measured.case, outcome.time_s
    peers_s = [
        other.time_s
        for other in measured.outcomes
        if other is not outcome and other.contender.is_peer and other.time_s
    ]
    return {
        "op": case.op,
        "impl": outcome.contender.name,
        "dtype": case.dtype.name,
        "shape": case.shape,
        "status": outcome.status,
        "reason": outcome.reason,
        "time_s": time_s,
        "noise": noise(outcome.samples_s) if time_s else None,
        "flops": case.flops,
        "bytes": case.bytes,
        "flops_per_s": case.flops / time_s if time_s else None,
        "bytes_per_s": case.bytes / time_s if time_s else None,
        "fraction_of_ceiling": case.bytes / time_s / ceiling if time_s else None,
        "fraction_of_peak": case.bytes / time_s / peak if time_s and peak else None,
        "speedup": min(peers_s) / time_s if time_s and peers_s else None,
        "max_error": outcome.comparison.max_error,
        "rms_error": outcome.comparison.rms_error,
        "timer": outcome.method,
    }


def _working(measured: list[Measured], stopwatch: Stopwatch, ceiling: Ceiling) -> list[str]:
    lines = [
        f"ceiling = {display.bandwidth(ceiling.rate)}, by the fastest copy ({ceiling.kernel})",
        f"A sample is a burst of calls on their own buffers, after reading "
        f"{display.size(stopwatch.eviction_bytes)} to empty the caches. A time is their median.",
    ]
    for case, outcomes in measured:
        lines += [
            f"{outcome.contender.name}, {display.op_sizes(case.shape)} {case.dtype.name}: "
            f"{display.size(case.bytes)} / {display.seconds(time_s)} = "
            f"{display.bandwidth(case.bytes / time_s)} ({len(outcome.samples_s)} samples of "
            f"{outcome.calls} calls, {outcome.method}); largest error "
            f"{outcome.comparison.max_error:.1e}, of {case.tolerance.max_error:.1e} allowed"
            for outcome in outcomes
            if (time_s := outcome.time_s)
        ]
    return lines + list(dict.fromkeys(note for case, _ in measured for note in case.notes))


def _verdict(measured: list[Measured], ceiling: float) -> str:
    outcomes = [outcome for each in measured for outcome in each.outcomes]
    if broken := [o.contender.name for o in outcomes if o.status in ("wrong", "error")]:
        return f"{display.listing(dict.fromkeys(broken))} failed and got no time; mend that first."
    case, outcomes = max(measured, key=lambda each: each.case.bytes)
    timed = sorted((o.time_s, o.contender.name) for o in outcomes if o.time_s)
    if not timed:
        return "Nothing could run here; the notes above say why."
    share = case.bytes / timed[0][0] / ceiling
    advice = "only moving fewer bytes, by fusing it into a neighbour, would make it faster"
    if share < _AT_THE_LIMIT:
        advice = "launch cost or arithmetic holds it back, and not the memory"
    where = f" at {display.op_sizes(case.shape)} in {case.dtype.name}" if len(measured) > 1 else ""
    return f"{timed[0][1]} is fastest{where}, at {display.percent(share)} of the ceiling; {advice}."
