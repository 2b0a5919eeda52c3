"""Layer and RMS normalization. A row's summary is its mean, or 0, and the squares about it."""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.common.library import library_op
from perfcalc.kernels.common.rows import RowOp, map_rows
from perfcalc.kernels.common.rows.pieces import value
from perfcalc.kernels.common.toolchain import jit, tl

EPSILON = 1e-5


@jit
def _square(piece: "Any", mean: tl.tensor) -> tl.tensor:
    # Centring first costs a second reduction, but a large mean then loses no precision.
    return (piece.x - mean) * (piece.x - mean)


@jit
def _about_the_mean(squares: tl.tensor, gap: tl.tensor, count: tl.tensor) -> tl.tensor:
    return squares + gap * gap * count


@jit
def _scale(piece: "Any", squares: tl.tensor) -> tl.tensor:
    return tl.rsqrt(squares / piece.n + piece.epsilon)


@jit
def _finish(piece: "Any", mean: tl.tensor, squares: tl.tensor) -> tl.tensor:
    return (piece.x - mean) * _scale(piece, squares) * piece.weight + piece.bias


@jit
def _normalized(piece: "Any") -> tl.tensor:
    """Normalizes x again, from the summary that the forward pass saved."""
    return (piece.x - piece.saved[1]) * _scale(piece, piece.saved[0])


@jit
def _incoming(piece: "Any") -> tl.tensor:
    return piece.dy * piece.weight


@jit
def _along_the_row(piece: "Any", unused: tl.tensor) -> tl.tensor:
    return _incoming(piece) * _normalized(piece)


@jit
def _gradient(piece: "Any", mean: tl.tensor, along: tl.tensor) -> tl.tensor:
    """The result cannot shift or grow as a whole, so those parts of its gradient are taken out."""
    kept = _incoming(piece) - mean - _normalized(piece) * (along / piece.n)
    return kept * _scale(piece, piece.saved[0])


@jit
def _weight_term(piece: "Any") -> tl.tensor:
    return piece.dy * _normalized(piece)


LAYER = RowOp(value, _square, _about_the_mean, _finish)
LAYER_BACKWARD = RowOp(_incoming, _along_the_row, None, _gradient, _weight_term)
RMS, RMS_BACKWARD = RowOp(None, _square, None, _finish), LAYER_BACKWARD._replace(centre_term=None)


def normalized(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    epsilon: float = EPSILON,
    summary: torch.Tensor | None = None,
) -> torch.Tensor:
    """A bias makes this layer normalization. Without one it is RMS normalization."""
    op = RMS if bias is None else LAYER
    return map_rows(op, x, weight=weight, bias=bias, epsilon=epsilon, summary=summary)


def _new_summary(x: torch.Tensor) -> torch.Tensor:
    return x.new_empty((2, x.numel() // x.shape[-1]), dtype=torch.float32)


def norm(
    x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, epsilon: float
) -> tuple[torch.Tensor, torch.Tensor]:
    summary = _new_summary(x)
    return normalized(x, weight, bias, epsilon, summary), summary


def norm_backward(
    x: torch.Tensor,
    weight: torch.Tensor,
    summary: torch.Tensor,
    dy: torch.Tensor,
    has_bias: bool,
    epsilon: float,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Gives the gradient of x, and a tensor whose rows are those of the weight and the bias."""
    op, sums = (
        LAYER_BACKWARD if has_bias else RMS_BACKWARD,
        weight.new_empty((1 + has_bias, len(weight))),
    )
    saved = (summary[1], summary[0])[: 1 + has_bias]
    return map_rows(op, x, dy=dy, weight=weight, saved=saved, epsilon=epsilon, sums=sums), sums


def _gradients(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None,
    epsilon: float,
    summary: torch.Tensor,
    dy: torch.Tensor,
) -> tuple[torch.Tensor, ...]:
    dx, sums = _backward_op(x, weight, summary, dy, bias is not None, epsilon)
    return dx, *sums.unbind()


_backward_op = library_op(
    norm_backward,
    lambda x, w, _, __, has_bias, ___: (x.new_empty(x.shape), w.new_empty((1 + has_bias, len(w)))),
)
_norm_op = library_op(
    norm,
    lambda x, *_: (x.new_empty(x.shape), _new_summary(x)),
    lambda inputs, outputs: (*inputs, outputs[1]),
    _gradients,
)


def norm_op(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    epsilon: float = EPSILON,
) -> torch.Tensor:
    y: torch.Tensor = _norm_op(x, weight, bias, epsilon)[0]
    return y
