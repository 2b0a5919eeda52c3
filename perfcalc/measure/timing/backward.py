"""A function's backward pass alone, as something that can be checked and timed."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch
from torch._functorch import config as autograd_config

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.tensors import Inputs, mapped, shares_memory, tensors_in
from perfcalc.measure.timing.graphs import on_capture_stream
from perfcalc.measure.timing.stopwatch import Work


class NoGradientError(Exception):
    """Autograd cannot differentiate a function."""


class Backward:
    """A backward pass, which takes a function's inputs and then its outputs' gradients.

    `wanted` are positions among the tensors in its inputs.
    """

    def __init__(self, forward: Function, wanted: Sequence[int]) -> None:
        self._forward, self._wanted = forward, wanted

    def __call__(self, *inputs: Any) -> list[torch.Tensor]:
        """Returns the inputs' gradients, and then the forward pass's outputs, to check both."""
        outputs, run = self._started(inputs)
        return [*run(), *(y.detach() for y in outputs)]

    def bound(self, inputs: Inputs) -> Work:
        """Runs the forward pass now, so that each later call is the backward pass alone."""
        return self._started(inputs)[1]

    def _started(self, inputs: Inputs) -> tuple[list[torch.Tensor], Work]:
        given, incoming = mapped(torch.detach, inputs[:-1]), list(tensors_in(inputs[-1]))
        tensors = list(tensors_in(given))
        leaves = [tensors[index].requires_grad_() for index in self._wanted]
        # A backward pass runs on the stream of its forward pass, which a graph must capture.
        stream = on_capture_stream() if incoming[0].is_cuda else nullcontext()
        with stream, torch.enable_grad(), _keeping_buffers():
            outputs = differentiable(self._forward(*given))
        pairs = [(y, dy) for y, dy in zip(outputs, incoming, strict=False) if y.requires_grad]
        if not pairs:
            raise NoGradientError(
                "its result is cut off from autograd; wrap it in a torch.autograd.Function"
            )
        ys, dys = zip(*pairs, strict=True)

        def run() -> list[torch.Tensor]:
            with _keeping_buffers():
                found = torch.autograd.grad(ys, leaves, dys, True, materialize_grads=True)
            # autograd hands some on as views of `dy`; the op's traffic counts them as written.
            return [x.clone() if shares_memory(x, dys) else x for x in found]

        return outputs, run


def differentiable(result: object) -> list[torch.Tensor]:
    return [y for y in tensors_in(result) if y.is_floating_point()]


def _keeping_buffers() -> Any:
    """A compiled backward pass would otherwise overwrite what it saved, and run only once."""
    return autograd_config.patch(donated_buffer=False)


def bound(function: Function, inputs: Inputs) -> Work:
    """Returns the call to time, with its inputs bound."""
    return function.bound(inputs) if isinstance(function, Backward) else partial(function, *inputs)
