"""What `check` tries beyond `bench`: every config, many calls, and the inputs of real models."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.checking.answers import Answers
from perfcalc.measure.checking.autotuning import Autotuning, is_out_of_resources
from perfcalc.measure.checking.awkward import awkward_inputs
from perfcalc.measure.checking.calls import Call, call_once, seeded
from perfcalc.measure.checking.case import Contender
from perfcalc.measure.checking.checker import Checker, did_the_same
from perfcalc.measure.checking.guards import Guards
from perfcalc.measure.tensors import Inputs, cloned, same_bits, tensors_in
from perfcalc.report.saved import USER

_REPEATS = 100
_REPEATING_S, _REPEATING_EDGE_S = 1.0, 0.2
_DELAY_CLOCKS = 20_000_000


class ThoroughChecker:
    """Checks one contender that has passed the checks of `bench`."""

    def __init__(self, checker: Checker, contender: Contender, function: Function) -> None:
        self._checker, self._contender, self._function = checker, contender, function
        self._case, self._device = checker.case, checker.device

    def fault(self) -> str | None:
        steps = [self._in_each_config] if self._contender.origin == USER else []
        steps += (
            [self._repeated] if self._case.is_edge else [self._on_a_side_stream, self._overwritten]
        )
        return next(filter(None, (step() for step in steps)), None)

    def awkward_fault(self) -> str | None:
        """Returns the first silently wrong answer. Raising an exception is a fair refusal."""
        for description, inputs, has_same_values in awkward_inputs(
            self._case, self._checker.pristine
        ):
            try:
                answers = None if has_same_values else Answers(self._case, inputs, self._device)
                if fault := self._fault_on(inputs, answers):
                    return f"when {description}: {fault}"
            except Exception:
                self._device.synchronize()  # which raises again after a bad memory access
        return None

    def _fault_on(self, inputs: Inputs, answers: Answers | None = None) -> str | None:
        call, damage = self._checker.call(self._contender, self._function, inputs)
        return damage or self._judged(call, answers)

    def _judged(self, call: Call, answers: Answers | None = None) -> str | None:
        return (answers or self._checker.standard).judge(call, self._contender.tolerance).fault

    def _in_each_config(self) -> str | None:
        tuners, place, runnable = Autotuning(), 0, []
        while place < max(1, tuners.most_configs):
            try:
                with tuners.held_to(place):
                    if fault := self._fault_on(self._checker.pristine):
                        held = " and ".join(tuners.labels)
                        return (
                            f"with the config {held}: {fault}"
                            if held
                            else f"on a later call: {fault}"
                        )
                runnable.append(place)
            except Exception as error:
                if not is_out_of_resources(error):
                    raise
            place += 1
        if tuners.most_configs > 1 and runnable and not self._case.is_edge:
            with tuners.tuning((2 * runnable)[:2]):
                if fault := self._fault_on(self._checker.pristine):
                    return (
                        "on a first call, in which the autotuner runs it many times on the same "
                        f"tensors (see restore_value and reset_to_zero): {fault}"
                    )
        return None

    def _overwritten(self) -> str | None:
        """A result is kept through all the repeated calls, which are on other values."""
        first = list(tensors_in(self._function(*cloned(self._checker.new_values()))))
        self._device.synchronize()
        copies = [x.detach().clone() for x in first]
        if (fault := self._repeated()) or all(map(same_bits, first, copies)):
            return fault
        return "a later call overwrote this result; return a new tensor each time"

    def _on_a_side_stream(self) -> str | None:
        """Other streams start late, and the result is read as the caller's stream would read it."""
        if self._device.kind != "cuda":
            return None
        values = self._checker.new_values()
        inputs = cloned(values)
        self._device.synchronize()
        with seeded(self._device, 0), _delaying_side_streams() as delayed, Guards():
            result = self._function(*inputs)
        call = Call.of(result, inputs, values)
        self._device.synchronize()
        if delayed and self._judged(call, Answers(self._case, values, self._device)):
            return "it leaves work on a stream that the caller's does not wait for; add wait_stream"
        return None

    def _repeated(self) -> str | None:
        allowed_s = _REPEATING_EDGE_S if self._case.is_edge else _REPEATING_S
        deadline_s, first = time.monotonic() + allowed_s, None
        for number in range(1, _REPEATS + 1):
            call = call_once(self._function, self._checker.pristine, self._device)
            if not (first and did_the_same(call, first)) and (fault := self._judged(call)):
                return f"on call {number} of {_REPEATS} with the same inputs: {fault}"
            first = first or call
            if time.monotonic() > deadline_s:
                break
        return None


@contextmanager
def _delaying_side_streams() -> Iterator[set[Any]]:
    own, set_stream, delayed = torch.cuda.current_stream(), torch.cuda.set_stream, set()

    def delaying(stream: torch.cuda.Stream) -> None:
        set_stream(stream)
        if stream != own and stream not in delayed:
            delayed.add(stream)
            torch.cuda._sleep(_DELAY_CLOCKS)

    with patch.object(torch.cuda, "set_stream", delaying):
        yield delayed
