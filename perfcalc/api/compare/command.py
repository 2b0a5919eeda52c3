"""`perfcalc compare`: whether two `bench` results, or two traces, differ by more than noise."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from perfcalc import display, units
from perfcalc.api.common.inputs import refuse_unused
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.models.change import DEVIATIONS, DRIFTS, Change, Run, median_error
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.report.saved import IDENTITY, Identity, SavedResult, read_result
from perfcalc.workloads.readers.trace import is_trace

_THRESHOLD = units.SHARE._replace(example="2% or 0.02", bare=(0, 0.99))
_FAILING = ("slower", "vanished", "broken")
_VERSIONS = ("driver", "cuda", "torch", "triton", "perfcalc")


def compare(
    old: FilePath,
    new: FilePath,
    *,
    threshold: units.Quantity = 0.02,
    gate: str | None = None,
    force: bool = False,
) -> Report:
    """A row per benchmark. A gated one that is slower, broken or gone is a failure."""
    share = units.parse_quantity(threshold, _THRESHOLD, "--threshold", allow_zero=True)
    traces = is_trace(old) + is_trace(new)
    if traces == 1 and all(Path(p).expanduser().is_file() for p in (old, new)):
        raise InputError(f"only one of {old} and {new} is a profiler trace; give two of a kind")
    if traces:
        from perfcalc.api.compare.traces import compare_traces

        refuse_unused("of two traces, only the total time can fail; drop it", gate=gate)
        return compare_traces(old, new, share, force)
    before, after = read_result(old), read_result(new)
    origins = {i: row.get("origin") for result in (before, after) for i, row in result.rows.items()}
    default = "user" if "user" in origins.values() else "all"
    gate = choose(gate or default, ("user", "all"), "--gate")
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
    rows = [
        _row(identity, before, after, share) | {"gated": identity in gated} for identity in origins
    ]
    failed = [row for row in rows if row["gated"] and row["verdict"] in _FAILING]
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
        },
        list(rows),
        _verdict(rows, failed, share),
        View(
            f"{new} against {old}",
            columns=(*varying, *figures),
            labels=len(varying),
            notes=changed
            + ["Only your own functions can fail this; --gate all adds the rest."]
            * (len(gated) < len(rows)),
        ),
        warnings=[f"The two differ in {mismatch}." for mismatch in mismatches],
        explanation=[line for identity in origins for line in _working(identity, before, after)],
        failures=[_failure(row) for row in failed],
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


def _run(result: SavedResult, identity: Identity) -> Run | None:
    if (row := result.rows.get(identity, {})).get("status") != "ok":
        return None
    timer = "cpu" if result.environment.get("device_type") == "cpu" else str(row.get("timer"))
    return Run(row["time_s"], result.samples_s[identity], DRIFTS.get(timer, DRIFTS["wall clock"]))


def _row(identity: Identity, before: SavedResult, after: SavedResult, threshold: float) -> Row:
    old, new, latest = _run(before, identity), _run(after, identity), after.rows.get(identity, {})
    change = Change.between(old, new) if old and new else None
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


def _failure(row: Row) -> str:
    label = display.op_sizes(" ".join(row[key] for key in IDENTITY if row[key]))
    if row["verdict"] == "slower":
        return f"{label} is {row['time_change']:.1%} slower"
    state = "has vanished" if row["verdict"] == "vanished" else "is broken"
    return f"{label} {state}" + (f": {row['reason']}" if row["reason"] else "")


def _working(identity: Identity, before: SavedResult, after: SavedResult) -> Iterator[str]:
    if (old := _run(before, identity)) and (new := _run(after, identity)):
        errors = " and ".join(
            f"{run.error:.2%} (samples {median_error(run.samples_s):.2%})" for run in (old, new)
        )
        yield (
            f"{display.op_sizes(' '.join(identity))}: {display.seconds(new.time_s)} / "
            f"{display.seconds(old.time_s)}, give or take {DEVIATIONS} × the combined errors of "
            f"{errors}, drift between runs included"
        )


def _verdict(rows: list[Row], failed: list[Row], threshold: float) -> str:
    counts = Counter(row["verdict"] for row in rows if row["gated"])
    tally = display.listing(f"{count} {verdict}" for verdict, count in counts.most_common())
    if failed:
        return f"This fails, with {tally}; the threshold is {display.percent(threshold)}."
    unsure = "; longer kernels or a quieter machine would settle the rest" * (
        "inconclusive" in counts
    )
    return f"No regression past {display.percent(threshold)}: {tally}{unsure}."
