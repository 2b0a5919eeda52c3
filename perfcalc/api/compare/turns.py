"""Times two versions of a file in turns, each in a worker of its own, so that drift cancels."""

from collections.abc import Callable

from perfcalc import display
from perfcalc.measure.bench.harness import Assignment, run_case
from perfcalc.measure.bench.pools import hosts_for, lined_up, planned
from perfcalc.measure.bench.records import Job, Measured
from perfcalc.measure.timing.sampling import IN_TURNS
from perfcalc.report.saved import SavedResult, identity_of
from perfcalc.workloads.workload import OPTIONS


def timed_in_turns(
    jobs: list[Job], timeout_s: float | None, progress: Callable[[str, str], None]
) -> list[SavedResult]:
    hosts = [host for job in jobs for host in hosts_for(job, timeout_s)]
    with planned(hosts) as plans:
        sides = [lined_up([host], [plan]) for host, plan in zip(hosts, plans, strict=True)]
        pairs: dict[tuple[object, str], list[Assignment]] = {}
        labels: dict[tuple[object, str], str] = {}
        for (case, _), entries in (turn for _, (pool,) in sides for turn in pool):
            for entry in entries:
                name = entry.outcome.contender.name
                pairs.setdefault((case.identity, name), []).append(entry)
                labels[case.identity, name] = display.op_sizes(
                    f"{name} {case.shape} {case.dtype.name}"
                )
        device = plans[0].device
        for number, (key, entries) in enumerate(pairs.items(), 1):
            progress(f"[{number}/{len(pairs)}] {labels[key]}", "old and new in turns")
            run_case(entries, IN_TURNS[device.kind == "cpu"], lambda _: None)
    return [_as_saved(measured, device.environment) for measured, _ in sides]


def _as_saved(measured: list[Measured], environment: dict[str, object]) -> SavedResult:
    result = SavedResult({}, environment, {}, {})
    for case, outcomes in measured:
        for outcome in outcomes:
            row = {
                **{"op": case.op, "shape": case.shape, "dtype": case.dtype.name},
                **{key: getattr(case.work, key, None) for key in OPTIONS},
                **{"impl": outcome.contender.name, "origin": outcome.contender.origin},
                **{"status": outcome.status, "reason": outcome.reason, "time_s": outcome.time_s},
                "timer": outcome.timing.method if outcome.timing else None,
            }
            result.rows[identity_of(row)] = row
            result.samples_s[identity_of(row)] = outcome.timing.samples_s if outcome.timing else []
    return result
