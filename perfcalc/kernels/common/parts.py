"""Adds up the parts of a split sum, in a fixed order."""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.common.chaining import chained, wait_for_inputs
from perfcalc.kernels.common.toolchain import GpuLimits, jit, tl

_BLOCK = 512


@jit
def sum_kernel(
    part_pointer: tl.tensor,
    y_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    count: tl.tensor,
    n: tl.tensor,
    activation: tl.constexpr,
    SPLITS: tl.constexpr,
    BLOCK: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    wait_for_inputs(CHAINED)
    sums = tl.zeros((BLOCK,), tl.float32)
    for split in tl.static_range(SPLITS):
        sums += tl.load(part_pointer + split * count + places, places < count)
    if bias_pointer is not None:
        sums = activation(sums + tl.load(bias_pointer + places % n).to(tl.float32))
    tl.store(y_pointer + places, sums, places < count)


def add_parts(
    parts: torch.Tensor,
    y: torch.Tensor,
    gpu: GpuLimits,
    bias: torch.Tensor | None = None,
    activation: Any = None,
) -> None:
    sum_kernel[(-(-y.numel() // _BLOCK),)](
        parts, y, bias, y.numel(), y.shape[-1], activation, len(parts), _BLOCK, **chained(gpu)
    )
