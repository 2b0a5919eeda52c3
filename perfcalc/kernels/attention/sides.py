"""The two sides of attention's backward pass, and which rows of one meet which of the other."""

from __future__ import annotations

from typing import NamedTuple

import torch

from perfcalc.kernels.common.toolchain import jit, tl


class Side(NamedTuple):
    """Row `i` of the own tensors meets the streamed rows from `i + low` to `i + high`."""

    owns_keys: bool
    own: tuple[torch.Tensor, torch.Tensor]
    streamed: tuple[torch.Tensor, torch.Tensor]
    gradients: tuple[torch.Tensor, torch.Tensor]
    low: int
    high: int


@jit
def streamed_range(
    top: tl.tensor,
    length: tl.tensor,
    low: tl.tensor,
    high: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
) -> "tuple[tl.tensor, ...]":
    """Gives the first streamed row that a block of M needs, and its one or more steps of N."""
    first = tl.minimum(tl.maximum(top + low, 0), length - 1) // N * N
    return first, tl.maximum((tl.minimum(top + M + high, length) - first + N - 1) // N, 1)
