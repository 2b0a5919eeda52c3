"""`--by`: a report on a list of ops, with a row for each group of them."""

from collections.abc import Sequence
from dataclasses import replace

from perfcalc.errors import InputError, choose
from perfcalc.models.totals import grouped
from perfcalc.report.report import Report

_GROUPS = ("op", "phase")
_SHOWN = ("calls", "total_cycles", "total_time_s", "total_estimate_s", "total_bound_s", "share")


def grouped_report(report: Report, by: str | None, apart: Sequence[str]) -> Report:
    """`apart` are the keys, such as the chip, whose rows are never summed together."""
    if by is None:
        return report
    key = choose(by, _GROUPS, "--by")
    if not any(row.get(key) for row in report.rows):
        raise InputError(f"--by: nothing here has a value for {key}; give --ops a list that has")
    rows = grouped(report.rows, key, apart)
    labels = [key, *(name for name in apart if len({row[name] for row in rows}) > 1)]
    view = report.view._replace(columns=[*labels, *_SHOWN], labels=len(labels))
    return replace(report, rows=list(rows), view=view)
