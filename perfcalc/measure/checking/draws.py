"""Inputs on which shortcuts show: a kernel can be right for standard normal values alone."""

import random
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from perfcalc.measure.checking.calls import seeded
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs, cloned, leaves_in, mapped, same_bits, tensors_in

_Change = Callable[[torch.Tensor], torch.Tensor]
SALTS = random.Random()
"""Fresh draws take their seeds from here, where a user's `manual_seed` cannot reach."""
_EVERY, _FIRST, _LAST = slice(None), slice(1), slice(-1, None)


def _some_negated(x: torch.Tensor) -> torch.Tensor:
    """Negates some values, but not those at either end, from which a cache's key would be made."""
    x = x.clone()
    (x.reshape(1) if x.ndim == 0 else x)[..., 1:-1:3] *= -1
    return x


def _by_row(x: torch.Tensor) -> torch.Tensor:
    rows = (*x.shape[:-1], 1) if x.ndim > 1 else x.shape
    return x * torch.empty(rows, device=x.device).uniform_(-3, 3).exp2().to(x.dtype)


# Which of an op's floating-point inputs change, and how. All stay within fp8's range of 448.
HARD_DRAWS: dict[str, tuple[slice, _Change]] = {
    "the same inputs with some values changed": (_LAST, _some_negated),
    "inputs with an offset (2x + 3)": (_EVERY, lambda x: 2 * x + 3),
    "rows of different scales (1/8 to 8)": (_EVERY, _by_row),
    "small values (x / 256)": (_FIRST, lambda x: x / 256),
    "large values (40x)": (_FIRST, lambda x: 40 * x),
    "very negative values (16x - 200)": (_FIRST, lambda x: 16 * x - 200),
}


def hard_draw(name: str, standard: Inputs, device: Device) -> Inputs:
    """Returns the same draw each time, so that one reference serves every contender."""
    which, change = HARD_DRAWS[name]
    inputs = list(standard)
    with seeded(device, 1):
        for index in [i for i, x in enumerate(inputs) if x.is_floating_point()][which]:
            x = inputs[index]
            inputs[index] = torch.empty_like(x).copy_(change(x.half() if x.itemsize == 1 else x))
    return tuple(inputs)


def rounded_again(inputs: Inputs, device: Device, seed: int) -> Inputs:
    """Returns the inputs in fp32, with each 16-bit value moved by as much as a rounding can."""

    def moved(x: torch.Tensor) -> torch.Tensor:
        if not x.is_floating_point():
            return x
        step = torch.finfo(x.dtype).eps * (x.itemsize == 2)
        return x.float() * (1 + step * (torch.rand(x.shape, device=x.device) - 0.5))

    with seeded(device, seed):
        return tuple(mapped(moved, inputs))


class _Reseeding(TorchDispatchMode):
    """Gives other values each time, though the code sets a seed. Equal seeds still agree."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._salt = SALTS.getrandbits(62)

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if torch.Tag.nondeterministic_seeded in func.tags:
            found = (x.device for x in tensors_in(args))
            place = kwargs.get("device") or next(found, torch.device("cpu"))
            if generator := kwargs.get("generator") or _default_generator(place):
                own = torch.randint(2**62, (), generator=generator, device=generator.device)
                generator.manual_seed(int(own) ^ self._salt)
        return func(*args, **kwargs)


def _default_generator(place: torch.device) -> torch.Generator | None:
    if place.type == "cuda":
        return torch.cuda.default_generators[place.index or torch.cuda.current_device()]
    return torch.default_generator if place.type == "cpu" else None


def afresh(make: Callable[[], Inputs], device: Device) -> Inputs:
    """Returns another draw from a user's own function, and so within the domain that it means."""
    with seeded(device, 0), _Reseeding():
        return make()


def vary_constant_parameters(parameters: Iterable[torch.Tensor]) -> None:
    """Moves the weights that start as all ones or all zeros, which would hide a kernel's fault."""
    for x in (
        each.detach() for each in parameters if each.is_floating_point() and not each.is_meta
    ):
        if x.itemsize > 1 and ((x == 1).all() or not x.any()):
            x += torch.rand_like(x) - 0.5


def shuffled(inputs: Inputs) -> Inputs:
    """Returns the same floating-point values in other places, for inputs that never change."""

    def shuffle(x: torch.Tensor) -> torch.Tensor:
        if not x.is_floating_point() or not x.is_contiguous() or x.itemsize == 1:
            return x
        return x.detach().flatten().roll(1).view(x.shape).requires_grad_(x.requires_grad)

    return tuple(mapped(shuffle, cloned(inputs)))


def have_same_form(one: Inputs, other: Inputs) -> bool:
    """Says whether the values of one set of inputs can be copied over the other's."""

    def form(inputs: Inputs) -> list[object]:
        return [
            (x.shape, x.stride(), x.dtype) if isinstance(x, torch.Tensor) else repr(x)
            for x in leaves_in(inputs)
        ]

    return form(one) == form(other)


def are_equal(one: Inputs, other: Inputs) -> bool:
    return have_same_form(one, other) and all(map(same_bits, tensors_in(one), tensors_in(other)))
