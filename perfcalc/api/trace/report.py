"""The rows, the warnings and the verdict of `trace`."""

from collections.abc import Iterator
from typing import Any

from perfcalc import display
from perfcalc.api.common import inputs, step_charts, step_view
from perfcalc.api.trace.timeline import timeline
from perfcalc.models.links import route
from perfcalc.models.step.idle import DEVICE, Gap
from perfcalc.models.step.job import ProfiledJob
from perfcalc.models.totals import largest_first
from perfcalc.report.chart import Chart
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.kinds import kind_of
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.custom import HostCopy

_WITH_IDLE = ("source", "range", "step", "kind", "rank")
GROUPS = ("shape", "op", "module", "phase", "kernel", *_WITH_IDLE, "idle")
_SUMMARY = (
    *("kernels", "total_time_s", "idle_s", "step_s", "exposed_communication_s", "waiting_s"),
    *("total_bound_s", "total_estimate_s", "mfu", "counted_share"),
)
_WELL_COUNTED, _HALF_SEEN, _WORTH_NAMING = 0.95, 0.5, 0.1


def build_report(
    job: ProfiledJob, by: str, name: str, device: str | None, warnings: list[str]
) -> Report:
    spec, is_matched = job.pricer.chip if job.pricer else None, bool(job.matching.matched)
    summary: Row = {"chip": spec and spec.name, "device": device, "steps": job.shown.steps or None}
    summary |= {**step_view.totals(job.costs), **job.activity._asdict(), "mfu": job.mfu}
    summary |= {"step_s": job.step_s, "ranks": len(job.ranks), "straggler": job.straggler}
    summary["waiting_s"] = sum(rank.waiting_s for rank in job.ranks) if is_matched else None
    rows, columns = _rows(job, by)
    shown = ["ranks", "straggler"] * (len(job.ranks) > 1) + ["steps"] * (job.shown.steps > 1)
    shown += [key for key in _SUMMARY if summary[key] or key == "counted_share"]
    label = "source" if by == "idle" else columns[0]
    return Report(
        "trace",
        summary,
        list(rows),
        _verdict(job, summary),
        View(
            f"{name} on {spec.title if spec else device or 'an unknown GPU'}",
            summary=shown,
            columns=columns,
            notes=[
                *step_view.rest_note(rows),
                *_link_notes(job),
                *["A call is one op, which may launch several kernels."] * (by == "step"),
                *[
                    "Rows count idle time from the first step's mark, and the summary from the "
                    "first kernel."
                ]
                * (bool(job.shown.steps) and "idle_s" in columns),
                *step_view.credit(spec, job.costs),
            ],
            later_chart=lambda: _chart(job, by),
            pictures=lambda: [timeline(job), *step_charts.flame_graphs(job.costs), *_roof(job)],
            subjects=[
                [f"rank {number}" for number in job.late] if each.kind == "straggler" else names
                for each, names in zip(
                    job.advice, step_view.advice_subjects(job.advice), strict=True
                )
            ],
            digest=None
            if by in ("step", "rank") and len(rows) <= 64
            else step_view.digest(rows, label),
        ),
        warnings=[*warnings, *_warnings(job, by, name, summary)],
        explanation=[*_working(job), *step_view.advice_working(job.advice)],
        advice=step_view.advice_records(job.advice, job.clock_s),
    )


def _chart(job: ProfiledJob, by: str) -> Chart:
    """A plot file shows what the rows are of."""
    roof = [] if by in ("idle", "step", "rank") else _roof(job)
    return step_charts.flame_graph(job.costs, by) or (roof[0] if roof else timeline(job))


def _roof(job: ProfiledJob) -> list[Chart]:
    chart = job.pricer and step_charts.under_the_roof(job.costs, job.pricer)
    return [chart] if chart else []


def _rows(job: ProfiledJob, by: str) -> tuple[list[Row], list[str]]:
    if by == "shape":
        return step_view.op_rows(job.costs), [
            "name",
            "calls",
            "time_s",
            "bound_s",
            "share",
            "lost_s",
        ]
    if by == "idle":
        rows = _idle_rows(job)
        place = "source" if any(row["source"] for row in rows) else "range"
        return rows, ["cause", place, "idle_s", "share"]
    columns = [by, "calls", "total_time_s", "total_bound_s", "share", "lost_s"]
    if by not in _WITH_IDLE:
        return step_view.group_rows(job.costs, by), columns
    idle_s = largest_first(
        (key, gap.idle_s)
        for rank in job.ranks
        for gap in rank.gaps
        for key in ((rank.number,) if by == "rank" else _groups_of(gap, by))
    )
    rows = step_view.group_rows(job.costs, by, idle_s)
    if by != "rank":
        return rows, [by, "calls", "total_time_s", "share", "lost_s", "idle_s"]
    for row, rank in zip(rows, job.ranks, strict=True):
        row |= {"busy_s": rank.activity.busy_s, "communication_s": rank.activity.communication_s}
        row |= {
            "waiting_s": rank.waiting_s if job.matching.matched else None,
            "step_s": rank.step_s,
        }
    return rows, [by, "total_time_s", "communication_s", "waiting_s", "idle_s", "step_s"]


def _groups_of(gap: Gap, by: str) -> tuple[Any, ...]:
    """A gap falls where the host was, and counts for the kind of the kernel that ends it."""
    if by == "kind":
        return (kind_of(gap.next_call),) if gap.next_call else ()
    return gap.place.ranges or (None,) if by == "range" else (getattr(gap.place, by),)


def _idle_rows(job: ProfiledJob) -> list[Row]:
    """A row for each cause and source, or range where there is no source."""
    gaps = [gap for rank in job.ranks for gap in rank.gaps]
    places = largest_first(
        ((g.cause, g.place.source, g.place.innermost_range), g.idle_s) for g in gaps
    )
    rows, total_s = dict[object, Row](), sum(places.values())
    for (cause, source, name), idle_s in places.items():  # so a source gets its longest range
        labels = {"cause": cause, "source": source, "range": name}
        row = rows.setdefault((cause, source or name), {**labels, "idle_s": 0.0})
        row["idle_s"] += idle_s
        row["share"] = row["idle_s"] / total_s
    return sorted(rows.values(), key=lambda row: -row["idle_s"])


def _link_notes(job: ProfiledJob) -> Iterator[str]:
    """The collective that takes longest, against its link."""
    own = [
        cost
        for cost in job.costs
        if cost.call and isinstance(cost.call.op, Collective) and cost.each
    ]
    for row in sorted(step_view.op_rows(own), key=lambda row: -row["share"])[:1]:
        op = next(c.call.op for c in own if c.call and c.call.label == row["name"])
        assert job.pricer and isinstance(op, Collective)
        _, link_bytes_per_s = route(job.pricer.chip, op.gpus, op.nodes).narrowest(op)
        if rate := row["bus_bytes_per_s"]:
            yield (
                f"{display.op_sizes(row['name'])} has a bus bandwidth of "
                f"{display.bandwidth(rate)}, "
                f"on links of {display.bandwidth(link_bytes_per_s)}."
            )


def _warnings(job: ProfiledJob, by: str, name: str, summary: Row) -> Iterator[str]:
    calls = [cost.call for cost in job.costs if cost.call]
    if job.pricer:
        yield from inputs.stand_in_warnings(calls, job.pricer.chip)
    if job.miscounted:
        names = list(
            dict.fromkeys(display.op_sizes(c.call.label) for c in job.miscounted if c.call)
        )
        yield (
            f"{names[0]}{f' and {len(names) - 1:,} more' * (len(names) > 1)} ran faster than its "
            "bound, so its count or the chip is wrong, and it is not counted."
        )
    if 0 < summary["counted_share"] < _WELL_COUNTED:
        left = (call for call in calls if not call.is_counted)
        largest, *_ = largest_first((call.name or call.op.label, call.time_s or 0) for call in left)
        yield (
            f"{display.percent(1 - summary['counted_share'])} of the time is not counted, as its "
            "FLOPs and bytes "
            f"are not known; the largest part is {largest}."
        )
    if job.matching.unmatched:
        yield (
            f"{display.counted(job.matching.unmatched, 'collective')} cannot be matched, as the "
            "ranks recorded different numbers of them; profile the same steps on every rank."
        )
    if len({rank.steps for rank in job.ranks}) > 1:
        yield "The ranks recorded different numbers of steps, so some waiting is not seen."
    if job.advice and (unexplained := _unexplained(job)):
        yield f"The {unexplained}."
    has_sources = any(call.source for call in calls) or any(g.place.source for g in job.shown.gaps)
    if by == "module" and not any(call.module for call in calls):
        yield f"{name} names no module; profile again with with_stack=True."
    elif not has_sources and (by in ("source", "idle") or job.advice):
        yield f"{name} names none of your functions; PyTorch's profiler does with with_stack=True."
    if by == "step" and not job.shown.steps:
        yield f"{name} marks no step; give the profiler a schedule, and call its step() after each."


def _working(job: ProfiledJob) -> Iterator[str]:
    activity, rank = job.activity, job.shown
    busy, idle, span = map(display.seconds, (activity.busy_s, activity.idle_s, activity.span_s))
    yield f"first kernel to last: {busy} busy + {idle} idle = {span}"
    if rank.total_s and rank.step_s:
        yield (
            f"step: {display.seconds(rank.total_s)}, replayed with the profiler's cost taken out "
            f"of the host's time, / {display.counted(rank.steps or 1, 'step')} = "
            f"{display.seconds(rank.step_s)}"
        )
    if job.mfu:
        at_peak = display.seconds(job.mfu * activity.span_s)
        yield (
            f"MFU: {at_peak} for the matrix FLOPs at their peak / {span} = "
            f"{display.percent(job.mfu)}"
        )
    yield "lost: calls × (time − bound), where the bound is max(FLOPs / peak, bytes / bandwidth)"


def _verdict(job: ProfiledJob, summary: Row) -> str:
    took, counted = (
        f"The kernels take {display.seconds(summary['total_time_s'])}",
        summary["counted_share"],
    )
    rest = step_view.first_remedy(job.advice) if job.advice else _nothing_to_advise(job, summary)
    idle_s = sum(gap.idle_s for gap in job.shown.gaps)
    if job.advice and len(job.ranks) == 1 and idle_s > _WORTH_NAMING * job.activity.span_s:
        rest = f"in this profile, the GPU waits for {display.seconds(idle_s)}; {rest}"
    if not summary["total_bound_s"]:
        return f"{took}, with no bound to hold that against; {rest}."
    ratio = display.times(sum(c.spent_s for c in job.costs if c.each) / summary["total_bound_s"])
    scope = f", and the {display.percent(counted)} that is counted takes" * (
        counted < _WELL_COUNTED
    )
    return f"{took}{scope or ','} {ratio} the bound; {rest}."


def _unexplained(job: ProfiledJob) -> str | None:
    idle_s = largest_first((gap.cause, gap.idle_s) for gap in job.shown.gaps)
    circumstances = {
        DEVICE: "with work already launched",
        None: "before kernels whose launch was not recorded",
    }
    for cause, text in circumstances.items():
        if idle_s.get(cause, 0) > _WORTH_NAMING * job.shown.activity.span_s:
            return (
                f"GPU idles for {display.seconds(idle_s[cause])} {text}, and the trace does not "
                "show why"
            )
    return None


def _nothing_to_advise(job: ProfiledJob, summary: Row) -> str:
    """Only a trace that is well seen may be said to need no change."""
    if unexplained := _unexplained(job):
        return f"the {unexplained}"
    copies_s = sum(c.spent_s for c in job.costs if c.call and isinstance(c.call.op, HostCopy))
    if (share := copies_s / summary["total_time_s"]) > _HALF_SEEN:
        return (
            f"{display.percent(share)} of it is copies between the host and the GPU, so copy "
            "less, or beside compute on another stream"
        )
    if not summary["total_bound_s"] or summary["counted_share"] < _HALF_SEEN:
        return "too little is known to say what would help, and the warnings say how to learn more"
    return step_view.first_remedy([])
