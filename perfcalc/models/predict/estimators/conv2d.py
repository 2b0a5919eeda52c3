"""What cuDNN takes for a convolution: an implicit GEMM, or one filter on each channel."""

import math

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.tiled import Products, fastest_tiling
from perfcalc.models.predict.walk import Constants, KernelModel, Walk, columns, estimates, joined
from perfcalc.workloads.ops.conv import Conv2d

_VECTOR_ELEMENTS, _USUAL_TAPS, _MOST_TAPS, _WHOLE_TILE_CHANNELS = 8, 16, 32, 64


@estimates("conv2d")
def choose(op: Conv2d, dtype: DType) -> KernelModel:
    """A backward pass comes here a gradient at a time."""
    way = f"_d{op.gradients}" * op.backward
    if op.groups == op.channels > 1:
        # Channels first, cuDNN takes only fp16; PyTorch has kernels of its own for the rest.
        first = ("_first" if dtype.name == "fp16" else "_native") * op.is_channels_first
        return KernelModel(f"depthwise{first}{way}", _depthwise)
    width = op.channels // op.groups
    if min(max(op.window), width) > _MOST_TAPS and op.groups > 1 and not op.backward:
        # No tensor-core kernel takes so long a filter on such wide groups.
        return KernelModel("conv_fallback", _implicit_gemm, is_usual=False)
    # cuDNN has kernels for groups whose width is a power of two, and pads or loops over others.
    odd = "_odd" * (width.bit_count() > 1)
    if op.groups > 1 and (odd or width < _WHOLE_TILE_CHANNELS):
        return KernelModel(f"conv_grouped{odd}" + "_backward" * op.backward, _implicit_gemm)
    if op.channels < _VECTOR_ELEMENTS and op.gradients != "x":  # an image fills no wide load
        is_patch = op.filter_h > _USUAL_TAPS // 2 and not op.backward
        return KernelModel("conv_patch" if is_patch else f"conv_stem{way}", _implicit_gemm)
    if not op.backward and op.window == (1, 1):
        way = "_1x1" + ("_strided" if op.stride > 1 else "_first" * op.is_channels_first)
    elif not op.backward and math.prod(op.window) > _USUAL_TAPS:
        way = "_large"  # for one in five of these, cuDNN picks a kernel twenty times slower
    return KernelModel(f"conv{way}", _implicit_gemm)


def _as_product(op: Conv2d) -> tuple[int, ...]:
    (pixels, filters, _), taps = op.gemm, math.prod(op.window)
    channels = math.ceil(op.channels / op.groups / _VECTOR_ELEMENTS) * _VECTOR_ELEMENTS
    if op.gradients == "w":
        return op.groups, filters, channels * taps, pixels
    if op.gradients == "x":
        return op.groups, pixels * op.stride**2, channels, math.ceil(filters * taps / op.stride**2)
    return op.groups, pixels, filters, channels * taps


def _is_turned(op: Conv2d) -> bool:
    """A 1x1 convolution of aligned planes is a plain product, whichever way they lie."""
    is_plain = (*op.window, op.stride) == (1, 1, 1) and math.prod(op.image) % _VECTOR_ELEMENTS == 0
    return op.is_channels_first and not is_plain


def _implicit_gemm(ops: list[Conv2d], gpu: Gpu, c: Constants) -> Walk:
    stride, moved = columns(ops, "stride", dtype=gpu.dtype)
    is_first = np.array([_is_turned(op) for op in ops])
    products = Products._make([*np.array([_as_product(op) for op in ops], float).T, moved])
    times_s, facts = fastest_tiling(products, gpu, c, 1 + c.stride_cost * (stride > 1))
    # Tensor cores want channels last, so other tensors are turned before and after.
    turning_s = c.turn_launches * gpu.launch_s + c.turn_passes * moved / gpu.reachable.bytes_per_s
    return Walk(
        {**times_s, "changing layout": times_s["merging splits"] + is_first * turning_s}, facts
    )


def _depthwise(ops: list[Conv2d], gpu: Gpu, c: Constants) -> Walk:
    flops, stride, rows, across, moved = columns(
        ops, "flops", "stride", "filter_h", "filter_w", dtype=gpu.dtype
    )
    outputs, taps = flops / (2 * rows * across), rows * across
    clocks = (c.element_clocks + c.tap_clocks * taps**c.tap_power) * (
        1 + c.stride_cost * (stride > 1)
    )
    dram_s = moved / (c.dram_share * gpu.reachable.bytes_per_s)
    busy_s = joined(outputs * clocks / (gpu.sms * gpu.clock_hz), dram_s, power=c.dram_sharpness)
    fill_s = (c.fill_latencies + c.tap_latencies * taps) * gpu.dram.idle_latency_s
    return Walk(
        {
            "reachable rates": dram_s,
            "issuing instructions": busy_s,
            "pipeline fill": busy_s + fill_s,
        }
    )
