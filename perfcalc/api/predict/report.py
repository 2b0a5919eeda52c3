"""The working, the verdict and the chart of `predict`."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from perfcalc import display
from perfcalc.api.common.charts import bound_bars
from perfcalc.api.common.links import described
from perfcalc.api.common.trust import Ranked, too_close
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.predict.estimate import Estimate, estimate
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.workloads.ops.base import sizes_of
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.workload import OpCall

_CURVE_POINTS = 400
_AT_THE_BOUND = 1.005
_MOST_BARS, _LONGEST_SWEEP = 40, 1000
_REMEDIES = {
    "reachable rates": "no kernel gets much nearer the peaks",
    "padding": "sizes that fill its tiles would cut that",
    "waves": "a size that fills the last wave would cut that",
    "feeding the SMs": "larger sizes, in multiples of 64, reuse more of each load",
    "pipeline fill": "only a larger op, or fusing it, hides that",
    "merging splits": "more rows would make the split needless",
    "reading again": "a kernel that keeps the row on the SM avoids that",
    "waiting for rows": "a kernel with more loads in flight would cut that",
    "separate kernels": "one kernel for all of it would read its inputs once",
    "issuing instructions": "a kernel with wider loads and less arithmetic would cut that",
    "changing layout": "channels-last tensors need none of that",
    "the link": "only a faster link, or fewer bytes, would cut that",
    "latency": "only fewer and larger messages would cut that",
    "the power limit": "a narrower type, or a card with more power, would cut that",
    "filling the array": "a larger batch, or a smaller array, would cut that",
    "waiting for DRAM": "a larger buffer, or more bandwidth, would cut that",
    "the vector unit": "only a wider vector unit would cut that",
    "launch": "only fusing it with its neighbours saves that",
}


class ChipEstimates(NamedTuple):
    chip: Chip
    calls: list[OpCall]
    estimates: list[Estimate]

    @property
    def total_s(self) -> float:
        return sum(self.totals_s)

    def total_of(self, key: str) -> float:
        pairs = zip(self.calls, self.estimates, strict=True)
        return float(sum(call.calls * getattr(found, key) for call, found in pairs))

    @property
    def totals_s(self) -> list[float]:
        return [c.calls * e.estimate_s for c, e in zip(self.calls, self.estimates, strict=True)]


def _named(cause: str, found: Estimate) -> str:
    rate = "bandwidth" if found.limit == "memory" else "rate"
    return f"reachable {rate}" if cause == "reachable rates" else cause


def working(run: ChipEstimates, index: int) -> Iterator[str]:
    call, found = run.calls[index], run.estimates[index]
    facts, about = found.facts, [found.kernel.replace("_", " ")]
    if isinstance(call.op, Collective):
        about = [described(run.chip, call.op)]
    if "tile_m" in facts:
        about.append(f"tiles of {facts['tile_m']}x{facts['tile_n']}")
    if facts.get("splits", 1) > 1:
        about.append(f"split {facts['splits']} ways")
    if "waves" in facts:
        blocks = display.counted(facts["blocks"], "block")
        about.append(f"{blocks} in {display.counted(facts['waves'], 'wave')}")
    subject = display.op_sizes(f"{call.op} {call.record['dtype']}")
    yield f"{subject} on {run.chip.name}: {', '.join(about)}"
    yield f"    {display.seconds(found.bound_s):>10}  bound, set by {found.limit}"
    for cause, step_s in found.steps_s.items():
        if step_s > found.estimate_s * 1e-4:
            yield f"  + {display.seconds(step_s):>10}  {_named(cause, found)}"
    yield f"  = {display.seconds(found.estimate_s):>10}  estimate"


def _ranking(runs: list[ChipEstimates]) -> str:
    ranked = [
        Ranked(r.chip.name, r.total_s, r.total_of("low_s"), r.total_of("high_s"), r.chip.family)
        for r in runs
    ]
    best, second, *_ = sorted(ranked, key=lambda each: (each.estimate_s, each.name))
    took, ratio = (
        display.seconds(best.estimate_s),
        display.times(second.estimate_s / best.estimate_s),
    )
    if doubt := too_close(best, ranked):
        return f"{best.name} has the lowest estimate, {took}, but {doubt}."
    return f"{best.name} is fastest, with {took}; {second.name} takes {ratio} as long."


def verdict(runs: list[ChipEstimates], summary: Row) -> str:
    if len(runs) > 1:
        return _ranking(runs)
    if summary.get("mean_error") is not None:
        beaten = summary["under_bound"]
        return (
            f"The estimates are off by {display.percent(summary['mean_error'])} on average, and "
            f"their range holds {display.percent(summary['in_range_share'])} of the times"
            + (
                f"; {beaten:,} beat the bound, as only data in the L2 can; if they are large, "
                "check the chip and the units."
                if beaten
                else "."
            )
        )
    (run,) = runs
    ratio = display.times(summary["total_estimate_s"] / summary["total_bound_s"])
    longest = int(np.argmax(run.totals_s))
    if len(run.calls) > 1:
        share = display.percent(run.totals_s[longest] / run.total_s)
        return (
            f"Together these take about {display.seconds(run.total_s)}, {ratio} their bound; "
            f"{display.op_sizes(run.calls[longest].label)} is {share} of it."
        )
    steps_s = run.estimates[0].steps_s
    cause = max(steps_s, key=steps_s.__getitem__)
    if run.total_s < _AT_THE_BOUND * summary["total_bound_s"]:
        limit = run.estimates[0].limit
        return f"Expect {display.seconds(run.total_s)}, which is its bound and set by {limit}."
    return (
        f"Expect {display.seconds(run.total_s)}, {ratio} the bound; the largest step is "
        f"{_named(cause, run.estimates[0])}, and {_REMEDIES[cause]}."
    )


def chart(runs: list[ChipEstimates], rows: list[Row]) -> Chart:
    if size := _swept_size(runs[0].calls):
        return _sweep_chart(runs, rows, size)
    if any(row.get("time_s") for row in rows):
        return _scatter(rows, "time_s", "measured", "op" if len(runs) == 1 else "chip")
    if len(rows) > _MOST_BARS:
        return _scatter(rows, "bound_s", "bound", "op" if len(runs) == 1 else "chip")
    names = [f"{row['chip']} " * (len(runs) > 1) + display.op_sizes(row["name"]) for row in rows]
    return Chart("", "µs", bound_bars(rows, names, 1e6))


def _scatter(rows: list[Row], key: str, label: str, by: str) -> Chart:
    groups: dict[str, list[tuple[float, float]]] = {}
    for row in (row for row in rows if row[key]):
        groups.setdefault(row[by], []).append((row[key] * 1e6, row["estimate_s"] * 1e6))
    xs = [x for points in groups.values() for x, _ in points]
    series = [Series(name, points, "points") for name, points in groups.items()]
    series.append(Series("equal", [(x, x) for x in (min(xs), max(xs))], "dashed", colour=7))
    return Chart(f"{label}, µs", "estimate, µs", series, log_x=True, log_y=True)


def _swept_size(calls: list[OpCall]) -> str | None:
    """Finds the one size in which these ops differ. Attention's two lengths may move together."""
    if not 1 < len(calls) <= _LONGEST_SWEEP or len({(c.op.name, c.dtype) for c in calls}) > 1:
        return None
    sizes = [{key: getattr(op, key) for key in sizes_of(op.name)} for op, *_ in calls]
    varying = [key for key in sizes[0] if len({each[key] for each in sizes}) > 1]
    if varying == ["q_len", "kv_len"] and all(each["q_len"] == each["kv_len"] for each in sizes):
        return "q_len"
    return varying[0] if len(varying) == 1 and type(sizes[0][varying[0]]) is int else None


def _between(calls: list[OpCall], size: str) -> list[OpCall]:
    """Fills in many sizes, as aligned as the given ones, so that the steps between them show."""
    first, given = calls[0], [getattr(op, size) for op, *_ in calls]
    low, high, unit = min(given), max(given), math.gcd(*given, 1 if size == "m" else 64)
    spread = (low * (high / low) ** (i / _CURVE_POINTS) for i in range(_CURVE_POINTS))
    is_square = size == "q_len" and len({getattr(op, "kv_len", 0) for op, *_ in calls}) > 1
    between = []
    for value in sorted({*given, *(round(each / unit) * unit for each in spread)}):
        changes: dict[str, Any] = dict.fromkeys([size, *["kv_len"] * is_square], value)
        with suppress(InputError):  # such as heads that the KV heads do not divide
            between.append(first._replace(op=replace(first.op, **changes)))
    return between


def _sweep_chart(runs: list[ChipEstimates], rows: list[Row], size: str) -> Chart:
    series, given = [], [getattr(op, size) for op, *_ in runs[0].calls]
    for colour, run in enumerate(runs):
        calls = _between(run.calls, size)
        found, name = estimate(calls, run.chip, calibration_of(run.chip)), run.chip.name
        xs = [getattr(op, size) for op, *_ in calls]
        estimates = [(x, each.estimate_s * 1e6) for x, each in zip(xs, found, strict=True)]
        bounds = [(x, each.bound_s * 1e6) for x, each in zip(xs, found, strict=True)]
        series.append(Series(f"{name} estimate", estimates, "line", colour=colour))
        series.append(Series(f"{name} bound", bounds, "dashed", colour=colour))
    firsts = zip(given, rows[:: len(runs)], strict=True)
    if timed := [(x, row["time_s"] * 1e6) for x, row in firsts if row.get("time_s")]:
        series.append(Series("measured", timed, "points"))
    is_wide = max(given) > 20 * min(given)
    return Chart(size, "µs", series, log_x=is_wide, log_y=is_wide)
