"""The rows, the advice and the chart of a whole step, profiled or predicted."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.api.common.charts import roofline_chart
from perfcalc.hardware.chip import Chip
from perfcalc.models.step.advice import Advice
from perfcalc.models.step.costs import Cost, Pricer, unpriced
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record, Row
from perfcalc.workloads.ops.custom import Uncounted
from perfcalc.workloads.workload import OpCall

SHOWN_ROWS = 12
_LONGEST_NAME, _NAMED_POINTS, _MOST_POINTS = 56, 6, 300
_PACKAGING = re.compile(r"^void |\(anonymous namespace\)::|\b(at|native|c10|std)::")


def _gathered(costs: Iterable[Cost], key: Callable[[OpCall], Any]) -> dict[Any, list[Cost]]:
    groups = defaultdict(list)
    for cost in costs:
        assert cost.call
        groups[key(cost.call)].append(cost)
    return groups


def op_rows(costs: Sequence[Cost]) -> list[Row]:
    """A row for each op and shape, the worst first."""
    total_s = sum(cost.spent_s for cost in costs)
    rows = [_op_row(own, total_s) for own in _gathered(costs, attrgetter("identity")).values()]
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
    }


def group_rows(costs: Sequence[Cost], by: str) -> list[Row]:
    """The largest first. Bounds and estimates are of the counted ops, whose share is given."""
    total_s = sum(cost.spent_s for cost in costs)
    key = attrgetter({"op": "op.label", "kernel": "name"}.get(by, by))
    rows = [
        {by: name, "calls": len(own), **totals(own)}
        | {"share": sum(cost.spent_s for cost in own) / total_s if total_s else 0.0}
        for name, own in _gathered(_by_kernel(costs) if by == "kernel" else costs, key).items()
    ]
    return sorted(rows, key=lambda row: -row["share"])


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
        "lost_s": None if bound_s is None else max(0.0, counted_s - bound_s),
        "counted_share": counted_s / spent_s if spent_s else float(len(counted) == len(costs)),
    }


def short_name(name: str) -> str:
    """A kernel's name can run to thousands of letters of C++."""
    name = _PACKAGING.sub("", name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def digest(rows: Sequence[Row], key: str) -> list[Record]:
    repeats = Counter(row[key] for row in rows[:SHOWN_ROWS])

    def shown(row: Row) -> str | None:
        name = row[key] and (row[key] if row.get("shape") else short_name(row[key]))
        is_twin = repeats[row[key]] > 1 and row.get("phase") not in (None, "forward")
        return f"{name} ({row['phase']})" if is_twin else name

    return [row | {key: shown(row)} for row in rows[:SHOWN_ROWS]]


def rest_note(rows: Sequence[Row]) -> list[str]:
    if not (rest := rows[SHOWN_ROWS:]):
        return []
    share = display.percent(sum(row["share"] for row in rest))
    hidden = display.counted(len(rest), "row")
    return [f"Not shown: {hidden}, with {share} of the time; --format csv has all."]


def advice_records(advice: Iterable[Advice], step_s: float, **labels: Any) -> list[Record]:
    return [
        {**labels, **each._asdict(), "gain_s": each.gain_s, "share": each.gain_s / step_s}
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
    return f"to gain {display.seconds(advice[0].gain_s)}, {remedy[0].lower()}{remedy[1:]}"


def under_the_roof(costs: Sequence[Cost], pricer: Pricer) -> Chart | None:
    """Each op at the rate that it reached, or is estimated to, with an area to match its time."""
    rows = sorted(
        (r for r in op_rows(costs) if r["flops"] and r["share"]), key=lambda r: -r["share"]
    )
    if not (rows := rows[:_MOST_POINTS]):
        return None
    dtypes = {cost.call.dtype for cost in costs if cost.call and cost.call.op.unit == "matrix"}
    gpus = [pricer.gpu(d) for d in dict.fromkeys(map(pricer.chip.nearest_dtype, dtypes or [None]))]
    marks = [
        Series(
            phase or "ops",
            [(r["flops"] / r["bytes"], r["flops"] / (r["time_s"] or r["estimate_s"])) for r in own],
            "points",
            [display.op_sizes(r["name"]) * (r in rows[:_NAMED_POINTS]) for r in own],
            weights=[r["share"] for r in own],
        )
        for phase in dict.fromkeys(row["phase"] for row in rows)
        for own in [[row for row in rows if row["phase"] == phase]]
    ]
    roofs = [
        (Series(f"{gpu.dtype.name} roof", (), "line", colour=6), gpu.roof())
        for gpu in sorted(gpus, key=lambda gpu: gpu.dtype.name)
    ]
    return roofline_chart(roofs, marks, None)


def credit(chip: Chip | None, costs: Sequence[Cost]) -> list[str]:
    return list(trust.credit(chip, (c.each for c in costs if c.each))) if chip else []
