"""Decides whether a contender is right: on several draws, between guards, and when timed."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.checking import draws
from perfcalc.measure.checking.answers import Answers, row_slices
from perfcalc.measure.checking.calls import Call, call_once
from perfcalc.measure.checking.case import Case, Contender
from perfcalc.measure.checking.guards import FINITE_BYTE, NAN_BYTE, Guards
from perfcalc.measure.checking.tolerance import Comparison, Tolerance, Tolerances, for_output
from perfcalc.measure.checking.watch import LaunchWatch
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs, cloned, same_bits, tensors_in
from perfcalc.report.saved import LIBRARY, USER

# Hard draws look for shortcuts, which are gross. Precision is judged on the standard draw.
_HARD_SLACK = 4
_OVER_TORCH = 3
# On an ill-conditioned draw a few near ties decide the error, so one rounding shows too little.
_ROUNDINGS = 8
_FRESH_DRAWS = 2
_CONSTANT = "its reference is constant on these inputs, so the check proves little"
_ANYTHING = Tolerance(math.inf, math.inf)

Replay = Callable[[Inputs], Iterable[tuple[object, Inputs]]]
"""Runs the timed calls on these values. Gives each call's result, with its inputs."""


class Verdict(NamedTuple):
    comparison: Comparison
    """The errors on the standard draw, with the fault of whichever draw failed."""
    in_place: bool = False
    warning: str | None = None


class Checker:
    """`progress` is called before each call of a contender."""

    def __init__(
        self,
        case: Case,
        pristine: Inputs,
        device: Device,
        progress: Callable[[], None] = lambda: None,
    ) -> None:
        self.case, self.pristine, self.device = case, pristine, device
        self._progress, self.standard = progress, Answers(case, pristine, device)
        self._hard: dict[str, Answers] = {}
        self.watch: LaunchWatch | None = None

    def check(self, contender: Contender, function: Function) -> Verdict:
        call, damage = self.call(contender, function, self.pristine, NAN_BYTE, is_thorough=True)
        found = self.standard.judge(call, contender.tolerance)
        verdict = Verdict(found._replace(fault=damage or found.fault), bool(call.written))
        if verdict.comparison.fault or contender.is_arbiter or self.case.is_heavy:
            return verdict
        warning = None
        if contender.origin == USER and self._is_flat(contender.tolerance):
            warning = _CONSTANT
        if self.case.work:
            del call
            fault = self._fault_on_hard_draws(contender, function)
        else:
            fault, doubt = self._fault_on_own_draws(contender, function, call)
            warning = warning or doubt
        return Verdict(found._replace(fault=fault), verdict.in_place, warning)

    def check_timed(self, contender: Contender, replay: Replay) -> str | None:
        """Checks the timed calls on new values, so that no old result in memory is right."""
        values = self.new_values()
        distinct: list[Call] = []
        for result, inputs in replay(values):
            call = Call.of(result, inputs, values)
            if not distinct or not did_the_same(call, distinct[0]):
                distinct.append(call)
        answers = Answers(self.case, values, self.device)
        for call in distinct:
            if fault := answers.judge(call, contender.tolerance, is_timed=True).fault:
                return f"when called again as it is timed, on new values: {fault}"
        return None

    def torch_passes(self) -> bool:
        """Says whether torch passes the standard draw: at a size of 1, rounding can be all."""
        return self._torch_errors(self.pristine, self.standard, None, None) is not None

    def call(
        self,
        contender: Contender,
        function: Function,
        inputs: Inputs,
        byte: int = NAN_BYTE,
        is_thorough: bool = False,
    ) -> tuple[Call, str | None]:
        self._progress()
        if contender.origin == LIBRARY:
            return call_once(function, inputs, self.device), None
        guards = Guards(byte, self.device.free_bytes() // 8 * is_thorough)
        call = call_once(function, inputs, self.device, guards)
        stray = self.watch.take_stray() if self.watch else None
        return call, stray or guards.damage

    def new_values(self) -> Inputs:
        case = self.case
        fresh = case.inputs() if case.work else draws.afresh(case.inputs, self.device)
        if not draws.have_same_form(fresh, self.pristine):
            return cloned(self.pristine)
        # The forward pass has run by then, so only the output's gradient can change.
        return (*self.pristine[:-1], fresh[-1]) if case.is_backward else fresh

    def _fault_on_hard_draws(self, contender: Contender, function: Function) -> str | None:
        for number, name in enumerate(draws.HARD_DRAWS):
            inputs = draws.hard_draw(name, self.pristine, self.device)
            byte = NAN_BYTE if number % 2 else FINITE_BYTE
            call, damage = self.call(contender, function, inputs, byte)
            if fault := damage or self._fault_on_hard_draw(name, inputs, call, contender):
                return f"on {name}: {fault}"
        return None

    def _fault_on_hard_draw(
        self, name: str, inputs: Inputs, call: Call, contender: Contender
    ) -> str | None:
        if name not in self._hard:
            self._hard[name] = Answers(self.case, inputs, self.device, sample=True)
        answers, allowed = self._hard[name], self._slack(for_output(contender.tolerance, 0))
        pairs = zip(answers.expected, self.standard.expected, strict=True)
        floors = [max(own.rms, standard.rms) for own, standard in pairs]
        if not answers.judge(call, allowed, floors).fault:
            return None
        if (errors := self._torch_errors(inputs, answers, allowed, floors)) is None:
            return None
        widened = (max(a, _OVER_TORCH * e) for a, e in zip(allowed[:2], errors, strict=True))
        return answers.judge(call, Tolerance(*widened), floors).fault

    def _slack(self, own: Tolerance | None) -> Tolerance:
        """A user's `atol` was meant for outputs of the standard size."""
        first = self.standard.expected[0]
        most, rms, _ = self.standard.usual(first.dtype)
        if own:
            share = (own.atol or 0) / max(self.case.typical_output, first.rms, 1e-30)
            most, rms = max(most, own.max_error + share), max(rms, own.rms_error + share)
        return Tolerance(_HARD_SLACK * most, _HARD_SLACK * rms)

    def _torch_errors(
        self,
        inputs: Inputs,
        answers: Answers,
        allowed: Tolerance | None,
        floors: list[float] | None,
    ) -> tuple[float, float] | None:
        """Returns the largest errors of torch's own op and of the formula, rounded several ways.

        It returns None if the op fails or the formula overflows: then no honest kernel need pass.
        """
        case, found = self.case, []
        assert case.arbiter and case.reference
        with suppress(Exception):  # such as a type that torch lacks here
            found.append(
                answers.judge(call_once(case.arbiter(), inputs, self.device), allowed, floors)
            )
        if found and found[0].fault:
            return None
        cut = row_slices(case, inputs)[0]
        sample = tuple(x[cut] if i in case.split_inputs else x for i, x in enumerate(inputs))
        samples = [sample] if floors else []
        if (
            floors and case.unit == "matrix"
        ):  # a kernel may scale its operands, and round them again
            samples += [draws.rounded_again(sample, self.device, s) for s in range(_ROUNDINGS)]
        for each in samples:
            with suppress(Exception):
                for index, result in enumerate(tensors_in(case.reference(*each))):
                    found.append(answers.near(result, index, _ANYTHING, (floors or [])[index]))
        if any(each.max_error is None for each in found):
            return None
        return (
            max((each.max_error or 0 for each in found), default=0),
            max((each.rms_error or 0 for each in found), default=0),
        )

    def _fault_on_own_draws(
        self, contender: Contender, function: Function, first: Call
    ) -> tuple[str | None, str | None]:
        """Returns the fault on fresh draws, and a warning if the draws cannot show much."""
        tolerance, are_answers_equal = contender.tolerance, True
        for number in range(2, 2 + _FRESH_DRAWS):
            inputs = draws.afresh(self.case.inputs, self.device)
            call, damage = self.call(contender, function, inputs, FINITE_BYTE)
            answers = Answers(self.case, inputs, self.device)
            if fault := damage or answers.judge(call, tolerance).fault:
                return f"on draw {number} of its inputs: {fault}", None
            are_answers_equal &= not answers.judge(first, tolerance).fault
        if not self.case.reference:
            return None, None
        if draws.are_equal(inputs, self.pristine):
            warning = "its inputs are the same on every draw, so the check proves less; draw them"
            return self._ignores_its_inputs(contender, function, first), f"{warning} at random"
        return None, _CONSTANT if are_answers_equal else None

    def _ignores_its_inputs(
        self, contender: Contender, function: Function, first: Call
    ) -> str | None:
        """Shuffling may leave the function's domain, so only an unmoved answer counts."""
        with suppress(Exception):
            inputs = draws.shuffled(self.pristine)
            call = call_once(function, inputs, self.device)
            fault = Answers(self.case, inputs, self.device).judge(call, contender.tolerance).fault
            if fault and did_the_same(call, first):
                return f"on its inputs in another order, it gives the same answer: {fault}"
        return None

    def _is_flat(self, tolerance: Tolerances) -> bool:
        """Says whether a constant would pass for each output."""
        expected = self.standard.expected
        for index, (shape, _, (answer, *_)) in enumerate(expected):
            if answer:
                flat = answer[0].mean().expand(math.prod(shape))
                if self.standard.near(flat, index, tolerance).fault:
                    return False
        return any(math.prod(each.shape) > 1 for each in expected)


def did_the_same(one: Call, other: Call) -> bool:
    ours, theirs = (each.outputs(each.side_effects, gradients=False) for each in (one, other))
    is_alike = (one.written, one.subclasses, len(ours)) == (
        other.written,
        other.subclasses,
        len(theirs),
    )
    return is_alike and all(map(same_bits, ours, theirs))
