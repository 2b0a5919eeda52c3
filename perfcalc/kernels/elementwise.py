"""What kernels that treat each element alone have in common."""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.toolchain import jit, tl


@jit
def map_block(
    function: tl.constexpr,
    x_pointer: tl.tensor,
    y_pointer: tl.tensor,
    n: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    # One 64-bit offset a program reaches past 2^31 elements; those within it stay 32-bit.
    start = tl.program_id(0).to(tl.int64) * BLOCK
    offsets = tl.arange(0, BLOCK)
    x_pointers, y_pointers = x_pointer + start + offsets, y_pointer + start + offsets
    if start + BLOCK <= n:
        # With no mask, accesses are 16 bytes wide even when the length is odd.
        tl.store(y_pointers, function(tl.load(x_pointers)))
    else:
        inside = offsets < n - start
        tl.store(y_pointers, function(tl.load(x_pointers, inside)), inside)


def launch(
    kernel: Any, x: torch.Tensor, block_bytes: int = 4096, warps: int = 8, **constants: object
) -> torch.Tensor:
    """By default each thread moves 16 bytes, once: on an H100, 0.6% faster than twice."""
    x = x.contiguous()
    y = torch.empty_like(x)
    block = block_bytes // x.element_size()
    kernel[(-(-x.numel() // block),)](x, y, x.numel(), BLOCK=block, num_warps=warps, **constants)
    return y
