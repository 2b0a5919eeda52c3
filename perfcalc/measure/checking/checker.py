"""Decides whether a contender is right: its outputs, and what it did to its inputs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np
import torch

from perfcalc.dtypes import BY_TORCH_NAME, DTYPES
from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.checking.case import Case
from perfcalc.measure.checking.tolerance import (
    EXACT,
    TOLERANCES,
    WRITTEN_IN_FP8,
    Comparison,
    Tolerance,
    compare,
)
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import (
    Inputs,
    changed,
    cloned,
    has_nan,
    leaves_in,
    mapped,
    poison,
    poisoned_allocations,
    shares_memory,
    tensors_in,
)

_SLICE_ELEMENTS = 2**25
_SLICE_BYTES = 2**27  # of the op's own traffic
_MOST_CALLS = 4


class Expected(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype
    answers: list[list[torch.Tensor]]
    """Each is right, and comes as flat, consecutive slices."""


class Call(NamedTuple):
    inputs: Inputs
    written: list[int]
    """Positions among the tensors in `inputs`."""
    results: list[torch.Tensor]
    """What it returned, or else the inputs that it wrote to."""

    def outputs(self, side_effects: list[int]) -> list[torch.Tensor]:
        tensors = list(tensors_in(self.inputs))
        gradients = [x.grad for x in tensors if x.requires_grad and x.grad is not None]
        return [*self.results, *(tensors[index] for index in side_effects), *gradients]

    @property
    def side_effects(self) -> list[int]:
        """Inputs that it wrote to, beside its results."""
        tensors = list(tensors_in(self.inputs))
        return [index for index in self.written if not shares_memory(tensors[index], self.results)]


@contextmanager
def _same_random_numbers(device: Device) -> Iterator[None]:
    """So that dropout can be checked. The caller's own sequence goes on afterwards."""
    with torch.random.fork_rng([device.handle] if device.kind == "cuda" else []):
        torch.default_generator.manual_seed(0)
        if device.kind == "cuda":
            torch.cuda.manual_seed(0)
        yield


def call_once(function: Function, pristine: Inputs, device: Device) -> Call:
    inputs = cloned(pristine)
    with _same_random_numbers(device):
        device.synchronize()  # on both sides, since it may use other streams
        result = function(*inputs)
        device.synchronize()
    written = changed(inputs, pristine)
    numeric = torch.Tensor | np.ndarray | np.number | int | float
    returned = [torch.as_tensor(x) for x in leaves_in(result) if isinstance(x, numeric)]
    return Call(
        inputs, written, returned or [x for i, x in enumerate(tensors_in(inputs)) if i in written]
    )


class Checker:
    def __init__(self, case: Case, pristine: Inputs, device: Device) -> None:
        self._case, self._pristine, self._device = case, pristine, device
        self._side_effects: list[int] = []
        self._expected: list[Expected] | None = None
        if case.reference and case.output_dtype:
            self._expected = [self._in_slices(case.reference, case.output_dtype)]
        elif case.reference:
            self._expected = self._at_once(case.reference)

    def check(
        self, function: Function, tolerance: Tolerance | None = None
    ) -> tuple[Comparison, bool]:
        """With whether it works in place."""
        call = self._run_on_poison(function)
        damaged = [index for index in call.side_effects if index not in self._side_effects]
        if damaged and self._expected is not None:
            return Comparison(f"it changed its input tensor {damaged[0] + 1}"), True
        return self._compare(call.outputs(self._side_effects), tolerance), bool(call.written)

    def _run_on_poison(self, function: Function) -> Call:
        """Allocations made in Python are poisoned as they are made.

        For others, it is called until the allocator hands back an earlier, poisoned output.
        """

        def on_poison(*inputs: object) -> object:
            with poisoned_allocations():
                return function(*inputs)

        first = call_once(function, self._pristine, self._device)  # compiles undisturbed
        poisoned: set[int] = set()
        for _ in range(_MOST_CALLS - 1):
            call = call_once(on_poison, self._pristine, self._device)
            # What the first call returned too is the user's own, and must not be spoilt.
            fresh = [x for x in call.results if not shares_memory(x, (call.inputs, first.results))]
            if poisoned.issuperset(x.data_ptr() for x in fresh):
                return call
            poisoned.update(x.data_ptr() for x in fresh)
            list(map(poison, fresh))
            del call, fresh
        return call_once(on_poison, self._pristine, self._device)

    def _compare(self, outputs: list[torch.Tensor], tolerance: Tolerance | None) -> Comparison:
        if self._expected is None:
            if has_nan(outputs):
                return Comparison("its output holds nan, or was not all written")
            return Comparison(None if outputs else "it returned no tensor, and wrote to none")
        if len(outputs) != len(self._expected):
            return Comparison(f"it gave {len(outputs)} tensors, not {len(self._expected)}")
        comparisons = []
        for output, (shape, dtype, answers) in zip(outputs, self._expected, strict=True):
            if output.shape != shape:
                return Comparison(f"its output has shape {list(output.shape)}, not {list(shape)}")
            if output.dtype != dtype:
                return Comparison(f"its output has type {output.dtype}, not {dtype}")
            allowed, typical = tolerance or self._usual_tolerance(dtype), self._case.typical_output
            parts = output.reshape(-1).split([len(x) for x in answers[0]]) if answers[0] else ()
            tries = [compare(zip(parts, each, strict=True), allowed, typical) for each in answers]
            comparisons.append(next((each for each in tries if not each.fault), tries[0]))
        return max(comparisons, key=lambda each: (bool(each.fault), each.max_error or 0))

    def _usual_tolerance(self, dtype: torch.dtype) -> Tolerance:
        """That of the inputs' type or of this output's, whichever is coarser."""
        if not (dtype.is_floating_point or dtype.is_complex):
            return EXACT
        if dtype.itemsize == 1:
            return WRITTEN_IN_FP8
        own = TOLERANCES[BY_TORCH_NAME.get(str(dtype.to_real()), DTYPES["fp8"]).name]
        return max(self._case.tolerance, own, key=lambda each: each.max_error)

    def _upcast(self, x: torch.Tensor) -> torch.Tensor:
        moved = x.detach().to(self._device.precise)
        return moved.to(torch.float64 if x.is_floating_point() else x.dtype).requires_grad_(
            x.requires_grad
        )

    def _in_slices(self, reference: Function, dtype: torch.dtype) -> Expected:
        """A slice of rows at a time: the float64 temporaries of a large op would not fit."""
        split = self._case.split_inputs
        whole = [x if i in split else self._upcast(x) for i, x in enumerate(self._pristine)]
        rows = len(whole[split[0]]) if split else 1
        step = max(1, int(rows * _SLICE_BYTES / self._case.bytes))
        slices: list[torch.Tensor] = []
        for start in range(0, rows, step):
            parts = (
                self._upcast(x[start : start + step]) if i in split else x
                for i, x in enumerate(whole)
            )
            result = reference(*parts)
            shape = (rows, *result.shape[1:]) if split else tuple(result.shape)
            slices += _flat(result, dtype)
        return Expected(shape, dtype, [slices])

    def _at_once(self, reference: Function) -> list[Expected]:
        """A user's reference, as written and in float64. Its rounding may be what it means."""
        call = call_once(reference, self._pristine, self._device)
        self._side_effects = call.side_effects
        plain = call.outputs(self._side_effects)
        if all(bool((x != x).all()) for x in plain):
            raise ValueError("the reference gave no numbers to compare with")
        expected = [Expected(tuple(x.shape), x.dtype, [_flat(x, x.dtype)]) for x in plain]
        with suppress(Exception):  # it may hold tensors of its own, or insist on its type
            call = call_once(reference, mapped(self._upcast, self._pristine), self._device)
            for each, x in zip(expected, call.outputs(self._side_effects), strict=True):
                if x.shape == each.shape:
                    each.answers.insert(0, _flat(x, each.dtype))
        return expected


def _flat(x: torch.Tensor, dtype: torch.dtype) -> list[torch.Tensor]:
    """A copy, in a type that is precise enough to judge `dtype` by."""
    is_narrow = dtype.is_floating_point and dtype != torch.float64
    kind = x.dtype if x.is_complex() else torch.float32 if is_narrow or x.is_mps else torch.float64
    return (
        list(x.detach().to(kind, copy=True).reshape(-1).split(_SLICE_ELEMENTS)) if x.numel() else []
    )
