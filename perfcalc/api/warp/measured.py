"""`warp --measure`: the slowdowns that the probes find, beside the calculated ones."""

from dataclasses import replace

from perfcalc import display
from perfcalc.api.common.device_checks import measured_on, nvidia_runner
from perfcalc.errors import UnavailableError
from perfcalc.hardware.chip import Chip
from perfcalc.models.accuracy import error_of, error_summary
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row, heading
from perfcalc.report.report import Report

_PROBES = {
    "stride": ("stride", "dram_slowdown"),
    "banks": ("stride", "bank_ways"),
    "divergence": ("paths", "slowdown"),
}
"""Each probe sweeps one key of a row, and measures another."""


def with_measurements(report: Report, chip: Chip) -> Report:
    runner = nvidia_runner()
    from perfcalc.measure.probes.catalogue import PROBES, attempt

    rows: list[Row] = [dict(row) for row in report.rows]
    errors: list[Row] = []
    notes, samples, series = [], [], []
    for colour, (probe, (swept, key)) in enumerate(_PROBES.items()):
        trials = {trial.size: trial for trial in PROBES[probe](runner)}
        own = [row for row in rows if swept in row]
        for row in own:
            row[f"measured_{key}"] = None
            if row[swept] not in trials:
                sizes = display.listing(map(str, trials))
                notes.append(f"The {probe} probe runs only at {sizes}.")
            elif reading := (found := attempt(probe, trials[row[swept]])).reading:
                row[f"measured_{key}"] = reading.value
                errors.append({"error": error_of(row[key], reading.value)})
                samples.append({"probe": probe, swept: row[swept], "times_s": [*reading.samples_s]})
            else:
                notes.append(f"Skipped {probe}: {found.reason}.")
        if timed := sorted((r[swept], r[key], m) for r in own if (m := r[f"measured_{key}"])):
            series.append(Series(heading(key), [p[:2] for p in timed], "line", colour=colour))
            series.append(Series("measured", [p[::2] for p in timed], "points", colour=colour))
    if not errors:
        raise UnavailableError(f"--measure: nothing could run. {notes[0]}")
    measured = {key: [key, f"measured_{key}"] for _, key in _PROBES.values()}
    view = report.view._replace(
        summary=["mean_error"],
        columns=[each for key in report.view.columns for each in measured.get(key, [key])],
        notes=list(dict.fromkeys(notes)),
        chart=Chart("stride, or paths", "slowdown", series, log_x=True, log_y=True),
    )
    return replace(
        measured_on(runner.device, chip, report, samples),
        summary=report.summary | error_summary(errors),
        rows=list(rows),
        view=view,
    )
