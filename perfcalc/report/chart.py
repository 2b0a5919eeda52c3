"""What a chart shows, apart from how it is drawn."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777", "#AAAAAA")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""
BLUE, RED, GREEN, PURPLE, ORANGE, SKY, DARK, GREY = range(len(COLOURS))


class LaneBlock(NamedTuple):
    """A stretch of one lane: of a timeline, of a flame graph, or of a chart of level bars."""

    lane: int
    start: float
    width: float
    label: str = ""
    note: str = ""
    """The text that a page shows under the pointer. Line breaks are kept."""
    shade: float = 1
    """The strength of its colour, from 0 to 1."""
    doubt: tuple[float, float] | None = None
    """The lowest and the highest place where it could end."""

    @property
    def opacity(self) -> float:
        return 0.15 + 0.65 * self.shade


class Series(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]] = ()
    style: Literal["line", "dashed", "dotted", "curve", "points", "bars", "area"] = "curve"
    """A curve is a line with a marker at each point. Bars and areas are stacked."""
    names: Sequence[str] = ()
    """There is one for each point, or none."""
    colour: int | None = None
    """Series with the same number share a colour."""
    weights: Sequence[float] = ()
    """The share of the whole that each point stands for, which is drawn as its area."""
    notes: Sequence[str] = ()
    """The text that a page shows under the pointer, for each point."""
    blocks: Sequence[LaneBlock] = ()
    """A chart with lanes has these in place of points."""

    def colour_at(self, index: int) -> str:
        return COLOURS[(index if self.colour is None else self.colour) % len(COLOURS)]


class Chart(NamedTuple):
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    x_names: Sequence[str] = ()
    """The name of each whole x from 0, where the axis has categories."""
    in_terminal: bool = False
    """The chart is also drawn above the table, for which both axes must be logarithmic."""
    beside: Sequence["Chart"] = ()
    """Further panels of the same picture."""
    lanes: Sequence[str] = ()
    """The name of each lane, from the top."""
    title: str = ""
    """The question that it answers."""


class SourceLine(NamedTuple):
    """A line of a user's code, with what was found about it."""

    place: str
    code: str
    note: str = ""
    shade: float = 0
    """The share of the line's work that is wasted."""
