"""Registers a launcher as a `torch.library` op, which autograd and `torch.compile` can use."""

from collections.abc import Callable
from typing import Any

import torch

from perfcalc.kernels.common.kernel import Function


def like_first(x: torch.Tensor, *_: object) -> torch.Tensor:
    return x.new_empty(x.shape)


def library_op(
    launcher: Function,
    outputs_like: Function,
    saved: Callable[[Any, Any], tuple[Any, ...]] | None = None,
    gradients: Callable[..., Any] | None = None,
) -> Callable[..., Any]:
    """`saved` picks, from the inputs and the result, what `gradients` gets before `dy`.

    Only the first output is differentiated. Inputs past the gradients that are given get none.
    """
    op = torch.library.custom_op(f"perfcalc::{launcher.__name__}", launcher, mutates_args=())
    op.register_fake(outputs_like)
    if saved and gradients:

        def save(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
            kept = saved(inputs, output)
            ctx.save_for_backward(*(x if isinstance(x, torch.Tensor) else None for x in kept))
            ctx.settings = [None if isinstance(x, torch.Tensor) else x for x in kept]
            ctx.set_materialize_grads(False)

        def backward(ctx: Any, dy: torch.Tensor | None, *_: object) -> tuple[Any, ...]:
            pairs = zip(ctx.saved_tensors, ctx.settings, strict=True)
            kept = [setting if x is None else x for x, setting in pairs]
            found = () if dy is None else gradients(*kept, dy)
            return (*found, *[None] * len(ctx.needs_input_grad))[: len(ctx.needs_input_grad)]

        op.register_autograd(backward, setup_context=save)
    return op
