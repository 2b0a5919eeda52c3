"""Layer normalization: its reference and its contenders."""

import torch
from torch.nn import functional

from perfcalc.kernels.common.norms import EPSILON, norm_op, normalized
from perfcalc.kernels.common.rows import row_kernel


def _unfused(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    centred = x - x.mean(-1, keepdim=True)
    return centred * (centred.square().mean(-1, keepdim=True) + EPSILON).rsqrt() * weight + bias


def _eager(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return functional.layer_norm(x, weight.shape, weight, bias, EPSILON)


KERNEL = row_kernel(normalized, norm_op, _eager, _unfused, typical_output=1)
