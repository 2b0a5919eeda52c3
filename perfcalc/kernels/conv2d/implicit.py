"""A convolution as an implicit GEMM, on channels-last tensors: no matrix of windows is written.

A tile's rows are output pixels. For each tap of the filter, the same tile is loaded again from the
input, shifted. The portable kernel works out each pixel's address. On Hopper, a tile is a box of
images, rows and columns, which TMA fetches, and pads with zeros, by itself.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import torch

from perfcalc.kernels.common.chaining import chained, wait_for_inputs
from perfcalc.kernels.common.toolchain import GpuLimits, jit, jit_for_any, tl
from perfcalc.workloads.ops.conv import Conv2d


class Config(NamedTuple):
    pixels: int
    filters: int
    depth: int
    stages: int
    warps: int
    box: tuple[int, int, int] | None = None
    """The images, rows and columns that make up its pixels, for TMA."""


_SIZES = ("height", "width", "down", "across", "taps_h", "taps_w", "top", "left", "dilation")


@jit_for_any("pixel_count", "stride", *_SIZES)
def portable_kernel(
    x_pointer: tl.tensor,
    w_pointer: tl.tensor,
    y_pointer: tl.tensor,
    pixel_count: tl.tensor,
    channels: tl.tensor,
    filters: tl.tensor,
    height: tl.tensor,
    width: tl.tensor,
    down: tl.tensor,
    across: tl.tensor,
    taps_h: tl.tensor,
    taps_w: tl.tensor,
    top: tl.tensor,
    left: tl.tensor,
    dilation: tl.tensor,
    stride: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
    PRECISION: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    tiles = tl.cdiv(filters, N)
    pixels = tl.program_id(0) // tiles * M + tl.arange(0, M)[:, None]
    columns, depth = tl.program_id(0) % tiles * N + tl.arange(0, N)[None, :], tl.arange(0, K)
    row, column = pixels // across % down * stride - top, pixels % across * stride - left
    corner = ((pixels // (across * down) * height + row) * width + column) * channels
    row = tl.where(pixels < pixel_count, row, height)  # so that it is never inside
    x_pointers = x_pointer + corner + depth[None, :]
    w_pointers = w_pointer + columns * (taps_h * taps_w * channels) + depth[:, None]
    sums, tap_h, tap_w, channel = tl.zeros((M, N), tl.float32), 0, 0, 0
    wait_for_inputs(CHAINED)
    for _ in range(tl.maximum(taps_h * taps_w * tl.cdiv(channels, K), 1)):
        channel = tl.multiple_of(channel, K)
        below, beside, is_channel = tap_h * dilation, tap_w * dilation, depth < channels - channel
        is_inside = ((row + below).to(tl.uint32) < height) & (
            (column + beside).to(tl.uint32) < width
        )
        shift = (below * width + beside) * channels + channel
        a = tl.load(x_pointers + shift, is_inside & is_channel[None, :], other=0.0)
        shift = (tap_h * taps_w + tap_w) * channels + channel
        b = tl.load(w_pointers + shift, (columns < filters) & is_channel[:, None], other=0.0)
        sums = tl.dot(a, b, sums, input_precision=PRECISION)
        channel, tap_w, tap_h = _next_step(channel + K, tap_w, tap_h, channels, taps_w)
    is_inside = (pixels < pixel_count) & (columns < filters)
    tl.store(y_pointer + pixels * filters + columns, sums, is_inside)


@jit
def _next_step(
    channel: tl.tensor, tap_w: tl.tensor, tap_h: tl.tensor, channels: tl.tensor, taps_w: tl.tensor
) -> "tuple[tl.tensor, ...]":
    """Counts like an odometer, since dividing in every step would be slow."""
    tap_w += (channel >= channels).to(tl.int32)
    tap_h += (tap_w == taps_w).to(tl.int32)
    return tl.where(channel >= channels, 0, channel), tl.where(tap_w == taps_w, 0, tap_w), tap_h


@jit_for_any("channels", "filters", *_SIZES[2:])
def box_kernel(
    x: tl.tensor,
    w: tl.tensor,
    y: tl.tensor,
    channels: tl.tensor,
    filters: tl.tensor,
    down: tl.tensor,
    across: tl.tensor,
    taps_h: tl.tensor,
    taps_w: tl.tensor,
    top: tl.tensor,
    left: tl.tensor,
    dilation: tl.tensor,
    CHAINED: tl.constexpr,
) -> None:
    BOX: tl.constexpr = x.block_shape
    M: tl.constexpr = BOX[0] * BOX[1] * BOX[2]
    N: tl.constexpr = w.block_shape[0]
    K: tl.constexpr = BOX[3]
    tiles, boxes_down, boxes_across = (
        tl.cdiv(filters, N),
        tl.cdiv(down, BOX[1]),
        tl.cdiv(across, BOX[2]),
    )
    box, first_filter = tl.program_id(0) // tiles, tl.program_id(0) % tiles * N
    image = box // (boxes_down * boxes_across) * BOX[0]
    row, column = box // boxes_across % boxes_down * BOX[1], box % boxes_across * BOX[2]
    sums, tap_h, tap_w, channel = tl.zeros((M, N), tl.float32), 0, 0, 0
    wait_for_inputs(CHAINED)
    for _ in range(tl.maximum(taps_h * taps_w * tl.cdiv(channels, K), 1)):
        a = x.load([image, row - top + tap_h * dilation, column - left + tap_w * dilation, channel])
        # Past the last channel these are the next tap's weights, and meet the zeros in `a`.
        b = w.load([first_filter, (tap_h * taps_w + tap_w) * channels + channel])
        sums = tl.dot(a.reshape(M, K), b.T, sums)
        channel, tap_w, tap_h = _next_step(channel + K, tap_w, tap_h, channels, taps_w)
    y.store([image, row, column, first_filter], sums.to(y.dtype).reshape(BOX[0], BOX[1], BOX[2], N))


def run(
    op: Conv2d,
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    config: Config,
    gpu: GpuLimits,
    tf32: bool = False,
) -> None:
    """The tensors have their channels as the last axis."""
    sizes, tiles = (*op.output, *op.window, *op.pads, op.dilation), -(-op.filters // config.filters)
    options = {"num_warps": config.warps, "num_stages": config.stages, **chained(gpu)}
    if config.box:
        from triton.tools.tensor_descriptor import TensorDescriptor

        boxes = math.prod(-(-size // side) for size, side in zip(y.shape, config.box, strict=False))
        box_kernel[(boxes * tiles,)](
            TensorDescriptor.from_tensor(x, [*config.box, config.depth]),
            TensorDescriptor.from_tensor(w.flatten(1), [config.filters, config.depth]),
            TensorDescriptor.from_tensor(y, [*config.box, config.filters]),
            *(op.channels, op.filters, *sizes),
            **options,
        )
    else:
        portable_kernel[(-(-op.gemm.m // config.pixels) * tiles,)](
            *(x, w, y, op.gemm.m, op.channels, op.filters, *op.image, *sizes, op.stride),
            *(*config[:3], "tf32" if tf32 else "ieee"),
            **options,
        )
