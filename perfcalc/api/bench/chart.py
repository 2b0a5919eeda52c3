"""The chart of `bench`: rate against size for a sweep of one op, and a roofline for several."""

from perfcalc import display
from perfcalc.api.common.charts import roofline_chart
from perfcalc.measure.bench.scorer import Scorer
from perfcalc.models.roofline import Roof
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.saved import LIBRARY

_GREY = 7


def bench_chart(all_rows: list[Row], scorer: Scorer) -> Chart | None:
    if not (rows := [row for row in all_rows if row["status"] == "ok"]):
        return None
    matmuls = {
        kind.name: ceiling.rate for kind, ceiling in scorer.ceilings.matmuls.items() if ceiling
    }
    if len({row["op"] for row in rows}) > 1 and matmuls:
        return _roofline(rows, scorer, matmuls)
    by_rate = any(row["limit"] == "compute" for row in rows) and all(row["flops"] for row in rows)
    key, unit, scale = ("flops_per_s", "TFLOP/s", 1e12) if by_rate else ("bytes_per_s", "GB/s", 1e9)
    ceiling = (max(matmuls.values()) if by_rate else scorer.bandwidth.rate) / scale
    sizes = [dict(word.partition("=")[::2] for word in row["shape"].split()) for row in rows]
    swept = [name for name in sizes[0] if len({each.get(name) for each in sizes}) > 1]
    labels = [k for k in ("op", "impl", "dtype") if k == "impl" or len({r[k] for r in rows}) > 1]
    axis = next((name for name in swept if all(s.get(name, "").isdigit() for s in sizes)), None)
    curves: dict[str, list[tuple[float, float]]] = {}
    for row, size in zip(rows, sizes, strict=True):
        others = [
            f"{name}={value}"
            for name, value in size.items()
            if name != axis and any(s.get(name) != value for s in sizes)
        ]
        label = display.op_sizes(" ".join([*(row[k] for k in labels), *others]))
        curves.setdefault(label, []).append(
            (max(1, int(size[axis])) if axis else len(curves) - 1, row[key] / scale)
        )
    if axis:
        series = [Series(label, sorted(points)) for label, points in curves.items()]
    else:
        series = [
            Series("measured", [points[0] for points in curves.values()], "bars", list(curves))
        ]
    xs = [x for points in curves.values() for x, _ in points]
    ends = (min(xs), max(xs)) if axis else (-0.5, len(curves) - 0.5)
    series.append(Series("ceiling", [(x, ceiling) for x in ends], "dashed", colour=_GREY))
    return Chart(axis or "contender", unit, series, log_x=bool(axis))


def _roofline(rows: list[Row], scorer: Scorer, matmuls: dict[str, float]) -> Chart:
    roofs = [
        (Series(f"{name} ceiling", (), "line", colour=6), Roof(rate, scorer.bandwidth.rate))
        for name, rate in matmuls.items()
    ]
    chip, bandwidth = scorer.chip, scorer.peak_bytes_per_s
    roofs += [
        (
            Series(f"{kind.name} peak", (), "dashed", colour=_GREY),
            Roof(chip.peak(kind).flops_per_s, bandwidth),
        )
        for kind in scorer.ceilings.matmuls
        if chip and bandwidth and kind in chip.dtypes
    ]
    marks = []
    for label, colour, is_peer in (("libraries", 4, True), ("ours", 0, False)):
        own = [row for row in rows if (row["origin"] == LIBRARY) == is_peer and row["flops"]]
        points = [(row["flops"] / row["bytes"], row["flops_per_s"]) for row in own]
        marks.append(
            Series(
                label, points, "points", [] if is_peer else [_short_name(r) for r in own], colour
            )
        )
    return roofline_chart(roofs, marks, None)


def _short_name(row: Row) -> str:
    return str(row["op"]) + ", causal" * ("causal=1" in row["shape"])
