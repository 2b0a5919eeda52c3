"""What kernels that treat each element alone have in common."""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.common.toolchain import jit, tl


@jit
def map_kernel(
    function: tl.constexpr,
    x_pointer: tl.tensor,
    other_pointer: tl.tensor,
    y_pointer: tl.tensor,
    n: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    # One 64-bit offset a program reaches past 2^31 elements; those within it stay 32-bit.
    start = tl.program_id(0).to(tl.int64) * BLOCK
    if start + BLOCK <= n:
        # With no mask, accesses are 16 bytes wide even when the length is odd.
        _map(function, x_pointer, other_pointer, y_pointer, start, None, BLOCK)
    else:
        inside = tl.arange(0, BLOCK) < n - start
        _map(function, x_pointer, other_pointer, y_pointer, start, inside, BLOCK)


@jit
def _map(
    function: tl.constexpr,
    x_pointer: tl.tensor,
    other_pointer: tl.tensor,
    y_pointer: tl.tensor,
    start: tl.tensor,
    inside: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    offsets = tl.arange(0, BLOCK)
    x = tl.load(x_pointer + start + offsets, inside)
    if other_pointer is None:
        y = function(x)
    else:
        y = function(x, tl.load(other_pointer + start + offsets, inside))
    tl.store(y_pointer + start + offsets, y, inside)


@jit
def unchanged(x: tl.tensor) -> tl.tensor:
    return x


def map_elements(
    function: Any,
    x: torch.Tensor,
    other: torch.Tensor | None = None,
    *,
    block_bytes: int = 4096,
    warps: int = 8,
) -> torch.Tensor:
    """By default each thread moves 16 bytes, once: on an H100, 0.6% faster than twice."""
    x, other = x.contiguous(), None if other is None else other.contiguous()
    y, block = torch.empty_like(x), block_bytes // x.element_size()
    map_kernel[(-(-x.numel() // block),)](function, x, other, y, x.numel(), block, num_warps=warps)
    return y
