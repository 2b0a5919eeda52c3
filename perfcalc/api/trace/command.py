"""`perfcalc trace`: where the time of a profiled run went, and what would gain it back."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.common import inputs, step_view
from perfcalc.api.common.inputs import Chips
from perfcalc.errors import choose, quoted
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import calibration_of, find_alike
from perfcalc.hardware.chip import Chip
from perfcalc.models.step import advice as advisor
from perfcalc.models.step.activity import Activity, activity_of
from perfcalc.models.step.advice import Advice
from perfcalc.models.step.costs import Cost, Pricer, unpriced
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.trace import Trace, read_trace

_GROUPS = ("shape", "op", "module", "phase", "kernel")
_SUMMARY = (
    *("kernels", "total_time_s", "idle_s", "exposed_communication_s"),
    *("total_bound_s", "total_estimate_s", "mfu", "counted_share"),
)
_WAITING_SHARE = 0.1
"""Below this, the gaps are those that any launch, and the profiler itself, leave."""


def trace(file: FilePath, *, chip: Chips = None, by: str | None = None) -> Report:
    """A row per op and shape of a PyTorch profiler trace, the one that loses most time first."""
    by = choose(by or "shape", _GROUPS, "--by")
    named = inputs.one_chip(chip) if chip else None
    profile = read_trace(file)
    spec = named or profile.chip
    pricer = Pricer(calibration_of(spec)) if spec else None
    entries, activity = profile.calls, activity_of(profile.calls)
    costs = pricer.costs(entries) if pricer else list(map(unpriced, entries))
    advice = advisor.worth_giving(list(_advice(costs, pricer, activity)), activity.span_s)
    summary: Row = {"chip": spec and spec.name, "device": profile.device}
    summary |= {"steps": profile.steps or None, **step_view.totals(costs), **activity._asdict()}
    at_peak_s = pricer.at_peak_s(entries) if pricer else 0
    summary["mfu"] = at_peak_s / activity.span_s if at_peak_s else None
    if by == "shape":
        rows, label = step_view.op_rows(costs), "name"
        figures = ["calls", "time_s", "bound_s", "share", "lost_s"]
    else:
        rows, label = step_view.group_rows(costs, by), by
        figures = ["calls", "total_time_s", "total_bound_s", "share", "lost_s"]
    warnings = [*_chip_warnings(profile, named), *profile.warnings]
    warnings += inputs.stand_in_warnings(entries, spec) if spec else []
    if by == "module" and not any(entry.module for entry in entries):
        warnings.append(f"{file} names no module; profile again with with_stack=True.")
    return Report(
        "trace",
        summary,
        list(rows),
        _verdict(summary, advice),
        View(
            f"{file} on {spec.title if spec else profile.device or 'an unknown GPU'}",
            summary=[key for key in _SUMMARY if summary[key] or key == "counted_share"],
            columns=[label, *figures],
            notes=[*step_view.rest_note(rows), *step_view.credit(spec, costs)],
            chart=step_view.under_the_roof(costs, pricer) if pricer else None,
            digest=step_view.digest(rows, label),
        ),
        warnings=warnings,
        explanation=[*_working(summary, activity), *step_view.advice_working(advice)],
        advice=step_view.advice_records(advice, activity.span_s),
    )


def _advice(costs: list[Cost], pricer: Pricer | None, activity: Activity) -> Iterator[Advice]:
    if pricer:
        yield from advisor.on_ops(costs, pricer)
    if activity.idle_s > _WAITING_SHARE * activity.span_s:
        yield advisor.on_waiting(activity.idle_s, activity.span_s, activity.kernels, pricer)
    yield advisor.on_communication(activity)


def _chip_warnings(profile: Trace, named: Chip | None) -> Iterator[str]:
    own = profile.chip
    if not (named or own):
        cause = (
            f"No spec is named {quoted(profile.device)}" if profile.device else "No GPU is named"
        )
        alike = find_alike(*profile.size)
        fix = f"{alike.name}, which has its size" if alike else "with a name, or a spec of your own"
        yield f"{cause}, so there are no bounds; pass --chip {fix}."
    elif named and own and named.name != own.name and named.own_keys is None:
        yield (
            f"The times are of {own.name}, and the bounds of {named.name}; "
            f"`perfcalc predict --chip {named.name} --ops FILE` says what that chip would take."
        )


def _working(summary: Row, activity: Activity) -> Iterator[str]:
    busy, idle, span = map(display.seconds, (activity.busy_s, activity.idle_s, activity.span_s))
    yield f"first kernel to last: {busy} busy + {idle} idle = {span}"
    if mfu := summary["mfu"]:
        at_peak = display.seconds(mfu * activity.span_s)
        yield f"MFU: {at_peak} for the matrix FLOPs at their peak / {span} = {display.percent(mfu)}"
    yield "lost: calls × (time − bound), where the bound is max(FLOPs / peak, bytes / bandwidth)"


def _verdict(summary: Row, advice: list[Advice]) -> str:
    took = f"The kernels take {display.seconds(summary['total_time_s'])}"
    if not summary["total_bound_s"]:
        rest = step_view.first_remedy(advice) if advice else "the warnings say how to learn more"
        return f"{took}, with no bound to hold that against; {rest}."
    counted = summary["counted_share"]
    ratio = display.times(counted * summary["total_time_s"] / summary["total_bound_s"])
    scope = f", and the {display.percent(counted)} that is counted takes" if counted < 0.95 else ","
    return f"{took}{scope} {ratio} the bound; {step_view.first_remedy(advice)}."
