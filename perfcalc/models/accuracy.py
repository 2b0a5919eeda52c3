"""How far estimates are from what was measured."""

import statistics
from collections.abc import Iterable, Mapping
from typing import Any

from perfcalc.report.columns import Record


def error_of(estimate: float | None, measured: float | None) -> float | None:
    """The error is above zero when the estimate is too high."""
    return estimate / measured - 1 if estimate and measured else None


def error_summary(rows: Iterable[Mapping[str, Any]]) -> Record:
    errors = [abs(row["error"]) for row in rows if row.get("error") is not None]
    return {
        "mean_error": statistics.fmean(errors) if errors else None,
        "worst_error": max(errors, default=None),
    }
