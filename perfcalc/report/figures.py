"""A chart as the description that Plotly draws in a page."""

import html
import math
from collections.abc import Sequence
from typing import Any

from perfcalc import display
from perfcalc.report.chart import Chart, Series

Json = dict[str, Any]
_LANE_PX, _FRAME_PX, _HEIGHT_PX = 26, 110, 420
_WHOLE_DIAMETER_PX = 70
_LONGEST_NAME, _LONGEST_NOTE = 36, 90
_LETTERS_ACROSS = 150
"""So many letters fit across a chart on a laptop. A label that does not fit is hidden."""
_DASHES = {"dashed": "dash", "dotted": "dot"}
_MARKERS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x", "star")


def figure_of(chart: Chart) -> Json:
    xs, ys = ([point[i] for each in chart.series for point in each.points] for i in (0, 1))
    x_axis, y_axis = _axis(chart.x_label, chart.log_x, xs), _axis(chart.y_label, chart.log_y, ys)
    if names := _categories(chart):
        x_axis |= _ticks(names) if len(names) <= 40 else {"showticklabels": False}
    if chart.lanes:
        lanes = {"range": [len(chart.lanes) - 0.5, -0.5], "fixedrange": True, "showgrid": False}
        y_axis |= _ticks(chart.lanes) | lanes
    elif not chart.log_y:
        y_axis["rangemode"] = "tozero"
    draw = _blocks if chart.lanes else _points
    return {
        "data": [
            {"name": _text(each.label), "hoverinfo": "text"} | draw(chart, each, index)
            for index, each in enumerate(chart.series)
        ],
        "layout": {
            "xaxis": x_axis,
            "yaxis": y_axis,
            "height": _FRAME_PX + _LANE_PX * len(chart.lanes) if chart.lanes else _HEIGHT_PX,
            "barmode": "overlay" if chart.lanes else "stack",
            "hovermode": "closest",
            "hoverlabel": {"align": "left"},
            "showlegend": True,
            "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "traceorder": "normal"},
            "margin": {"l": 8, "r": 12, "t": 24, "b": 44},
            "uniformtext": {"mode": "hide", "minsize": 10},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
        },
    }


def _categories(chart: Chart) -> Sequence[str]:
    return chart.x_names or next((s.names for s in chart.series if s.style == "bars"), ())


def _text(text: str, longest: int = _LONGEST_NOTE) -> str:
    """Plotly reads tags in its labels, so a user's text is escaped."""
    lines = (display.shortened(display.printable(line), longest) for line in text.split("\n"))
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def _axis(label: str, is_log: bool, values: list[float]) -> Json:
    axis = {"title": {"text": _text(label)}, "automargin": True, "zeroline": False}
    axis |= {"gridcolor": "rgba(128,128,128,0.2)", "exponentformat": "none"}
    if is_log and max(values, default=0) > 100 * min(values, default=0):
        axis["dtick"] = 1  # only powers of ten, as more would crowd a phone
    return axis | ({"type": "log", "minorloglabels": "complete"} if is_log else {"type": "linear"})


def _ticks(names: Sequence[str]) -> Json:
    return {"tickvals": [*range(len(names))], "ticktext": [_text(x, _LONGEST_NAME) for x in names]}


def _blocks(chart: Chart, series: Series, index: int) -> Json:
    blocks = series.blocks
    span = max(abs(b.start + b.width) for each in chart.series for b in each.blocks) or 1
    trace: Json = {
        "type": "bar",
        "orientation": "h",
        "y": [block.lane for block in blocks],
        "base": [block.start for block in blocks],
        "x": [block.width for block in blocks],
        "width": 0.9,
        "text": [_text(b.label, max(12, int(_LETTERS_ACROSS * b.width / span))) for b in blocks],
        "textposition": "inside",
        "textangle": 0,
        "insidetextanchor": "middle",
        "hovertext": [_text(block.note or block.label) for block in blocks],
        "marker": {
            "color": [f"{series.colour_at(index)}{round(255 * b.opacity):02X}" for b in blocks],
            "line": {"width": 0.5 * (len(blocks) < 500), "color": "rgba(128,128,128,0.6)"},
        },
    }
    if any(block.doubt for block in blocks):
        ends = [(b.start + b.width, b.doubt or (b.start + b.width,) * 2) for b in blocks]
        trace["error_x"] = {
            "array": [high - end for end, (_, high) in ends],
            "arrayminus": [end - low for end, (low, _) in ends],
            "color": "gray",
        }
    return trace


def _points(chart: Chart, series: Series, index: int) -> Json:
    colour, style = series.colour_at(index), series.style
    names = _categories(chart)

    def note(place: int, x: float, y: float) -> str:
        at = names[int(x)] if x in range(len(names)) else f"{chart.x_label}: {display.number(x)}"
        name = series.names[place] if series.names and style != "bars" else ""
        lines = (name, series.label, at, f"{chart.y_label}: {display.number(y)}")
        return series.notes[place] if series.notes else "\n".join(filter(None, lines))

    trace: Json = {
        "x": [x for x, _ in series.points],
        "y": [y for _, y in series.points],
        "hovertext": [_text(note(place, *point)) for place, point in enumerate(series.points)],
        "marker": {"color": colour},
    }
    if style == "bars":
        return trace | {"type": "bar", "textposition": "none"}
    trace["marker"] |= {"symbol": _MARKERS[index % len(_MARKERS)], "size": 8}
    if series.weights:
        sizes = [6 + _WHOLE_DIAMETER_PX * math.sqrt(weight) for weight in series.weights]
        trace["marker"] |= {"size": sizes, "opacity": 0.6, "symbol": "circle"}
    is_marked = style == "curve" and len(series.points) <= 40
    mode = "markers" if style == "points" else "lines+markers" if is_marked else "lines"
    trace |= {"mode": mode, "line": {"color": colour, "dash": _DASHES.get(style, "solid")}}
    return trace | ({"stackgroup": "all"} if style == "area" else {})
