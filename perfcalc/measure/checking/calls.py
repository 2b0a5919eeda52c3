"""One call of a function, and everything that it did."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

import numpy as np
import torch

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.checking.guards import Guards
from perfcalc.measure.device import Device
from perfcalc.measure.tensors import Inputs, changed, cloned, leaves_in, shares_memory, tensors_in

_PLAIN = (torch.Tensor, torch.nn.Parameter)


class Call(NamedTuple):
    inputs: Inputs
    results: list[torch.Tensor]
    """What the call returned, or else the inputs that it wrote to, as they were when it ended."""
    written: list[int]
    """The positions, among the tensors in `inputs`, of those that the call wrote to."""
    side_effects: list[int]
    """The positions of those that it wrote to and did not return."""
    subclasses: set[type]
    is_random: bool = False

    @classmethod
    def of(cls, result: object, inputs: Inputs, pristine: Inputs) -> "Call":
        """Results are copied first of all: a thread could still be filling them in."""
        numeric = torch.Tensor | np.ndarray | np.number | int | float
        returned = [torch.as_tensor(x) for x in leaves_in(result) if isinstance(x, numeric)]
        subclasses = {type(x) for x in returned} - {*_PLAIN}
        results = [x.detach().clone() for x in returned]
        tensors, written = list(tensors_in(inputs)), changed(inputs, pristine)
        if not returned:
            returned = [tensors[index] for index in written]
            results = [x.detach().clone() for x in returned]
        beside = [index for index in written if not shares_memory(tensors[index], returned)]
        return cls(inputs, results, written, beside, subclasses)

    def outputs(self, side_effects: list[int], gradients: bool = True) -> list[torch.Tensor]:
        tensors = list(tensors_in(self.inputs))
        found = [x.grad for x in tensors if x.requires_grad and x.grad is not None and gradients]
        return [*self.results, *(tensors[index] for index in side_effects), *found]


def _random_state(device: Device) -> torch.Tensor:
    own = [torch.cuda.get_rng_state()] if device.kind == "cuda" else []
    return torch.cat([torch.get_rng_state(), *own])


@contextmanager
def seeded(device: Device, seed: int) -> Iterator[None]:
    """The caller's own sequence of random numbers goes on afterwards."""
    with torch.random.fork_rng([device.handle] if device.kind == "cuda" else []):
        torch.default_generator.manual_seed(seed)
        if device.kind == "cuda":
            torch.cuda.manual_seed(seed)
        yield


def call_once(
    function: Function, pristine: Inputs, device: Device, guards: Guards | None = None
) -> Call:
    """Calls a function on a copy of the inputs, with fixed random numbers to check dropout."""
    inputs = cloned(pristine, guards.around_input if guards else None)
    with seeded(device, 0):
        state = _random_state(device)
        device.synchronize()  # on both sides, since it may use other streams
        with guards or nullcontext():
            result = function(*inputs)
        device.synchronize()
        call = Call.of(result, inputs, pristine)
        return call._replace(is_random=not torch.equal(state, _random_state(device)))
