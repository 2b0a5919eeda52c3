"""The rows, the advice and the chart of a whole step, profiled or predicted."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.hardware.chip import Chip
from perfcalc.models.step.advice import Advice, commonest_place
from perfcalc.models.step.costs import Cost, unpriced
from perfcalc.report.columns import Record, Row
from perfcalc.workloads.kinds import kind_of, readable_name
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.custom import Uncounted
from perfcalc.workloads.step import module_label
from perfcalc.workloads.workload import OpCall

SHOWN_ROWS = 12
_KERNEL_KEYS = ("name", "op", "kernel")


def op_rows(costs: Sequence[Cost]) -> list[Row]:
    """A row for each op and shape, the worst first."""
    total_s = sum(cost.spent_s for cost in costs)
    alike = defaultdict(list)
    for cost in costs:
        alike[cost.call and cost.call.identity].append(cost)
    rows = [_op_row(own, total_s) for own in alike.values()]
    # All the time of an op with no bound may be lost.
    return sorted(
        rows, key=lambda row: -(row["share"] * total_s if row["lost_s"] is None else row["lost_s"])
    )


def _op_row(own: list[Cost], total_s: float) -> Row:
    call, found, spent_s = own[0].call, own[0].each, sum(cost.spent_s for cost in own)
    assert call
    kernel = call.main_kernel
    return {
        **call.record,
        "calls": len(own),
        "time_s": spent_s / len(own) if kernel else None,
        "flops": call.op.flops if call.is_counted else None,
        "bytes": call.bytes if call.is_counted else None,
        **{key: found and getattr(found, key) for key in ("bound_s", "estimate_s", "limit")},
        "share": spent_s / total_s if total_s else 0.0,
        "lost_s": found and max(0.0, spent_s - len(own) * found.bound_s),
        "kernel": kernel and kernel.name,
        "kind": kind_of(call),
        "source": commonest_place(own).source,
    } | _bus_rates(own)


def _bus_rates(own: list[Cost]) -> Row:
    """A collective's bus bandwidth leaves out the wait for other ranks."""
    calls = [cost.call for cost in own if cost.call]
    # The median passes over a call that could not be matched, whose wait is not known.
    sent_s = statistics.median((call.time_s or 0) - call.waiting_s for call in calls)
    op = calls[0].op
    rate = op.bus_bytes / sent_s if isinstance(op, Collective) and sent_s else None
    return {"bus_bytes_per_s": rate} if calls[0].kernels else {}


def group_rows(
    costs: Sequence[Cost], by: str, idle_s: Mapping[Any, float] | None = None
) -> list[Row]:
    """The largest first. Bounds and estimates are of the counted ops, whose share is given."""
    total_s, groups = sum(cost.spent_s for cost in costs), defaultdict(list)
    for cost in _by_kernel(costs) if by == "kernel" else costs:
        assert cost.call
        for name in groups_of(cost.call, by):
            groups[name].append(cost)
    rows = [
        {by: name, "calls": len(own), **totals(own)}
        | {"share": sum(cost.spent_s for cost in own) / total_s if total_s else 0.0}
        | (
            {}
            if idle_s is None
            else {"total_time_s": sum(c.spent_s for c in own), "idle_s": idle_s.get(name, 0.0)}
        )
        for name in dict.fromkeys([*groups, *(idle_s or ())])
        for own in [groups[name]]
    ]
    if by in ("step", "rank"):
        return sorted(rows, key=lambda row: (row[by] is None, row[by]))
    is_a_place = by in ("source", "range")
    return sorted(rows, key=lambda row: -row["share"] * total_s - is_a_place * row.get("idle_s", 0))


def groups_of(call: OpCall, by: str) -> Sequence[Any]:
    """An op is in one group, but for ranges: it is in all that are around it."""
    if by in ("range", "kind"):
        return call.ranges or (None,) if by == "range" else (kind_of(call),)
    return (call.op.label if by == "op" else call.name if by == "kernel" else getattr(call, by),)


def _by_kernel(costs: Iterable[Cost]) -> Iterator[Cost]:
    """An op's work is put down to its longest kernel."""
    for cost, call in ((cost, cost.call) for cost in costs if cost.call):
        main = call.main_kernel
        for kernel in call.kernels:
            own = call._replace(name=kernel.name, time_s=kernel.duration_us / 1e6)
            is_main = kernel is main
            yield cost._replace(call=own) if is_main else unpriced(own._replace(op=Uncounted("")))


def totals(costs: Sequence[Cost]) -> Row:
    counted = [(cost, cost.call) for cost in costs if cost.call and cost.call.is_counted]
    spent_s = sum(cost.spent_s for cost in costs)
    counted_s = sum(cost.spent_s for cost, _ in counted)
    bound_s = sum(cost.bound_s for cost in costs) if any(cost.each for cost in costs) else None
    return {
        "total_time_s": spent_s if any(cost.call and cost.call.kernels for cost in costs) else None,
        "total_flops": sum(call.op.flops for _, call in counted) if counted else None,
        "total_bytes": sum(call.bytes for _, call in counted) if counted else None,
        "total_bound_s": bound_s,
        "total_estimate_s": None if bound_s is None else sum(cost.estimate_s for cost in costs),
        "lost_s": None
        if bound_s is None
        else max(0.0, sum(c.spent_s for c in costs if c.each) - bound_s),
        "counted_share": counted_s / spent_s if spent_s else float(len(counted) == len(costs) > 0),
    }


def digest(rows: Sequence[Row], key: str) -> list[Record]:
    repeats = Counter(row[key] for row in rows[:SHOWN_ROWS])

    def shown(row: Row) -> str | None:
        name = row[key] and (
            row[key]
            if row.get("shape")
            else readable_name(row[key])
            if key in _KERNEL_KEYS
            else row[key]
        )
        is_twin = repeats[row[key]] > 1 and row.get("phase", "forward") != "forward"
        return f"{name} ({row['phase'] or 'no host op'})" if is_twin else name

    return [row | {key: shown(row)} for row in rows[:SHOWN_ROWS]]


def rest_note(rows: Sequence[Row]) -> list[str]:
    if not (rest := rows[SHOWN_ROWS:]):
        return []
    share = display.percent(min(1, sum(row["share"] for row in rest)))
    hidden = display.counted(len(rest), "row")
    return [f"Not shown: {hidden}, with {share} of the time; --format csv has all."]


def advice_records(advice: Iterable[Advice], step_s: float, **labels: Any) -> list[Record]:
    return [
        {
            **labels,
            **{
                key: getattr(each, key)
                for key in ("kind", "advice", "before_s", "after_s", "gain_s")
            },
            "share": each.gain_s / step_s,
            "source": each.place.source,
            "range": each.place.innermost_range,
            "module": module_label(each.place.modules),
            **({} if each.rank is None else {"rank": each.rank}),
        }
        for each in advice
    ]


def advice_working(advice: Iterable[Advice]) -> Iterator[str]:
    for each in advice:
        before, after, gain = map(display.seconds, (each.before_s, each.after_s, each.gain_s))
        yield f"{each.kind}: {before} now − {after} estimated for the changed work = {gain}"


def first_remedy(advice: Sequence[Advice]) -> str:
    if not advice:
        return "no change that perfcalc knows would gain 1%"
    remedy = advice[0].advice.partition(": ")[0]
    where = f" ({advice[0].place.source})" * bool(advice[0].place.source)
    gain = display.seconds(advice[0].gain_s) + " once the host keeps up" * advice[0].awaits_the_host
    return f"to gain {gain}, {remedy[0].lower()}{remedy[1:]}{where}"


def advice_subjects(advice: Iterable[Advice]) -> list[list[str]]:
    """A piece of advice is about its ops, or else the gaps of its cause, or else its place."""
    causes = {"host": "idle: launches", "communication": "communication"}
    return [
        list(each.ops) or [causes.get(each.kind) or place or f"idle: {each.kind}"]
        for each in advice
        for place in [each.place.source or each.place.innermost_range]
    ]


def credit(chip: Chip | None, costs: Sequence[Cost]) -> list[str]:
    return list(trust.credit(chip, (c.each for c in costs if c.each))) if chip else []
