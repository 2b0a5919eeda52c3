"""The charts that set work against its bound."""

from collections.abc import Iterable, Sequence
from typing import Any

from perfcalc import display
from perfcalc.models.roofline import Roof
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row

_TERA = 1e12
_MARGIN = 4


def bound_bars(rows: Sequence[Row], names: Sequence[str], scale: float) -> list[Series]:
    bounds = list(enumerate(row["bound_s"] * scale for row in rows))
    rest = list(enumerate((row["estimate_s"] - row["bound_s"]) * scale for row in rows))
    return [Series("bound", bounds, "bars", names), Series("up to the estimate", rest, "bars")]


def speedup_curve(
    label: str, points: Iterable[tuple[float, float]], style: Any, colour: int
) -> Series:
    """Joins the speed-ups at each factor on a resource, through the chip as it is."""
    return Series(label, sorted([(1, 1), *points]), style, colour=colour)


def speedup_chart(label: str, series: Sequence[Series]) -> Chart:
    """Draws speed-up against each resource's factor, as the TPU v1 paper's Figure 11 does."""
    return Chart("factor on the resource", label, series, log_x=True, log_y=True)


def roofline_chart(
    roofs: Sequence[tuple[Series, Roof]],
    marks: Sequence[Series],
    dtype: object,
    *,
    in_terminal: bool = False,
) -> Chart:
    """Each roof fills in its series' points. Marks are at (FLOP/B, FLOP/s)."""
    marks = [
        series._replace(
            points=[point for point in series.points if point[0]],  # a copy has no place on it
            names=[name for name, (x, _) in zip(series.names, series.points, strict=False) if x],
        )
        for series in marks
    ]
    xs = [roof.ridge_flops_per_byte for _, roof in roofs]
    xs += [x for series in marks for x, _ in series.points]
    low, high = min(1, min(xs) / 2), max(xs) * _MARGIN
    lines = [
        series._replace(
            points=[(x, roof.bound_flops_per_s(x)) for x in (low, roof.ridge_flops_per_byte, high)]
        )
        for series, roof in roofs
    ]
    return Chart(
        display.in_ops("intensity, FLOP/B", dtype),
        display.in_ops("TFLOP/s", dtype),
        [
            series._replace(points=[(x, y / _TERA) for x, y in series.points])
            for series in (*lines, *marks)
            if series.points
        ],
        log_x=True,
        log_y=True,
        in_terminal=in_terminal,
    )
