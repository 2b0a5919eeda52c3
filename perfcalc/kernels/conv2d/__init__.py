"""A convolution through the library, beside its GEMM form: a row of `x` for each window."""

from __future__ import annotations

from functools import partial

import torch
from torch.nn import functional

from perfcalc.kernels.common.kernel import OURS, Function, Kernel, Target
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.kernels.matmul import our_matmul
from perfcalc.workloads.ops.conv import Conv2d


def _bordered(op: Conv2d, x: torch.Tensor) -> torch.Tensor:
    """Padded on every side, and further where a last window overhangs."""
    (top, left), more = op.pads, (op.stride - 1) * op.ceil_mode
    return functional.pad(x, (left, left + more, top, top + more)) if top + left + more else x


def convolve(op: Conv2d, x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
    x, padding = (_bordered(op, x), 0) if op.ceil_mode else (x, op.pads)
    return functional.conv2d(x, w, None, op.stride, padding, op.dilation, op.groups)


def as_gemm(op: Conv2d, multiply: Function) -> Function:
    if op.groups > 1 or op.dilation > 1:
        raise CannotRunError("the GEMM form is written for one group, with no dilation")

    def run(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
        windows = (
            _bordered(op, x).unfold(2, op.filter_h, op.stride).unfold(3, op.filter_w, op.stride)
        )
        rows = windows.permute(0, 2, 3, 4, 5, 1).reshape(-1, op.gemm.k)
        y: torch.Tensor = multiply(rows, w.permute(0, 2, 3, 1).reshape(op.filters, -1))
        return y.view(len(x), *op.output, op.filters).permute(0, 3, 1, 2)

    return run


def _cudnn(op: Conv2d, target: Target) -> Function:
    if target.device.type != "cuda":
        raise CannotRunError("cuDNN needs an NVIDIA GPU")
    return lambda x, w: convolve(op, x, w)


KERNEL = Kernel(
    reference=convolve,
    contenders={
        OURS: lambda op, target: as_gemm(op, our_matmul(target)),
        "cudnn": _cudnn,
        "torch": lambda op, _: partial(convolve, op),
        "unfused": lambda op, _: as_gemm(op, functional.linear),
    },
    default_sizes={"batch": 64, "channels": 256, "height": 28, "filters": 256, "filter_h": 3},
    scaled_sizes=("batch", "channels", "filters"),
    dtypes=("bf16", "fp16", "fp32", "tf32"),
    off_cuda=("torch",),
    typical_output=1.0,
)
