"""A report as JSON, CSV, Markdown or a page. A new format is one function in `FORMATS`."""

import io
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from perfcalc.display import printable
from perfcalc.errors import InputError, UnavailableError, choose
from perfcalc.files import FilePath
from perfcalc.report.columns import COLUMNS, Value, cell, heading
from perfcalc.report.contents import REPORT_SCHEMA, Contents
from perfcalc.report.table import (
    as_table,
    shown_advice,
    shown_columns,
    shown_summary,
    shown_warnings,
)

_SUFFIXES = {".json": "json", ".csv": "csv", ".md": "markdown", ".txt": "table", ".html": "html"}


def as_json(report: Contents) -> str:
    import json

    document: dict[str, Any] = {
        "schema": REPORT_SCHEMA,
        "command": report.command,
        "summary": report.summary | {"verdict": report.verdict},
        "rows": report.rows,
        "warnings": report.warnings,
    }
    optional = {
        "failures": report.failures,
        "explanation": report.explanation,
        "trace": list(report.view.drawing),
    }
    document |= {key: value for key, value in optional.items() if value}
    if report.advice is not None:
        document["advice"] = report.advice
    if report.environment is not None:
        document |= {"environment": report.environment, "samples": report.samples or []}

    encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode

    def dump(value: object) -> str:
        try:
            return encode(value)
        except ValueError:
            return json.dumps(_finite(value))

    # One record a line: it diffs well, and is many times faster than `indent`.
    lines = ["{"]
    for key, value in document.items():
        if isinstance(value, list) and value:
            brackets, items = "[]", (dump(item) for item in value)
        elif isinstance(value, dict) and value:
            brackets, items = "{}", (f"{dump(name)}: {dump(item)}" for name, item in value.items())
        else:
            lines.append(f'  "{key}": {dump(value)},')
            continue
        lines += [f'  "{key}": {brackets[0]}', *(f"    {item}," for item in items)]
        lines[-1:] = [lines[-1].removesuffix(","), f"  {brackets[1]},"]
    lines[-1:] = [lines[-1].removesuffix(","), "}", ""]
    return "\n".join(lines)


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_csv(report: Contents) -> str:
    """The rows, or the summary as one row when the report has none."""
    import csv

    records = report.rows if report.rows or report.filtered else [report.summary]
    keys = list(dict.fromkeys(key for record in records for key in record)) or [
        key for key in report.view.columns if key
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(keys)
    writer.writerows([_csv_value(record.get(key)) for key in keys] for record in records)
    return text.getvalue()


def _csv_value(value: Value) -> Value:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        text = printable(value)
        # A leading apostrophe keeps a spreadsheet from running the text as a formula.
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return value


def as_markdown(report: Contents) -> str:
    view, dtype = report.view, report.summary.get("dtype")
    blocks = [f"### {_escaped(view.title)}"]
    if summary := shown_summary(report):
        blocks.append("\n".join(f"- {label}: {_escaped(value)}" for label, value in summary))
    if view.lead:
        blocks.append(_fenced(view.lead))
    if keys := shown_columns(report):
        rule = ["---:" if COLUMNS[key].unit.dimension else "---" for key in keys]
        cells = ([_escaped(cell(key, row, dtype)) for key in keys] for row in report.shown_rows)
        lines = [[heading(key, dtype) for key in keys], rule, *cells]
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    blocks += [_fenced(lines) for lines in (view.drawing, report.explanation) if lines]
    if advice := shown_advice(report):
        blocks.append("\n".join(map(_escaped, advice)))
    if view.notes:
        blocks.append("\n".join(f"- {_escaped(note)}" for note in view.notes))
    blocks += [f"**Warning:** {_escaped(warning)}" for warning in shown_warnings(report)]
    blocks += [f"**Failed:** {_escaped(failure)}" for failure in report.failures]
    blocks.append(f"**Verdict:** {_escaped(report.verdict)}")
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    # An underscore between letters is no emphasis, so keys stay readable.
    return re.sub(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _fenced(lines: Iterable[str]) -> str:
    text = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def as_html(report: Contents) -> str:
    from perfcalc.report.page import as_page

    return as_page(report)


FORMATS: dict[str, Callable[[Contents], str]] = {
    "table": as_table,
    "json": as_json,
    "csv": as_csv,
    "markdown": as_markdown,
    "html": as_html,
}


def parse_format(name: str) -> str:
    """Returns the format, once it has checked that the format can be written here."""
    name = choose("markdown" if name.lower() == "md" else name, FORMATS, "--format")
    if name == "html" and not (find_spec("plotly") and find_spec("jinja2")):
        raise UnavailableError(
            "a page needs two packages; install them with: pip install plotly jinja2"
        )
    return name


def with_working(report: Contents, explain: bool) -> Contents:
    return report if explain else replace(report, explanation=[])


def render(report: Contents, format_name: str, explain: bool) -> str:
    """A page always has the arithmetic, as it has room for it."""
    name = parse_format(format_name)
    return FORMATS[name](with_working(report, explain or name == "html"))


def format_of(path: FilePath) -> str:
    suffix = Path(path).suffix.lower()
    suffix = {".markdown": ".md", ".htm": ".html"}.get(suffix, suffix)
    if suffix not in _SUFFIXES:
        raise InputError(f"--output: {path} names no format; end it in {', '.join(_SUFFIXES)}")
    return parse_format(_SUFFIXES[suffix])
