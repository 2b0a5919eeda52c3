"""A chip's roof, and the chart that sets work under it."""

from collections.abc import Sequence

from perfcalc import display
from perfcalc.api.inputs import per_core_bytes_per_s
from perfcalc.hardware.chip import Chip, Peak
from perfcalc.models.roofline import Roof
from perfcalc.report.chart import Chart, Series

LEVEL_KEYS = {
    "dram": "memory.bandwidth",
    "l2": "l2.bytes_per_clock",
    "smem": "sm.smem_bytes_per_clock",
}
_TERA = 1e12
_MARGIN = 4


def memory_roof(chip: Chip, peak: Peak, flag: str | None = "--bandwidth") -> Roof:
    return Roof(peak.flops_per_s, chip.need("memory.bandwidth", flag))


def level_roof(chip: Chip, peak: Peak, level: str) -> Roof:
    """The whole chip's roof when operands come from `dram`, `l2` or `smem`."""
    if level == "dram":
        return memory_roof(chip, peak)
    per_core = per_core_bytes_per_s(chip, peak, LEVEL_KEYS[level])
    return Roof(peak.flops_per_s, per_core * chip.need("cores"))


def roofline_chart(
    roofs: Sequence[tuple[Series, Roof]],
    marks: Sequence[Series],
    dtype: object,
    *,
    in_terminal: bool = False,
) -> Chart:
    """Each roof fills in its series' points. Marks are at (FLOP/B, FLOP/s)."""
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
