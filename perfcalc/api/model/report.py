"""The rows, the notes and the chart of `model`."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.common import inputs, step_charts, step_view, trust
from perfcalc.api.common.charts import bound_bars
from perfcalc.api.common.links import link_warnings
from perfcalc.api.model.memory import held_by_module, savings
from perfcalc.api.model.pictures import pictures
from perfcalc.api.model.runs import ModelRun
from perfcalc.api.model.verdict import verdict
from perfcalc.models.llm.training import Memory
from perfcalc.models.step.advice import Advice
from perfcalc.models.step.capacity import USABLE_SHARE
from perfcalc.models.step.costs import matrix_flops, range_s, total_s
from perfcalc.report.chart import Chart
from perfcalc.report.columns import Record, Row
from perfcalc.report.conditions import DOES_NOT_FIT
from perfcalc.report.report import Report, View
from perfcalc.workloads.dry_run import Holder

_FACTS = (
    *("model", "train", "parameters", "ops", "flops", "unmasked_flops", "bytes", "what_if"),
    *("peak_memory_bytes", "fits", "max_batch", "calls", "total_flops", "total_bytes"),
    *("compiled", "held_bytes", *Memory._fields),
)
_TIMES = ("estimate_s", "low_s", "high_s", "bound_s", "mfu")
_CLOCK = ("step_s", "host_s", "host_keeps_up")
_MOST_HOLDERS = 3


def labels_of(run: ModelRun) -> Row:
    labels = {"chip": run.chip.name, "sizes": run.builder.label, "batch": run.batch}
    return labels | run.parallel._asdict()


def _what_if(run: ModelRun) -> Row:
    return {"what_if": DOES_NOT_FIT if run.fits is False else None}


def _times(run: ModelRun) -> Row:
    """Work that checkpointing does twice counts for `flops`, but not for `mfu`."""
    pairs = zip(run.step.calls, run.step.dispatches, strict=True)
    needed = [call for call, host in pairs if not host.is_recomputed]
    return {
        "bound_s": sum(cost.bound_s for cost in run.costs),
        "estimate_s": run.estimate_s,
        **dict(zip(("low_s", "high_s"), range_s(run.costs), strict=True)),
        "mfu": run.estimate_s and run.pricer.at_peak_s(needed) / run.estimate_s,
        "step_s": run.step_s,
        **dict(zip(("step_low_s", "step_high_s"), run.step_range_s, strict=True)),
        "host_s": run.host_s,
        "host_keeps_up": run.host_s <= run.estimate_s,
        "communication_s": total_s(run.exchanges),
        "exposed_communication_s": run.exposed_communication_s,
    }


def run_row(run: ModelRun) -> Row:
    calls = run.step.calls
    return {
        **labels_of(run),
        "compiled": run.is_compiled,
        "parameters": run.step.parameters,
        "ops": len(calls),
        "flops": matrix_flops(calls),
        "unmasked_flops": matrix_flops(calls, unmasked=True),
        "bytes": step_view.totals(run.costs)["total_bytes"],
        **(_times(run) if run.estimate_s else dict.fromkeys(_times(run))),
        **run.memory._asdict(),
        "peak_memory_bytes": run.peak_bytes,
        "fits": run.fits,
        **_what_if(run),
        "max_batch": run.max_batch,
    }


def breakdown(run: ModelRun, by: str) -> list[Row]:
    costs = [*run.costs, *run.exchanges]
    rows = step_view.op_rows(costs) if by == "shape" else step_view.group_rows(costs, by)
    if by == "module":
        held = held_by_module(run)
        rows = [row | {"held_bytes": held.get(row["module"], 0)} for row in rows]
    return [labels_of(run) | row | _what_if(run) for row in rows]


def _title(runs: list[ModelRun], varying: list[str]) -> str:
    first, (gpus, zero) = runs[0], runs[0].parallel
    subject = f"{first.builder.name} {first.builder.all_sizes * ('sizes' not in varying)}".strip()
    step = "compiled " * first.is_compiled + (
        "training step" if first.mode.train else "forward pass"
    )
    names = display.listing(dict.fromkeys(run.chip.name for run in runs))
    cards = f"{gpus:,} of " * (gpus > 1 and "gpus" not in varying)
    how = f", with ZeRO {zero}" * (zero > 0 and "zero" not in varying)
    how += ", in a CUDA graph" * first.mode.cuda_graph
    return f"{subject}: a {step} on {cards}{names if 'chip' in varying else first.chip.title}{how}"


def build_report(runs: list[ModelRun], by: str | None) -> Report:
    first, rows = runs[0], [run_row(run) for run in runs]
    varying = [k for k in ("chip", "sizes", "gpus", "zero") if len({row[k] for row in rows}) > 1]
    summary: Row = {"model": first.builder.name, "train": first.mode.train}
    summary |= rows[0] if len(runs) == 1 else {"parameters": rows[0]["parameters"]}
    if len({row["parameters"] for row in rows}) > 1:
        summary["parameters"] = None
    sent = ["communication_s", "exposed_communication_s"] * any(run.exchanges for run in runs)
    held = Memory._fields if first.mode.train else Memory._fields[::3]
    advice = list(map(_advice_of, runs))
    chart, scope = _chart(runs, rows, varying), f", for {_name(rows[0], varying)}" * bool(varying)
    view = View(
        _title(runs, varying),
        summary=["parameters", "flops"],
        columns=[
            *(*varying, *_TIMES, "", *_CLOCK, *sent, ""),
            *(*held, "", "peak_memory_bytes", "fits", "max_batch"),
        ],
        labels=len(varying),
        notes=[*_largest_holders(first)] if len(runs) == 1 else [],
        chart=chart,
        pictures=lambda: [
            *filter(None, [chart] * (len(runs) > 1)),
            *(each._replace(title=each.title + scope) for each in pictures(first)),
        ],
        subjects=step_view.advice_subjects(x for x, _ in advice[0]),
    )
    conclusion = verdict(runs, rows, varying)
    if by:
        parts = [breakdown(run, by) for run in runs]
        rows, label = [row for part in parts for row in part], "name" if by == "shape" else by
        figures = (
            ["estimate_s", "bound_s"] if by == "shape" else ["total_estimate_s", "total_bound_s"]
        )
        last = "held_bytes" if by == "module" else "lost_s"
        view = view._replace(
            summary=["parameters", "flops", "estimate_s", "step_s", "peak_memory_bytes"],
            columns=[*varying, label, "calls", *figures, "share", last],
            labels=len(varying) + 1,
            chart=step_charts.flame_graph(first.costs, by) or chart,
            notes=step_view.rest_note(parts[0]),
            digest=[row for part in parts for row in step_view.digest(part, label)],
        )
    credits = (line for run in runs for line in step_view.credit(run.chip, run.costs))
    view = view._replace(notes=[*view.notes, *dict.fromkeys(credits)])
    return Report(
        "model",
        summary,
        list(rows),
        conclusion,
        view,
        warnings=list(dict.fromkeys(text for run in runs for text in _warnings(run))),
        explanation=[line for run in runs for line in _working(run)],
        advice=[record for pair in zip(runs, advice, strict=True) for record in _advice(*pair)],
        facts={*labels_of(first), *_FACTS},
    )


def _advice_of(run: ModelRun) -> list[tuple[Advice, float | None]]:
    """A step that does not fit is first told how it might, and how many bytes that frees."""
    if not run.estimate_s:
        return []
    return [*(savings(run) if run.fits is False else ()), *((x, None) for x in run.advice)]


def _advice(run: ModelRun, found: list[tuple[Advice, float | None]]) -> list[Record]:
    if not found:
        return []
    records = step_view.advice_records([x for x, _ in found], run.step_s, **labels_of(run))
    return [
        record | {"freed_bytes": size} for record, (_, size) in zip(records, found, strict=True)
    ]


def _largest_holders(run: ModelRun) -> Iterator[str]:
    held = [f"{m} ({display.size(size)})" for m, size in held_by_module(run).items() if m and size]
    if held[1:]:
        phase = run.step.calls[run.peak_index].phase
        when = "the update" if phase == "optimizer" else f"the {phase} pass"
        yield f"At the peak, in {when}, most is held by {display.listing(held[:_MOST_HOLDERS])}."


def _name(row: Row, varying: list[str]) -> str:
    return " ".join(row[k] if k in ("chip", "sizes") else f"{k}={row[k]}" for k in varying)


def _chart(runs: list[ModelRun], rows: list[Row], varying: list[str]) -> Chart | None:
    if len(runs) == 1:
        return step_charts.under_the_roof(runs[0].costs, runs[0].pricer)
    rows = [row for row in rows if row["estimate_s"]]
    names = [_name(row, varying) for row in rows]
    return Chart("", "ms", bound_bars(rows, names, 1e3)) if rows else None


def _warnings(run: ModelRun) -> Iterator[str]:
    yield from run.step.warnings
    yield from inputs.stand_in_warnings(run.step.calls, run.chip)
    yield from link_warnings(run.chip, (cost.call for cost in run.exchanges if cost.call))
    pairs = zip(run.step.calls, run.step.dispatches, strict=True)
    if run.mode.cuda_graph and (waiting := next((c for c, host in pairs if host.waits), None)):
        yield (
            f"{waiting.source or 'The step'} makes the host wait for the GPU, which a CUDA graph "
            "cannot capture; the times are for a step that does not."
        )
    estimates = [cost.each for cost in run.costs if cost.each]
    if estimates and not any(each.is_calibrated for each in estimates):
        if not run.chip.base and run.chip.name in {x.card for x in trust.bases_of(estimates)}:
            yield f"These ops are unlike any timed on the {run.chip.name}, so the range is wide."
        else:
            yield from trust.uncalibrated(run.chip)


def _working(run: ModelRun) -> Iterator[str]:
    phases, at = step_view.group_rows(run.costs, "phase"), run.step.calls[run.peak_index]
    parts = (f"{display.seconds(row['total_estimate_s'] or 0)} {row['phase']}" for row in phases)
    yield f"{run.builder.name} {run.builder.label}".strip() + f" on {run.chip.name}"
    yield f"    time: {' + '.join(parts)} = {display.seconds(run.estimate_s)}"
    held = (f"{display.size(x)} {h.name.lower()}" for h, x in zip(Holder, run.memory, strict=True))
    yield (
        f"    memory: {' + '.join(held)} at {at.op.label} in the {at.phase} pass; "
        f"the room is {display.percent(USABLE_SHARE)} of the card's, {display.size(run.room_bytes)}"
    )
    ops, waits = len(run.step.calls), display.counted(sum(run.host.waits), "wait")
    each, total = (display.seconds(run.host_s / n) for n in (ops, 1))
    yield f"    host: {ops:,} ops × {each} on average = {total}, with {waits} for the GPU"
    idle_s = run.step_s - run.estimate_s - run.exposed_communication_s
    kernels, idle, exposed, step = map(
        display.seconds, (run.estimate_s, idle_s, run.exposed_communication_s, run.step_s)
    )
    sent = f" + {exposed} of exposed communication" * bool(run.exchanges)
    yield f"    clock: {kernels} of kernels + {idle} between them{sent} = {step}"
    yield from (f"    {line}" for line in step_view.advice_working(run.advice))
