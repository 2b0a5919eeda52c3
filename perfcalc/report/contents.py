"""What a report holds. The formats read this, and `Report` adds the methods."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from perfcalc.report.chart import Chart, SourceLine
from perfcalc.report.columns import Record

REPORT_SCHEMA = 1


class View(NamedTuple):
    """The part of a report that people see. Data formats hold every key, whatever is chosen."""

    title: str
    summary: Sequence[str] = ()
    columns: Sequence[str] = ()
    """An empty key marks the best place to split a table that is too wide."""
    labels: int = 1
    """Leading columns that name a row, repeated when a table is too wide and is split."""
    notes: Sequence[str] = ()
    chart: Chart | None = None
    later_chart: Callable[[], Chart] | None = None
    """This takes the place of a chart that is slow to work out."""
    lead: Sequence[str] = ()
    """Lines that are shown as they are, above the table."""
    drawing: Sequence[str] = ()
    """Lines that are shown as they are, below the table. `--trace` draws these."""
    digest: Sequence[Record] | None = None
    """The rows that a table shows, where there are too many to read."""
    pictures: Callable[[], Sequence[Chart]] | None = None
    """The charts of a page, where it has more than a plot file."""
    listing: Sequence[SourceLine] = ()
    """The user's code, which a page shows."""
    subjects: Sequence[Sequence[str]] = ()
    """The names that a page marks when each piece of advice is clicked."""

    def drawn_chart(self) -> Chart | None:
        return self.chart or (self.later_chart() if self.later_chart else None)


@dataclass(frozen=True, repr=False)
class Contents:
    """Single answers in `summary`, flat records in `rows`, all in base units."""

    command: str
    summary: Record
    rows: list[Record]
    verdict: str
    view: View
    warnings: list[str] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    failure_status: int = 1
    environment: dict[str, Any] | None = None
    samples: list[dict[str, Any]] | None = None
    filtered: bool = False
    advice: list[Record] | None = None
    """The changes to make, with the largest gain first."""
    facts: Collection[str] = ()
    """The keys that stay true of a row whose `what_if` says why its run cannot happen."""
    command_line: str | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A chart can be pickled, and the models that would work it out cannot."""
        view = self.view._replace(chart=self.view.drawn_chart(), later_chart=None)
        if view.pictures:
            view = view._replace(pictures=partial(list, view.pictures()))
        return vars(self) | {"view": view}

    @property
    def shown_rows(self) -> Sequence[Record]:
        return self.rows if self.filtered or self.view.digest is None else self.view.digest
