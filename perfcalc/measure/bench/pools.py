"""Gives each file of a job to a host of its own, and matches up the cases that they share."""

import itertools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from perfcalc import display
from perfcalc.errors import InputError, quoted, suggest
from perfcalc.files import note_input
from perfcalc.measure.bench.harness import Assignment
from perfcalc.measure.bench.hosts import DEFAULT_TIMEOUT_S, JobHost, Worker
from perfcalc.measure.bench.records import Job, Measured, Outcome, Plan
from perfcalc.measure.bench.targets import Selection, file_of
from perfcalc.report.saved import USER
from perfcalc.workloads.readers.python_file import existing_file

POOL_SIZE = 4
"""At most this many workers run at once: each holds torch, and a context on the device."""


class TimingRound(NamedTuple):
    """The contenders of one case, which are timed in turns."""

    measured: Measured
    entries: list[Assignment]


def hosts_for(job: Job, timeout_s: float | None) -> list[JobHost]:
    """Functions that were handed over stay in this process. Ops join the first host."""
    own: dict[Path | None, list[Selection]] = {}
    places = [file_of(each, job.folder) for each in job.selections]
    has_functions = any(each.is_function for each in job.selections)
    first = None if has_functions else next(filter(None, places), None)
    own[first] = []
    for selection, path in zip(job.selections, places, strict=True):
        own.setdefault(path or first, []).append(selection)
        if path:
            note_input(path)
        if selection.reference:
            note_input(existing_file(selection.reference, job.folder))
    # A caller that has set torch up keeps its settings, and need not wait for a second import.
    stays = has_functions or (timeout_s is None and "torch" in sys.modules)
    return [
        (JobHost if stays and path is None else Worker)(
            job._replace(selections=selections, listed=job.listed if path == first else []),
            timeout_s or DEFAULT_TIMEOUT_S,
        )
        for path, selections in own.items()
    ]


@contextmanager
def planned(hosts: list[JobHost]) -> Iterator[list[Plan]]:
    """Every host's plan comes first, so that bad input is refused before anything is timed."""
    try:
        plans: list[Plan] = []
        for number, host in enumerate(hosts):
            for later in hosts[number : number + POOL_SIZE]:
                later.launch()
            plans.append(host.start())
            for each in hosts:
                each.job = each.job._replace(free_bytes=plans[0].device.free_bytes)
            if number >= POOL_SIZE:
                host.stop()
        known = [name for plan in plans for name in plan.known]
        if unknown := next((name for name in hosts[0].job.named if name not in known), None):
            fix = suggest(unknown, known)
            raise InputError(f"--impl: unknown contender {quoted(unknown)}; {fix}")
        yield plans
    finally:
        for host in hosts:
            host.stop()


def lined_up(
    hosts: list[JobHost], plans: list[Plan]
) -> tuple[list[Measured], list[list[TimingRound]]]:
    """Returns each case once, and the timing rounds of each pool of workers.

    A contender runs in the first host that has it.
    """
    cases: dict[object, Measured] = {}
    pools: dict[int, dict[object, TimingRound]] = {}
    for place, (host, plan) in enumerate(zip(hosts, plans, strict=True)):
        rounds = pools.setdefault(place // POOL_SIZE, {})
        for number, case in enumerate(plan.cases):
            measured = cases.setdefault(case.identity, Measured(case, []))
            taken = {each.contender.name: each.contender for each in measured.outcomes}
            for contender in case.contenders:
                if contender.name not in taken:
                    measured.outcomes.append(outcome := Outcome(contender))
                    turn = rounds.setdefault(case.identity, TimingRound(measured, []))
                    turn.entries.append(Assignment(host, number, outcome))
                elif taken[contender.name].source != contender.source:
                    raise InputError(
                        f"{contender.name}: that name is taken; give one another with name=, or "
                        "use `perfcalc compare OLD.py NEW.py`"
                    )
            measured.outcomes.sort(key=lambda each: each.contender.origin != USER)
    return list(cases.values()), [list(rounds.values()) for rounds in pools.values()]


def in_order(
    pools: list[list[TimingRound]], progress: Callable[[str, str], None]
) -> Iterator[tuple[list[Assignment], Callable[[str], None]]]:
    """Yields each timing round with a function that shows its progress.

    A pool's workers end before the next pool's start.
    """
    numbers, total = itertools.count(1), sum(map(len, pools))
    for pool in pools:
        for (case, _), entries in pool:
            label = f"{case.op} {display.op_sizes(case.shape)} {case.dtype.name}"
            yield entries, partial(progress, f"[{next(numbers)}/{total}] {label}")
        for host in {entry.host for turn in pool for entry in turn.entries}:
            host.stop()
