"""A report as a terminal table that fits its width. Numbers are never cut or wrapped.

rich's own tables shorten cells with an ellipsis, and take longer to import than a calculation runs.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from perfcalc.display import listing, printable
from perfcalc.report.columns import COLUMNS, Record, cell, heading
from perfcalc.report.contents import Contents

DEFAULT_WIDTH = 80
MAX_ROWS = 1000
_GAP = 2
_NARROWEST_TEXT, _LONGEST_WORD = 14, 34
_BOLD, _DIM, _YELLOW, _PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[33m", "\x1b[0m"


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    is_number: bool

    @property
    def natural(self) -> int:
        return max(map(cell_len, [*self.heading.split(), *self.cells]))

    @property
    def narrowest(self) -> int:
        """The column's width when its text is wrapped between words."""
        if self.is_number:
            return self.natural
        longest_word = max(
            cell_len(w) for text in (self.heading, *self.cells) for w in text.split()
        )
        word_width = min(longest_word, _LONGEST_WORD)
        return min(self.natural, max(_NARROWEST_TEXT, word_width, min(self.natural // 2, 24)))


def shown_summary(report: Contents) -> list[tuple[str, str]]:
    summary = report.summary
    return [
        (heading(key, summary.get("dtype")), cell(key, summary))
        for key in report.view.summary
        if summary.get(key) is not None
    ]


def shown_advice(report: Contents) -> list[str]:
    """Where a report has several runs, only the first one's advice is shown."""
    runs = [(each.get("chip"), each.get("sizes"), _layout(each)) for each in report.advice or ()]
    own = (each for each, run in zip(report.advice or (), runs, strict=True) if run == runs[0])
    scope = f" on {' at '.join(map(str, filter(None, runs[0])))}" if len(set(runs)) > 1 else ""
    return [
        f"{number}. {each['advice']}.{_where(each)} "
        f"Gain{scope}: {cell('gain_s', each)}"
        + ("." if each.get("share") is None else f" ({cell('share', each)}).")
        for number, each in enumerate(own, 1)
    ]


def _layout(advice: Record) -> str | None:
    is_shared = advice.get("gpus", 1) != 1 or advice.get("zero")
    return f"gpus={advice['gpus']} zero={advice['zero']}" if is_shared else None


def _where(advice: Record) -> str:
    named = [f"the {key} {advice[key]}" for key in ("module", "range") if advice.get(key)]
    places = [advice["source"]] if advice.get("source") else named[:1]
    places += [f"rank {advice['rank']}"] if advice.get("rank") is not None else []
    return f" In {', on '.join(map(str, places))}." if places else ""


def shown_warnings(report: Contents) -> list[str]:
    """Warnings that differ only in the chip that they name are shown as one."""
    chips = sorted({str(row["chip"]) for row in report.rows if row.get("chip")}, key=len)[::-1]
    if len(chips) < 2:
        return list(dict.fromkeys(report.warnings))
    any_chip = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, chips))})(?![\w-])")
    alike: dict[str, dict[str, str]] = {}
    for text in report.warnings:
        named = set(any_chip.findall(text))
        pattern, chip = (any_chip.sub("\0", text), *named) if len(named) == 1 else (text, "")
        alike.setdefault(pattern, {})[chip] = text
    return [
        own[first] + (f" The same holds for {listing(others)}." if others else "")
        for own in alike.values()
        for first, *others in [list(own)]
    ]


def shown_columns(report: Contents) -> list[str]:
    return [
        key for key in report.view.columns if any(r.get(key) is not None for r in report.shown_rows)
    ]


def as_table(report: Contents, width: int = DEFAULT_WIDTH, *, colour: bool = False) -> str:
    blocks = (
        "\n".join(f"{style}{line}{_PLAIN}" if colour and style else line for line in lines)
        for lines, style in _blocks(report, width)
        if lines
    )
    return "\n\n".join(blocks) + "\n"


def _blocks(report: Contents, width: int) -> Iterator[tuple[Sequence[str], str]]:
    view = report.view
    yield _paragraphs([view.title], width), _BOLD
    summary = shown_summary(report)
    label_width = max((len(label) for label, _ in summary), default=0) + _GAP
    lines = [f"{label:<{label_width}}{value}" for label, value in summary]
    yield _paragraphs(lines, width, hang=min(label_width, width // 2)), ""
    yield [printable(line) for line in view.lead], ""
    if view.chart and view.chart.in_terminal:
        from perfcalc.report.text_chart import draw

        yield draw(view.chart, width), ""
    yield from ((table, "") for table in _tables(report, width))
    yield [printable(line) for line in view.drawing], ""
    yield _paragraphs(report.explanation, width, hang=4), ""
    notes = list(view.notes)
    if len(report.shown_rows) > MAX_ROWS and view.columns:
        notes.append(
            f"First {MAX_ROWS:,} of {len(report.shown_rows):,} rows; --format csv has them all."
        )
    yield _paragraphs(notes, width, hang=4), _DIM
    yield _paragraphs(shown_advice(report), width, hang=3), ""
    yield (
        _paragraphs([f"Warning: {text}" for text in shown_warnings(report)], width, hang=4),
        _YELLOW,
    )
    yield _paragraphs([report.verdict], width), _BOLD


def _paragraphs(texts: Sequence[str], width: int, hang: int = 0) -> list[str]:
    return [line for text in texts for line in _wrapped(printable(text), width, hang)]


def _wrapped(text: str, width: int, hang: int = 0) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = textwrap.wrap(text, width, subsequent_indent=" " * hang, break_on_hyphens=False)
    return [part for line in lines for part in chop_cells(line, width)]  # for wide characters


def _tables(report: Contents, width: int) -> Iterator[list[str]]:
    """Yields one table, or several that repeat the label columns if one would be too wide."""
    dtype, rows = report.summary.get("dtype"), report.shown_rows[:MAX_ROWS]
    keys = shown_columns(report)
    columns = [
        _Column(
            heading(key, dtype),
            [cell(key, row, dtype) for row in rows],
            COLUMNS[key].unit.dimension is not None,
        )
        for key in keys
    ]
    given = list(report.view.columns)
    after_break = [key for key in given[given.index("") :] if key in keys] if "" in given else []
    fresh = columns[keys.index(after_break[0])] if after_break else None
    labels, group = columns[: report.view.labels], list[_Column]()
    for together in _kept_together(keys[len(labels) :], columns[len(labels) :]):
        needed = columns if together[0] is fresh else (*labels, *group, *together)
        if group and _total([c.narrowest for c in needed]) > width:
            yield _table([*labels, *group], width)
            group = []
        group += together
    if columns:
        yield _table([*labels, *group], width)


def _kept_together(keys: Sequence[str], columns: Sequence[_Column]) -> list[list[_Column]]:
    """The two ends of a range stay with the figure before them."""
    groups: list[list[_Column]] = []
    for key, column in zip(keys, columns, strict=True):
        if not (groups and {"low", "high"} & set(key.split("_"))):
            groups.append([])
        groups[-1].append(column)
    return groups


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _table(columns: Sequence[_Column], width: int) -> list[str]:
    widths = [column.natural for column in columns]
    narrowest = [column.narrowest for column in columns]
    while _total(widths) > width and widths != narrowest:
        widths[max(range(len(widths)), key=lambda i: widths[i] - narrowest[i])] -= 1
    for most_lines in (3, 2, 1):  # spare room goes to headings, to put them on fewer lines
        for i, column in enumerate(columns):
            wider = widths[i]
            while len(_wrapped(column.heading, wider)) > most_lines:
                wider += 1
            if _total(widths) + wider - widths[i] <= width:
                widths[i] = wider

    def line(texts: Sequence[str]) -> str:
        padded = (
            spaces + text if column.is_number else text + spaces
            for text, column, column_width in zip(texts, columns, widths, strict=True)
            for spaces in [" " * (column_width - cell_len(text))]
        )
        return (" " * _GAP).join(padded).rstrip()

    headings = (_wrapped(c.heading, w)[::-1] for c, w in zip(columns, widths, strict=True))
    lines = [line(texts) for texts in zip_longest(*headings, fillvalue="")][::-1]
    lines.append("─" * _total(widths))
    for cells in zip(*(column.cells for column in columns), strict=True):
        lines += map(line, zip_longest(*map(_wrapped, cells, widths), fillvalue=""))
    return lines
