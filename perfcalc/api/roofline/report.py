"""The working, the verdict and the chart of `roofline`."""

import math
from itertools import product

from perfcalc import display
from perfcalc.api.common.charts import roofline_chart
from perfcalc.api.common.links import described
from perfcalc.hardware.chip import FLOPS_PER_FMA
from perfcalc.models.gpu import Gpu
from perfcalc.models.placement import Placed, Total
from perfcalc.report.chart import Chart, Series
from perfcalc.workloads.ops.collectives import Collective

_MOST_NAMED_POINTS = 26


def ridge_working(gpu: Gpu) -> str:
    roof = gpu.roof()
    line = (
        f"{display.rate(roof.flops_per_s)} / {display.bandwidth(roof.bytes_per_s)} = "
        f"{display.intensity(roof.ridge_flops_per_byte)} = "
        f"{display.number(roof.ridge_flops_per_byte / FLOPS_PER_FMA)} multiply-adds a byte"
    )
    return f"{gpu.chip.name} ridge: {display.in_ops(line, gpu.dtype.name)}"


def working(placed: Placed) -> str:
    work, roof = placed, placed.roof
    peak, bandwidth = display.rate(roof.flops_per_s), display.bandwidth(roof.bytes_per_s)
    if work.call and isinstance(work.call.op, Collective):
        line = f"{described(work.gpu.chip, work.call.op)} = {display.seconds(work.bound_s or 0)}"
    elif work.flops and work.bytes:
        line = (
            f"max({display.flops(work.flops)} / {peak} {placed.gpu.peak.unit}, "
            f"{display.size(work.bytes)} / {bandwidth}) = "
            f"max({display.seconds(roof.compute_s(work.flops))}, "
            f"{display.seconds(roof.memory_s(work.bytes))})"
        )
    else:
        line = (
            f"min({peak}, {display.intensity(work.flops_per_byte)} × {bandwidth}) = "
            f"{display.rate(placed.bound_flops_per_s)}"
        )
    name = display.op_sizes(work.name)
    return f"{name} on {placed.gpu.chip.name}: {display.in_ops(line, work.gpu.dtype.name)}"


def verdict(placed: list[Placed], totals: dict[str, Total]) -> str:
    first = placed[0]
    if (
        len(totals) <= 1
        and len({each.gpu.chip.name for each in placed}) == 1
        and (timed := [each for each in placed if each.time_s])
    ):
        return _timed_verdict(timed)
    if len(totals) > 1:
        lowest_s = min(totals.values()).total_bound_s
        labels = sorted(name for name, (s, _) in totals.items() if math.isclose(s, lowest_s))
        return (
            f"The lowest total bound is {display.seconds(lowest_s)}, on {display.listing(labels)}."
        )
    if totals:
        ((total_s, average_s),) = totals.values()
        limit = "link" if any(each.limit == "link" for each in placed) else "memory"
        held_s = sum(each.calls * (each.bound_s or 0) for each in placed if each.limit == limit)
        text = (
            f"Run one after another these take at least {display.seconds(total_s)}, "
            f"{display.percent(held_s / total_s)} of it {limit}-bound"
        )
        promise = f", where their average intensity would promise {display.seconds(average_s)}"
        return f"{text}{promise * (limit == 'memory')}."
    if len(placed) > 1 and len({each.name for each in placed}) == 1:
        placed = sorted(placed, key=lambda each: each.gpu.chip.name)
        top = max(placed, key=lambda each: each.bound_flops_per_s)
        tied = [p for p in placed if math.isclose(p.bound_flops_per_s, top.bound_flops_per_s)]
        has_levels = len({each.level for each in placed}) > 1
        where = display.listing(p.gpu.chip.name + f" from {p.level}" * has_levels for p in tied)
        rate = display.in_ops(display.rate(top.bound_flops_per_s), top.gpu.dtype.name)
        return f"The highest bound is {rate}, set by {top.limit}, on {where}."
    if len(placed) == 1:
        work, roof = first, first.roof
        if first.limit == "link":
            return f"This is bound by the links, at best {display.seconds(first.bound_s or 0)}."
        if not work.flops_per_byte:
            return f"This only moves data, at best in {display.seconds(first.bound_s or 0)}."
        best = display.rate(first.bound_flops_per_s)
        if work.flops and work.bytes:
            best = f"{display.seconds(roof.bound_s(work.flops, work.bytes))} ({best})"
        remedy = "only fewer FLOPs or a narrower data type would help"
        if first.limit == "memory":
            remedy = (
                f"it takes {display.times(roof.ridge_flops_per_byte / work.flops_per_byte)} the "
                f"reuse or the bandwidth to reach the {first.gpu.peak.unit} unit's peak"
            )
        text = f"This is {first.limit}-bound, at best {best}; {remedy}."
        return display.in_ops(text, work.gpu.dtype.name)
    if linked := sum(each.limit == "link" for each in placed):
        return f"The links bound {linked:,} of these {len(placed):,}; faster ones would help."
    starved = sum(each.limit == "memory" for each in placed)
    if not starved:
        return f"All {len(placed):,} are compute-bound, so more bandwidth would not help."
    return (
        f"{starved:,} of these {len(placed):,} {'is' if starved == 1 else 'are'} memory-bound, and "
        "only more reuse (a larger batch, fusion) or more bandwidth would speed that up."
    )


def _timed_verdict(timed: list[Placed]) -> str:
    worst = max(timed, key=lambda each: each.calls * ((each.time_s or 0) - (each.bound_s or 0)))
    share = worst.fraction_of_bound or 0
    name = display.op_sizes(worst.name)
    subject = f"The most time over its bound is lost in {name}, which" if timed[1:] else "This"
    gain = f"a perfect kernel would be {display.times(1 / share)} as fast"
    return (
        f"{subject} reaches {display.percent(share)} of its {worst.limit} bound; "
        f"{gain if share <= 1 else 'no real run from cold caches does that'}."
    )


def chart(mains: list[Gpu], levels: list[str], placed: list[Placed]) -> Chart:
    roofs, marks = [], []
    pairs = list(product(mains, levels))
    for colour, (main, level) in enumerate(pairs):
        own = [each for each in placed if each.gpu.chip is main.chip and each.level == level]
        subject = main.chip.name + f" {level}" * (levels != ["dram"])
        units = {gpu.peak: gpu for gpu in (main, *(each.gpu for each in own if len(pairs) == 1))}
        for peak, gpu in units.items():
            label = f"{subject} {peak.dtype.name} {peak.unit}"
            line = Series(label, (), "line" if peak == main.peak else "dashed", colour=colour)
            roofs.append((line, gpu.roof(level)))
            if ceiling := gpu.ceiling_roof(level):
                roofs.append((Series(f"{label}, measured", (), "dotted", colour=colour), ceiling))
        points = [(p.flops_per_byte, p.measured_flops_per_s or p.bound_flops_per_s) for p in own]
        names = [display.op_sizes(p.name) for p in own] if len(own) <= _MOST_NAMED_POINTS else []
        label = "measured" if own[0].measured_flops_per_s else f"bound on {subject}"
        marks.append(Series(label, points, "points", names, colour if len(pairs) > 1 else 1))
    return roofline_chart(roofs, marks, mains[0].dtype.name, in_terminal=True)
