"""Draws the plots of `llm`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from perfcalc.api.common.charts import bound_bars
from perfcalc.api.llm.rows import labels_of, place_of
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.deployment import Deployment
from perfcalc.report.chart import DARK, Chart, Series
from perfcalc.report.columns import Row

_LARGEST_DRAWN, _MOST_SPLITS, _MOST_NAMED = 4096, 3, 2


def _sweep(points: list[Point]) -> Iterator[Point]:
    """Yields one copy at many sizes, for the best splits and for the fastest for a lone user."""
    lone = {
        p.split: p.plan.with_clients(1)
        if isinstance(p, Deployment)
        else replace(p, replicas=1, batch=1)
        for p in points
    }
    fastest = min(lone.values(), key=lambda point: (not point.fits, point.tpot_s))
    for split in dict.fromkeys([*list(lone)[:_MOST_SPLITS], fastest.split]):
        most = min(lone[split].largest_size, _LARGEST_DRAWN * split.groups) or 1
        asked = (point.batch for point in points if point.split == split and point.batch <= most)
        sizes = {most, *asked, *(2**power for power in range(most.bit_length()))}
        yield from map(lone[split].resized, sizes)


def _frontier(points: list[Point], percentile: float | None) -> list[Point]:
    """Keeps the points that no other beats in both speeds, from the fastest for a user."""
    kept: list[Point] = []
    fitting = [point for point in points if point.fits] or points
    for point in sorted(fitting, key=lambda point: point.latencies_s(percentile)[1]):
        if not kept or point.tokens_per_s_per_chip > kept[-1].tokens_per_s_per_chip:
            kept.append(point)
    return kept


def _curves(points: list[Point], percentile: float | None) -> dict[str, list[Point]]:
    """Gives a curve for each chip, and for each type and length that was swept."""
    labels, groups = [labels_of(point) for point in points], dict[str, list[Point]]()
    swept = [key for key in ("dtype", "prompt", "generate") if len({x[key] for x in labels}) > 1]
    for point, own in zip(points, labels, strict=True):
        words = (own[key] if key == "dtype" else f"{key} {own[key]:,}" for key in swept)
        groups.setdefault(", ".join([own["chip"], *words]), []).append(point)
    curves = {name: _frontier(list(_sweep(own)), percentile) for name, own in groups.items()}
    return {name + ", does not fit" * (not own[0].fits): own for name, own in curves.items()}


def frontier_chart(points: list[Point], limits: Limits) -> Chart:
    """Draws what a card delivers against a user's speed and, for a server, against its TTFT."""
    curves, is_server = _curves(points, limits.percentile), isinstance(points[0], Deployment)
    size = "concurrency" if is_server else "batch"
    kind = f", p{limits.percentile:g}" if limits.percentile else ""
    highest = max(own[-1].tokens_per_s_per_chip for own in curves.values())

    def panel(is_ttft: bool) -> Chart:
        def across(ttft_s: float, tpot_s: float) -> float:
            return ttft_s * 1e3 if is_ttft else 1 / tpot_s

        series = [
            Series(
                name,
                [(across(*p.latencies_s(limits.percentile)), p.tokens_per_s_per_chip) for p in own],
                names=[f"{p.size:,}" for p in own] * (len(curves) <= _MOST_NAMED),
                colour=colour,
                notes=[f"{place_of(labels_of(p))}, {size} {p.size:,} a copy" for p in own],
            )
            for colour, (name, own) in enumerate(curves.items())
        ]
        if limit_s := limits.ttft_s if is_ttft else limits.tpot_s:
            line = [(across(limit_s, limit_s), y) for y in (0, highest)]
            series.append(
                Series("--max-ttft" if is_ttft else "--max-tpot", line, "dashed", colour=DARK)
            )
        label = f"TTFT{kind}, ms" if is_ttft else f"tokens/s for a user: 1 / TPOT{kind}"
        return Chart(label, "tokens/s for a card", series, log_x=is_ttft)

    title = "What does a card deliver, at each speed for a user?"
    return panel(False)._replace(title=title, beside=[panel(True)] * is_server)


def ops_chart(rows: list[Row]) -> Chart:
    """Draws a panel for each phase of one run."""

    def panel(phase: str, own: list[Row]) -> Chart:
        bars = bound_bars(own, [row["name"] for row in own], 1e3)
        return Chart(f"{phase} on {place_of(own[0])}, batch {own[0]['batch']}", "ms", bars)

    first, *others = (panel(k, list(own)) for k, own in groupby(rows, lambda row: row["phase"]))
    return first._replace(beside=others)
