"""The rows, the verdict and the chart of `model`."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.common import inputs, step_charts, step_view, trust
from perfcalc.api.common.charts import bound_bars
from perfcalc.api.model.runs import ModelRun
from perfcalc.models.step.capacity import USABLE_SHARE
from perfcalc.models.step.costs import matrix_flops, range_s
from perfcalc.report.chart import Chart
from perfcalc.report.columns import Row
from perfcalc.report.conditions import DOES_NOT_FIT
from perfcalc.report.report import Report, View

_FACTS = (
    *("model", "train", "parameters", "ops", "flops", "unmasked_flops", "bytes", "what_if"),
    *("peak_memory_bytes", "fits", "max_batch", "calls", "total_flops", "total_bytes"),
)
_RANGE = ("estimate_s", "low_s", "high_s")
_TIMES = ("estimate_s", "low_s", "high_s", "bound_s", "mfu")
_MEMORY = ("peak_memory_bytes", "fits", "max_batch", "host_keeps_up")


def labels_of(run: ModelRun) -> Row:
    return {"chip": run.chip.name, "sizes": run.builder.label, "batch": run.batch}


def _what_if(run: ModelRun) -> Row:
    return {"what_if": DOES_NOT_FIT if run.fits is False else None}


def run_row(run: ModelRun) -> Row:
    entries, totals = run.step.calls, step_view.totals(run.costs)
    low_s, high_s = range_s(run.costs)
    return {
        **labels_of(run),
        "parameters": run.step.parameters,
        "ops": len(entries),
        "flops": matrix_flops(entries),
        "unmasked_flops": matrix_flops(entries, unmasked=True),
        "bytes": totals["total_bytes"],
        "bound_s": totals["total_bound_s"],
        **{"estimate_s": run.estimate_s, "low_s": low_s, "high_s": high_s},
        "mfu": run.pricer.at_peak_s(entries) / run.estimate_s,
        "peak_memory_bytes": max(run.step.held_bytes),
        "fits": run.fits,
        **_what_if(run),
        "max_batch": run.max_batch,
        "host_s": run.host.host_s,
        "host_keeps_up": run.host.keeps_up,
    }


def breakdown(run: ModelRun, by: str) -> list[Row]:
    rows = step_view.op_rows(run.costs) if by == "shape" else step_view.group_rows(run.costs, by)
    return [labels_of(run) | row | _what_if(run) for row in rows]


def build_report(runs: list[ModelRun], by: str | None) -> Report:
    first, rows = runs[0], [run_row(run) for run in runs]
    varying = [key for key in ("chip", "sizes") if len({row[key] for row in rows}) > 1]
    summary: Row = {"model": first.builder.name, "train": first.dry_runs.mode.train}
    summary |= rows[0] if len(runs) == 1 else {"parameters": rows[0]["parameters"]}
    if len({row["parameters"] for row in rows}) > 1:
        summary["parameters"] = None
    step = "a training step" if summary["train"] else "a forward pass"
    subject = " ".join(
        filter(None, [first.builder.name, first.builder.all_sizes * ("sizes" not in varying)])
    )
    where = (
        display.listing(dict.fromkeys(r.chip.name for r in runs))
        if "chip" in varying
        else first.chip.title
    )
    view = View(
        f"{subject}: {step} on {where}",
        summary=["parameters", "flops"],
        columns=[*varying, *_TIMES, "", *_MEMORY],
        labels=len(varying),
        chart=_chart(runs, rows, varying),
    )
    verdict = _verdict(runs, rows)
    if by:
        parts = [breakdown(run, by) for run in runs]
        rows, label = [row for part in parts for row in part], "name" if by == "shape" else by
        figures = (
            ["estimate_s", "bound_s"] if by == "shape" else ["total_estimate_s", "total_bound_s"]
        )
        view = view._replace(
            summary=["parameters", "flops", "estimate_s", "peak_memory_bytes"],
            columns=[*varying, label, "calls", *figures, "share", "lost_s"],
            labels=len(varying) + 1,
            notes=step_view.rest_note(parts[0]),
            digest=[row for part in parts for row in step_view.digest(part, label)],
        )
    credits = (line for run in runs for line in step_view.credit(run.chip, run.costs))
    view = view._replace(notes=[*view.notes, *dict.fromkeys(credits)])
    return Report(
        "model",
        summary,
        list(rows),
        verdict,
        view,
        warnings=list(dict.fromkeys(text for run in runs for text in _warnings(run))),
        explanation=[line for run in runs for line in _working(run)],
        advice=[
            record
            for run in runs
            for record in step_view.advice_records(run.advice, run.wall_s, **labels_of(run))
        ],
        facts={*labels_of(first), *_FACTS},
    )


def _chart(runs: list[ModelRun], rows: list[Row], varying: list[str]) -> Chart | None:
    if len(runs) == 1:
        return step_charts.under_the_roof(runs[0].costs, runs[0].pricer)
    return Chart("", "ms", bound_bars(rows, [" ".join(r[k] for k in varying) for r in rows], 1e3))


def _warnings(run: ModelRun) -> Iterator[str]:
    yield from run.step.warnings
    yield from inputs.stand_in_warnings(run.step.calls, run.chip)
    if not any(cost.each.is_calibrated for cost in run.costs if cost.each):
        yield from trust.uncalibrated(run.chip)


def _working(run: ModelRun) -> Iterator[str]:
    step, peak_bytes = run.step, max(run.step.held_bytes)
    phases = step_view.group_rows(run.costs, "phase")
    parts = (f"{display.seconds(row['total_estimate_s'] or 0)} {row['phase']}" for row in phases)
    yield f"{run.builder.name} {run.builder.label}".strip() + f" on {run.chip.name}"
    yield f"    time: {' + '.join(parts)} = {display.seconds(run.estimate_s)}"
    at = step.calls[step.held_bytes.index(peak_bytes)]
    yield (
        f"    memory: {display.size(step.weight_bytes)} of weights and optimizer state + "
        f"{display.size(peak_bytes - step.weight_bytes)} at {at.op.label} in the {at.phase} pass; "
        f"the room is {display.percent(USABLE_SHARE)} of the card's, {display.size(run.room_bytes)}"
    )
    each, total = (display.seconds(run.host.host_s / n) for n in (len(step.calls), 1))
    yield f"    host: {len(step.calls):,} ops × {each} = {total}"
    yield from (f"    {line}" for line in step_view.advice_working(run.advice))


def _verdict(runs: list[ModelRun], rows: list[Row]) -> str:
    def named(row: Row) -> str:
        return " at ".join(
            filter(None, (row["chip"], row["sizes"] * (len({r["sizes"] for r in rows}) > 1)))
        )

    if not (fitting := [row for row in rows if row["fits"] is not False]):
        row = min(rows, key=lambda each: each["peak_memory_bytes"])
        fix = f"a batch of {row['max_batch']:,} would" if row["max_batch"] else "shard or shrink it"
        needed = display.size(row["peak_memory_bytes"])
        return f"It needs {needed}, and does not fit on {named(row)}; {fix}."
    best, *others = sorted(fitting, key=lambda row: row["estimate_s"] / (row["batch"] or 1))
    host, took = runs[rows.index(best)].host, display.seconds(best["estimate_s"])
    rough = display.seconds(float(f"{host.host_s:.2g}"))
    pace = "keeps up" if host.keeps_up else "cannot keep up"
    pace = "may not keep up" if host.is_close else pace
    pace = f"the host {pace}, needing about {rough} to launch it"
    if len(rows) == 1:
        return f"A step takes about {took} of GPU time; {pace}."
    ranked = [
        trust.Ranked(named(row), *(row[key] / (row["batch"] or 1) for key in _RANGE))
        for row in (best, *others)
    ]
    fastest = "fastest" if len({row["batch"] for row in rows}) == 1 else "fastest for each sample"
    scope = "Of those that fit, " * (len(fitting) < len(rows))
    if doubt := trust.too_close(ranked[0], ranked):
        return f"{scope}{named(best)} looks {fastest}, with {took} a step, but {doubt}; {pace}."
    return f"{scope}{named(best)} is {fastest}, with {took} a step; {pace}."
