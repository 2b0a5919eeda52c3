"""Deals a job out to its hosts, a file to each, and lines up the cases that they share."""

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
from perfcalc.measure.bench.harness import Entry
from perfcalc.measure.bench.hosts import DEFAULT_TIMEOUT_S, Host, Worker
from perfcalc.measure.bench.records import Job, Measured, Outcome, Plan
from perfcalc.measure.bench.targets import Selection, file_of
from perfcalc.report.saved import USER

TEAM_SIZE = 4
"""Workers at one time: each holds torch, and a context and buffers on the device."""


class Heat(NamedTuple):
    """Contenders for one case that are timed in turns."""

    measured: Measured
    entries: list[Entry]


def hosts_for(job: Job, timeout_s: float | None) -> list[Host]:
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
    # A caller that has set torch up keeps its settings, and need not wait for a second import.
    stays = has_functions or (timeout_s is None and "torch" in sys.modules)
    return [
        (Host if stays and path is None else Worker)(
            job._replace(selections=selections, listed=job.listed if path == first else []),
            timeout_s or DEFAULT_TIMEOUT_S,
        )
        for path, selections in own.items()
    ]


@contextmanager
def planned(hosts: list[Host]) -> Iterator[list[Plan]]:
    """Every host's plan comes first, so that bad input is refused before anything is timed."""
    try:
        plans: list[Plan] = []
        for number, host in enumerate(hosts):
            for later in hosts[number : number + TEAM_SIZE]:
                later.launch()
            plans.append(host.start())
            for each in hosts:
                each.job = each.job._replace(free_bytes=plans[0].device.free_bytes)
            if number >= TEAM_SIZE:
                host.stop()
        known = [name for plan in plans for name in plan.known]
        if unknown := next((name for name in hosts[0].job.named if name not in known), None):
            fix = suggest(unknown, known)
            raise InputError(f"--impl: unknown contender {quoted(unknown)}; {fix}")
        yield plans
    finally:
        for host in hosts:
            host.stop()


def lined_up(hosts: list[Host], plans: list[Plan]) -> tuple[list[Measured], list[list[Heat]]]:
    """Each case once, and each team's heats. A contender runs in the first host that has it."""
    cases: dict[object, Measured] = {}
    teams: dict[int, dict[object, Heat]] = {}
    for place, (host, plan) in enumerate(zip(hosts, plans, strict=True)):
        heats = teams.setdefault(place // TEAM_SIZE, {})
        for number, case in enumerate(plan.cases):
            measured = cases.setdefault(case.identity, Measured(case, []))
            taken = {each.contender.name: each.contender for each in measured.outcomes}
            for entrant in case.entrants:
                if entrant.name not in taken:
                    measured.outcomes.append(outcome := Outcome(entrant))
                    heat = heats.setdefault(case.identity, Heat(measured, []))
                    heat.entries.append(Entry(host, number, outcome))
                elif taken[entrant.name].source != entrant.source:
                    raise InputError(
                        f"{entrant.name}: that name is taken; give one another with name=, or "
                        "use `perfcalc compare OLD.py NEW.py`"
                    )
            measured.outcomes.sort(key=lambda each: each.contender.origin != USER)
    return list(cases.values()), [list(heats.values()) for heats in teams.values()]


def in_order(
    teams: list[list[Heat]], progress: Callable[[str, str], None]
) -> Iterator[tuple[list[Entry], Callable[[str], None]]]:
    """Each heat, with its own line of progress. A team's workers end before the next's start."""
    numbers, total = itertools.count(1), sum(map(len, teams))
    for team in teams:
        for (case, _), entries in team:
            label = f"{case.op} {display.op_sizes(case.shape)} {case.dtype.name}"
            yield entries, partial(progress, f"[{next(numbers)}/{total}] {label}")
        for host in {entry.host for heat in team for entry in heat.entries}:
            host.stop()
