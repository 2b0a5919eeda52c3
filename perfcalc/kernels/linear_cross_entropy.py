"""A model's head and its loss, a few rows at a time, so that the logits are never all in memory.

Each chunk's logits are overwritten with their gradient, which two more matmuls then use up.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch.nn import functional

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import (
    OURS,
    Function,
    Kernel,
    Target,
    declared_inputs,
    if_installed,
)
from perfcalc.kernels.common.library import library_op
from perfcalc.kernels.common.toolchain import compiled, import_for_cuda
from perfcalc.kernels.cross_entropy import fill_losses
from perfcalc.kernels.matmul import matmul
from perfcalc.workloads.ops.matmul import LinearCrossEntropy

_ALIGNED_CLASSES = 8
_REFERENCE_LOGITS = 2**27
_FEWEST_CHUNKS, _FEWEST_ROWS, _MOST_ROWS = 4, 1024, 4096


def chunk_rows(m: int, k: int) -> int:
    """A chunk is a quarter of the rows or less, unless that would be too few to be fast.

    Each chunk reads and writes all of dw, which a matmul hides only if it has many rows. And the
    logits of fewer than k / 2 rows take little memory beside dw itself.
    """
    chunks = min(_FEWEST_CHUNKS, m // min(_FEWEST_ROWS, -(-k // 2)))
    return -(-m // max(chunks, -(-m // _MOST_ROWS)))


def linear_cross_entropy(
    x: torch.Tensor, w: torch.Tensor, targets: torch.Tensor, wants_dx: bool, wants_dw: bool
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Gives the sum of the rows' losses, and its gradients. One that is not wanted is empty.

    A row with a negative target counts for nothing.
    """
    (m, k), n, step = x.shape, len(w), chunk_rows(*x.shape)
    x, targets = x.contiguous(), targets.contiguous()
    # The libraries' matmuls are several times slower if the logits' rows are not whole words.
    w = functional.pad(w, (0, 0, 0, -n % _ALIGNED_CLASSES)) if n % _ALIGNED_CLASSES else w
    dx, dw = x.new_empty((m * wants_dx, k)), w.new_empty((len(w) * wants_dw, k))
    losses, ones = x.new_empty(m, dtype=torch.float32), x.new_ones(step, dtype=torch.float32)
    is_ours = toolchain.gpu_of(x.device).is_hopper and x.element_size() == 2
    for top in range(0, m, step):
        rows = slice(top, top + step)
        logits = matmul(x[rows], w) if is_ours else functional.linear(x[rows], w)
        logits[:, n:] = -torch.inf
        fill_losses(
            logits, targets[rows], ones if wants_dx or wants_dw else None, losses[rows], True
        )
        if wants_dx:
            torch.mm(logits, w, out=dx[rows])
        if wants_dw:
            dw.addmm_(logits.T, x[rows], beta=min(top, 1))
        del logits  # or two chunks would be in memory at once
    return losses.sum(), dx, dw[:n]


linear_cross_entropy_op = library_op(
    linear_cross_entropy,
    lambda x, w, _, wants_dx, wants_dw: (
        x.new_empty((), dtype=torch.float32),
        x.new_empty((x.shape[0] * wants_dx, x.shape[1])),
        w.new_empty((w.shape[0] * wants_dw, w.shape[1])),
    ),
    lambda _, outputs: outputs[1:],
    lambda dx, dw, dloss: [each * dloss if each.numel() else None for each in (dx, dw)],
)


def _ours(op: LinearCrossEntropy, target: Target) -> Function:
    toolchain.need_triton(target.device)

    def run(x: torch.Tensor, w: torch.Tensor, targets: torch.Tensor) -> Any:
        return linear_cross_entropy(x, w, targets, op.gradient, op.gradient)[: 1 + 2 * op.gradient]

    return run


def summed_loss(x: torch.Tensor, w: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    logits = functional.linear(x, w)
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    return functional.cross_entropy(logits, targets, reduction="sum")


def _with_gradients(op: LinearCrossEntropy, loss_of: Function, *inputs: torch.Tensor) -> Any:
    if not op.gradient:
        return (loss_of(*inputs),)
    with torch.enable_grad():
        leaves = [x.detach().requires_grad_() for x in inputs[:2]]
        loss = loss_of(*leaves, inputs[2])
        return loss.detach(), *torch.autograd.grad(loss, leaves)


def _reference(op: LinearCrossEntropy, *inputs: torch.Tensor) -> Any:
    """The reference takes a few rows at a time, as all the logits in float64 would not fit."""
    (x, w, targets), step = inputs, max(1, _REFERENCE_LOGITS // op.n)
    losses, dx, dw = [], [], torch.zeros_like(w)
    for rows, classes in zip(x.split(step), targets.split(step), strict=True):
        loss, *gradients = _with_gradients(op, summed_loss, rows, w, classes)
        losses.append(loss)
        if gradients:
            dx.append(gradients[0])
            dw += gradients[1]
    return (sum(losses), torch.cat(dx), dw) if op.gradient else sum(losses)


def _liger(op: LinearCrossEntropy, target: Target) -> Function:
    liger = import_for_cuda("liger_kernel.transformers", target.device)
    loss_of = liger.LigerFusedLinearCrossEntropyLoss(reduction="sum")
    return partial(_with_gradients, op, lambda x, w, targets: loss_of(w, x, targets))


def _inputs(op: LinearCrossEntropy, target: Target) -> tuple[torch.Tensor, ...]:
    """The weights are scaled so that the logits have a deviation of 1."""
    x, w, targets = declared_inputs(op, target)
    return x, w * op.k**-0.5, targets


KERNEL = Kernel(
    inputs=_inputs,
    reference=_reference,
    contenders={
        OURS: _ours,
        "torch": lambda op, _: partial(_with_gradients, op, summed_loss),
        "compile": lambda op, _: partial(_with_gradients, op, compiled(summed_loss)),
        **if_installed("liger_kernel", liger=_liger),
    },
    default_sizes={"m": 8192, "n": 128256, "k": 2048},
    scaled_sizes=("m", "n", "k"),
    dtypes=("bf16", "fp32"),
    split_inputs=(),
    error_spread=4,  # the rows of dw for classes that are targets are far larger than the rest
)
