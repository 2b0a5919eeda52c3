"""Judges two `bench` results, row by row."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from perfcalc import display
from perfcalc.api.compare.chart import ChangeBar, change_chart
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.models.change import DEVIATIONS, DRIFTS, DRIFTS_IN_TURNS, Change, Run, median_error
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.report.saved import IDENTITY, LIBRARY, USER, Identity, SavedResult

_FAILING = ("slower", "vanished", "broken")
_VERSIONS = ("driver", "cuda", "torch", "triton", "perfcalc")


class Pair(NamedTuple):
    before: SavedResult
    after: SavedResult
    in_turns: bool

    @property
    def is_cpu(self) -> bool:
        return self.after.environment.get("device_type") == "cpu"

    @property
    def machine_ratio(self) -> float:
        """The largest change on a CPU in work that is the same in both, which shows other load."""
        old, new = (
            {i: row.get("time_s") for i, row in each.rows.items() if row.get("origin") == LIBRARY}
            | {(key,): each.summary.get(key) for key in ("ceiling_bytes_per_s", "launch_s")}
            for each in (self.before, self.after)
        )
        has_own = any(row.get("origin") == USER for row in self.after.rows.values())
        pairs = [(old[key], new.get(key)) for key in old if has_own or len(key) == 1]
        known = [(a, b) for a, b in pairs if isinstance(a, float) and isinstance(b, float)]
        ratios = (max(a / b, b / a) for a, b in known if self.is_cpu and a > 0 and b > 0)
        return max(ratios, default=1)

    def runs(self, identity: Identity) -> list[Run | None]:
        drifts, found = DRIFTS_IN_TURNS if self.in_turns else DRIFTS, list[Run | None]()
        for result in (self.before, self.after):
            row = result.rows.get(identity, {})
            drift = drifts.get(
                "cpu" if self.is_cpu else str(row.get("timer")), drifts["wall clock"]
            )
            is_ok = row.get("status") == "ok"
            found.append(Run(row["time_s"], result.samples_s[identity], drift) if is_ok else None)
        return found

    def change(self, old: Run, new: Run) -> Change:
        if not self.in_turns:
            return Change.between(old, new, self.machine_ratio)
        return (Change.at_their_fastest if self.is_cpu else Change.in_turns)(old, new)


def judged(
    pair: Pair,
    old: FilePath,
    new: FilePath,
    share: float,
    gate: str | None,
    force: bool,
    strict: bool,
) -> Report:
    before, after, _ = pair
    origins = {i: row.get("origin") for result in (before, after) for i, row in result.rows.items()}
    default = "user" if "user" in origins.values() else "all"
    gate = gate or default
    gated = [identity for identity in origins if gate in ("all", origins[identity])]
    if all(
        r.rows.get(i, {}).get("status", "skipped") == "skipped"
        for r in (before, after)
        for i in gated
    ):
        raise InputError(
            f"{old}: no timed benchmark to hold {new} to; run bench again, or change --gate"
        )
    mismatches = list(_mismatches(before, after, gated))
    if mismatches and not force:
        raise InputError(
            f"{old} and {new} differ in {mismatches[0]}; measure both alike, or pass --force"
        )
    rows = [_row(identity, pair, share) | {"gated": identity in gated} for identity in origins]
    failed = [row for row in rows if row["gated"] and row["verdict"] in _FAILING]
    unsure = [row for row in rows if row["gated"] and row["verdict"] == "inconclusive"]
    varying = [key for key in IDENTITY if key == "impl" or len({row[key] for row in rows}) > 1]
    figures = ("verdict", "old_time_s", "new_time_s", "time_change", "low_change", "high_change")
    changed = [
        f"{key} changed from {before.environment.get(key)} to {after.environment.get(key)}"
        for key in _VERSIONS
        if before.environment.get(key) != after.environment.get(key)
    ]
    return Report(
        "compare",
        {
            "device": str(after.environment.get("device")),
            "threshold": share,
            "gate": gate,
            "regressions": len(failed),
            "inconclusive": len(unsure),
        },
        list(rows),
        _verdict(rows, bool(failed or (strict and unsure)), share, pair.in_turns),
        View(
            f"{new} against {old}",
            columns=(*varying, *figures),
            labels=len(varying),
            chart=change_chart(
                (_bar(r, varying) for r in rows if r["time_change"] is not None), "%"
            ),
            notes=changed
            + ["Only your own functions can fail this; --gate all adds the rest."]
            * (len(gated) < len(rows)),
        ),
        warnings=[f"The two differ in {mismatch}." for mismatch in mismatches],
        explanation=[line for identity in origins for line in _working(identity, pair)],
        failures=[_failure(row) for row in failed + unsure * strict],
    )


def _mismatches(before: SavedResult, after: SavedResult, gated: list[Identity]) -> Iterator[str]:
    pairs = {"device": (before.environment.get("device"), after.environment.get("device"))}
    pairs |= {
        f"{key} mode": (before.summary.get(key), after.summary.get(key))
        for key in ("cache", "load")
    }
    for identity in gated:
        first, second = (result.rows.get(identity, {}).get("timer") for result in (before, after))
        if first and second:
            pairs[f"the timer of {identity[-1]}"] = (first, second)
    yield from (
        f"{name} ({first} against {second})"
        for name, (first, second) in pairs.items()
        if first != second
    )


def _row(identity: Identity, pair: Pair, threshold: float) -> Row:
    (old, new), before, latest = pair.runs(identity), pair.before, pair.after.rows.get(identity, {})
    change = pair.change(old, new) if old and new else None
    if change:
        verdict = change.verdict(threshold)
    elif latest.get("status") in ("wrong", "error"):
        verdict = "broken"
    else:
        is_gone = old or (not latest and before.rows[identity]["status"] != "skipped")
        verdict = "vanished" if is_gone else "new" if new else "skipped"
    return {
        **dict(zip(IDENTITY, identity, strict=True)),
        "verdict": verdict,
        "old_time_s": old.time_s if old else None,
        "new_time_s": new.time_s if new else None,
        **dict(
            zip(("time_change", "low_change", "high_change"), change or (None,) * 3, strict=True)
        ),
        "reason": str(latest["reason"]) if latest.get("reason") else None,
    }


def _bar(row: Row, naming: list[str]) -> ChangeBar:
    change, low, high = (100 * row[f"{key}_change"] for key in ("time", "low", "high"))
    name = " ".join(row[key] for key in sorted(naming, key=lambda key: key != "impl"))
    return ChangeBar(
        name, row["verdict"], row["old_time_s"], row["new_time_s"], change, (low, high)
    )


def _failure(row: Row) -> str:
    label = display.op_sizes(" ".join(row[key] for key in IDENTITY if row[key]))
    if row["verdict"] == "slower":
        return f"{label} is {row['time_change']:.1%} slower"
    if row["verdict"] == "inconclusive":
        return (
            f"{label} is inconclusive, from {row['low_change']:+.1%} to {row['high_change']:+.1%}"
        )
    state = "has vanished" if row["verdict"] == "vanished" else "is broken"
    return f"{label} {state}" + (f": {row['reason']}" if row["reason"] else "")


def _working(identity: Identity, pair: Pair) -> Iterator[str]:
    old, new = pair.runs(identity)
    if not (old and new):
        return
    label = display.op_sizes(" ".join(identity))
    if pair.in_turns:
        yield (
            f"{label}: the {'fastest' if pair.is_cpu else 'median ratio'} of {len(new.samples_s)} "
            f"rounds, give or take {DEVIATIONS} × its error, with {new.drift_share:.2%} for each "
            "process's own drift"
        )
        return
    errors = " and ".join(
        f"{run.error:.2%} (samples {median_error(run.samples_s):.2%})" for run in (old, new)
    )
    moved = f"; unchanged work moved by {display.times(pair.machine_ratio)}"
    yield (
        f"{label}: {display.seconds(new.time_s)} / {display.seconds(old.time_s)}, give or take "
        f"{DEVIATIONS} × the combined errors of {errors}, drift between runs included"
        + moved
        * (pair.machine_ratio != 1)
    )


def _verdict(rows: list[Row], fails: bool, threshold: float, in_turns: bool) -> str:
    gated = [row for row in rows if row["gated"]]
    counts = Counter(row["verdict"] for row in gated)
    tally = display.listing(f"{count} {verdict}" for verdict, count in counts.most_common())
    if fails:
        return f"This fails, with {tally}; the threshold is {display.percent(threshold)}."
    if not (unsure := [row for row in gated if row["verdict"] == "inconclusive"]):
        return f"No regression past {display.percent(threshold)}: {tally}."
    worst = max(unsure, key=lambda row: row["high_change"])
    remedy = "a larger --threshold or a quieter machine" if in_turns else "`compare OLD.py NEW.py`"
    return (
        f"It cannot tell, with {tally}: {worst['impl']} changed by {worst['time_change']:+.1%}, "
        f"and perhaps {worst['high_change']:+.1%}; {remedy} is sharper, and --strict fails this."
    )
