"""A convolution: ours, the library's, and its GEMM form with a row written out for each window."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from perfcalc.dtypes import DType, parse_dtype
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import FORWARD_ONLY, OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.common.library import library_op
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.kernels.conv2d import implicit
from perfcalc.kernels.conv2d.tiles import fastest_on_hopper, portable_config
from perfcalc.kernels.matmul import matmul
from perfcalc.kernels.matmul.plain import suits_tma
from perfcalc.models.tile.box_tiles import BoxTile
from perfcalc.workloads.ops.conv import Conv2d


def _bordered(op: Conv2d, x: torch.Tensor) -> torch.Tensor:
    """Pads the images on every side, and further where a last window overhangs."""
    (top, left), more = op.pads, (op.stride - 1) * op.ceil_mode
    return functional.pad(x, (left, left + more, top, top + more)) if top + left + more else x


def convolve(op: Conv2d, x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
    x, padding = (_bordered(op, x), 0) if op.ceil_mode else (x, op.pads)
    return functional.conv2d(x, w, None, op.stride, padding, op.dilation, op.groups)


def as_gemm(op: Conv2d) -> Function:
    if op.groups > 1 or op.dilation > 1:
        raise CannotRunError("the GEMM form is written for one group, with no dilation")

    def run(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
        windows = (
            _bordered(op, x).unfold(2, op.filter_h, op.stride).unfold(3, op.filter_w, op.stride)
        )
        rows = windows.permute(0, 2, 3, 4, 5, 1).reshape(-1, op.gemm.k)
        y = functional.linear(rows, w.permute(0, 2, 3, 1).reshape(op.filters, -1))
        return y.view(len(x), *op.output, op.filters).permute(0, 3, 1, 2)

    return run


def conv2d(
    op: Conv2d, dtype: DType, x: torch.Tensor, w: torch.Tensor, portable: bool = False
) -> torch.Tensor:
    x, w = (each.permute(0, 2, 3, 1).contiguous() for each in (x, w))
    gpu, shape, is_tf32 = (
        toolchain.gpu_of(x.device),
        (len(x), *op.output, op.filters),
        dtype.name == "tf32",
    )
    op = op if op.batch == len(x) else replace(op, batch=len(x))
    if (*op.window, op.stride, *op.pads) == (1, 1, 1, 0, 0):
        y = matmul(x.flatten(0, 2), w.flatten(1), tf32=is_tf32, portable=portable).view(shape)
        return y.permute(0, 3, 1, 2)
    y = x.new_empty(shape)
    has_boxes = gpu.is_hopper and dtype.bits == 16 and op.stride == 1 and suits_tma(x, w, y)
    config = (fastest_on_hopper if has_boxes and not portable else portable_config)(gpu, op, dtype)
    if isinstance(config, BoxTile):
        from perfcalc.kernels.conv2d import hopper

        hopper.run(x, w, y, config, gpu.sms, op.pads, op.dilation)
    else:
        implicit.run(op, x, w, y, config, gpu, is_tf32)
    return y.permute(0, 3, 1, 2)


def convolution(x: torch.Tensor, w: torch.Tensor, padding: int) -> torch.Tensor:
    (batch, channels, height, width), (filters, _, filter_h, filter_w) = x.shape, w.shape
    image = {"batch": batch, "channels": channels, "height": height, "width": width}
    op = Conv2d(**image, filters=filters, filter_h=filter_h, filter_w=filter_w, padding=padding)  # type: ignore[arg-type]
    return conv2d(op, parse_dtype(x.dtype), x, w)


def _output_like(x: torch.Tensor, w: torch.Tensor, padding: int) -> torch.Tensor:
    sides = (x.shape[axis] + 2 * padding - w.shape[axis] + 1 for axis in (2, 3))
    return x.new_empty((x.shape[0], *sides, w.shape[0])).permute(0, 3, 1, 2)


def _gradients(x: torch.Tensor, w: torch.Tensor, padding: int, dy: torch.Tensor) -> Any:
    geometry = ([1, 1], [padding] * 2, [1, 1], False, [0, 0], 1)
    return torch.ops.aten.convolution_backward(dy, x, w, None, *geometry, [True, True, False])[:2]


conv2d_op = library_op(convolution, _output_like, lambda inputs, _: inputs, _gradients)


def _ours(op: Conv2d, target: Target, portable: bool = False) -> Function:
    toolchain.need_dot(target.device, target.dtype)
    if op.backward:
        raise CannotRunError(FORWARD_ONLY)
    if op.groups > 1 or max(math.prod(x.shape) for x in op.tensors(target.dtype)) >= 2**31:
        raise CannotRunError("it takes one group, and under 2^31 values in each tensor")
    return partial(conv2d, op, target.dtype, portable=portable)


def _cudnn(op: Conv2d, target: Target) -> Function:
    if target.device.type != "cuda":
        raise CannotRunError("cuDNN needs an NVIDIA GPU")
    return lambda x, w: convolve(op, x, w)


KERNEL = Kernel(
    reference=convolve,
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "cudnn": _cudnn,
        "torch": lambda op, _: partial(convolve, op),
        "unfused": lambda op, _: as_gemm(op),
    },
    default_sizes={"batch": 64, "channels": 256, "height": 28, "filters": 256, "filter_h": 3},
    scaled_sizes=("batch", "channels", "filters"),
    edge_sizes=("channels", "height", "filters"),
    dtypes=("bf16", "fp16", "fp32", "tf32"),
    off_cuda=("torch",),
    typical_output=1.0,
)
