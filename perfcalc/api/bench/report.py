"""The report of `bench`."""

from collections import defaultdict
from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.bench.chart import bench_chart
from perfcalc.errors import INTERRUPTED, UnavailableError
from perfcalc.measure.bench.nsight import METRICS
from perfcalc.measure.bench.records import NOT_REACHED, Measured
from perfcalc.measure.bench.scorer import Scorer
from perfcalc.models.totals import add_shares
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.report.saved import (
    IDENTITY,
    LIBRARY,
    PERFCALC,
    UPPER_LIMIT,
    USER,
    WHOLE_TENSORS,
    Identity,
    identity_of,
)
from perfcalc.workloads.workload import OPTIONS

_LEVEL = 0.99
_CASE = tuple(key for key in IDENTITY if key != "impl")
_DIAGNOSIS = ("limit", "kernels", "registers", "spilled_bytes", "smem_bytes", "occupancy", "waves")
_SOURCES = (
    ("flops_source", "counted", "the FLOPs were counted from the reference"),
    ("bytes_source", WHOLE_TENSORS, "the bytes are the sizes of the inputs and outputs"),
    (
        "bytes_source",
        UPPER_LIMIT,
        "the bytes are an upper limit, and so are the bandwidth and its shares; bytes= sets them",
    ),
)
_OF_SEVERAL = ("time_s", "fraction_of_ceiling", "speedup")
_TOO_NOISY = 0.25
_TIMED_TRITONS = ("3.6",)


def build_report(
    measured: list[Measured],
    scorer: Scorer,
    warnings: list[str],
    are_named: bool,
    seed: int,
) -> Report:
    rows, samples = [], []
    has_counters = any(outcome.counters for each in measured for outcome in each.outcomes)
    for each in measured:
        for outcome in each.outcomes:
            rows.append(row := scorer.row(each, outcome))
            if has_counters:
                row |= dict.fromkeys(METRICS) | dict(outcome.counters or {})
            if outcome.timing and outcome.time_s:
                taken = {"calls": outcome.timing.calls, "times_s": outcome.timing.samples_s}
                samples.append({key: row[key] for key in (*IDENTITY, *OPTIONS)} | taken)
    _add_shares(rows)
    named = [dict(zip(IDENTITY, identity_of(row), strict=True)) for row in rows]
    varying = [key for key in _CASE if len({each[key] for each in named}) > 1]
    shared = " ".join(named[0][key] for key in _CASE if key not in varying).strip()
    options = [key for key in OPTIONS if len({row[key] for row in rows} - {None}) > 1]
    problems = [row for row in rows if row["status"] != "ok"]
    failed = [r for r in problems if r["status"] != "skipped" or are_named or r["origin"] == USER]
    was_interrupted = any(row["reason"] == NOT_REACHED for row in problems)
    status = (
        1 if any(row["status"] != "skipped" for row in failed) else UnavailableError.exit_status
    )
    summary, mode = _summary(measured, scorer), scorer.mode
    modes = "".join(f", {name}" for name, is_on in zip(mode._fields, mode, strict=True) if is_on)
    columns = (*varying, *options, "impl", *_columns(measured, rows, scorer), "share")
    digest, labels = None, len(varying) + len(options) + 1
    if len({row["impl"] for row in rows if row["origin"] == USER}) > 1:
        status_key = ["status"] * any(row["status"] != "ok" for row in failed)
        labels, columns = (
            1,
            ("impl", *(key for key in varying if key != "op"), *status_key, *_OF_SEVERAL),
        )
        # With several ops, the peers show only in the speed-ups.
        digest = [
            r
            for r in rows
            if r["origin"] == USER or r in failed or (r["time_s"] and "op" not in varying)
        ]
    return Report(
        "bench",
        summary,
        list(rows),
        _verdict(rows, varying),
        View(
            f"{'Benchmarks ' * ('op' in varying)}{display.op_sizes(shared)} on "
            f"{scorer.device.name}{modes}",
            summary=[key for key in summary if key.endswith("_per_s")],
            columns=columns,
            digest=digest,
            labels=labels,
            notes=list(dict.fromkeys(_notes(measured, digest or rows, varying))),
            chart=bench_chart(rows, scorer),
        ),
        warnings=list(dict.fromkeys([*warnings, *_warnings(measured, rows, scorer)])),
        explanation=list(_working(measured, scorer)),
        failures=[
            _problem(row, varying) + f" (--seed {seed} repeats it)" * (row["status"] == "wrong")
            for row in failed
            if row["reason"] != NOT_REACHED
        ]
        + ["interrupted"] * was_interrupted,
        failure_status=INTERRUPTED if was_interrupted else status if failed else 1,
        environment=scorer.device.environment,
        samples=samples,
    )


def _add_shares(rows: list[Row]) -> None:
    """Adds each row's share of a list's time. An op counts once, with its fastest contender."""
    fastest: dict[Identity, Row] = {}
    for row in rows:
        row["share"] = None
    listed = (row for row in rows if row["calls"] and row["status"] == "ok")
    for row in sorted(listed, key=lambda row: row["time_s"]):
        fastest.setdefault(identity_of(row)[:-1], row)
    add_shares(list(fastest.values()), "time_s")


def _summary(measured: list[Measured], scorer: Scorer) -> Row:
    matrix = {each.case.dtype: each.case for each in measured if each.case.unit == "matrix"}
    only = next(iter(matrix.values())) if len(matrix) == 1 else None
    return {
        "device": scorer.device.name,
        "chip": scorer.chip.name if scorer.chip else None,
        "cache": "warm" if scorer.mode.warm else "cold",
        "load": "sustained" if scorer.mode.sustained else "burst",
        "peak_bytes_per_s": scorer.peak_bytes_per_s,
        "ceiling_bytes_per_s": scorer.bandwidth.rate,
        "peak_flops_per_s": scorer.peak_flops_per_s(only) if only else None,
        "ceiling_flops_per_s": scorer.ceiling_flops_per_s(only) if only else None,
        "launch_s": scorer.launch_s,
    }


def _columns(measured: list[Measured], rows: list[Row], scorer: Scorer) -> list[str]:
    is_matrix = {each.case.unit == "matrix" for each in measured}
    has_own = any(row["origin"] == USER for row in rows)
    if len({row["op"] for row in rows}) > 2 and not has_own:  # long labels leave room for few
        return ["time_s", "estimate_s", "fraction_of_ceiling", "speedup", *METRICS]
    return [
        *["status"] * any(row["status"] != "ok" for row in rows),
        *("time_s", "noise", "estimate_s"),
        *["bytes_per_s"] * (False in is_matrix or any(row["limit"] == "memory" for row in rows)),
        *["flops_per_s"] * (True in is_matrix),
        *("fraction_of_ceiling", "fraction_of_peak"),
        *(("speedup", "host_s", *_DIAGNOSIS) if has_own else ()),
        *(("clock_hz", "power_w") if scorer.mode.sustained else ()),
        *METRICS,
    ]


def _label(row: Row, varying: list[str]) -> str:
    named = dict(zip(IDENTITY, identity_of(row), strict=True))
    return display.op_sizes(
        " ".join(dict.fromkeys(filter(None, map(named.get, (*varying, "impl")))))
    )


def _problem(row: Row, varying: list[str]) -> str:
    return f"{_label(row, varying)}: {row['status']}, {row['reason']}"


def _notes(measured: list[Measured], rows: list[Row], varying: list[str]) -> Iterator[str]:
    for key, source, text in _SOURCES:
        if names := dict.fromkeys(c.op for c, _ in measured if source in getattr(c, key)):
            yield f"{display.listing(names)}: {text}."
    for row in (row for row in rows if row["status"] != "ok"):
        yield _problem(row, [] if row["status"] == "skipped" else varying)
    own, advised = (
        [row for row in rows if row["origin"] == USER and row["advice"]],
        defaultdict(list),
    )
    for row in own if len(own) > 1 else ():
        advised[row["advice"]].append(
            _label(row, varying) if sum(r["impl"] == row["impl"] for r in own) > 1 else row["impl"]
        )
    yield from (f"{display.listing(names)}: {advice}." for advice, names in advised.items())


def _warnings(measured: list[Measured], rows: list[Row], scorer: Scorer) -> Iterator[str]:
    device = scorer.device
    yield from device.warnings
    if device.kind == "cpu":
        yield "These are CPU times, and say nothing about any GPU."
    elif scorer.chip is None:
        yield f"No spec matches {device.name}, so there is no peak; pass --chip FILE."
    if device.kind != "cpu" and not device.is_nvidia:
        yield "This device is timed by the wall clock, host included. That path is untested."
    if any(row["origin"] == PERFCALC and row["time_s"] for row in rows):
        yield from _untimed_triton(device.environment.get("triton"))
    for each in measured:
        yield from each.case.warnings
        for outcome in each.outcomes:
            if warning := outcome.checked.warning:
                yield f"{outcome.contender.name}: {warning}."
            if outcome.timing and (reason := outcome.timing.fallback_reason):
                yield f"{outcome.contender.name} is timed by wall clock, host included: {reason}."
    if noisy := dict.fromkeys(row["impl"] for row in rows if (row["noise"] or 0) > _TOO_NOISY):
        yield f"The times of {display.listing(noisy)} vary too much to judge; is the machine busy?"
    if not scorer.mode.sustained:
        for row in (row for row in rows if row["throttled"]):
            yield f"{row['op']} hit its {row['throttled']}; rest the GPU or use --sustained."
    if device.kind != "cpu" and not scorer.mode.warm:
        for row in (row for row in rows if row["bytes_source"] != UPPER_LIMIT):
            if not row["fraction_of_peak"] and (row["fraction_of_ceiling"] or 0) > 1.25:
                yield f"{row['impl']} is far over the ceiling: suspect its counts or its timing."


def _untimed_triton(version: str | None) -> Iterator[str]:
    if version and ".".join(version.split(".")[:2]) not in _TIMED_TRITONS:
        yield (
            f"perfcalc's kernels were timed with Triton {display.listing(_TIMED_TRITONS)}, and "
            f"this is {version}, where they may be slower."
        )


def _working(measured: list[Measured], scorer: Scorer) -> Iterator[str]:
    yield f"ceiling = {display.bandwidth(scorer.bandwidth.rate)}, by {scorer.bandwidth.kernel}"
    for dtype, ceiling in scorer.ceilings.matmuls.items():
        if ceiling:
            yield f"{dtype.name} ceiling = {display.rate(ceiling.rate)}, by {ceiling.kernel}"
    yield f"an empty launch = {display.seconds(scorer.launch_s)}"
    for each in measured:
        case = each.case
        work = f", {display.flops(case.flops)}" if case.flops else ""
        label = display.op_sizes(f"{case.op} {case.shape} {case.dtype.name}")
        yield f"{label}: {display.size(case.bytes)}{work}"
        for outcome in each.outcomes:
            if (timing := outcome.timing) and outcome.time_s:
                error, allowed = outcome.checked.max_error, outcome.contender.allowed_error
                checked = (
                    ""
                    if error is None
                    else f"; largest error {error:.1e}, of {allowed:.1e} allowed"
                )
                yield (
                    f"  {outcome.contender.name} = {display.seconds(timing.time_s)}, the median of "
                    f"{len(timing.samples_s)} bursts of {timing.calls} ({timing.method}){checked}"
                )
    yield from dict.fromkeys(note for each in measured for note in each.case.notes)


def _verdict(rows: list[Row], varying: list[str]) -> str:
    if broken := [row["impl"] for row in rows if row["status"] in ("wrong", "error")]:
        return f"{display.listing(dict.fromkeys(broken))} failed, so speed is not judged."
    if not (timed := [row for row in rows if row["status"] == "ok"]):
        return "Nothing was timed; the notes above say why."
    # Of the user's functions, or else ours, or else all: the fastest on the largest case.
    own = next(
        filter(None, ([r for r in timed if r["origin"] == o] for o in (USER, PERFCALC))), timed
    )
    raced = [row for row in own if row["origin"] == PERFCALC and row["speedup"]]
    if len({row["op"] for row in raced}) > 1:
        level, last = (
            sum(r["speedup"] >= _LEVEL for r in raced),
            min(raced, key=lambda r: r["speedup"]),
        )
        return (
            f"Ours is level with its best peer, or ahead, in {level} of {len(raced)} cases; its "
            f"worst is {last['op']}, at {display.times(last['speedup'])} that speed."
        )
    row = max(own, key=lambda row: (row["bytes"], -row["time_s"]))
    advice = (
        "no kernel of ours or yours ran beside it" if row["origin"] == LIBRARY else row["advice"]
    )
    peers = (
        f", {display.times(row['speedup'])} the speed of its best peer" if row["speedup"] else ""
    )
    return (
        f"{_label(row, varying)} is {row['limit']}-bound, at "
        f"{display.percent(row['fraction_of_ceiling'])} of the ceiling{peers}; {advice}."
    )
