"""What a case's outputs must be on one set of inputs, and how a call's compare with them."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import torch

from perfcalc.dtypes import BY_TORCH_NAME, DTYPES
from perfcalc.measure.checking.calls import Call, call_once
from perfcalc.measure.checking.case import Case
from perfcalc.measure.checking.tolerance import (
    EXACT,
    TOLERANCES,
    WRITTEN_IN_FP8,
    Comparison,
    Tolerance,
    Tolerances,
    compare,
    for_output,
    norm,
)
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs, has_nan, mapped, tensors_in

_SLICE_ELEMENTS = 2**25
_SLICE_BYTES = 2**27  # of the op's own traffic


class Expected(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype
    answers: list[list[torch.Tensor]]
    """Each answer is right, and comes as flat, consecutive slices that may stop short."""

    @property
    def rms(self) -> float:
        """The RMS of the first slice of the first answer."""
        return next((norm(x.nan_to_num(0, 0, 0)) / math.sqrt(len(x)) for x in self.answers[0]), 0)


class Answers:
    """A case's right outputs on one set of inputs.

    With `sample`, they cover only an op's first slice of rows: a shortcut is the same in all.
    """

    def __init__(self, case: Case, inputs: Inputs, device: Device, sample: bool = False) -> None:
        self._case, self._device = case, device
        self.expected: list[Expected] = []
        self.side_effects: list[int] = []
        self.subclasses: set[type] = set()
        self.is_random = False
        if case.reference and case.outputs:
            self._in_slices(inputs, sample)
        elif case.reference:
            self._at_once(inputs)

    def judge(
        self,
        call: Call,
        tolerance: Tolerances,
        floors: list[float] | None = None,
        is_timed: bool = False,
    ) -> Comparison:
        """`floors` are each output's least typical size. A timed call's gradients have piled up."""
        if strange := call.subclasses - self.subclasses:
            return Comparison(f"it returned a {strange.pop().__name__}, not a plain tensor")
        damaged = [index for index in call.side_effects if index not in self.side_effects]
        if damaged and self.expected:
            return Comparison(f"it changed its input tensor {damaged[0] + 1}")
        outputs = call.outputs(self.side_effects, gradients=not is_timed)
        if not self.expected or (is_timed and self.is_random):
            if has_nan(outputs):
                return Comparison("its output holds nan, or was not all written")
            return Comparison(None if outputs else "it returned no tensor, and wrote to none")
        if len(outputs) != len(self.expected) and not (is_timed and outputs):
            is_excused = is_timed and any(x.requires_grad for x in tensors_in(call.inputs))
            fault = f"it gave {len(outputs)} tensors, not {len(self.expected)}"
            return Comparison(None if is_excused else fault)
        comparisons = []
        for index, (output, expected) in enumerate(zip(outputs, self.expected, strict=False)):
            if output.shape != expected.shape:
                found = Comparison(
                    f"its output has shape {list(output.shape)}, not {list(expected.shape)}"
                )
            elif output.dtype != expected.dtype:
                found = Comparison(f"its output has type {output.dtype}, not {expected.dtype}")
            else:
                found = self.near(output, index, tolerance, floors[index] if floors else 0)
            if found.fault and self._case.output_names:
                found = found._replace(fault=f"in {self._case.output_names[index]}, {found.fault}")
            elif found.fault and len(outputs) > 1:
                found = found._replace(fault=f"in output {index + 1}, {found.fault}")
            comparisons.append(found)
        return max(comparisons, key=lambda each: (bool(each.fault), each.max_error or 0))

    def near(
        self, output: torch.Tensor, index: int, tolerance: Tolerances, floor: float = 0
    ) -> Comparison:
        _, dtype, answers = self.expected[index]
        lengths = [len(x) for x in answers[0]]
        parts = output.reshape(-1)[: sum(lengths)].split(lengths) if lengths else ()
        allowed, typical = (
            for_output(tolerance, index) or self.usual(dtype),
            max(self._case.typical_output, floor),
        )
        first = None
        for answer in answers:
            if not (found := compare(zip(parts, answer, strict=True), allowed, typical)).fault:
                return found
            first = first or found
        assert first
        return first

    def usual(self, dtype: torch.dtype) -> Tolerance:
        """Returns the tolerance of the inputs' type or of this output's, whichever is coarser."""
        if not (dtype.is_floating_point or dtype.is_complex):
            return EXACT
        if dtype.itemsize == 1:
            return WRITTEN_IN_FP8
        own = TOLERANCES[BY_TORCH_NAME.get(str(dtype.to_real()), DTYPES["fp8"]).name]
        return max(self._case.tolerance, own, key=lambda each: each.max_error)

    def _in_slices(self, inputs: Inputs, sample: bool) -> None:
        """A gradient may also match the formula's in the op's own type, which rounds unevenly."""
        found = [self._sliced(inputs, sample, partial(_upcast, self._device))]
        if self._case.is_backward and not sample:
            with suppress(RuntimeError):  # torch may lack that type here
                found.append(self._sliced(inputs, sample, torch.detach))
        for output, *answers in zip(self._case.outputs, *found, strict=True):
            self.expected.append(Expected(output.shape, output.dtype, answers))

    def _sliced(
        self, inputs: Inputs, sample: bool, cast: Callable[[torch.Tensor], torch.Tensor]
    ) -> list[list[torch.Tensor]]:
        """Runs the reference a slice of rows at a time, so that its float64 temporaries fit."""
        case, cuts = self._case, row_slices(self._case, inputs)
        assert case.reference
        whole = [x if i in case.split_inputs else cast(x) for i, x in enumerate(inputs)]
        slices: list[list[torch.Tensor]] = [[] for _ in case.outputs]
        for cut in cuts[:1] if sample else cuts:
            parts = (cast(x[cut]) if i in case.split_inputs else x for i, x in enumerate(whole))
            results = tensors_in(case.reference(*parts))
            for result, output, own in zip(results, case.outputs, slices, strict=True):
                if not output.is_summed:
                    own += _flat(result, output.dtype)
                elif not sample or len(cuts) == 1:
                    own[:] = [sum(own, result)]
        return [
            _flat(own[0], output.dtype) if output.is_summed and own else own
            for output, own in zip(case.outputs, slices, strict=True)
        ]

    def _at_once(self, inputs: Inputs) -> None:
        """Runs a user's reference as written and in float64, since its rounding may be meant."""
        reference = self._case.reference
        assert reference
        call = call_once(reference, inputs, self._device)
        self.side_effects, self.subclasses = call.side_effects, call.subclasses
        self.is_random, plain = call.is_random, call.outputs(call.side_effects)
        if all(bool((x != x).all()) for x in plain):
            raise ValueError("the reference gave no numbers to compare with")
        self.expected = [Expected(tuple(x.shape), x.dtype, [_flat(x, x.dtype)]) for x in plain]
        with suppress(Exception):  # it may hold tensors of its own, or insist on its type
            precise = mapped(partial(_upcast, self._device), inputs)
            call = call_once(reference, precise, self._device)
            for each, x in zip(self.expected, call.outputs(self.side_effects), strict=True):
                if x.shape == each.shape:
                    each.answers.insert(0, _flat(x, each.dtype))


def row_slices(case: Case, inputs: Inputs) -> list[slice]:
    rows = len(inputs[case.split_inputs[0]]) if case.split_inputs else 1
    step = max(1, int(rows * _SLICE_BYTES / case.bytes))
    return [slice(start, start + step) for start in range(0, rows, step)]


def _upcast(device: Device, x: torch.Tensor) -> torch.Tensor:
    moved = x.detach().to(device.precise)
    precise = moved.to(torch.float64 if x.is_floating_point() else x.dtype)
    return precise.requires_grad_(x.requires_grad)


def _flat(x: torch.Tensor, dtype: torch.dtype) -> list[torch.Tensor]:
    """Returns a flat copy in a type that is precise enough to judge `dtype` by."""
    is_narrow = dtype.is_floating_point and dtype != torch.float64
    kind = x.dtype if x.is_complex() else torch.float32 if is_narrow or x.is_mps else torch.float64
    return (
        list(x.detach().to(kind, copy=True).reshape(-1).split(_SLICE_ELEMENTS)) if x.numel() else []
    )
