"""The pictures of a whole step: its flame graphs, and its ops under the roof."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from perfcalc import display
from perfcalc.api.common import step_view
from perfcalc.api.common.charts import roofline_chart
from perfcalc.models.step.costs import Cost, Pricer
from perfcalc.report.chart import DARK, GREY, RED, Chart, LaneBlock, Series
from perfcalc.report.columns import Row
from perfcalc.workloads.workload import OpCall

_NAMED_POINTS, _MOST_POINTS = 6, 300
_LEAST_SHARE = 0.001
"""What takes less of the time than this is too small to see, and would only stretch an axis."""
_Node = tuple[tuple[str, ...], list[Cost]]
_STACKS: dict[str, Callable[[OpCall], tuple[str, ...]]] = {
    "module": lambda call: call.modules,
    "source": lambda call: call.sources or (call.source,) if call.source else (),
    "range": lambda call: call.ranges,
}


def flame_graphs(costs: Sequence[Cost]) -> list[Chart]:
    """There is one of modules and one of sources. With neither, there is one of ranges."""
    found = [chart for by in ("module", "source") if (chart := flame_graph(costs, by))]
    return found or [flame_graph(costs, "range") or _flame_graph(costs, "op", lambda _: ())]


def flame_graph(costs: Sequence[Cost], by: str | None) -> Chart | None:
    stack_of = _STACKS.get(by or "")
    if by and stack_of and any(stack_of(cost.call) for cost in costs if cost.call):
        return _flame_graph(costs, by, stack_of)
    return None


def _flame_graph(
    costs: Sequence[Cost], by: str, stack_of: Callable[[OpCall], tuple[str, ...]]
) -> Chart:
    leaves = defaultdict(list)
    for cost, call in ((cost, cost.call) for cost in costs if cost.call):
        leaves[call.phase, stack_of(call), call.name or call.op].append(cost)
    nodes = [
        ((*filter(None, [phase]), *stack, own[0].call.label if own[0].call else ""), own)
        for (phase, stack, _), own in leaves.items()
    ]
    total_s = sum(cost.spent_s for cost in costs)
    blocks = list(_flames(nodes, 0, total_s, by == "source"))
    series = [
        Series(
            "stronger where more of the time is above the bound",
            colour=RED,
            blocks=[b for b in blocks if b.shade >= 0],
        ),
        Series(
            "not counted",
            colour=GREY,
            blocks=[b._replace(shade=0.4) for b in blocks if b.shade < 0],
        ),
    ]
    return Chart(
        "GPU time, ms",
        "",
        [each for each in series if each.blocks],
        lanes=[""] * (1 + max((block.lane for block in blocks), default=0)),
        title=f"Where the GPU's time goes, by {by}",
    )


def _flames(nodes: list[_Node], start_s: float, total_s: float, skips: bool) -> Iterator[LaneBlock]:
    """The widest block comes first. One that is mostly not counted has a shade of −1.

    With `skips`, a function that only calls one other function is left out.
    """
    children = defaultdict(list)
    for path, costs in (node for node in nodes if node[0]):
        children[path[0]].append((path[1:], costs))
    widths_s = {
        name: sum(c.spent_s for _, costs in own for c in costs) for name, own in children.items()
    }
    for name, width_s in sorted(widths_s.items(), key=lambda item: -item[1]):
        if width_s <= _LEAST_SHARE * total_s:
            return
        counted = [cost for _, costs in children[name] for cost in costs if cost.each]
        counted_s = sum(cost.spent_s for cost in counted)
        lost_s = max(0, counted_s - sum(cost.bound_s for cost in counted))
        note = f"{name}\n{display.seconds(width_s)}, {display.percent(width_s / total_s)} of all\n"
        note += f"{display.seconds(lost_s)} is above the bound" if counted else "not counted"
        shade = lost_s / counted_s if counted_s > width_s / 2 else -1
        below = list(_flames(children[name], start_s, total_s, skips))
        is_alone = len(below) > 1 and below[1].lane and below[0].width > 0.99 * width_s * 1e3
        if is_shown := not (skips and is_alone and ":" in name):
            label = display.op_sizes(name.rpartition("/")[2] if skips else name)
            yield LaneBlock(0, start_s * 1e3, width_s * 1e3, label, note, shade)
        yield from (block._replace(lane=block.lane + is_shown) for block in below)
        start_s += width_s


def under_the_roof(costs: Sequence[Cost], pricer: Pricer) -> Chart | None:
    """Each op is at its measured or estimated rate, with an area to match its time."""
    rows = [row for row in step_view.op_rows(costs) if row["flops"] and row["share"]]
    rows.sort(key=lambda row: -row["share"])
    least = _LEAST_SHARE * sum(row["share"] for row in rows)
    if not (rows := [row for row in rows[:_MOST_POINTS] if row["share"] >= least] or rows[:1]):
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
            notes=list(map(_note, own)),
        )
        for phase in dict.fromkeys(row["phase"] for row in rows)
        for own in [[row for row in rows if row["phase"] == phase]]
    ]
    roofs = [
        (Series(f"{gpu.dtype.name} roof", (), "line", colour=DARK), gpu.roof())
        for gpu in sorted(gpus, key=lambda gpu: gpu.dtype.name)
    ]
    return roofline_chart(roofs, marks, None)._replace(title="How near each op comes to the roof")


def _note(row: Row) -> str:
    each_s, bound_s = map(display.seconds, (row["time_s"] or row["estimate_s"], row["bound_s"]))
    calls = f"{display.counted(row['calls'], 'call')} of {each_s}, with a bound of {bound_s}"
    lines = (row["name"], row["source"], calls, f"{display.percent(row['share'])} of the time")
    return "\n".join(filter(None, lines))
