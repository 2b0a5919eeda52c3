"""`perfcalc predict`: the time that an op will really take, beside its bound."""

import math
from collections.abc import Iterator, Sequence

from perfcalc import display
from perfcalc.api import predict_view as view
from perfcalc.api.accuracy import error_of, error_summary
from perfcalc.api.inputs import Chips, check_row_count, chips_with_dtype, several_chips
from perfcalc.api.timed_ops import TimedOps, check_predicted, read_timed_ops
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.library.forecast import Forecast, Work, forecast
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.layers import Layer
from perfcalc.workloads.parse import parse_ops

_MOST_EXPLAINED = 50


def predict(
    *op: str, ops: FilePath | None = None, chip: Chips = None, dtype: str | None = None
) -> Report:
    """A row per op and chip, in the order given: what PyTorch's library kernel takes.

    `ops` is a CSV or a `bench` result. Times in it are compared with, and never used.
    """
    typed = [Layer(str(each), each) for each in parse_ops(op)]
    for layer in typed:
        check_predicted(layer, "op")
    listed = read_timed_ops(ops) if ops is not None else TimedOps()
    if not (layers := typed + listed.layers):
        raise InputError("op: name one, like matmul m=4096 n=4096 k=4096, or a list with --ops")
    chosen, warnings = chips_with_dtype(several_chips(chip or listed.chip), dtype)
    check_row_count(len(layers) * len(chosen), "chips")
    if dtype and any(layer.dtype not in (None, chosen[0][1]) for layer in layers):
        warnings.append(f"--dtype is only for the rows of {ops} that name no data type.")
    runs = []
    for each, usual in chosen:
        works = [(layer.op, layer.dtype or usual) for layer in layers]
        _check_dtypes(each, layers, ops)
        runs.append(view.Run(each, works, forecast(works, each, calibration_of(each))))
        warnings += [*_calibration_warnings(each, runs[-1].forecasts), *_too_large(each, works)]
    rows = [
        _row(layer, run.chip, run.works[index], run.forecasts[index])
        for index, layer in enumerate(layers)
        for run in runs
    ]
    is_timed = any(layer.time_s for layer in layers)
    if is_timed:
        for row, layer in zip(rows, (layer for layer in layers for _ in runs), strict=True):
            row |= _against(row, layer.time_s)
    summary: Row = {"chips": len(runs)}
    if len(runs) == 1:
        summary = {"chip": runs[0].chip.name, **view.totals(rows)}
        summary |= accuracy(rows) if is_timed else {}
    labels = ["name", *["dtype"] * (len({row["dtype"] for row in rows}) > 1)]
    labels += ["chip"] * (len(runs) > 1)
    subject = display.listing(r.chip.name for r in runs) if runs[1:] else runs[0].chip.title
    kinds = display.listing(dict.fromkeys(row["dtype"] for row in rows))
    shown = ("time_s", "error") if is_timed else ("low_s", "high_s", "bound_s")
    return Report(
        "predict",
        summary | (rows[0] if len(rows) == 1 else {}),
        list(rows),
        view.verdict(runs, summary),
        View(
            f"{subject}: PyTorch's time in {kinds}",
            summary=[key for key in summary if key not in ("chip", "chips")] if layers[1:] else (),
            columns=[*labels, "estimate_s", *shown],
            labels=len(labels),
            notes=list(_errors_by_op(rows, len(runs) > 1)) if is_timed else (),
            chart=view.chart(runs, rows),
        ),
        warnings=warnings + listed.warnings,
        explanation=[
            line
            for index in range(min(len(layers), _MOST_EXPLAINED))
            for run in runs
            for line in view.working(run, index)
        ],
    )


def _check_dtypes(chip: Chip, layers: list[Layer], path: FilePath | None) -> None:
    known = chip.dtypes
    for layer in layers:
        if layer.dtype and layer.dtype not in known:
            chip.dtype(layer.dtype, f"{path}, line {layer.line}" if layer.line else str(path))


def uncalibrated(chip: Chip, scope: str = "") -> str:
    if not chip.get("compute_capability"):
        return (
            f"{chip.name} has no calibration, and no SMs to model: its estimates are the bound at "
            "assumed efficiencies, with an assumed launch for each op, and are far less sure."
        )
    return (
        f"{chip.name} has no calibration{scope}, so its estimates borrow constants and are less "
        "sure; `perfcalc probe --calibrate` fits a card's own."
    )


def _calibration_warnings(chip: Chip, forecasts: Sequence[Forecast]) -> Iterator[str]:
    if loose := sorted({each.kernel for each in forecasts if not each.is_calibrated}):
        has_some = any(key.endswith("_high") for key in chip.figures)
        yield uncalibrated(chip, f" for {display.listing(loose)} of this shape or type" * has_some)


def _too_large(chip: Chip, works: list[Work]) -> Iterator[str]:
    op, dtype = max(works, key=lambda work: work[0].elements_moved * work[1].bits)
    if op.bytes_moved(dtype) > chip.get("memory.size", math.inf):
        yield f"{display.op_sizes(str(op))} does not fit in {chip.name}'s memory."


def _row(layer: Layer, chip: Chip, work: Work, found: Forecast) -> Row:
    op, dtype = work
    return {
        "chip": chip.name,
        "name": layer.name,
        "op": op.name,
        "shape": op.shape,
        "dtype": dtype.name,
        "kernel": found.kernel,
        "estimate_s": found.estimate_s,
        "low_s": found.low_s,
        "high_s": found.high_s,
        "bound_s": found.bound_s,
        "limit": found.limit,
        "calibrated": found.is_calibrated,
    }


def _against(row: Row, time_s: float | None) -> Row:
    return {
        "time_s": time_s,
        "error": error_of(row["estimate_s"], time_s),
        "in_range": None if time_s is None else row["low_s"] <= time_s <= row["high_s"],
    }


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
