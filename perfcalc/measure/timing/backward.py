"""A function's backward pass alone, as something that can be checked and timed."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch
from torch._functorch import config as autograd_config

from perfcalc.kernels.common.kernel import Function
from perfcalc.measure.tensors import Inputs, shares_memory
from perfcalc.measure.timing.graphs import on_capture_stream
from perfcalc.measure.timing.stopwatch import Work


class Backward:
    """Takes the function's inputs and then its output's gradient. Gives the inputs' gradients."""

    def __init__(self, forward: Function, wanted: Sequence[int]) -> None:
        self._forward, self._wanted = forward, wanted

    def __call__(self, *inputs: torch.Tensor) -> Any:
        return self.bound(inputs)()

    def bound(self, inputs: Inputs) -> Work:
        """Runs the forward pass now, so that each later call is the backward pass alone."""
        *given, dy = inputs
        leaves = [x.detach().requires_grad_(i in self._wanted) for i, x in enumerate(given)]
        # A backward pass runs on the stream of its forward pass, which a graph must capture.
        stream = on_capture_stream() if dy.is_cuda else nullcontext()
        with stream, torch.enable_grad(), _keeping_buffers():
            y = self._forward(*leaves)

        def run() -> list[torch.Tensor]:
            with _keeping_buffers():
                found = torch.autograd.grad(
                    y, [leaves[i] for i in self._wanted], dy, retain_graph=True
                )
            # autograd hands some on as views of `dy`; the op's traffic counts them as written.
            return [x.clone() if shares_memory(x, dy) else x for x in found]

        return run


def _keeping_buffers() -> Any:
    """A compiled backward pass would otherwise overwrite what it saved, and run only once."""
    return autograd_config.patch(donated_buffer=False)


def bound(function: Function, inputs: Inputs) -> Work:
    """The call to time."""
    return function.bound(inputs) if isinstance(function, Backward) else partial(function, *inputs)
