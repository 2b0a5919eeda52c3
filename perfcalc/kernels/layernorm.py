"""Layer normalization. A row's summary is its mean, and its sum of squares about that mean."""

from __future__ import annotations

import torch
from torch.nn import functional

from perfcalc.kernels.common.rowwise import RowOp, map_rows, row_kernel
from perfcalc.kernels.common.toolchain import jit, tl

EPSILON = 1e-5  # torch's default; the kernel below repeats it


@jit
def _summarize(x: tl.tensor, inside: tl.tensor, count: tl.tensor) -> "tuple[tl.tensor, ...]":
    # Centring first costs a second reduction, but a large mean then loses no precision.
    mean = tl.sum(x, 1, keep_dims=True) / count
    centred = tl.where(inside, x - mean, 0)
    return mean, tl.sum(centred * centred, 1, keep_dims=True)


@jit
def _merge(means: tl.tensor, squares: tl.tensor, counts: tl.tensor) -> "tuple[tl.tensor, ...]":
    mean = tl.sum(means * counts) / tl.sum(counts)
    return mean, tl.sum(squares + (means - mean) * (means - mean) * counts)


@jit
def _finish(
    x: tl.tensor,
    mean: tl.tensor,
    squares: tl.tensor,
    n: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
) -> tl.tensor:
    return (x - mean) * tl.rsqrt(squares / n + 1e-5) * weight + bias


ROW_OP = RowOp(_summarize, _merge, _finish)


def layernorm(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return map_rows(ROW_OP, x, weight, bias)


def _unfused(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    centred = x - x.mean(-1, keepdim=True)
    return centred * (centred.square().mean(-1, keepdim=True) + EPSILON).rsqrt() * weight + bias


def _eager(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return functional.layer_norm(x, weight.shape, weight, bias, EPSILON)


KERNEL = row_kernel(layernorm, _eager, _unfused, typical_output=1)
