"""What a chart shows, apart from how it is drawn."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Series(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]]
    style: Literal["line", "dashed", "dotted", "curve", "points", "bars"] = "curve"
    """A curve is a line with a marker at each point. Bars of several series are stacked."""
    names: Sequence[str] = ()
    """One for each point, or none."""
    colour: int | None = None
    """Series with the same number share a colour."""
    weights: Sequence[float] = ()
    """For points: the share of the whole that each stands for, drawn as its area."""


class Chart(NamedTuple):
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    x_names: Sequence[str] = ()
    """For categories: the name of each whole x from 0."""
    in_terminal: bool = False
    """Also draw it above the table. Needs both axes to be logarithmic."""
    beside: Sequence["Chart"] = ()
    """Further panels of a plot file."""
