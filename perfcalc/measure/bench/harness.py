"""Runs one case: checks each contender, times the right ones in turns, and checks what was timed.

The contenders may lie in several workers. One that takes its worker down costs only its own row.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from perfcalc.measure.bench.hosts import JobHost
from perfcalc.measure.bench.records import LostError, Outcome, StepError
from perfcalc.measure.timing.sampling import StopRule, interleave
from perfcalc.report.saved import USER


class Assignment(NamedTuple):
    host: JobHost
    case_number: int
    """The place of the case in its host's plan."""
    outcome: Outcome

    def ask(self, step: str) -> Any:
        name, origin, *_ = self.outcome.contender
        return self.host.ask(step, name, is_users=origin == USER)


def run_case(
    entries: list[Assignment], rule: StopRule | None, progress: Callable[[str], None]
) -> None:
    """Fills in the outcomes as it goes. With no `rule`, nothing is timed."""
    while pending := [entry for entry in entries if entry.outcome.is_pending]:
        with suppress(LostError):  # the others start again, in a new worker
            _attempt(pending, rule, progress)


@contextmanager
def _blamed_on(*entries: Assignment) -> Iterator[None]:
    try:
        yield
    except (StepError, LostError) as error:
        is_fatal = isinstance(error, LostError)
        for *_, outcome in entries:
            outcome.status, outcome.reason = ("error", str(error)) if is_fatal else error.args
            outcome.timing, outcome.is_fatal = None, is_fatal
        if is_fatal:
            raise


def _attempt(
    entries: list[Assignment], rule: StopRule | None, progress: Callable[[str], None]
) -> None:
    def pending() -> list[Assignment]:
        return [entry for entry in entries if entry.outcome.is_pending]

    places = dict.fromkeys(entry[:2] for entry in entries)
    for host, number in places:
        is_gpu = host.start().device.kind != "cpu"
        with _blamed_on(*(entry for entry in entries if entry.host is host)):
            host.ask("open", number, is_users=host.start().cases[number].work is None)
    for entry in pending():
        progress(f"checking {entry.outcome.contender.name}")
        with _blamed_on(entry):
            entry.outcome.checked = entry.ask("check")
            if fault := entry.outcome.checked.fault:
                raise StepError("wrong", fault)
    for entry in pending() if rule or is_gpu else ():
        with _blamed_on(entry):
            entry.outcome.timing = entry.ask("prepare")
    if rule:
        progress("timing")
        timed = pending()
        taken = interleave({str(i): partial(_sample, each) for i, each in enumerate(timed)}, rule)
        for entry, samples_s in zip(timed, taken.values(), strict=True):
            if entry.outcome.timing:
                entry.outcome.timing.samples_s = samples_s
    for entry in pending():
        with _blamed_on(entry):
            if fault := entry.ask("verify"):
                raise StepError("wrong", fault)
            entry.outcome.status, entry.outcome.reason = "ok", None
    for entry in entries:
        is_users = entry.outcome.contender.origin == USER
        if is_users and entry.host.job.estimates_launches and entry.outcome.status == "ok":
            with suppress(StepError):  # the time stands, whatever becomes of the estimate
                entry.outcome.launched = entry.ask("follow")
    for host, _ in places:
        host.ask("close")


def _sample(entry: Assignment) -> float | None:
    with _blamed_on(entry):
        time_s, reading = entry.ask("sample")
        assert entry.outcome.timing
        entry.outcome.timing.readings += [reading] if reading else []
        return float(time_s)
    return None
