"""`perfcalc check`: the checks of `bench` with no timing, on edge sizes too."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from perfcalc import display, units
from perfcalc.api.bench.command import names_of, seed_of, timeout_of
from perfcalc.api.common.device_checks import need_torch, progress_printer
from perfcalc.api.common.inputs import Chips, one_chip
from perfcalc.errors import INTERRUPTED, InputError, UnavailableError
from perfcalc.measure.bench.harness import run_case
from perfcalc.measure.bench.marks import Limits, benchmark, benchmarks_of
from perfcalc.measure.bench.pools import hosts_for, in_order, lined_up, planned
from perfcalc.measure.bench.records import NOT_REACHED, DeviceFacts, Job, Measured
from perfcalc.measure.bench.targets import Word, parse_selections
from perfcalc.measure.inspecting.targets import compile_target
from perfcalc.report.columns import Row
from perfcalc.report.report import CheckError, Report, View
from perfcalc.workloads.readers.words import split_ops

_WORST_FIRST = ("wrong", "error", "ok", "skipped")


def check(
    *target: Word,
    op: str | None = None,
    inputs: Any = None,
    reference: Any = None,
    rtol: Limits = None,
    atol: Limits = None,
    dtype: str | Iterable[str] | None = None,
    impl: str | Iterable[str] | None = None,
    device: str | None = None,
    chip: Chips = "h100",
    backward: bool = False,
    strict: bool = False,
    seed: int | str | None = None,
    timeout: units.Quantity | None = None,
    quiet: bool = True,
) -> Report:
    """A row per function and size. If one fails, an `AssertionError` says how, with a `report`.

    `target` is as for `bench`. A function that is not marked takes the arguments of `benchmark`
    from here. Sizes that are given after a target stay as they are; the others are varied.
    With a file as the target, `reference` is the file of a KernelBench or GPU MODE problem.
    """
    __tracebackhide__ = True
    problem = reference if isinstance(reference, str | Path) else None
    reference = None if problem else reference
    marks = {"inputs": inputs, "reference": reference, "rtol": rtol, "atol": atol}
    selections = parse_selections(_marked(list(target), op, marks), problem)
    dtypes, named = names_of(dtype, impl)
    job = Job(selections, [], dtypes, named, device, Path.cwd())
    job = job._replace(backward=backward, with_peers=False, checks_only=True, is_strict=strict)
    job = job._replace(target=compile_target(one_chip(chip)), seed=seed_of(seed))
    timeout_s = timeout_of(timeout)
    need_torch("checking")
    with planned(hosts := hosts_for(job, timeout_s)) as plans:
        measured, pools = lined_up(hosts, plans)
        fatal: set[str] = set()
        with suppress(KeyboardInterrupt):
            for entries, tell in in_order(pools, progress_printer(quiet)):
                for *_, outcome in entries:
                    if outcome.contender.name in fatal:  # each hang would cost a whole timeout
                        outcome.reason = "it took its worker down at other sizes"
                run_case(entries, None, tell)
                fatal |= {each.contender.name for *_, each in entries if each.is_fatal}
    report = _report(measured, plans[0].device, job.seed)
    if report.failures:
        raise CheckError(report)
    return report


def _marked(words: list[Word], op: str | None, marks: dict[str, Any]) -> list[Word]:
    """`check(fn, "gelu")` is `check(fn, op="gelu")`."""
    function, rest = words[0] if words else None, words[1:]
    is_bare = callable(function) and not benchmarks_of(function)
    if is_bare and op is marks["inputs"] is None and rest and split_ops(str(rest[0]))[0][0]:
        op = str(rest.pop(0))
    if op is None and all(value is None for value in marks.values()):
        if is_bare:
            raise InputError(
                'check: say what it computes, with op="gelu" or inputs= and reference='
            )
        return words
    if not callable(function):
        raise InputError("check: op=, inputs= and the like describe a function; give one first")
    name = getattr(function, "__name__", type(function).__name__)
    return [benchmark(op, name=name, **marks)(partial(function)), *rest]


def _report(measured: list[Measured], device: DeviceFacts, seed: int) -> Report:
    rows: list[Row] = [
        {
            **{"op": case.op, "impl": outcome.contender.name, "dtype": case.dtype.name},
            **{"shape": case.shape, "edge": case.is_edge, "origin": outcome.contender.origin},
            **{"status": outcome.status, "reason": outcome.reason},
            **{"max_error": outcome.checked.max_error, "rms_error": outcome.checked.rms_error},
        }
        for case, outcomes in measured
        for outcome in outcomes
    ]
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in sorted(rows, key=lambda row: row["edge"]):
        groups.setdefault((row["impl"], row["op"], row["dtype"]), []).append(row)
    digest = [_digest(own) for own in groups.values()]
    failed = [each for each in digest if each["status"] != "ok"]
    fates: dict[str, dict[str, None]] = {}
    for each in failed:
        fate = "could not be checked" if each["status"] == "skipped" else "failed"
        fates.setdefault(fate, {})[each["impl"]] = None
    was_interrupted = any(row["reason"] == NOT_REACHED for row in rows)
    warnings = [
        warning for case, _ in measured for warning in case.warnings if "FLOPs" not in warning
    ]
    warnings += [
        f"{outcome.contender.name}: {outcome.checked.warning}."
        for case, outcomes in measured
        for outcome in outcomes
        if outcome.checked.warning and not case.is_edge
    ]
    warnings += [
        f"{outcome.contender.name} is silently wrong {outcome.checked.awkward_fault}. Handle such "
        "inputs, or refuse them by raising; --strict makes this a failure."
        for _, outcomes in measured
        for outcome in outcomes
        if outcome.checked.awkward_fault
    ]
    warnings += device.warnings
    if device.kind == "cpu":
        warnings.append("On a CPU, Triton kernels are interpreted, which shows no race.")
    passed = sum(row["status"] == "ok" for row in rows)
    outlook = "the rest were not reached" if was_interrupted else "`perfcalc bench` gives the speed"
    return Report(
        "check",
        {"device": device.name, "cases": len(rows), "passed": passed, "seed": seed},
        list(rows),
        " ".join(f"{display.listing(names)} {what}." for what, names in fates.items())
        or f"Right in {display.counted(passed, 'case')}; {outlook}.",
        View(
            f"Checks on {device.name}",
            columns=("impl", "op", "dtype", "status", "passed", "cases"),
            notes=[note for own in groups.values() for note in _problems(own)],
            digest=digest,
        ),
        warnings=list(dict.fromkeys(warnings)),
        failures=[
            next(_problems(groups[each["impl"], each["of"], each["dtype"]]))
            + f" (--seed {seed} repeats it)" * (each["status"] == "wrong")
            for each in failed
        ]
        + ["interrupted"] * was_interrupted,
        failure_status=INTERRUPTED
        if was_interrupted
        else UnavailableError.exit_status
        if failed and "failed" not in fates
        else 1,
        environment=device.environment,
    )


def _digest(own: list[Row]) -> Row:
    counts, first = Counter(row["status"] for row in own), own[0]
    return first | {
        "of": first["op"],
        "op": None if first["op"] == first["impl"] else first["op"],
        "status": min(counts, key=_WORST_FIRST.index),
        "passed": counts["ok"],
        "cases": len(own),
    }


def _problems(own: list[Row]) -> Iterator[str]:
    """Yields the first problem of each status, the worst status first."""
    for status in (each for each in _WORST_FIRST if each != "ok"):
        if found := [row for row in own if row["status"] == status]:
            row, more = found[0], f", and {len(found) - 1} more" * (len(found) > 1)
            sizes = display.op_sizes(f"{row['shape']} {row['dtype']}".strip())
            yield f"{row['impl']} at {sizes}{more}: {status}, {row['reason']}"
