"""RMS normalization. A row's summary is its sum of squares."""

from __future__ import annotations

import torch
from torch.nn import functional

from perfcalc.kernels.common.rowwise import RowOp, map_rows, row_kernel
from perfcalc.kernels.common.toolchain import jit, tl

EPSILON = 1e-5  # the kernel below repeats it


@jit
def _summarize(x: tl.tensor, inside: tl.tensor, count: tl.tensor) -> "tuple[tl.tensor, ...]":
    squares = tl.sum(x * x, 1, keep_dims=True)
    return tl.zeros_like(squares), squares


@jit
def _merge(unused: tl.tensor, squares: tl.tensor, counts: tl.tensor) -> "tuple[tl.tensor, ...]":
    total = tl.sum(squares)
    return total * 0, total


@jit
def _finish(
    x: tl.tensor,
    unused: tl.tensor,
    squares: tl.tensor,
    n: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
) -> tl.tensor:
    return x * tl.rsqrt(squares / n + 1e-5) * weight


ROW_OP = RowOp(_summarize, _merge, _finish)


def rmsnorm(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return map_rows(ROW_OP, x, weight)


def _unfused(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return x * (x.square().mean(-1, keepdim=True) + EPSILON).rsqrt() * weight


def _eager(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return functional.rms_norm(x, weight.shape, weight, EPSILON)


KERNEL = row_kernel(rmsnorm, _eager, _unfused, typical_output=1)
