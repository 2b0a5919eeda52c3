"""Softmax along each row. A row's summary is its maximum, and its sum of exponentials."""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.common.library import library_op, like_first
from perfcalc.kernels.common.rows import RowOp, map_rows, row_kernel
from perfcalc.kernels.common.rows.pieces import value
from perfcalc.kernels.common.toolchain import jit, tl


@jit
def exponential(piece: "Any", peak: tl.tensor) -> tl.tensor:
    return tl.exp2((piece.x - peak) * 1.4426950408889634)


@jit
def _rescaled(total: tl.tensor, below_peak: tl.tensor, count: tl.tensor) -> tl.tensor:
    return total * tl.exp(below_peak)


@jit
def _finish(piece: "Any", peak: tl.tensor, total: tl.tensor) -> tl.tensor:
    return exponential(piece, peak) * (1 / total)


@jit
def _weighted(piece: "Any", unused: tl.tensor) -> tl.tensor:
    return piece.x * piece.dy


@jit
def _gradient(piece: "Any", unused: tl.tensor, total: tl.tensor) -> tl.tensor:
    return piece.x * (piece.dy - total)


FORWARD = RowOp(value, exponential, _rescaled, _finish, takes_max=True)
BACKWARD = RowOp(term=_weighted, finish=_gradient)  # its x is the forward pass's result


def softmax(x: torch.Tensor) -> torch.Tensor:
    return map_rows(FORWARD, x)


def softmax_backward(y: torch.Tensor, dy: torch.Tensor) -> torch.Tensor:
    return map_rows(BACKWARD, y, dy=dy)


_backward_op = library_op(softmax_backward, like_first)
softmax_op = library_op(
    softmax, like_first, lambda inputs, y: (y,), lambda y, dy: (_backward_op(y, dy),)
)


def _unfused(x: torch.Tensor) -> torch.Tensor:
    exponentials = (x - x.detach().amax(-1, keepdim=True)).exp()
    return exponentials / exponentials.sum(-1, keepdim=True)


def _eager(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, -1)


KERNEL = row_kernel(softmax, softmax_op, _eager, _unfused, typical_output=0)
