"""Recurrent layers as cuDNN runs them: one call for a whole sequence.

The inputs of all time steps share one matmul, as do the weights' gradients. Only the state's matmul
and the cell's pointwise kernel run once for each step.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

RECURRENT_OPS = ("cudnn_rnn", "cudnn_rnn_backward")
_LIBRARY = torch.library.Library("perfcalc", "FRAGMENT")
_ARGUMENTS = "Tensor x, Tensor w_input, Tensor w_state, int[] batches"
_LIBRARY.define(f"cudnn_rnn({_ARGUMENTS}) -> Tensor[]")
_LIBRARY.define(f"cudnn_rnn_backward({_ARGUMENTS}, Tensor y, Tensor gates, Tensor dy) -> Tensor[]")
_LIBRARY.impl(
    "cudnn_rnn", lambda x, _, w, __: [x.new_empty(len(x), n) for n in w.shape[::-1]], "Meta"
)
_LIBRARY.impl("cudnn_rnn_backward", lambda *x: [*map(torch.empty_like, (*x[:3], x[5]))], "Meta")


class _Layer(torch.autograd.Function):
    """One direction of one layer. It gives the outputs and the last state."""

    @staticmethod
    def forward(ctx: Any, batches: list[int], *tensors: Tensor) -> Any:
        y, gates = torch.ops.perfcalc.cudnn_rnn(*tensors[:3], batches)
        ctx.save_for_backward(y, gates, *tensors)
        ctx.batches = batches
        return y, y.new_empty(batches[0], y.shape[1])

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        y, gates, x, w_input, w_state, *others = ctx.saved_tensors
        *found, _ = torch.ops.perfcalc.cudnn_rnn_backward(
            x, w_input, w_state, ctx.batches, y, gates, gradients[0]
        )
        return None, *found, *map(torch.empty_like, others)


def recurrent(own: Any, x: Tensor, *rest: Any) -> Any:
    """Stands in for `torch.lstm` and its like. A projected state takes torch's own loop."""
    is_packed = not isinstance(rest[2], bool)
    start, weights, has_bias, layers, dropout_p, train, is_both_ways = rest[is_packed:][:7]
    states, each = [start] if isinstance(start, Tensor) else start, 2 + 2 * has_bias
    if len(weights) > each * layers * (1 + is_both_ways):
        return own(x, *rest)
    is_batch_first = not is_packed and rest[7]
    x = x.transpose(0, 1) if is_batch_first else x
    batches = rest[0].tolist() if is_packed else [x.shape[1]] * len(x)
    y, lasts = x.flatten(0, -2), list[Tensor]()
    for layer in range(layers):
        y = torch.native_dropout(y, dropout_p, True)[0] if layer and dropout_p and train else y
        ways = [
            _Layer.apply(batches, y, *weights[each * cell :][:each], *states)  # type: ignore[no-untyped-call]
            for cell in range(len(lasts), len(lasts) + 1 + is_both_ways)
        ]
        y = torch.cat([way[0] for way in ways], 1) if is_both_ways else ways[0][0]
        lasts += [way[1] for way in ways]
    y = y.view(*x.shape[:-1], -1)
    return y.transpose(0, 1) if is_batch_first else y, *(torch.stack(lasts) for _ in states)


def recurrent_kernels(args: tuple[Any, ...]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    x, w_input, w_state, batches, *saved = args
    y, gates = (x.new_empty(len(x), width) for width in w_state.shape[::-1])
    steps = {n: (gates[:n], w_state) if saved else (y[:n], w_state.T) for n in set(batches)}
    cells = {n: (gates[:n], gates[:n]) for n in steps}
    for n in batches:
        yield from (("aten::mm", steps[n]), ("aten::add", cells[n]))
    if saved:
        yield from (("aten::mm", pair) for pair in ((gates, w_input), (gates.T, x), (gates.T, y)))
        yield "aten::sum", (gates, (0,))  # the bias's gradient
    else:
        yield "aten::mm", (x, w_input.T)
