"""`probe --calibrate`: refits the constants of `predict` to a card's own times."""

import statistics
from importlib.util import find_spec
from pathlib import Path

from perfcalc import display
from perfcalc.api.common.device_checks import progress_printer
from perfcalc.api.common.inputs import Chips, gpu
from perfcalc.api.probe.spec_file import SpecFile, extends_name
from perfcalc.errors import InputError, UnavailableError
from perfcalc.files import FilePath
from perfcalc.hardware.calibration import KERNELS
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.figures import Figure
from perfcalc.models.gpu import Gpu
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.units import split_list
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.workload import OpCall

_MOST_TIMES = 20_000


def calibration_report(path: FilePath, chip: Chips, file: SpecFile | None, quiet: bool) -> Report:
    listed = read_workload((), path)
    if not (calls := [call for call in listed.calls if call.time_s]):
        raise InputError(f"{path}: it has no times; add a time_us column, or give a bench result")
    if len(calls) > _MOST_TIMES:
        raise InputError(f"{path}: past the limit of {_MOST_TIMES:,} times; a thousand are plenty")
    if not listed.is_cold:
        raise InputError(
            f"{path}: estimates are for cold bursts; run bench without --warm or --sustained"
        )
    if not (named := split_list(chip) or listed.chip):
        raise InputError(
            f"--chip: {path} names no known chip; give the card's spec, from probe --save"
        )
    device = gpu(named, "predict")  # type: ignore[arg-type]
    if Gpu(device, device.dtype()).sm is None:
        raise InputError(
            f"--chip: {device.name} lacks some of cores, clock, l2.size and the sm keys, so it "
            "has no model to fit; `perfcalc chips mi300x` shows them all"
        )
    base = file and extends_name(named, file)
    if find_spec("scipy") is None:
        raise UnavailableError("--calibrate needs scipy; install it with: pip install scipy")
    from perfcalc.models.predict.fit import fewest_times, fit_kernel, kernels_timed_by

    timed: dict[str, list[OpCall]] = {name: [] for name in KERNELS}
    for call in calls:
        dtype = device.dtype(call.dtype, call.origin)
        for kernel in kernels_timed_by(call, dtype, device):
            timed[kernel].append(call)
    source, figures, rows = f"fitted to {Path(path).name}", dict[str, Figure](), []
    for kernel, own in ((name, own) for name, own in timed.items() if own):
        row: Row = {"kernel": kernel, "times": len(own), "error_before": None, "mean_error": None}
        if len(own) < (fewest := fewest_times(kernel)):
            rows.append(row | {"reason": f"needs {fewest} times"})
            continue
        progress_printer(quiet)(kernel, f"fitting {len(own):,} times")
        fitted = fit_kernel(kernel, own, calibration_of(device))
        for name, value in (fitted.constants | fitted.ranges).items():
            figures[f"calibration.{kernel}.{name}"] = Figure(value, source, "derived")
        before, unseen = (
            float(abs(e).mean()) for e in (fitted.errors_before, fitted.errors_unseen)
        )
        rows.append(row | {"error_before": before, "mean_error": unseen, "reason": None})
    if not (refitted := [row for row in rows if not row["reason"]]):
        raise InputError(f"{path}: too few times; {rows[0]['kernel']} {rows[0]['reason']}")
    report = _report(device.name, rows, refitted, bool(file))
    if listed.chip and listed.chip != device.name:
        report.warnings.append(f"{path} was measured with the spec {listed.chip}.")
    report.warnings.extend(listed.warnings)
    if file and base:
        return file.saved(
            report, {"title": f"{device.title}, calibrated", "extends": base}, figures
        )
    return report


def _report(chip_name: str, rows: list[Row], refitted: list[Row], is_saved: bool) -> Report:
    weights = [row["times"] for row in refitted]
    errors = {
        key: statistics.fmean([row[key] for row in refitted], weights)
        for key in ("error_before", "mean_error")
    }
    before, after = map(display.percent, errors.values())
    names = [row["kernel"] for row in refitted]
    series = [
        Series(label, list(enumerate(100 * row[key] for row in refitted)), style, shown)  # type: ignore[arg-type]
        for label, key, style, shown in (
            ("refitted", "mean_error", "bars", names),
            ("before", "error_before", "points", ()),
        )
    ]
    return Report(
        "probe",
        {"chip": chip_name, "times": sum(weights), **errors, "saved": None},
        list(rows),
        f"The mean error goes from {before} to {after}, on ops that each fit did not see"
        + ("." if is_saved else "; add --save FILE.yaml to keep the constants."),
        View(
            f"Calibration of {chip_name}",
            summary=["saved"],
            columns=list(rows[0]),
            chart=Chart("", "mean error, %", series),
        ),
    )
