"""A plain copy: the kernel that sets the bandwidth ceiling."""

from __future__ import annotations

import torch

from perfcalc.kernels.elementwise import launch, map_block
from perfcalc.kernels.toolchain import jit, tl


@jit
def _same(x: tl.tensor) -> tl.tensor:
    return x


@jit
def copy_kernel(x: tl.tensor, y: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    map_block(_same, x, y, n, BLOCK)


def copy(x: torch.Tensor, block_bytes: int = 4096, warps: int = 8) -> torch.Tensor:
    return launch(copy_kernel, x, block_bytes, warps)
