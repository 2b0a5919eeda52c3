"""The verdict, the working and the chart of `what-if`."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.common.charts import speedup_chart, speedup_curve
from perfcalc.api.common.trust import TIE
from perfcalc.hardware.changes import RESOURCES
from perfcalc.models.totals import largest_first
from perfcalc.report.chart import Chart
from perfcalc.report.columns import Row

_MOST_PANELS = 6
_SUBJECTS = {"matrix": "the matrix rate", "vector": "the vector rate", "array": "the array's side"}


def _groups(rows: list[Row], key: str | None) -> dict[object, list[Row]]:
    groups: dict[object, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.get(key or ""), []).append(row)
    return groups


def _judged(rows: list[Row]) -> list[Row]:
    """A sweep is judged at the increase that is nearest to doubling, or else at its deepest cut."""
    factors = {row["factor"] for row in rows}
    gains = [factor for factor in factors if factor > 1]
    chosen = min(gains, key=lambda factor: max(factor / 2, 2 / factor)) if gains else min(factors)
    return [row for row in rows if row["factor"] == chosen]


def best(rows: list[Row]) -> str:
    """Returns the resource that matters most to all the work together."""
    own = _judged(rows)
    slowest, *_, fastest = [*largest_first((r["resource"], r["estimate_s"]) for r in own)] * 2
    return str(fastest if own[0]["factor"] > 1 else slowest)


def _named(rows: list[Row]) -> str:
    *others, last = (_SUBJECTS.get(row["resource"], f"the {row['resource']}") for row in rows)
    return f"{', '.join(others)} or {last}" if others else last


def _finding(rows: list[Row], is_brief: bool) -> str:
    """Variants share their parent's errors, so only a near tie is in doubt."""
    effects = sorted(rows, key=lambda row: row["speedup"], reverse=rows[0]["factor"] > 1)
    top = effects[0]["speedup"]
    if _is_tie(top, 1):
        return "none of these, as launches and latencies set the time"
    tied = [row for row in effects if _is_tie(row["speedup"], top)]
    text = f"{_named(tied)} ({display.times(top)})"
    if is_brief or not (rest := effects[len(tied) :]):
        return text
    if _is_tie(rest[0]["speedup"], 1):
        return f"{text}; nothing else matters"
    return f"{text}; next is {_named(rest[:1])} ({display.times(rest[0]['speedup'])})"


def _is_tie(speedup: float, other: float) -> bool:
    return 1 / TIE < speedup / other < TIE


def verdict(rows: list[Row], key: str | None) -> str:
    judged = _judged(rows)
    factor, groups = judged[0]["factor"], _groups(judged, key)
    verb = {2: "double", 0.5: "halve"}.get(factor, f"multiply by {display.number(factor)}")
    opening = f"The {'best' if factor > 1 else 'worst'} resource to {verb} is"
    if len(groups) == 1:
        return f"{opening} {_finding(judged, False)}."
    longest = sorted(groups, key=lambda group: -groups[group][0]["before_s"])[:_MOST_PANELS]
    findings = (
        f"for {group or 'the rest'}, {_finding(own, True)}"
        for group, own in groups.items()
        if group in longest
    )
    return f"{opening}, {'; '.join(findings)}."


def notes(rows: list[Row]) -> Iterator[str]:
    if {"clock", "cores"} & {row["resource"] for row in rows}:
        yield (
            "The clock and the cores each carry the matrix and vector rates with them. Power and "
            "area are taken to be free."
        )


def working(rows: list[Row], key: str | None) -> Iterator[str]:
    for row in rows:
        group = f"{row[key]}: " if key else ""
        yield (
            f"{group}--set {row['resource']}={display.number(row['factor'])}x: "
            f"{display.seconds(row['before_s'])} / {display.seconds(row['estimate_s'])} = "
            f"{display.times(row['speedup'])}"
        )


def chart(rows: list[Row], key: str | None) -> Chart:
    panels = []
    for group, own in list(_groups(rows, key).items())[:_MOST_PANELS]:
        curves = [
            speedup_curve(resource, points, "curve", colour)
            for colour, resource in enumerate(RESOURCES)
            if (points := [(r["factor"], r["speedup"]) for r in own if r["resource"] == resource])
        ]
        panels.append(speedup_chart(f"speed-up of {group}" if group else "speed-up", curves))
    return panels[0]._replace(beside=panels[1:])
