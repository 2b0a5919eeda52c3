"""The sum of two tensors."""

from __future__ import annotations

import torch

from perfcalc.kernels.common.elementwise import map_elements
from perfcalc.kernels.common.kernel import OURS, Kernel, ours
from perfcalc.kernels.common.toolchain import jit, tl


@jit
def _sum(x: tl.tensor, other: tl.tensor) -> tl.tensor:
    return x.to(tl.float32) + other.to(tl.float32)


def add(x: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    return map_elements(_sum, x, other)


KERNEL = Kernel(
    reference=lambda _, x, other: x + other,
    contenders={OURS: ours(add), "torch": lambda *_: torch.add},
    default_sizes={"n": 2**28},
    scaled_sizes=("n",),
    split_inputs=(0, 1),
    typical_output=1.0,
)
