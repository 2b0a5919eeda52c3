"""RMS normalization: its reference and its contenders. The kernel is layer normalization's."""

from dataclasses import replace

import torch
from torch.nn import functional

from perfcalc.kernels.common.kernel import Function, Target, if_installed
from perfcalc.kernels.common.norms import EPSILON, norm_op, normalized
from perfcalc.kernels.common.rows import row_kernel
from perfcalc.kernels.common.toolchain import import_for_cuda


def _unfused(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return x * (x.square().mean(-1, keepdim=True) + EPSILON).rsqrt() * weight


def _eager(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return functional.rms_norm(x, weight.shape, weight, EPSILON)


def _liger(_: object, target: Target) -> Function:
    liger = import_for_cuda("liger_kernel.transformers.functional", target.device)
    return lambda x, weight: liger.liger_rms_norm(x, weight, EPSILON, in_place=False)


_OWN = row_kernel(normalized, norm_op, _eager, _unfused, typical_output=1)
KERNEL = replace(_OWN, contenders={**_OWN.contenders, **if_installed("liger_kernel", liger=_liger)})
