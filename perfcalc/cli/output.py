"""The output flags that every command has, and what they do with its report."""

import os
import shutil
import sys
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from perfcalc.cli.options import Text, Texts, flag, switch
from perfcalc.display import printable
from perfcalc.errors import InputError
from perfcalc.files import check_writable, is_same_file
from perfcalc.report.formats import format_of, parse_format, with_working
from perfcalc.report.report import Report
from perfcalc.report.table import DEFAULT_WIDTH, as_table
from perfcalc.units import split_list

_NARROWEST = 40
_PANEL = {"rich_help_panel": "Output"}


class Output(NamedTuple):
    format: Annotated[
        Text, flag("--format", "NAME", "table (the default), json, csv or markdown.", **_PANEL)
    ] = None
    json: Annotated[bool, switch("--json", "Short for --format json.", **_PANEL)] = False
    output: Annotated[
        Texts, flag("--output", "FILE", "Also save as .json, .csv, .md or .txt.", **_PANEL)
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

    def check(self, inputs: Iterable[object]) -> None:
        """Finds what it can before the command runs, so that no measurement is wasted."""
        _ = self.format_name
        for path in self.output or ():
            format_of(path)
            check_writable(path, "--output")
            if any(is_same_file(path, str(word)) for word in split_list(inputs)):
                raise InputError(f"--output: {path} is also an input; choose another name")
        for path in self.plot or ():
            from perfcalc.report.plot import plot_format

            plot_format(path)
            check_writable(path, "--plot")
        for name, conditions in (("--where", self.where), ("--require", self.require)):
            for text in conditions or ():
                from perfcalc.report.conditions import parse_condition

                parse_condition(text, name)

    def deliver(self, report: Report) -> int:
        """Filters, checks, saves and prints the report. Returns the exit status."""
        try:
            checked = report.where(*self.where) if self.where else report
            checked = checked.require(*self.require) if self.require else checked
            for path in self.plot or ():
                checked.plot(path)
        except InputError:
            if report.environment:  # measurements are kept, whatever was wrong with a flag
                self._emit(report)
            raise
        self._emit(checked)
        for failure in checked.failures:
            print(f"failed: {printable(failure)}", file=sys.stderr)
        return checked.exit_status

    def _emit(self, report: Report) -> None:
        for path in self.output or ():
            report.save(path, explain=self.explain)
        if self.format_name == "table":
            colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            width = max(_NARROWEST, shutil.get_terminal_size((DEFAULT_WIDTH, 24)).columns)
            text = as_table(with_working(report, self.explain), width, colour=colour)
        else:
            text = report.render(self.format_name, explain=self.explain)
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if self.format_name == "csv":  # which has no place for them
            extras = [f"warning: {warning}" for warning in report.warnings]
            for line in (*report.view.drawing, *report.explanation * self.explain, *extras):
                print(printable(line), file=sys.stderr)
