"""Inputs that models hand over, and that a kernel's author may not have thought of."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import torch
from torch.overrides import TorchFunctionMode

from perfcalc.measure.checking.case import Case
from perfcalc.measure.tensors import Inputs, as_bits, cloned, mapped, modules_in, tensors_in

_IGNORED_TARGET = -100
_SOFTMAXES, _LOSSES = {"softmax", "log_softmax", "logsumexp"}, {"cross_entropy", "nll_loss"}
_Change = Callable[[torch.Tensor], torch.Tensor]


class AwkwardInputs(NamedTuple):
    description: str
    inputs: Inputs
    has_same_values: bool


def _transposed(x: torch.Tensor) -> torch.Tensor:
    return x.mT.contiguous().mT if x.ndim > 1 else x


def _heads_inside(x: torch.Tensor) -> torch.Tensor:
    return x.transpose(-3, -2).contiguous().transpose(-3, -2) if x.ndim > 2 else x


def _mirrored(x: torch.Tensor) -> torch.Tensor:
    """torch cannot flip fp8 or wide unsigned types, but can flip their bits."""
    return as_bits(x).flip(-1).view(x.dtype)


def _second_half(x: torch.Tensor) -> torch.Tensor:
    return torch.cat([_mirrored(x), x], -1)[..., x.shape[-1] :]


def _every_other(x: torch.Tensor) -> torch.Tensor:
    return torch.stack([x, _mirrored(x)], -1)[..., 0]


def _masked_start(x: torch.Tensor) -> torch.Tensor:
    x = x.clone()
    x[..., : x.shape[-1] // 2] = -math.inf
    return x


def _some_ignored(x: torch.Tensor) -> torch.Tensor:
    x = x.clone()
    x.view(-1)[1::3] = _IGNORED_TARGET
    return x


_LAYOUTS: dict[str, _Change] = {
    "transposed": _transposed,
    "transposed before its last axis, as heads are": _heads_inside,
    "the second half of a wider tensor": _second_half,
    "every other element of a wider tensor": _every_other,
}


def awkward_inputs(case: Case, pristine: Inputs) -> Iterator[AwkwardInputs]:
    given = list(tensors_in(pristine))
    owned = set(map(id, tensors_in(modules_in(pristine))))
    places = [place for place, x in enumerate(given) if id(x) not in owned and x.numel() > 1]
    for place, (name, change) in itertools.product(places, _LAYOUTS.items()):
        inputs = _changed(pristine, [given[place]], change)
        new, old = list(tensors_in(inputs))[place], given[place]
        if (new.stride(), new.storage_offset()) != (old.stride(), old.storage_offset()):
            description = f"input tensor {place + 1} is {name}, with strides {new.stride()}"
            yield AwkwardInputs(description, inputs, True)
    if len(places) > 1:
        halves = _changed(pristine, [given[place] for place in places], _second_half)
        yield AwkwardInputs(
            "each input is half of a wider tensor, with that one's strides", halves, True
        )
    if case.is_backward:
        return
    called, tensors = _functions_called(case, pristine), [given[place] for place in places]
    scores = [x for x in tensors if x.is_floating_point() and x.itemsize > 1][:1]
    targets = [x for x in tensors if x.dtype == torch.int64 and x.is_contiguous()]
    # Only a function's own input can be masked: in attention, the scores are made inside.
    if called & (_SOFTMAXES | _LOSSES) and case.unit != "matrix" and scores:
        yield AwkwardInputs(
            "rows start with -inf", _changed(pristine, scores, _masked_start), False
        )
    if called & _LOSSES and targets:
        yield AwkwardInputs(
            "some targets are -100", _changed(pristine, targets, _some_ignored), False
        )


def _changed(inputs: Inputs, chosen: list[torch.Tensor], change: _Change) -> Inputs:
    def replaced(x: torch.Tensor) -> torch.Tensor:
        is_chosen = any(x is each for each in chosen)
        return change(x.detach()).requires_grad_(x.requires_grad) if is_chosen else x

    return tuple(mapped(replaced, inputs))


class _CalledNames(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.names: set[str] = set()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.names.add(getattr(func, "__name__", ""))
        return func(*args, **kwargs or {})


def _functions_called(case: Case, inputs: Inputs) -> set[str]:
    """Returns the op's name, or those of the torch functions that a user's reference calls."""
    if case.work or not case.reference:
        return {case.op} if case.work else set()
    with _CalledNames() as called, suppress(Exception):
        case.reference(*cloned(inputs))
    return set(called.names)
