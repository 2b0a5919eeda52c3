"""Hopper's matmul for up to about a thousand rows: it works out `w @ x.T`, and stores it turned.

A matrix instruction has 64 rows, but any multiple of 8 columns. So the weights lie along its rows,
and few tokens waste nothing. With too few tiles to fill the chip, k is split, and a second kernel
adds the parts in a fixed order.
"""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.common.chaining import chained, wait_for_inputs
from perfcalc.kernels.common.parts import add_parts
from perfcalc.kernels.common.toolchain import GpuLimits, jit, jit_for_any, tl
from perfcalc.models.tile.hopper_choice import SwappedConfig


@jit
def _store(
    sums: tl.tensor,
    y_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    top: tl.tensor,
    left: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    activation: tl.constexpr,
) -> None:
    rows, columns = top + tl.arange(0, sums.shape[1]), left + tl.arange(0, sums.shape[0])
    if bias_pointer is not None:
        sums = activation(
            sums + tl.load(bias_pointer + columns, columns < n).to(tl.float32)[:, None]
        )
    is_inside = (rows[:, None] < m) & (columns[None, :] < n)
    tl.store(y_pointer + rows[:, None] * n + columns[None, :], sums.T, is_inside)


@jit_for_any("m", "steps")
def swapped_kernel(
    x: tl.tensor,
    x_rest: tl.tensor,
    w: tl.tensor,
    y_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    steps: tl.tensor,
    activation: tl.constexpr,
    REST: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    M: tl.constexpr = x.block_shape[0]
    N: tl.constexpr = w.block_shape[0]
    K: tl.constexpr = w.block_shape[1]
    # Last blocks are moved back, to repeat some rows: TMA is slow past a tensor's edge.
    top, left = tl.program_id(0) * (M + REST), tl.program_id(1) * N
    top, below = tl.minimum(top, tl.maximum(m - M, 0)), tl.minimum(top + M, tl.maximum(m - REST, 0))
    split, splits = tl.program_id(2), tl.num_programs(2)
    first, end = steps * split // splits, steps * (split + 1) // splits
    sums = tl.zeros((N, M), tl.float32)
    if REST:
        rest = tl.zeros((N, REST), tl.float32)
    wait_for_inputs(CHAINED)
    # If the loop might not run, ptxas waits after each matrix instruction.
    for step in range(tl.maximum(end - first, 1)):
        at = (first + step) * K
        weights = w.load([left, at])
        sums = tl.dot(weights, x.load([top, at]).T, sums, max_num_imprecise_acc=min(K, 128))
        if REST:
            tokens = x_rest.load([below, at])
            rest = tl.dot(weights, tokens.T, rest, max_num_imprecise_acc=min(K, 128))
    y_pointer += split * m * n
    _store(sums, y_pointer, bias_pointer, top, left, m, n, activation)
    if REST:
        _store(rest, y_pointer, bias_pointer, below, left, m, n, activation)


def run(
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    bias: torch.Tensor | None,
    activation: Any,
    config: SwappedConfig,
    gpu: GpuLimits,
) -> None:
    from triton.tools.tensor_descriptor import TensorDescriptor

    (m, k), n, (tokens, weights, depth, stages, splits) = x.shape, len(w), config
    main = 1 << tokens.bit_length() - 1
    main //= 2 if main == tokens > max(m, 64) else 1  # two halves can overlap, and stay inside x
    blocks = (x, [main, depth]), (x, [tokens - main or main, depth]), (w, [weights, depth])
    parts = y.new_empty((splits, m, n), dtype=torch.float32) if splits > 1 else y
    swapped_kernel[(-(-m // tokens), -(-n // weights), splits)](
        *(TensorDescriptor.from_tensor(*block) for block in blocks),
        *(parts, bias if splits == 1 else None, m, n, -(-k // depth), activation, tokens - main),
        num_warps=4 if weights == 64 else 8,
        num_stages=stages,
        **chained(gpu),
    )
    if splits > 1:
        add_parts(parts, y, gpu, bias, activation)
