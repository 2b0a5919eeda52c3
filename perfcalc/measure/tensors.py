"""Inputs and outputs, which may be tensors, modules, plain values, or containers of them."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import torch

Inputs = tuple[Any, ...]


def _unpacked(value: Any) -> Iterator[Any]:
    """Dicts go in the order of their keys, so that two with the same keys line up."""
    if isinstance(value, torch.nn.Module):
        yield value
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _unpacked([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, dict):
        yield from _unpacked([value[key] for key in sorted(value, key=str)])
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _unpacked(item)
    else:
        yield value


def leaves_in(value: Any) -> Iterator[Any]:
    for item in _unpacked(value):
        is_module = isinstance(item, torch.nn.Module)
        yield from (*item.parameters(), *item.buffers()) if is_module else (item,)


def modules_in(value: object) -> list[torch.nn.Module]:
    return [item for item in _unpacked(value) if isinstance(item, torch.nn.Module)]


def tensors_in(value: object) -> Iterator[torch.Tensor]:
    return (leaf for leaf in leaves_in(value) if isinstance(leaf, torch.Tensor))


def mapped(function: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return function(value)
    if isinstance(value, torch.nn.Module):
        return copy.deepcopy(value)._apply(function)
    if is_dataclass(value) and not isinstance(value, type):
        own = copy.copy(value)
        for field in fields(value):
            object.__setattr__(own, field.name, mapped(function, getattr(value, field.name)))
        return own
    if isinstance(value, dict):
        return {key: mapped(function, item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        items = [mapped(function, item) for item in value]
        return getattr(value, "_make", type(value))(items)
    return value


def cloned(inputs: Inputs, place: Callable[[torch.Tensor], torch.Tensor] | None = None) -> Inputs:
    """Copies the inputs to memory of their own, with the same strides and alignment.

    `place` may then move each one.
    """

    def clone(x: torch.Tensor) -> torch.Tensor:
        is_plain = x.is_contiguous() and not x.storage_offset()
        own = x.detach().clone() if is_plain else copy.deepcopy(x.detach())
        return (place(own) if place else own).requires_grad_(x.requires_grad)

    return tuple(mapped(clone, inputs))


def restore(inputs: Inputs, pristine: Inputs) -> None:
    for x, original in zip(tensors_in(inputs), tensors_in(pristine), strict=True):
        _without_repeats(x.detach()).copy_(_without_repeats(original.detach()))


def _without_repeats(x: torch.Tensor) -> torch.Tensor:
    """An expanded tensor can be written only through one of its repeats."""
    return x[tuple(slice(None if stride else 1) for stride in x.stride())]


def as_bits(x: torch.Tensor) -> torch.Tensor:
    integers = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
    return x.detach().view(integers.get(x.element_size(), x.dtype))


def same_bits(x: torch.Tensor, y: torch.Tensor) -> bool:
    return (x.shape, x.dtype) == (y.shape, y.dtype) and torch.equal(as_bits(x), as_bits(y))


def changed(inputs: Inputs, pristine: Inputs) -> list[int]:
    """Gives the positions of the tensors in `inputs` that were written to."""
    pairs = zip(tensors_in(inputs), tensors_in(pristine), strict=True)
    return [index for index, (x, original) in enumerate(pairs) if not same_bits(x, original)]


def shares_memory(x: torch.Tensor, others: object) -> bool:
    return any(address_of(other) == address_of(x) for other in tensors_in(others))


def address_of(x: torch.Tensor) -> int:
    """A tensor's address is that of its storage, if it has just one."""
    is_simple = x.layout == torch.strided and type(x) in (torch.Tensor, torch.nn.Parameter)
    return x.untyped_storage().data_ptr() if is_simple else id(x)


def poison(x: torch.Tensor) -> None:
    """Fills a tensor with values that no kernel would mean to leave there."""
    is_float = x.is_floating_point() or x.is_complex()
    x.detach().fill_(torch.nan if is_float else 1 if x.dtype == torch.bool else 0x5A)


def has_nan(value: object) -> bool:
    return any(bool((x != x).any()) for x in tensors_in(value))


def size_bytes(value: object) -> int:
    return sum(_without_repeats(x).numel() * x.element_size() for x in tensors_in(value))


def storage_bytes(value: object) -> int:
    """Counts the bytes that `cloned` takes: a view brings all that it is a view of."""
    return sum(x.untyped_storage().nbytes() for x in tensors_in(value))


def without_ownership(x: torch.Tensor) -> torch.Tensor:
    """The alias reads the same memory, but the allocator may give that to another CUDA graph."""
    if not x.is_cuda or x.layout != torch.strided:
        return x
    held = x.untyped_storage()
    storage = torch._C._construct_storage_from_data_pointer(
        held.data_ptr(), x.device, held.nbytes()
    )
    alias = torch.empty(0, dtype=x.dtype, device=x.device)
    return alias.set_(storage, x.storage_offset(), x.shape, x.stride())
