"""Inputs and outputs, which may be tensors, plain values, or lists and dicts of them."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

import torch

Inputs = tuple[Any, ...]


def tensors_in(value: object) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def mapped(function: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return function(value)
    if isinstance(value, dict):
        return {key: mapped(function, item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(mapped(function, item) for item in value)
    return value


def cloned(inputs: Inputs) -> Inputs:
    """Equal inputs in memory of their own, with the same strides and alignment."""

    def clone(x: torch.Tensor) -> torch.Tensor:
        is_plain = x.is_contiguous() and not x.storage_offset()
        own = x.detach().clone() if is_plain else copy.deepcopy(x.detach())
        return own.requires_grad_(x.requires_grad)

    return tuple(mapped(clone, inputs))


def restore(inputs: Inputs, pristine: Inputs) -> None:
    for x, original in zip(tensors_in(inputs), tensors_in(pristine), strict=True):
        _without_repeats(x.detach()).copy_(_without_repeats(original.detach()))


def _without_repeats(x: torch.Tensor) -> torch.Tensor:
    """An expanded tensor can be written only through one of its repeats."""
    return x[tuple(slice(None if stride else 1) for stride in x.stride())]


def same_bits(x: torch.Tensor, y: torch.Tensor) -> bool:
    if (x.shape, x.dtype) != (y.shape, y.dtype):
        return False
    integers = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
    kind = integers.get(x.element_size(), x.dtype)
    return torch.equal(x.detach().view(kind), y.detach().view(kind))


def changed(inputs: Inputs, pristine: Inputs) -> list[int]:
    """The positions, among the tensors in `inputs`, of those that were written to."""
    pairs = zip(tensors_in(inputs), tensors_in(pristine), strict=True)
    return [index for index, (x, original) in enumerate(pairs) if not same_bits(x, original)]


def shares_memory(x: torch.Tensor, others: object) -> bool:
    address = x.untyped_storage().data_ptr()
    return any(other.untyped_storage().data_ptr() == address for other in tensors_in(others))


def poison(x: torch.Tensor) -> None:
    """Fills a tensor with values that no kernel would mean to leave there."""
    is_float = x.is_floating_point() or x.is_complex()
    x.detach().fill_(torch.nan if is_float else 1 if x.dtype == torch.bool else 0x5A)


def size_bytes(value: object) -> int:
    return sum(_without_repeats(x).numel() * x.element_size() for x in tensors_in(value))
