"""Sums over the rows of a list, with every call counted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from perfcalc.report.columns import Row

Key = TypeVar("Key")
_SUMMED = ("flops", "bytes", "macs", "cycles", "bound_s", "estimate_s", "time_s")


def largest_first(amounts: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    """Adds up the amounts under each key."""
    totals = defaultdict[Key, float](float)
    for key, amount in amounts:
        totals[key] += amount
    return dict(sorted(totals.items(), key=lambda pair: -pair[1]))


def total_of_key(rows: Iterable[Row], key: str) -> float | None:
    """The total is None if any row lacks the key: what is not known never counts as zero."""
    values = [(row["calls"], row.get(key)) for row in rows]
    return None if any(v is None for _, v in values) else sum(n * v for n, v in values if v)


def add_shares(rows: Sequence[Row], key: str) -> None:
    total = sum(row["calls"] * (row[key] or 0) for row in rows)
    for row in rows:
        row["share"] = row["calls"] * row[key] / total if row[key] is not None and total else None


def grouped(rows: Iterable[Row], by: str, apart: Sequence[str] = ()) -> list[Row]:
    """Returns a row for each value of `by` within each of `apart`, the largest share first."""
    groups: dict[tuple[Any, ...], dict[Any, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        groups[tuple(row[key] for key in apart)][row[by]].append(row)
    return [
        record
        for own in groups.values()
        for record in sorted(
            (_group(each, (*apart, by)) for each in own.values()), key=lambda r: -(r["share"] or 0)
        )
    ]


def _group(rows: list[Row], labels: Sequence[str]) -> Row:
    shares = [row["share"] for row in rows if row["share"] is not None]
    return {
        **{key: rows[0][key] for key in labels},
        "calls": sum(row["calls"] for row in rows),
        **{f"total_{key}": total_of_key(rows, key) for key in _SUMMED if key in rows[0]},
        "share": sum(shares) if shares else None,
    }
