"""Runs one case: checks each contender, then times the right ones side by side."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import torch

from perfcalc.errors import first_line
from perfcalc.kernels.kernel import Function
from perfcalc.kernels.toolchain import CannotRunError
from perfcalc.measure.case import Case, Contender
from perfcalc.measure.check import Comparison, compare
from perfcalc.measure.device import Device
from perfcalc.measure.sampling import StopRule, interleave
from perfcalc.measure.timers import Inputs, Rig, Sampler, Stopwatch

_SLICE_ELEMENTS = 2**24


@dataclass
class Outcome:
    contender: Contender
    status: str = "ok"
    reason: str | None = None
    comparison: Comparison = field(default_factory=lambda: Comparison(None))
    samples_s: list[float] = field(default_factory=list)
    method: str | None = None
    calls: int | None = None

    @property
    def time_s(self) -> float | None:
        return statistics.median(self.samples_s) if self.samples_s else None


def run_case(case: Case, stopwatch: Stopwatch, progress: Callable[[str], None]) -> list[Outcome]:
    outcomes = {contender.name: Outcome(contender) for contender in case.contenders}
    samplers: dict[str, Sampler] = {}
    rig = Rig(stopwatch, case.inputs(), case.bytes)
    for name, outcome in outcomes.items():
        try:
            function = outcome.contender.build()
            progress(f"checking {name}")
            outcome.comparison = _check(case, function, stopwatch.device)
            if outcome.comparison.fault:
                outcome.status, outcome.reason = "wrong", outcome.comparison.fault
            else:
                samplers[name] = rig.sampler(function)
        except CannotRunError as error:
            outcome.status, outcome.reason = "skipped", str(error)
        except Exception as error:  # one contender must not lose the others' results
            outcome.status = "skipped" if outcome.contender.is_peer else "error"
            outcome.reason = first_line(error)
    progress("timing")
    taken = interleave({name: sampler.sample for name, sampler in samplers.items()}, StopRule())
    for name, sampler in samplers.items():
        outcome = outcomes[name]
        outcome.samples_s, outcome.method, outcome.calls = (
            taken[name],
            sampler.method,
            sampler.calls,
        )
    return list(outcomes.values())


def _check(case: Case, function: Function, device: Device) -> Comparison:
    # Fresh inputs, so that an earlier contender's answer left in memory is not right by luck.
    inputs = case.inputs()
    output = function(*inputs)
    # The allocator hands the same block to the next call, which must overwrite all of it.
    output.fill_(torch.nan)
    del output
    output = function(*inputs)
    return compare(_slices(case, inputs, output, device), case.tolerance, case.typical_output)


def _slices(
    case: Case, inputs: Inputs, output: torch.Tensor, device: Device
) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    step = max(1, _SLICE_ELEMENTS * len(output) // output.numel())
    for start in range(0, len(output), step):
        rows = slice(start, start + step)
        parts = (x[rows] if i in case.split_inputs else x for i, x in enumerate(inputs))
        yield output[rows], case.reference(*(x.to(device.precise).double() for x in parts))
