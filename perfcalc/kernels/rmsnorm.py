"""RMS normalization: its reference and its contenders. The kernel is layer normalization's."""

import torch
from torch.nn import functional

from perfcalc.kernels.common.norms import EPSILON, norm_op, normalized
from perfcalc.kernels.common.rows import row_kernel


def _unfused(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return x * (x.square().mean(-1, keepdim=True) + EPSILON).rsqrt() * weight


def _eager(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return functional.rms_norm(x, weight.shape, weight, EPSILON)


KERNEL = row_kernel(normalized, norm_op, _eager, _unfused, typical_output=1)
