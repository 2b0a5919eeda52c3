"""The report: what every command returns."""

from dataclasses import replace
from importlib.util import find_spec

from perfcalc.errors import InputError
from perfcalc.files import FilePath, write_atomically
from perfcalc.report import formats
from perfcalc.report.contents import Contents, View

__all__ = ["CheckError", "Report", "View"]


class Report(Contents):
    @property
    def exit_status(self) -> int:
        """The status that the command line exits with."""
        return self.failure_status if self.failures else 0

    def where(self, *conditions: str) -> "Report":
        """This report, with only the rows that match every `KEY=VALUE`."""
        from perfcalc.report.conditions import matching_rows

        rows = matching_rows(self.rows, conditions)
        warnings = self.warnings if rows else [*self.warnings, "No row matches --where."]
        return replace(self, rows=rows, warnings=warnings, filtered=True)

    def require(self, *conditions: str) -> "Report":
        """This report, with each broken `KEY>=VALUE` added to `failures`."""
        from perfcalc.report.conditions import broken_requirements

        return replace(self, failures=[*self.failures, *broken_requirements(self, conditions)])

    def render(self, format: str = "table", *, explain: bool = False) -> str:
        """The report as `table`, `json`, `csv`, `markdown` or `html` text."""
        return formats.render(self, format, explain)

    def save(self, path: FilePath, *, explain: bool = False) -> None:
        """Writes the report in the format that the suffix names."""
        text = self.render(formats.format_of(path), explain=explain)
        write_atomically(path, text.encode(errors="backslashreplace"))

    def plot(self, path: FilePath) -> None:
        """Writes the chart as PNG, SVG or PDF."""
        from perfcalc.report.plot import draw

        if (chart := self.view.drawn_chart()) is None:
            raise InputError(
                f"--plot: this {self.command} report has no curve to draw; drop --plot"
            )
        write_atomically(path, draw(self.view.title, chart, path))

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _repr_html_(self) -> str | None:
        """A notebook falls back on the Markdown where a package for this is missing."""
        from perfcalc.report.page import as_cell

        return as_cell(self) if find_spec("jinja2") else None


class CheckError(AssertionError):
    """`check` raises this when a kernel fails."""

    def __init__(self, report: Report) -> None:
        super().__init__("\n".join(report.failures))
        self.report = report
