"""Decides whether a contender is right: its outputs, and what it did to its inputs."""

from typing import NamedTuple

import torch

from perfcalc.kernels.kernel import Function
from perfcalc.measure.case import Case
from perfcalc.measure.check import EXACT, Comparison, Tolerance, compare
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import (
    Inputs,
    changed,
    cloned,
    mapped,
    poison,
    shares_memory,
    tensors_in,
)

_SLICE_ELEMENTS = 2**25
_SLICE_BYTES = 2**27  # of the op's own traffic
_MOST_CALLS = 4


class Expected(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype
    slices: list[torch.Tensor]
    """Flat, consecutive, and precise enough to judge `dtype` by."""


class Finding(NamedTuple):
    comparison: Comparison
    in_place: bool


def outputs_of(result: object, inputs: Inputs, written: list[int]) -> list[torch.Tensor]:
    """What a call produced: the tensors it returned, or else the inputs that it wrote to."""
    if isinstance(result, int | float):
        return [torch.tensor(result)]
    return list(tensors_in(result)) or [x for i, x in enumerate(tensors_in(inputs)) if i in written]


class Examiner:
    def __init__(self, case: Case, pristine: Inputs, device: Device) -> None:
        self._case, self._pristine, self._device = case, pristine, device
        self._may_write: list[int] = []
        self._expected: list[Expected] | None = None
        if case.reference and case.output_dtype:
            self._expected = [self._in_slices(case.reference, case.output_dtype)]
        elif case.reference:
            self._expected = self._at_once(case.reference)

    def examine(self, function: Function, tolerance: Tolerance) -> Finding:
        outputs, inputs, written = self._run_on_poison(function)
        finding = Finding(self._compare(outputs, tolerance), in_place=bool(written))
        for index, x in enumerate(tensors_in(inputs)):
            is_excused = (
                index in self._may_write or self._expected is None or shares_memory(x, outputs)
            )
            if index in written and not is_excused:
                return Finding(Comparison(f"it changed its input tensor {index + 1}"), True)
        return finding

    def _run_on_poison(self, function: Function) -> tuple[list[torch.Tensor], Inputs, list[int]]:
        """Calls it until the allocator hands it back the poisoned memory of an earlier output."""
        poisoned: set[int] = set()
        for _ in range(_MOST_CALLS - 1):
            call = self._call(function)
            fresh = [x for x in call[0] if not shares_memory(x, call[1])]
            if poisoned.issuperset(x.data_ptr() for x in fresh):
                return call
            poisoned.update(x.data_ptr() for x in fresh)
            list(map(poison, fresh))
            del call, fresh
        return self._call(function)

    def _call(self, function: Function) -> tuple[list[torch.Tensor], Inputs, list[int]]:
        inputs = cloned(self._pristine)
        self._device.synchronize()  # on both sides, since it may use other streams
        result = function(*inputs)
        self._device.synchronize()
        written = changed(inputs, self._pristine)
        return outputs_of(result, inputs, written), inputs, written

    def _compare(self, outputs: list[torch.Tensor], tolerance: Tolerance) -> Comparison:
        if self._expected is None:
            has_nan = any(bool((x != x).any()) for x in outputs)
            return Comparison("its output holds nan, or was not all written" if has_nan else None)
        if len(outputs) != len(self._expected):
            return Comparison(f"it gave {len(outputs)} tensors, not {len(self._expected)}")
        comparisons = []
        for output, (shape, dtype, slices) in zip(outputs, self._expected, strict=True):
            if output.shape != shape:
                return Comparison(f"its output has shape {list(output.shape)}, not {list(shape)}")
            if output.dtype != dtype:
                return Comparison(f"its output has type {output.dtype}, not {dtype}")
            parts = output.reshape(-1).split([len(part) for part in slices]) if slices else ()
            allowed = tolerance if dtype.is_floating_point or dtype.is_complex else EXACT
            pairs = zip(parts, slices, strict=True)
            comparisons.append(compare(pairs, allowed, self._case.typical_output))
        return max(
            comparisons,
            key=lambda each: (bool(each.fault), each.max_error or 0),
            default=Comparison(None),
        )

    def _upcast(self, x: torch.Tensor) -> torch.Tensor:
        x = x.detach().to(self._device.precise)
        return x.to(torch.float64, copy=True) if x.is_floating_point() else x.clone()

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
        return Expected(shape, dtype, slices)

    def _at_once(self, reference: Function) -> list[Expected]:
        inputs = cloned(self._pristine)
        result = reference(*inputs)
        self._may_write = changed(inputs, self._pristine)
        plain = outputs_of(result, inputs, self._may_write)
        try:
            inputs = mapped(self._upcast, self._pristine)
            precise = outputs_of(reference(*inputs), inputs, self._may_write)
        except (RuntimeError, TypeError):  # it holds tensors of its own, or cannot do float64
            precise = plain
        return [
            Expected(tuple(x.shape), x.dtype, _flat(better, x.dtype))
            for x, better in zip(plain, precise, strict=True)
        ]


def _flat(x: torch.Tensor, dtype: torch.dtype) -> list[torch.Tensor]:
    if not x.is_complex():
        is_narrow = dtype.is_floating_point and dtype != torch.float64
        x = x.float() if is_narrow or x.is_mps else x.double()
    return list(x.detach().reshape(-1).split(_SLICE_ELEMENTS)) if x.numel() else []
