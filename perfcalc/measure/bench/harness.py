"""Runs one case: checks each contender, then times the right ones side by side."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from perfcalc.errors import first_line
from perfcalc.kernels.common.toolchain import CannotRunError, library_precision
from perfcalc.measure.checking.case import LIBRARY, Case, Contender
from perfcalc.measure.checking.checker import Checker
from perfcalc.measure.checking.tolerance import Comparison
from perfcalc.measure.timing.bursts import BurstTimer, Mode, Timing
from perfcalc.measure.timing.sampling import BURST, SUSTAINED, interleave
from perfcalc.measure.timing.stopwatch import Stopwatch

INTERRUPTED = "interrupted"


@dataclass
class Outcome:
    contender: Contender
    status: str = "skipped"
    reason: str | None = INTERRUPTED
    """Until it has run: so it is right whenever Ctrl-C comes."""
    comparison: Comparison = field(default_factory=lambda: Comparison(None))
    timing: Timing | None = None

    @property
    def time_s(self) -> float | None:
        return self.timing.time_s if self.timing and self.status == "ok" else None


@dataclass
class Measured:
    case: Case
    outcomes: list[Outcome]

    @classmethod
    def pending(cls, case: Case) -> "Measured":
        return cls(case, [Outcome(contender) for contender in case.contenders])


@contextmanager
def _blamed_on(*outcomes: Outcome, prefix: str = "") -> Iterator[None]:
    """Turns an exception into these outcomes' status, so that no other result is lost."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cannot_run = isinstance(error, CannotRunError)
        for outcome in outcomes:
            is_excused = cannot_run or (outcome.contender.origin == LIBRARY and not prefix)
            outcome.status, outcome.timing = "skipped" if is_excused else "error", None
            outcome.reason = str(error) if cannot_run else prefix + first_line(error)


def run_case(
    measured: Measured, stopwatch: Stopwatch, mode: Mode, progress: Callable[[str], None]
) -> None:
    """Fills in the outcomes as it goes."""
    case, device = measured.case, stopwatch.device
    precision = library_precision(case.dtype if case.work else None)
    with _blamed_on(*measured.outcomes, prefix="its inputs or reference failed with "), precision:
        device.make_room(case.bytes)
        pristine = case.inputs()
        checker = Checker(case, pristine, device)
        timer = BurstTimer(stopwatch, pristine, case.bytes, mode, is_hot=case.unit == "matrix")
        for outcome in measured.outcomes:
            with _blamed_on(outcome):
                function = outcome.contender.build()
                progress(f"checking {outcome.contender.name}")
                tolerance = outcome.contender.tolerance
                outcome.comparison, in_place = checker.check(function, tolerance)
                if outcome.comparison.fault:
                    outcome.status, outcome.reason = "wrong", outcome.comparison.fault
                else:
                    outcome.timing = timer.timing(function, in_place)
        progress("timing")
        _time_together(measured, stopwatch, mode)


def _time_together(measured: Measured, stopwatch: Stopwatch, mode: Mode) -> None:
    device, rule = stopwatch.device, SUSTAINED if mode.sustained else BURST

    def sample(outcome: Outcome) -> float | None:
        with _blamed_on(outcome):
            assert outcome.timing
            time_s = outcome.timing.sample()
            if reading := device.monitor.read():
                outcome.timing.readings.append(reading)
            return time_s
        return None

    timed = {outcome.contender.name: outcome for outcome in measured.outcomes if outcome.timing}
    try:
        taken = interleave({name: partial(sample, each) for name, each in timed.items()}, rule)
        for name, outcome in timed.items():
            if outcome.timing:
                outcome.status, outcome.reason, outcome.timing.samples_s = "ok", None, taken[name]
    finally:
        for outcome in timed.values():
            if outcome.timing:
                outcome.timing.sample = float  # lets go of the graph and its buffers
