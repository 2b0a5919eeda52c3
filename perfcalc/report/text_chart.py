"""A log-log chart drawn with characters."""

import math
from itertools import pairwise
from string import ascii_letters
from typing import NamedTuple

from perfcalc import display
from perfcalc.report.chart import Chart

_HEIGHT = 13
_WIDEST = 100
_LINE_MARKS = "*o+x#%=~^&$<>/vszwnucm"
_DASH_MARKS = ".:,;'`"


class _Axis(NamedTuple):
    low: float
    high: float
    cells: int

    def cell(self, value: float) -> int:
        return round((math.log10(value) - self.low) / (self.high - self.low) * (self.cells - 1))

    def ticks(self, most: int) -> dict[int, str]:
        powers = range(math.ceil(self.low), math.floor(self.high) + 1)
        step = max(1, math.ceil(len(powers) / most))
        return {self.cell(10.0**power): display.number(10.0**power) for power in powers[::step]}


def _axis(values: list[float], cells: int) -> _Axis:
    low, high = math.log10(min(values)), math.log10(max(values))
    return _Axis(low, max(high, low + 1), cells)


def draw(chart: Chart, width: int) -> list[str]:
    points = [point for series in chart.series for point in series.points]
    y_axis = _axis([y for _, y in points], _HEIGHT)
    y_ticks = y_axis.ticks(most=_HEIGHT // 2)
    margin = max(map(len, y_ticks.values()), default=0)
    x_axis = _axis([x for x, _ in points], min(width, _WIDEST) - margin - 2)
    grid = [[" "] * x_axis.cells for _ in range(_HEIGHT)]
    legend = _draw_lines(chart, grid, x_axis, y_axis) + _draw_points(chart, grid, x_axis, y_axis)

    lines = [chart.y_label]
    for row in reversed(range(_HEIGHT)):
        tick = y_ticks.get(row, "")
        lines.append(f"{tick:>{margin}} {'┤' if tick else '│'}{''.join(grid[row])}")
    x_ticks = x_axis.ticks(most=x_axis.cells // 10)
    rule = "".join("┬" if column in x_ticks else "─" for column in range(x_axis.cells))
    labels = ""
    for column, tick in x_ticks.items():
        start = min(column - len(tick) // 2, x_axis.cells - len(tick)) + margin + 2
        labels = labels.ljust(start - 1) + " " + tick
    lines += [f"{'':{margin}} └{rule}", labels, chart.x_label.rjust(margin + 2 + x_axis.cells)]
    return [line.rstrip() for line in lines] + _flowed(legend, width)


def _draw_lines(chart: Chart, grid: list[list[str]], x_axis: _Axis, y_axis: _Axis) -> list[str]:
    legend = []
    for style, marks in (("dotted", "-"), ("dashed", _DASH_MARKS), ("line", _LINE_MARKS)):
        for index, series in enumerate(s for s in chart.series if s.style == style):
            mark = marks[index % len(marks)]
            legend.append("--- measured" if style == "dotted" else f"{mark * 3} {series.label}")
            for (x0, y0), (x1, y1) in pairwise(series.points):
                first, last = x_axis.cell(x0), x_axis.cell(x1)
                for column in range(first, last + 1):
                    y = y0 * (y1 / y0) ** ((column - first) / max(1, last - first))
                    grid[y_axis.cell(y)][column] = mark
    return list(dict.fromkeys(legend))


def _draw_points(chart: Chart, grid: list[list[str]], x_axis: _Axis, y_axis: _Axis) -> list[str]:
    letters: dict[str, str] = {}
    alphabet = ascii_letters[26:]
    for series in (s for s in chart.series if s.style == "points"):
        for index, (x, y) in enumerate(series.points):
            mark = "@"
            if series.names and (series.names[index] in letters or len(letters) < len(alphabet)):
                name = series.names[index]
                mark = letters[name] = letters.get(name) or alphabet[len(letters)]
            row, column = grid[y_axis.cell(y)], x_axis.cell(x)
            # A point steps aside instead of hiding one that is already there.
            nearby = (c for c in (column, column + 1, column - 1) if 0 <= c < len(row))
            row[next((c for c in nearby if row[c] == mark or not row[c].isupper()), column)] = mark
    unnamed = [f"@ {s.label}" for s in chart.series if s.style == "points" and not s.names]
    return [f"{letter} {name}" for name, letter in letters.items()] + unnamed[:1]


def _flowed(entries: list[str], width: int) -> list[str]:
    lines: list[str] = []
    for entry in (display.printable(entry)[:width] for entry in entries):
        if lines and len(lines[-1]) + len(entry) + 3 <= width:
            lines[-1] += f"   {entry}"
        else:
            lines.append(entry)
    return lines
