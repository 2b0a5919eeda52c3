"""`compare` of two profiler traces: which ops changed, and whether the step got slower."""

import math
import statistics
from collections import defaultdict
from itertools import dropwhile
from typing import NamedTuple

from perfcalc import display
from perfcalc.api.common.step_view import SHOWN_ROWS, digest
from perfcalc.api.compare.chart import ChangeBar, change_chart
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.hardware import fitted
from perfcalc.models.change import DRIFTS, Change, Run
from perfcalc.models.step.idle import IdleAnalysis
from perfcalc.models.step.replay import Replay
from perfcalc.models.totals import largest_first
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.trace import read_ranks
from perfcalc.workloads.workload import OpCall

_NAMING = ("name", "op", "shape", "dtype", "phase")
_MORE_CALLS, _LONGEST_NAME = 1.5, 100
_HOST_NOISE = 0.1
"""The host's part of a step is only estimated, so a smaller change in it is not named."""
Times = dict[tuple[object, ...], list[float]]


class _Side(NamedTuple):
    times: Times
    steps: int
    """The steps of all ranks together, so that a total is that of one step on one rank."""
    device: str | None
    warnings: list[str]
    is_marked: bool
    step_s: float | None

    @property
    def calls_a_step(self) -> float:
        return sum(map(len, self.times.values())) / self.steps


def compare_traces(
    old: FilePath, new: FilePath, threshold: float, force: bool, strict: bool
) -> Report:
    """Only the total can fail: a good change makes ops vanish, and others appear."""
    before, after = traces = _read(old), _read(new)
    mismatch = f"device ({before.device} against {after.device})" * (before.device != after.device)
    if mismatch and not force:
        raise InputError(f"{old} and {new} differ in {mismatch}; pass --force to compare them")
    steps, times = [each.steps for each in traces], [each.times for each in traces]
    rows: list[Row] = [
        dict(zip(_NAMING, key, strict=True)) | _row([t.get(key) for t in times], steps, threshold)
        for key in times[0] | times[1]
    ]
    rows.sort(key=lambda row: -abs(row["total_change_s"]))
    old_s, new_s = (sum(row[f"{side}_total_time_s"] for row in rows) for side in ("old", "new"))
    drift = DRIFTS["profiler"]
    change = Change.between(Run(old_s, [old_s], drift), Run(new_s, [new_s], drift))
    fewer, more = sorted(each.calls_a_step for each in traces)
    is_uneven = before.is_marked != after.is_marked and more > _MORE_CALLS * fewer
    verdict = "inconclusive" if is_uneven else change.verdict(threshold)
    is_slower, is_unsure = verdict == "slower", verdict == "inconclusive"
    doubt = (
        f"{new if before.is_marked else old} marks no steps and is taken as one, but the two "
        "differ much in their ops, so this is inconclusive; profile both with a schedule."
    )
    fails = is_slower or (strict and is_unsure)
    moved = f"from {display.seconds(old_s)} to {display.seconds(new_s)} ({change.share:+.1%})"
    totals = {"old_total_time_s": old_s, "new_total_time_s": new_s, "time_change": change.share}
    waits = "" if is_uneven else _on_the_clock(before.step_s, after.step_s, new_s - old_s)
    notes = [f"Times are for one step, of {steps[0]} and {steps[1]}."] * (steps != [1, 1])
    if len(rows) > SHOWN_ROWS:
        notes.append(f"{len(rows) - SHOWN_ROWS:,} more rows changed less; --format csv has them.")
    return Report(
        "compare",
        {
            "device": after.device,
            "threshold": threshold,
            "regressions": int(is_slower),
            "inconclusive": int(is_unsure),
            **totals,
            "old_step_s": before.step_s,
            "new_step_s": after.step_s,
        },
        list(rows),
        f"{'This fails: the' if fails else 'The'} kernels' time goes {moved}; "
        f"{_main_cause(rows, new_s - old_s)} changes most.{waits}",
        View(
            f"{new} against {old}",
            columns=("name", "verdict", "old_total_time_s", "new_total_time_s", "total_change_s"),
            notes=notes,
            digest=digest(rows, "name"),
            chart=change_chart(map(_bar, rows), "ms"),
        ),
        warnings=[f"The two differ in {mismatch}."] * bool(mismatch)
        + [doubt] * is_uneven
        + before.warnings
        + after.warnings,
        failures=[f"the kernels' time goes {moved}"] * fails,
    )


def _main_cause(rows: list[Row], change_s: float) -> str:
    """Names a row of the op whose shapes together moved furthest in the total's direction."""
    sign = math.copysign(1, change_s)
    op, *_ = largest_first((row["op"], sign * row["total_change_s"]) for row in rows)
    main = max((x for x in rows if x["op"] == op), key=lambda row: sign * row["total_change_s"])
    name = str(digest([main], "name")[0]["name"])
    return display.shortened(display.op_sizes(name), _LONGEST_NAME)


def _on_the_clock(old_s: float | None, new_s: float | None, kernels_change_s: float) -> str:
    if not (old_s and new_s) or abs(new_s - old_s - kernels_change_s) < _HOST_NOISE * old_s:
        return ""
    return (
        f" With the GPU's waits, a step goes from {display.seconds(old_s)} to "
        f"{display.seconds(new_s)}; `perfcalc trace --by idle` says why it waits."
    )


def _read(path: FilePath) -> _Side:
    times, names = defaultdict(list), dict[object, tuple[object, ...]]()
    steps, device, warnings, is_marked = 0, None, list[str](), True
    replays_s = []
    for rank in read_ranks(path):
        replay = Replay.of(IdleAnalysis(rank, fitted.profiler_cost()))
        replays_s.append(replay.uncured_s if replay else 0)
        steps, device = steps + (len(rank.host.steps) or 1), rank.timeline.card.name
        warnings += rank.timeline.warnings
        whole = {step.number for step in rank.host.steps}
        is_marked &= bool(whole)
        for call in _in_steps(rank.calls, whole) if whole else rank.calls:
            if call.identity not in names:
                names[call.identity] = tuple(map(call.record.get, _NAMING))
            times[names[call.identity]].append(max(call.time_s or 0, 1e-12))
    step_s = sum(replays_s) / steps if all(replays_s) else None
    return _Side(times, steps, device, list(dict.fromkeys(warnings)), is_marked, step_s)


def _in_steps(calls: list[OpCall], steps: set[int]) -> list[OpCall]:
    """Leaves out the calls before the first of these steps, and those of any other step."""
    later = dropwhile(lambda call: call.step not in steps, calls)
    return [call for call in later if call.step is None or call.step in steps]


def _row(times_s: list[list[float] | None], steps: list[int], threshold: float) -> Row:
    row, runs = Row(), []
    for side, own, count in zip(("old", "new"), times_s, steps, strict=True):
        row[f"{side}_calls"] = len(own or ()) / count
        row[f"{side}_time_s"] = statistics.fmean(own) if own else None
        row[f"{side}_total_time_s"] = sum(own or ()) / count
        runs += [Run(sum(own) / count, own, DRIFTS["profiler"])] if own else []
    change = Change.between(runs[0], runs[1]) if len(runs) == 2 else None
    return row | {
        "verdict": change.verdict(threshold) if change else "new" if times_s[1] else "vanished",
        "time_change": change and change.share,
        "low_change": change and change.low,
        "high_change": change and change.high,
        "total_change_s": row["new_total_time_s"] - row["old_total_time_s"],
    }


def _bar(row: Row) -> ChangeBar:
    old_s, new_s = row["old_total_time_s"], row["new_total_time_s"]
    low, high = (1e3 * old_s * (row[f"{end}_change"] or 0) for end in ("low", "high"))
    name = f"{row['phase']}: " * (row["phase"] not in (None, "forward")) + row["name"]
    noise = (low, high) if old_s and new_s else None
    return ChangeBar(name, row["verdict"], old_s, new_s, 1e3 * (new_s - old_s), noise)
