"""A convolution as an implicit GEMM, on channels-last tensors: no matrix of windows is written.

A tile's rows are output pixels. For each tap of the filter, the same tile is loaded again from the
input, shifted.
"""

from __future__ import annotations

from typing import NamedTuple

import torch

from perfcalc.kernels.common.chaining import chained, wait_for_inputs
from perfcalc.kernels.common.parts import add_parts
from perfcalc.kernels.common.toolchain import GpuLimits, jit, jit_for_any, tl
from perfcalc.workloads.ops.conv import Conv2d


class ConvConfig(NamedTuple):
    pixels: int
    filters: int
    depth: int
    stages: int
    warps: int
    splits: int = 1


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
    # With too few tiles to fill the chip, the sum is split, and a second kernel adds the parts.
    split, splits, chunks = tl.program_id(1), tl.num_programs(1), tl.cdiv(channels, K)
    first, end = (
        taps_h * taps_w * chunks * split // splits,
        taps_h * taps_w * chunks * (split + 1) // splits,
    )
    tap_h, tap_w, channel = first // chunks // taps_w, first // chunks % taps_w, first % chunks * K
    sums = tl.zeros((M, N), tl.float32)
    wait_for_inputs(CHAINED)
    for _ in range(tl.maximum(end - first, 1)):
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
    tl.store(y_pointer + (split * pixel_count + pixels) * filters + columns, sums, is_inside)


@jit
def _next_step(
    channel: tl.tensor, tap_w: tl.tensor, tap_h: tl.tensor, channels: tl.tensor, taps_w: tl.tensor
) -> "tuple[tl.tensor, ...]":
    """The taps are counted like an odometer, since dividing in every step would be slow."""
    tap_w += (channel >= channels).to(tl.int32)
    tap_h += (tap_w == taps_w).to(tl.int32)
    return tl.where(channel >= channels, 0, channel), tl.where(tap_w == taps_w, 0, tap_w), tap_h


def run(
    op: Conv2d,
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    config: ConvConfig,
    gpu: GpuLimits,
    tf32: bool = False,
) -> None:
    """The tensors have their channels as the last axis."""
    tiles = -(-op.gemm.m // config.pixels) * -(-op.filters // config.filters)
    parts = y.new_empty((config.splits, *y.shape), dtype=torch.float32) if config.splits > 1 else y
    portable_kernel[(tiles, config.splits)](
        *(x, w, parts, op.gemm.m, op.channels, op.filters),
        *(*op.image, *op.output, *op.window, *op.pads),
        *(op.dilation, op.stride, *config[:3], "tf32" if tf32 else "ieee"),
        num_warps=config.warps,
        num_stages=config.stages,
        **chained(gpu),
    )
    if config.splits > 1:
        add_parts(parts, y, gpu)
