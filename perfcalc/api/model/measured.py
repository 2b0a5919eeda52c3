"""`model --measure`: each estimate beside the time that the profiler finds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from perfcalc import display
from perfcalc.api.common import step_view
from perfcalc.api.common.device_checks import measured_on, present_gpu
from perfcalc.api.model.report import breakdown, build_report, labels_of
from perfcalc.api.model.runs import ModelRun, predicted_runs
from perfcalc.errors import InputError, UnavailableError
from perfcalc.hardware.chip import Chip
from perfcalc.measure.step import MeasuredStep, measure_step
from perfcalc.models.accuracy import error_of, error_summary
from perfcalc.report.columns import Row
from perfcalc.report.report import Report
from perfcalc.workloads.readers.module.builder import ModuleBuilder
from perfcalc.workloads.readers.module.errors import users_errors
from perfcalc.workloads.readers.module.step import Mode

_AS_TRACED = (
    "The rows are the kernels that the compiler really made, priced as `trace` prices them. The "
    "estimate above is the dry run's."
)


def measured_report(
    builders: Sequence[ModuleBuilder], chip: Chip, mode: Mode, by: str | None
) -> Report:
    """One size is shown op by op; a sweep has a row for each size, unless `by` is given."""
    if (device := present_gpu("--measure")).kind != "cuda":
        raise UnavailableError(f"--measure: torch's profiler cannot time kernels on {device.name}")
    runs = predicted_runs(builders, [chip], mode)
    if large := next((run for run in runs if run.fits is False), None):
        needed = display.size(large.peak_bytes)
        raise InputError(f"--measure: {large.builder.name} needs {needed}; choose smaller sizes")
    with users_errors():
        steps = [
            measure_step(s.build, mode, is_lent=s.is_lent, with_modules=by in ("module", "source"))
            for s in builders
        ]
    return measured_on(device, chip, beside(runs, steps, by), [])


def beside(runs: list[ModelRun], steps: list[MeasuredStep], by: str | None) -> Report:
    by = by or ("shape" if len(runs) == 1 else None)
    totals = [_totals(run, step) for run, step in zip(runs, steps, strict=True)]
    report, sizes = build_report(runs, by), ["sizes"] * (len(runs) > 1)
    errors = error_summary(totals)
    memory = ["peak_memory_bytes", "measured_memory_bytes", "memory_error"]
    if by:
        parts = [_matched(run, step, by) for run, step in zip(runs, steps, strict=True)]
        rows, label = [row for part in parts for row in part], "name" if by == "shape" else by
        times = ["estimate_s", "time_s"] if by == "shape" else ["total_estimate_s", "total_time_s"]
        view = report.view._replace(
            summary=["estimate_s", "time_s", "error", "step_s", "wall_s", *memory[:2]],
            columns=[*sizes, label, "calls", *times, "error", "share"],
            digest=[row for part in parts for row in step_view.digest(part, label)],
            notes=[*step_view.rest_note(parts[0]), *[_AS_TRACED] * (not _pairs_off(runs[0], by))],
        )
    else:
        rows = [row | own for row, own in zip(report.rows, totals, strict=True)]
        view = report.view._replace(
            columns=[*sizes, "estimate_s", "time_s", "error", "step_s", "wall_s", "", *memory]
        )
    worst = max(totals, key=lambda row: abs(row["error"]))
    return replace(
        report,
        summary=report.summary | errors | (totals[0] if len(runs) == 1 else {}),
        rows=list(rows),
        view=view,
        verdict=f"The kernels take {display.seconds(worst['time_s'])}, and the estimate is "
        f"{worst['error']:+.1%} off{' at worst' * bool(sizes)}; that of memory is "
        f"{worst['memory_error']:+.1%} off.",
    )


def _totals(run: ModelRun, step: MeasuredStep) -> Row:
    time_s = sum(entry.time_s or 0 for entry in step.calls)
    return {
        "time_s": time_s,
        "error": error_of(run.estimate_s, time_s),
        "wall_s": step.wall_s,
        "measured_memory_bytes": step.peak_memory_bytes,
        "memory_error": error_of(run.peak_bytes, step.peak_memory_bytes),
    }


def _pairs_off(run: ModelRun, by: str) -> bool:
    """The compiler names and groups its kernels in its own way, and hides their modules."""
    return not run.is_compiled or by == "phase"


def _matched(run: ModelRun, step: MeasuredStep, by: str) -> list[Row]:
    """An op that only one side has keeps its row, with a blank. Shares are of measured time."""
    costs, is_shape = run.pricer.costs(step.calls), by == "shape"
    keys = ("name", "dtype", "phase", "bytes") if is_shape else (by,)
    time_key, estimate_key = (
        ("time_s", "estimate_s") if is_shape else ("total_time_s", "total_estimate_s")
    )

    def keyed(rows: list[Row]) -> dict[object, Row]:
        """Rows that are named alike pair off in their order."""
        found, seen = dict[object, Row](), Counter[object]()
        for row in rows:
            seen[key := tuple(row[name] for name in keys)] += 1
            found[key, seen[key]] = row
        return found

    real = keyed(step_view.op_rows(costs) if is_shape else step_view.group_rows(costs, by))
    planned = keyed(breakdown(run, by)) if _pairs_off(run, by) else real
    rows = [
        labels_of(run)
        | (real.get(key) or planned[key] | {"share": 0.0})
        | {estimate_key: planned.get(key, {}).get(estimate_key)}
        for key in real | planned
    ]
    for row in rows:
        row["error"] = row[estimate_key] and error_of(row[estimate_key], row[time_key])
    return sorted(rows, key=lambda row: -row["share"])
