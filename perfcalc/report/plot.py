"""A chart as a PNG, SVG or PDF file, in one style."""

import io
import math
import textwrap
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from perfcalc import display
from perfcalc.errors import InputError, UnavailableError
from perfcalc.files import FilePath
from perfcalc.report.chart import Chart, Series

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

_DASHES: dict[str, tuple[float, ...]] = {"dashed": (4, 2.5), "dotted": (1, 1.7), "line": (9, 2)}
_MARKERS = "os^DvPX*"
_WHOLE_AREA = 4000
_LETTER_PX = 9
_STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "font.size": 10,
    "text.parse_math": False,  # a $ in a user's name stays a $
    "svg.fonttype": "none",
}


def plot_format(path: FilePath) -> str:
    """The file type that `path` asks for. Also checks that it can be drawn here."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise InputError(f"--plot: {path} names no picture format; end it in .png, .svg or .pdf")
    if find_spec("matplotlib") is None:
        raise UnavailableError("--plot needs matplotlib; install it with: pip install matplotlib")
    return suffix[1:]


def draw(title: str, chart: Chart, path: FilePath) -> bytes:
    file_format = plot_format(path)
    import matplotlib
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        charts = (chart, *chart.beside)
        rows, columns = (1, len(charts)) if len(charts) <= 2 else (-(-len(charts) // 2), 2)
        size = (6 + 3 * columns, 2 + 0.3 * len(chart.lanes) if chart.lanes else 2.4 + 3 * rows)
        figure = Figure(figsize=size, dpi=130, layout="constrained")
        heading = textwrap.fill(display.printable(title), 84)
        figure.suptitle(heading, x=0.02, ha="left", fontweight="bold")
        panels = figure.subfigures(rows, columns, squeeze=False).flat
        drawn = [
            (_draw_panel(panel, each, columns > 1), each)
            for panel, each in zip(panels, charts, strict=False)
        ]
        figure.draw_without_rendering()
        for axes, each in drawn:
            (_name_blocks if each.lanes else _name_points)(axes, each)
        figure.savefig(picture, format=file_format)
    return picture.getvalue()


def _draw_panel(panel: "SubFigure", chart: Chart, is_shared: bool) -> "Axes":
    axes = panel.subplots()
    stacked: dict[float, float] = defaultdict(float)
    looks = _looks(chart.series)
    handles = [_draw_series(axes, *each, stacked) for each in zip(chart.series, looks, strict=True)]
    _label_axes(axes, chart)
    labels = [textwrap.fill(display.printable(series.label), 40) for series in chart.series]
    columns = min(len(labels), 4 if max(map(len, labels)) < 22 else 3, 2 if is_shared else 4)
    panel.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    return axes


class _Look(NamedTuple):
    colour: str
    dashes: Any
    marker: str
    width: float


def _looks(all_series: Sequence[Series]) -> list[_Look]:
    """No two series look alike. A line that later ones lie on is wider, and so still shows."""
    looks: list[_Look] = []
    used: Counter[tuple[str, str]] = Counter()
    for index, series in enumerate(all_series):
        colour = series.colour_at(index)
        style = "line" if series.style == "curve" else series.style
        repeat = used[colour, style]
        used[colour, style] += 1
        dashes = (0, _DASHES.get(style, ()) + (2, 4) * repeat)
        is_marked = style == "points" or (series.style == "curve" and len(series.points) <= 40)
        above = sum(_lies_on(series, later) for later in all_series[index + 1 :])
        looks.append(
            _Look(
                colour,
                "none" if style == "points" else "-" if (style, repeat) == ("line", 0) else dashes,
                _MARKERS[(index + index // len(_MARKERS)) % len(_MARKERS)] * is_marked,
                1.5 + 2 * min(above, 3),
            )
        )
    return looks


def _lies_on(series: Series, other: Series) -> bool:
    if {series.style, other.style} & {"points", "bars"}:
        return False
    heights = dict(other.points)
    return all(math.isclose(y, heights.get(x, math.inf), rel_tol=0.01) for x, y in series.points)


def _draw_series(axes: "Axes", series: Series, look: _Look, stacked: dict[float, float]) -> Any:
    xs, ys = [x for x, _ in series.points], [y for _, y in series.points]
    if series.blocks:
        return _draw_blocks(axes, series, look.colour)
    bottoms = [stacked[x] for x in xs]
    for x, y in series.points if series.style in ("bars", "area") else ():
        stacked[x] += y
    if series.style == "area":
        return axes.fill_between(
            xs, bottoms, [stacked[x] for x in xs], color=look.colour, alpha=0.7
        )
    if series.style == "bars":
        if series.names:
            slanted = sum(map(len, series.names)) > 80
            names = [display.printable(name)[:28] for name in series.names]
            turn = 90 if len(names) > 20 else 40 * slanted
            axes.set_xticks(xs, names, rotation=turn, ha="right" if turn == 40 else "center")
        axes.grid(visible=False, axis="x")
        return axes.bar(xs, ys, bottom=bottoms, color=look.colour, width=0.7)
    if series.weights:
        axes.scatter(
            xs, ys, list(map(_area, series.weights)), look.colour, alpha=0.55, linewidths=0
        )
        return axes.plot([], [], "o", color=look.colour)[0]  # for the legend, at a usual size
    line = {"color": look.colour, "linestyle": look.dashes, "linewidth": look.width}
    return axes.plot(xs, ys, marker=look.marker, markersize=5.5, **line)[0]


def _area(weight: float) -> float:
    return 12 + _WHOLE_AREA * weight


def _draw_blocks(axes: "Axes", series: Series, colour: str) -> Any:
    from matplotlib.patches import Patch

    edges: dict[str, Any] = {"edgecolor": "white", "linewidth": 0.5 * (len(series.blocks) < 500)}
    for lane in {block.lane for block in series.blocks}:
        own = [block for block in series.blocks if block.lane == lane]
        colours = [(colour, block.opacity) for block in own]
        axes.broken_barh([b[1:3] for b in own], (lane - 0.45, 0.9), facecolors=colours, **edges)
    for block in (block for block in series.blocks if block.doubt):
        axes.plot(block.doubt or (), [block.lane] * 2, "|-", color="black", linewidth=1)
    return Patch(color=colour, alpha=0.8)


def _name_blocks(axes: "Axes", chart: Chart) -> None:
    """A block gets as much of its label as fits in it."""
    for block in (block for series in chart.series for block in series.blocks if block.label):
        ends = [(block.start, 0), (block.start + block.width, 0)]
        (left, _), (right, _) = axes.transData.transform(ends)
        if (letters := int(abs(right - left) / _LETTER_PX)) > 4:
            text = display.shortened(display.printable(block.label), letters)
            centre = block.start + block.width / 2
            axes.text(centre, block.lane, text, ha="center", va="center", fontsize=8)


def _label_axes(axes: "Axes", chart: Chart) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    for axis, is_log, name in ((axes.xaxis, chart.log_x, "x"), (axes.yaxis, chart.log_y, "y")):
        if is_log:
            axes.set(**{f"{name}scale": "log"})
            low, high = axis.get_view_interval()
            if high < 100 * low:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: display.number(value)))
            axis.set_minor_formatter(NullFormatter())
    if chart.x_names:
        axes.set_xticks(range(len(chart.x_names)), chart.x_names)
    if chart.lanes:
        names = [display.shortened(display.printable(name), 40) for name in chart.lanes]
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.grid(visible=False, axis="y")
    elif not chart.log_y:
        axes.set_ylim(bottom=min(0, *(y for s in chart.series for _, y in s.points)))


def _name_points(axes: "Axes", chart: Chart) -> None:
    """Puts each name in the first place around its point where it covers no mark or line."""
    from matplotlib.transforms import Bbox

    marked = [
        (*axes.transData.transform(point), max(5, math.sqrt(_area(weight)) * axes.figure.dpi / 144))
        for series in chart.series
        if series.weights or (series.style == "points" and len(series.points) < 50)
        for point, weight in zip_longest(series.points, series.weights, fillvalue=0)
    ]
    taken = [Bbox.from_bounds(x - r, y - r, 2 * r, 2 * r) for x, y, r in marked]
    frame = axes.get_window_extent()
    lines = [
        line.get_transform().transform_path(line.get_path())
        for line in axes.lines
        if line.get_linestyle() != "None"
    ]
    heights = (-3, -15, 9, -27, -39, -51, -63, -75, -87, 21, 33, 45)
    places = [(dx, dy) for dy in heights for dx in (8, 0, -8, 30, -30)]
    named = (
        ((name, series.label * (series.style == "curve")), point)
        for series in chart.series
        if series.names and series.style != "bars"
        for name, point in zip(series.names, series.points, strict=True)
        if name
    )
    for (name, _), point in dict(named).items():  # once each, however many roofs it is under
        for dx, dy in places:
            label = axes.annotate(
                display.printable(name)[:40],
                point,
                xytext=(dx, dy),
                textcoords="offset points",
                ha="left" if dx > 0 else "right" if dx < 0 else "center",
                fontsize=8,
                bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5},
            )
            label.set_in_layout(False)
            extent = label.get_window_extent()
            inside = frame.x0 <= extent.x0 and extent.x1 <= frame.x1 and frame.y0 <= extent.y0
            crossed = any(line.intersects_bbox(extent.padded(5), filled=False) for line in lines)
            if inside and extent.y1 <= frame.y1 and not (crossed or extent.count_overlaps(taken)):
                taken.append(extent)
                if max(abs(dx), abs(dy)) > 15:  # too far to be plainly this point's
                    line = {"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0}
                    end = (dx, dy + 8 * (dy < 0))
                    axes.annotate("", point, end, textcoords="offset points", arrowprops=line)
                break
            label.remove()
