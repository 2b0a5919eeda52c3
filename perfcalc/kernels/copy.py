"""A plain copy: also the kernel that sets the bandwidth ceiling."""

from __future__ import annotations

import torch

from perfcalc.kernels.common.elementwise import map_to_several, unchanged
from perfcalc.kernels.common.kernel import OURS, Kernel, ours


def copy(x: torch.Tensor, block_bytes: int = 4096, warps: int = 8) -> torch.Tensor:
    return map_to_several(unchanged, (x,), 1, block_bytes, warps)[0]


KERNEL = Kernel(
    reference=lambda _, x: x,
    # Inside a CUDA graph, `clone` becomes a copy node that is slower than this kernel.
    contenders={OURS: ours(copy), "torch": lambda *_: lambda x: x * 1},
    default_sizes={"n": 2**28},
    scaled_sizes=("n",),
)
