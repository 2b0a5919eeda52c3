"""Softmax along each row. A row's summary is its maximum, and its sum of exponentials."""

from __future__ import annotations

import torch

from perfcalc.kernels.common.rowwise import RowOp, map_rows, row_kernel
from perfcalc.kernels.common.toolchain import jit, tl


@jit
def _exp(x: tl.tensor) -> tl.tensor:
    return tl.exp2(x * 1.4426950408889634)


@jit
def _summarize(x: tl.tensor, inside: tl.tensor, count: tl.tensor) -> "tuple[tl.tensor, ...]":
    # A finite floor keeps a stretch of -inf from giving -inf - -inf.
    peak = tl.max(tl.where(inside, x, -float("inf")), 1, keep_dims=True)
    peak = tl.maximum(peak, -3.4028234e38)
    return peak, tl.sum(tl.where(inside, _exp(x - peak), 0), 1, keep_dims=True)


@jit
def _merge(peaks: tl.tensor, totals: tl.tensor, counts: tl.tensor) -> "tuple[tl.tensor, ...]":
    peaks = tl.where(counts > 0, peaks, -3.4028234e38)
    peak = tl.max(peaks)
    return peak, tl.sum(totals * _exp(peaks - peak))


@jit
def _finish(
    x: tl.tensor,
    peak: tl.tensor,
    total: tl.tensor,
    n: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
) -> tl.tensor:
    return _exp(x - peak) * (1 / total)


ROW_OP = RowOp(_summarize, _merge, _finish)


def softmax(x: torch.Tensor) -> torch.Tensor:
    return map_rows(ROW_OP, x)


def _unfused(x: torch.Tensor) -> torch.Tensor:
    exponentials = (x - x.amax(-1, keepdim=True)).exp()
    return exponentials / exponentials.sum(-1, keepdim=True)


def _eager(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, -1)


KERNEL = row_kernel(softmax, _eager, _unfused, typical_output=0)
