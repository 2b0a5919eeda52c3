"""The plots of `llm`."""

from itertools import groupby

from perfcalc.api.common.charts import bound_bars
from perfcalc.api.llm.rows import labels_of, place_of
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.steady import Steady
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row

_MOST_SERVERS, _MOST_NAMED, _LARGEST_DRAWN = 7, 4, 4096


def _curves(points: list[Point]) -> list[list[Point]]:
    """One for each chip and split. A lone size is seen among the others that fit."""
    ways = dict[object, list[Point]]()
    for point in points:
        ways.setdefault((point.server, point.split, point.replicas), []).append(point)
    curves = []
    for own in list(ways.values())[: _MOST_SERVERS if isinstance(points[0], Steady) else None]:
        if len(own) == 1:
            most = min(own[0].largest_size, _LARGEST_DRAWN)
            sizes = {own[0].size, most, *(2**power for power in range(most.bit_length()))} - {0}
            own = [own[0].resized(size) for size in sizes]
        curves.append(sorted([p for p in own if p.fits] or own, key=lambda point: point.size))
    return curves


def latency_chart(points: list[Point], limits: Limits) -> Chart:
    curves, is_steady = _curves(points), isinstance(points[0], Steady)

    def panel(key: str) -> Chart:
        series = []
        for colour, own in enumerate(curves):
            places = [(p.tokens_per_s_per_chip, getattr(p, f"{key}_s") * 1e3) for p in own]
            label = place_of(labels_of(own[0])) + ("" if own[0].fits else ", does not fit")
            is_named = not (colour and is_steady and len(curves) > _MOST_NAMED)
            series.append(
                Series(label, places, "curve", [str(p.size) for p in own] * is_named, colour)
            )
        if limit_s := getattr(limits, f"{key}_s"):
            rates = [x for each in series for x, _ in each.points]
            line = [(x, limit_s * 1e3) for x in (min(rates), max(rates))]
            series.append(Series(f"--max-{key}", line, "dashed", colour=7))
        across = f"tokens/s per chip, at the {'concurrency' if is_steady else 'batch'} shown"
        return Chart(across, f"{key.upper()}, ms", series, log_x=True, log_y=key == "ttft")

    return panel("tpot")._replace(beside=[panel("ttft")]) if is_steady else panel("tpot")


def ops_chart(rows: list[Row]) -> Chart:
    """A panel for each phase of one run."""

    def panel(phase: str, own: list[Row]) -> Chart:
        bars = bound_bars(own, [row["name"] for row in own], 1e3)
        return Chart(f"{phase} on {place_of(own[0])}, batch {own[0]['batch']}", "ms", bars)

    first, *others = (panel(k, list(own)) for k, own in groupby(rows, lambda row: row["phase"]))
    return first._replace(beside=others)
