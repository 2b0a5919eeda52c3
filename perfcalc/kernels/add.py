"""The sum of two tensors."""

from __future__ import annotations

import torch

from perfcalc.kernels.elementwise import flat_or_rows, map_elements
from perfcalc.kernels.kernel import OURS, Kernel, ours
from perfcalc.kernels.toolchain import jit, tl


@jit
def _sum(x: tl.tensor, other: tl.tensor) -> tl.tensor:
    return x.to(tl.float32) + other.to(tl.float32)


def add(x: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    return map_elements(_sum, x, other)


KERNEL = Kernel(
    inputs=lambda op, target: tuple(target.random(*flat_or_rows(op)) for _ in range(2)),
    reference=lambda _, x, other: x + other,
    contenders={OURS: ours(add), "torch": lambda *_: torch.add},
    default_sizes={"n": 2**28},
    scaled_sizes=("n",),
    split_inputs=(0, 1),
    typical_output=1.0,
)
