"""The output flags that every command has, and what they do with its report."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.display import printable
from perfcalc.errors import InputError
from perfcalc.files import FilePath, check_writable, is_same_file
from perfcalc.report.formats import format_of, parse_format, with_working
from perfcalc.report.report import Report
from perfcalc.report.table import DEFAULT_WIDTH, as_table
from perfcalc.units import split_list

_NARROWEST = 40
_PANEL = {"rich_help_panel": "Output"}


class Output(NamedTuple):
    format: Annotated[
        Text,
        flag("--format", "NAME", "table (the default), json, csv, markdown or html.", **_PANEL),
    ] = None
    json: Annotated[bool, switch("--json", "Short for --format json.", **_PANEL)] = False
    output: Annotated[
        Texts, flag("--output", "FILE", "Also save as .json, .csv, .md, .txt or .html.", **_PANEL)
    ] = None
    plot: Annotated[
        Texts, flag("--plot", "FILE", "Save the chart as .png, .svg or .pdf.", **_PANEL)
    ] = None
    explain: Annotated[bool, switch("--explain", "Show the arithmetic.", **_PANEL)] = False
    where: Annotated[
        Texts, flag("--where", "KEY=VALUE", "Keep only the matching rows.", **_PANEL)
    ] = None
    require: Annotated[
        Texts, flag("--require", "'KEY>=VALUE'", "Exit with 1 unless this holds.", **_PANEL)
    ] = None

    @property
    def format_name(self) -> str:
        name = parse_format(self.format or ("json" if self.json else "table"))
        if self.json and name != "json":
            raise InputError(f"--json conflicts with --format {name}; save one with --output")
        return name

    def checked(self, words: Iterable[object]) -> "Output":
        """Finds what it can before the command runs, so that no measurement is wasted.

        Paths become absolute, since a user's code may change the working directory.
        """
        _ = self.format_name
        for path in self.output or ():
            format_of(path)
            check_writable(path, "--output")
        for path in self.plot or ():
            from perfcalc.report.plot import plot_format

            plot_format(path)
            check_writable(path, "--plot")
        whole = [word for each in words for word in (each if isinstance(each, list) else [each])]
        self._spare([word for word in (*whole, *split_list(whole)) if isinstance(word, str)])
        for name, conditions in (("--where", self.where), ("--require", self.require)):
            for text in conditions or ():
                from perfcalc.report.conditions import parse_condition

                parse_condition(text, name)
        return self._replace(output=_absolute(self.output), plot=_absolute(self.plot))

    def _spare(self, inputs: Sequence[FilePath]) -> None:
        for name, paths in (("--output", self.output), ("--plot", self.plot)):
            for path in paths or ():
                if any(is_same_file(path, other) for other in inputs):
                    raise InputError(f"{name}: {path} is also an input; choose another name")

    def deliver(self, report: Report, inputs: Sequence[FilePath]) -> int:
        """Filters, checks, saves and prints the report. Returns the exit status."""
        shown, unsaved = report, list(self.output or ())
        try:
            self._spare(inputs)
            shown = report.where(*self.where) if self.where else report
            shown = shown.require(*self.require) if self.require else shown
            while unsaved:
                shown.save(unsaved.pop(0), explain=self.explain)
            for path in self.plot or ():
                shown.plot(path)
        except InputError:
            if report.environment:  # measurements are kept, whatever was wrong with a flag
                for path in (p for p in unsaved if not any(is_same_file(p, i) for i in inputs)):
                    report.save(path, explain=self.explain)
                self._print(report)
            raise
        self._print(shown)
        for failure in shown.failures:
            print(f"failed: {printable(failure)}", file=sys.stderr)
        return shown.exit_status

    def _print(self, report: Report) -> None:
        if self.format_name == "table":
            colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            width = max(_NARROWEST, shutil.get_terminal_size((DEFAULT_WIDTH, 24)).columns)
            text = as_table(with_working(report, self.explain), width, colour=colour)
        else:
            text = report.render(self.format_name, explain=self.explain)
        sys.stdout.write(text)
        sys.stdout.flush()
        if self.format_name == "csv":  # which has no place for them
            extras = [f"warning: {warning}" for warning in report.warnings]
            for line in (*report.view.drawing, *report.explanation * self.explain, *extras):
                print(printable(line), file=sys.stderr)


def _absolute(paths: Texts) -> Texts:
    return paths and [str(Path(path).expanduser().absolute()) for path in paths]
