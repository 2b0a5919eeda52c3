"""`--where` and `--require`."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from perfcalc import units
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, quoted, suggest
from perfcalc.report.columns import COLUMNS, ERROR, MEAN_ERROR, SIZES, YES_NO, Record, Value, cell
from perfcalc.report.contents import Contents

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_SYNTAX = re.compile(r"\s*(\w+)\s*(>=|<=|==|!=|>|<|=)\s*([^\s<>=].*?)\s*", re.DOTALL)
_LABELS = ("chip", "name", "op", "impl", "dtype", "shape", "block", "array", "access", "stages")
_MOST_FAILURES = 10
DOES_NOT_FIT = "the model does not fit"


class Condition(NamedTuple):
    text: str
    key: str
    comparison: str
    wanted: Value

    @property
    def _limits_a_size(self) -> bool:
        """`error<=10%` is not met by an error of −88%."""
        is_upper = self.comparison in ("<", "<=") and float(self.wanted or 0) > 0
        return COLUMNS[self.key].unit is ERROR and is_upper

    def holds(self, record: Record) -> bool:
        value = record.get(self.key)
        if value is None:
            return False
        if isinstance(value, str):
            value = _plain(self.key, value)
        elif self._limits_a_size:
            value = abs(value)
        if isinstance(value, str) != isinstance(self.wanted, str):
            return self.comparison == "!="
        equal = value == self.wanted or (
            isinstance(value, float)
            and isinstance(self.wanted, float)
            and math.isclose(value, self.wanted, rel_tol=1e-12)
        )
        if equal:
            return self.comparison not in (">", "<", "!=")
        if self.comparison in _ORDERINGS:
            return _ORDERINGS[self.comparison](value, self.wanted)
        return self.comparison == "!="


def parse_condition(text: str, flag: str, keys: Iterable[str] = COLUMNS) -> Condition:
    example = "'fraction_of_peak>=0.5'" if flag == "--require" else "dtype=bf16"
    if re.fullmatch(r"\s*\w+\s*", text):
        raise InputError(
            f"{flag}: {quoted(text)} has no comparison (the shell takes > and < for redirects); "
            f"quote it, like {example}"
        )
    if not (match := _SYNTAX.fullmatch(text)):
        raise InputError(f"{flag}: cannot read {quoted(text)}; write it like {example}")
    key, comparison, value = match[1].lower(), match[2], match[3]
    if key not in (known := list(keys)):
        raise InputError(f"{flag}: unknown key {quoted(key)}; {suggest(key, known)}")
    if COLUMNS[key].unit.dimension is None and comparison in _ORDERINGS:
        raise InputError(f"{flag}: {key} is not a number; compare it with = or !=")
    return Condition(text, key, comparison, _wanted(key, value, f"{flag} {key}"))


def matching_rows(rows: list[Record], conditions: Sequence[str]) -> list[Record]:
    if not rows:
        raise InputError("--where: this report has no rows; drop --where")
    parsed = [parse_condition(text, "--where", _keys(rows)) for text in conditions]
    return [row for row in rows if all(condition.holds(row) for condition in parsed)]


def broken_requirements(report: Contents, conditions: Sequence[str]) -> list[str]:
    if report.filtered and not report.rows:
        raise InputError("--require: no row to test; check the --where conditions")
    keys = _keys(report.rows if report.filtered else [*report.rows, report.summary])
    failures = []
    for text in conditions:
        condition = parse_condition(text, "--require", keys)
        on_rows = report.filtered or condition.key not in report.summary
        # With several chips, the summary leaves out what differs between them.
        on_rows |= report.summary.get(condition.key) is None and condition.key in _keys(report.rows)
        records = report.rows if on_rows else [report.summary]
        is_fact = condition.key in report.facts
        causes = [(record, None if is_fact else record.get("what_if")) for record in records]
        broken = [(record, why) for record, why in causes if why or not condition.holds(record)]
        failures += [_failure(condition, *each) for each in broken[:_MOST_FAILURES]]
        if len(broken) > _MOST_FAILURES:
            failures.append(f"{text} fails in {len(broken) - _MOST_FAILURES:,} more rows")
    return failures


def _keys(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in record))


def _wanted(key: str, text: str, where: str) -> Value:
    unit = COLUMNS[key].unit
    if unit is YES_NO:
        return units.parse_flag(text, where)
    if unit.dimension is None:
        return parse_dtype(text, where).name if key == "dtype" else _plain(key, text)
    # The key names its unit, so here a bare number cannot be mistaken.
    dimension = unit.dimension._replace(bare=(0, math.inf))
    size = units.parse_quantity(text.removeprefix("-"), dimension, where, allow_zero=True)
    if unit in (ERROR, MEAN_ERROR) and size > 1 and "%" not in text:
        raise InputError(f"{where}: {quoted(text)} would mean {size:.0%}; add its %, like {text}%")
    return -size if text.startswith("-") else size


def _plain(key: str, text: str) -> str:
    """Text in the form that is compared: lower case, with `2^28` and its digits alike."""
    return (SIZES.show(text) if COLUMNS[key].unit is SIZES else text).casefold()


def _failure(condition: Condition, record: Record, what_if: Value) -> str:
    value = record.get(condition.key)
    shown = "null" if value is None else f"{value:.6g}" if isinstance(value, float) else value
    labels = " ".join(cell(key, record) for key in _LABELS if record.get(key) is not None)
    cause = what_if or f"{condition.key} is {shown}"
    return f"{condition.text} fails: {cause}{f' for {labels}' if labels else ''}"
