"""`peak --measure`: the rate that each unit reaches, beside the derived one."""

from dataclasses import replace
from functools import partial
from typing import Any

from perfcalc import display
from perfcalc.api.common.device_checks import measured_on, nvidia_runner
from perfcalc.errors import UnavailableError
from perfcalc.hardware.chip import Chip
from perfcalc.models.accuracy import error_of, error_summary
from perfcalc.report.chart import Series
from perfcalc.report.report import Report

_SHOWN = ("dtype", "unit", "peak_flops_per_s", "flops_per_s", "error", "clock_hz", "held_clock_hz")


def with_measurements(report: Report, chip: Chip) -> Report:
    runner = nvidia_runner()
    from perfcalc.measure.probes.catalogue import attempt
    from perfcalc.measure.probes.compute import burst_rate
    from perfcalc.measure.probes.runner import Trial

    rows: list[dict[str, Any]] = []
    notes, working, samples = [], [], []
    for row in report.rows:
        unit, dtype = str(row["unit"]), str(row["dtype"])
        found = attempt(unit, Trial(dtype, "flops_per_s", partial(burst_rate, runner, unit, dtype)))
        rows.append({**row, **dict.fromkeys(("flops_per_s", "held_clock_hz", "error"))})
        own = rows[-1]
        if not (reading := found.reading):
            notes.append(f"Skipped {dtype}: {found.reason}.")
            continue
        own |= {"flops_per_s": reading.value, "held_clock_hz": reading.clock_hz}
        own["error"] = error_of(own["peak_flops_per_s"], reading.value)
        samples.append({"dtype": dtype, "times_s": list(reading.samples_s)})
        working.append(f"{dtype}  measured with {reading.instruction}, on random operands")
    if not (timed := [row for row in rows if row["flops_per_s"]]):
        raise UnavailableError(f"--measure: nothing could run. {notes[0]}")
    reached = [(i, row["flops_per_s"] / 1e12) for i, row in enumerate(rows) if row["flops_per_s"]]
    chart = report.view.chart
    assert chart
    chart = chart._replace(series=[*chart.series, Series("measured", reached, "points")])
    return replace(
        measured_on(runner.device, chip, report, samples),
        summary=report.summary | error_summary(rows),
        rows=list(rows),
        verdict=_verdict(next((row for row in timed if row["dtype"] == "bf16"), timed[0])),
        view=report.view._replace(columns=_SHOWN, notes=notes, chart=chart),
        explanation=report.explanation + working,
    )


def _verdict(row: dict[str, Any]) -> str:
    share, rate = row["flops_per_s"] / row["peak_flops_per_s"], display.rate(row["flops_per_s"])
    text = f"In {row['dtype']} it reaches {rate}, {display.percent(share)} of the peak"
    if row["clock_hz"] and row["held_clock_hz"]:
        busy = share * row["clock_hz"] / row["held_clock_hz"]
        text += (
            f": it holds {display.hertz(row['held_clock_hz'])} where the peak counts on "
            f"{display.hertz(row['clock_hz'])}, and is busy for {display.percent(busy)} of clocks"
        )
    return display.in_ops(f"{text}.", row["dtype"])
