"""Cross-entropy of each row of logits. Its gradient is a softmax, so one pass gives both."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import torch

from perfcalc.kernels import softmax
from perfcalc.kernels.common.kernel import OURS, ours
from perfcalc.kernels.common.library import library_op, like_first
from perfcalc.kernels.common.rows import map_rows
from perfcalc.kernels.common.toolchain import FUSED, jit, tl
from perfcalc.kernels.torch_only import torch_only_kernel

_LOSSES_AT_ONCE = 128


@jit
def _gradient(piece: "Any", peak: tl.tensor, total: tl.tensor) -> tl.tensor:
    target = piece.saved[0].to(tl.int32)
    dloss = tl.where(target < 0, 0, piece.saved[1].to(tl.float32))
    share = softmax.exponential(piece, peak) * (dloss / total)
    return tl.where(piece.columns == target, share - dloss, share)


@jit
def loss_kernel(
    x_pointer: tl.tensor,
    target_pointer: tl.tensor,
    summary_pointer: tl.tensor,
    loss_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    BLOCK: tl.constexpr,
    IS_PICKED: tl.constexpr,
) -> None:
    """If the targets' logits are picked already, `x` holds only those."""
    rows = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    target = tl.load(target_pointer + rows, rows < m, other=-1)
    places = rows if IS_PICKED else rows * n + target
    logit = tl.load(x_pointer + places, (target >= 0) & (target < n), other=float("nan"))
    peak, total = (
        tl.load(summary_pointer + rows, rows < m),
        tl.load(summary_pointer + m + rows, rows < m),
    )
    tl.store(loss_pointer + rows, tl.where(target < 0, 0, peak - logit + tl.log(total)), rows < m)


SUMMARY, GRADIENT = (
    softmax.FORWARD._replace(finish=None),
    softmax.FORWARD._replace(finish=_gradient),
)


def fill_losses(
    x: torch.Tensor,
    targets: torch.Tensor,
    dloss: torch.Tensor | None,
    loss: torch.Tensor,
    in_place: bool = False,
) -> torch.Tensor:
    """With `dloss`, gives the gradient too. A negative target's row counts for nothing."""
    x, targets, (m, n) = x.contiguous(), targets.contiguous(), x.shape
    summary = x.new_empty((2, m), dtype=torch.float32)
    logits = x.gather(1, targets.clamp(0, n - 1)[:, None]) if in_place else x
    if dloss is None:
        dx = map_rows(SUMMARY, x, summary=summary)
    else:
        saved = (targets, dloss.contiguous())
        dx = map_rows(GRADIENT, x, saved=saved, summary=summary, in_place=in_place)
    loss_kernel[(-(-m // _LOSSES_AT_ONCE),)](
        logits, targets, summary, loss, m, n, _LOSSES_AT_ONCE, in_place, **FUSED
    )
    return dx


def cross_entropy(x: torch.Tensor, targets: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    loss = x.new_empty(len(x), dtype=dtype)
    fill_losses(x, targets, None, loss)
    return loss


def cross_entropy_backward(
    x: torch.Tensor, targets: torch.Tensor, dloss: torch.Tensor
) -> torch.Tensor:
    return map_rows(GRADIENT, x, saved=(targets.contiguous(), dloss.contiguous()))


def cross_entropy_with_gradient(
    x: torch.Tensor, targets: torch.Tensor, dloss: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    loss = x.new_empty(len(x), dtype=torch.float32)
    return loss, fill_losses(x, targets, dloss, loss)


_backward_op = library_op(cross_entropy_backward, like_first)
cross_entropy_op = library_op(
    cross_entropy,
    lambda x, _, dtype: x.new_empty(x.shape[:1], dtype=dtype),
    lambda inputs, _: inputs[:2],
    lambda x, targets, dloss: (_backward_op(x, targets, dloss),),
)
with_gradient_op = library_op(
    cross_entropy_with_gradient,
    lambda x, *_: (x.new_empty(x.shape[:1], dtype=torch.float32), like_first(x)),
)

_TORCHS = torch_only_kernel("cross_entropy")
_OURS = ours(
    lambda x, targets: cross_entropy(x, targets, x.dtype),
    lambda x, targets: cross_entropy_op(x, targets, x.dtype),
)
KERNEL = replace(_TORCHS, contenders={OURS: _OURS, **_TORCHS.contenders}, split_inputs=(0, 1))
