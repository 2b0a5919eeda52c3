"""`perfcalc predict`: the time that an op will really take, beside its bound."""

from collections import defaultdict
from collections.abc import Iterator

from perfcalc import display, units
from perfcalc.api.common import inputs, trust
from perfcalc.api.common.grouping import grouped_report
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.links import LinkFlags, link_warnings
from perfcalc.api.predict import report as view
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.models.accuracy import error_of, error_summary
from perfcalc.models.predict.on_arrays import has_arrays
from perfcalc.models.step.costs import Pricer
from perfcalc.models.totals import add_shares, total_of_key
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.readers.words import find_op
from perfcalc.workloads.workload import OpCall, Workload

_MOST_EXPLAINED = 50


def predict(
    *op: str,
    ops: FilePath | None = None,
    chip: Chips = None,
    dtype: str | None = None,
    by: str | None = None,
    link: str | None = None,
    link_gpus: int | str | None = None,
    link_bandwidth: units.Quantity | None = None,
    network: units.Quantity | None = None,
    sustained: bool = False,
) -> Report:
    """Estimates the time of PyTorch's library kernel, in a row for each op and chip.

    `ops` is a CSV, a profiler trace, a `bench` result, a `config.json` or `FILE.py:NAME`. Any times
    in it are only compared with. `sustained` prices the ops at the card's power limit.
    """
    listed = read_workload(op, ops, dtype)
    if not (calls := listed.calls):
        raise InputError("op: name one, like matmul m=4096 n=4096 k=4096, or a list with --ops")
    joined = LinkFlags(link, link_gpus, link_bandwidth, network).applied
    named = [joined(each) for each in inputs.several_chips(chip or listed.chip)]
    chosen, warnings = inputs.chips_with_dtype(named, dtype)
    calls = inputs.without_missing_links(listed, [each for each, _ in chosen])
    inputs.check_row_count(len(calls) * len(chosen), "chips")
    if dtype and any(call.dtype not in (None, chosen[0][1]) for call in calls):
        warnings.append(f"--dtype is only for the rows of {ops} that name no data type.")
    runs = []
    for each, usual in chosen:
        own = inputs.with_dtypes(calls, each, usual)
        warnings += inputs.stand_in_warnings(calls, each, usual)
        costs = Pricer(calibration_of(each)).costs(own, sustained=sustained)
        runs.append(view.ChipEstimates(each, own, [cost.each for cost in costs if cost.each]))
        warnings += [*inputs.too_large(own, each), *link_warnings(each, own)]
    warnings += _calibration_warnings(runs)
    loose = (c for c, e in zip(calls, runs[0].estimates, strict=True) if e.is_general)
    # Work that is counted by hand under the name of one of our ops has a warning of its own.
    if general := {_kind(c) for c in loose if find_op(c.op.label) in (None, type(c.op))}:
        warnings.append(
            f"There is no model of {display.listing(sorted(general))}; a general one, from FLOPs "
            "and bytes alone, stands in, with a wider range."
        )
    # A profile's times say nothing of the estimates for another chip.
    is_what_if = any(c.in_step for c in calls) and [r.chip.name for r in runs] != [listed.chip]
    is_what_if &= listed.chip is not None or len(runs) > 1
    is_what_if |= any(run.chip.changes for run in runs)
    is_timed = any(call.time_s for call in calls) and not is_what_if
    rows = [_row(run, index, is_timed) for index in range(len(calls)) for run in runs]
    for start in range(len(runs)):
        own_rows = rows[start :: len(runs)]
        add_shares(own_rows, "estimate_s")
        totals = {f"total_{key}": total_of_key(own_rows, key) for key in ("estimate_s", "bound_s")}
        for row in own_rows:
            row |= totals
    summary: Row = {"chips": len(runs)}
    if len(runs) == 1:
        summary = {"chip": runs[0].chip.name, **totals}
        summary |= accuracy(rows) if is_timed else {}
    labels = ["name", *["dtype"] * (len({row["dtype"] for row in rows}) > 1)]
    labels += ["chip"] * (len(runs) > 1)
    subject = display.listing(r.chip.name for r in runs) if runs[1:] else runs[0].chip.title
    kinds = display.listing(dict.fromkeys(row["dtype"] for row in rows))
    shown = ("time_s", "error") if is_timed else ("low_s", "high_s", "bound_s")
    counts = [*["calls"] * any(call.calls > 1 for call in calls), *["share"] * (len(calls) > 1)]
    report = Report(
        "predict",
        summary | (rows[0] if len(rows) == 1 else {}),
        list(rows),
        view.verdict(runs, summary),
        View(
            f"{subject}: {_library(calls, runs)}'s time in {kinds}",
            summary=[key for key in summary if key not in ("chip", "chips")] if calls[1:] else (),
            columns=[*labels, "estimate_s", *shown, *counts],
            labels=len(labels),
            notes=[
                *(_errors_by_op(rows, len(runs) > 1) if is_timed else _as_run(listed)),
                *trust.credits_of((run.chip, run.estimates) for run in runs),
            ],
            chart=view.chart(runs, rows),
        ),
        warnings=list(dict.fromkeys(warnings + listed.warnings)),
        explanation=[
            line
            for index in range(min(len(calls), _MOST_EXPLAINED))
            for run in runs
            for line in view.working(run, index)
        ],
    )
    return grouped_report(report, by, ["chip"])


def _as_run(listed: Workload) -> list[str]:
    took_s = sum(call.calls * (call.time_s or 0) for call in listed.calls)
    return [
        f"As profiled on {listed.chip or 'its own GPU'}, these took {display.seconds(took_s)}."
    ] * bool(took_s)


def _library(calls: list[OpCall], runs: list[view.ChipEstimates]) -> str:
    if all(has_arrays(run.chip) for run in runs):
        return "an ideal schedule"
    if all(isinstance(call.op, Collective) for call in calls):
        return "NCCL"
    return "a server" if all(isinstance(c.op, Moe | QuantizedLinear) for c in calls) else "PyTorch"


def _kind(call: OpCall) -> str:
    return call.op.label + " backward" * call.op.is_backward


def _calibration_warnings(runs: list[view.ChipEstimates]) -> Iterator[str]:
    by_scope = defaultdict(list)
    for chip, calls, estimates in runs:
        has_some = any(key.endswith("_high") for key in chip.figures)
        loose = {
            _kind(call)
            for call, found in zip(calls, estimates, strict=True)
            if not found.is_calibrated and not (has_some and found.is_general)
        }
        if loose:
            scope = f" for {display.listing(sorted(loose))} of this shape or type"
            by_scope[scope * has_some].append(chip)
    for scope, chips in by_scope.items():
        yield from trust.uncalibrated(*chips, scope=scope)


def _row(run: view.ChipEstimates, index: int, is_timed: bool) -> Row:
    call, found = run.calls[index], run.estimates[index]
    row: Row = {
        "chip": run.chip.name,
        **call.record,
        "kernel": found.kernel,
        "estimate_s": found.estimate_s,
        "low_s": found.low_s,
        "high_s": found.high_s,
        "bound_s": found.bound_s,
        "limit": found.limit,
        "calibrated": found.is_calibrated,
        "basis": ", ".join(map(str, found.bases)),
    }
    if is_timed:
        row |= {"time_s": call.time_s, "error": error_of(found.estimate_s, call.time_s)}
        row["in_range"] = call.time_s and found.low_s <= call.time_s <= found.high_s
    return row


def accuracy(rows: list[Row]) -> Row:
    timed = [row for row in rows if row["time_s"]]
    return {
        **error_summary(timed),
        "in_range_share": sum(row["in_range"] for row in timed) / len(timed),
        "under_bound": sum(row["time_s"] < row["bound_s"] for row in timed),
    }


def _errors_by_op(rows: list[Row], names_chip: bool) -> Iterator[str]:
    groups: dict[str, list[Row]] = {}
    for row in (row for row in rows if row["time_s"]):
        groups.setdefault(f"{row['chip']} " * names_chip + row["op"], []).append(row)
    for label, own in sorted(groups.items()):
        found = accuracy(own)
        yield (
            f"{label}: mean error {display.percent(found['mean_error'])} over {len(own):,}, "
            f"{display.percent(found['in_range_share'])} in range"
        )
