"""The report: what every command returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from perfcalc.errors import InputError
from perfcalc.files import FilePath, write_atomically
from perfcalc.report.chart import Chart
from perfcalc.report.columns import Record

REPORT_SCHEMA = 1


class View(NamedTuple):
    """How people see a report. Data formats hold every key, whatever is chosen here."""

    title: str
    summary: Sequence[str] = ()
    columns: Sequence[str] = ()
    """An empty key marks the best place to split a table that is too wide."""
    labels: int = 1
    """Leading columns that name a row, repeated when a table is too wide and is split."""
    notes: Sequence[str] = ()
    chart: Chart | None = None
    lead: Sequence[str] = ()
    """Lines that are shown as they are, above the table."""
    drawing: Sequence[str] = ()
    """The same below the table: what `--trace` draws."""


@dataclass(frozen=True, repr=False)
class Report:
    """Single answers in `summary`, flat records in `rows`, all in base units."""

    command: str
    summary: Record
    rows: list[Record]
    verdict: str
    view: View
    warnings: list[str] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Checks that failed."""
    failure_status: int = 1
    environment: dict[str, Any] | None = None
    samples: list[dict[str, Any]] | None = None
    filtered: bool = False

    @property
    def exit_status(self) -> int:
        """What the command line exits with."""
        return self.failure_status if self.failures else 0

    def where(self, *conditions: str) -> "Report":
        """Only the rows that match every `KEY=VALUE`."""
        from perfcalc.report.conditions import matching_rows

        rows = matching_rows(self.rows, conditions)
        warnings = self.warnings if rows else [*self.warnings, "No row matches --where."]
        return replace(self, rows=rows, warnings=warnings, filtered=True)

    def require(self, *conditions: str) -> "Report":
        """This report, with each broken `KEY>=VALUE` added to `failures`."""
        from perfcalc.report.conditions import broken_requirements

        return replace(self, failures=[*self.failures, *broken_requirements(self, conditions)])

    def render(self, format: str = "table", *, explain: bool = False) -> str:
        """The report as `table`, `json`, `csv` or `markdown` text."""
        from perfcalc.report.formats import render

        return render(self, format, explain)

    def save(self, path: FilePath, *, explain: bool = False) -> None:
        """Writes the report in the format that the suffix names."""
        from perfcalc.report.formats import format_of

        text = self.render(format_of(path), explain=explain)
        write_atomically(path, text.encode(errors="backslashreplace"))

    def plot(self, path: FilePath) -> None:
        """Writes the chart as PNG, SVG or PDF."""
        from perfcalc.report.plot import draw

        if self.view.chart is None:
            raise InputError(
                f"--plot: this {self.command} report has no curve to draw; drop --plot"
            )
        write_atomically(path, draw(self.view.title, self.view.chart, path))

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")
