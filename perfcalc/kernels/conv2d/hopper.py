"""A convolution as an implicit GEMM on Hopper, in Gluon, with tiles of many widths.

Its rows are the pixels of channels-last images. A warpgroup takes a box of images, rows and
columns, which TMA fetches again for each tap, shifted, and pads with zeros by itself.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import tma

from perfcalc.kernels.common.chaining import ON_HOPPER, wait_for_inputs
from perfcalc.kernels.common.rings import (
    arrived,
    buffer,
    buffers_for,
    claim,
    columns_of,
    descriptor,
    gl,
    gluon_jit,
    gluon_jit_for_any,
    release,
    ring,
    tma_load,
    tma_store,
)
from perfcalc.kernels.common.tile_order import locate
from perfcalc.models.tile.box_tiles import DEPTH, PIECE, BoxTile

_GROUP = 8


class BoxWork(NamedTuple):
    pairs: Any
    across: Any
    group: Any
    boxes_down: Any
    boxes_across: Any
    steps: Any
    last_corner: Any
    last_column: Any


@gluon_jit
def _corner(box: gl.tensor, work: "Any", BOX: gl.constexpr) -> "Any":
    """Gives a box's first image, row and column. A last one moves back: TMA is slow at edges."""
    last_image, last_row, last_pixel = work.last_corner
    image = box // (work.boxes_down * work.boxes_across)
    row = box // work.boxes_across % work.boxes_down
    image, row = gl.minimum(image * BOX[0], last_image), gl.minimum(row * BOX[1], last_row)
    return image, row, gl.minimum(box % work.boxes_across * BOX[2], last_pixel)


@gluon_jit
def _place(tile: gl.tensor, work: "Any", WIDTH: gl.constexpr) -> "Any":
    """Gives a tile's pair of boxes, and its first column."""
    pair, column = locate(tile, work.pairs, work.across, work.group)
    return pair, gl.minimum(column * WIDTH, work.last_column)


@gluon_jit
def _produce(
    sources: "Any",
    memory: "Any",
    work: "Any",
    taps: "Any",
    REST: gl.constexpr,
) -> None:
    x, w, w_rest = sources
    first_ring, second_buffers, w_buffers, rest_buffers = memory
    taps_h, taps_w, channels, top, left, dilation = taps
    BOX: gl.constexpr = x.block_type.shape
    WIDTH: gl.constexpr = w.block_type.shape[0]
    BYTES: gl.constexpr = (
        2 * x.block_type.nbytes + w.block_type.nbytes + REST * w.block_type.nbytes // WIDTH
    )
    step = 0
    for tile in range(gl.program_id(0), work.pairs * work.across, gl.num_programs(0)):
        pair, column = _place(tile, work, WIDTH + REST)
        one, two = _corner(2 * pair, work, BOX), _corner(2 * pair + 1, work, BOX)
        for tap in range(taps_h * taps_w):
            down, across = tap // taps_w * dilation - top, tap % taps_w * dilation - left
            for channel in range(0, channels, BOX[3]):
                full = claim(first_ring, step, BYTES)
                at = [one[0], one[1] + down, one[2] + across, channel]
                tma_load(x, at, full, buffer(first_ring.buffers, step))
                tma_load(w, [column, tap, channel], full, buffer(w_buffers, step))
                at = [two[0], two[1] + down, two[2] + across, channel]
                tma_load(x, at, full, buffer(second_buffers, step))
                if REST:
                    tma_load(
                        w_rest, [column + WIDTH, tap, channel], full, buffer(rest_buffers, step)
                    )
                step += 1


@gluon_jit
def _store(sums: gl.tensor, y: "Any", staging: "Any", corner: "Any", left: gl.tensor) -> None:
    """Pieces leave through two buffers: one fills while TMA empties the other."""
    STEP: gl.constexpr = y.block_type.shape[3]
    values = sums.to(y.dtype)
    for index in gl.static_range(sums.shape[1] // STEP):
        if index == 0:
            tma.store_wait(0)
        elif index > 1:
            tma.store_wait(1)
        target = staging.index(index % 2)
        target.reshape([sums.shape[0], STEP]).store(columns_of(values, index, STEP))
        hopper.fence_async_shared()
        tma_store(y, [corner[0], corner[1], corner[2], left + index * STEP], target)


@gluon_jit
def _zeros(ROWS: gl.constexpr, WIDTH: gl.constexpr) -> gl.tensor:
    LAYOUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, WIDTH, 16])
    return gl.zeros([ROWS, WIDTH], gl.float32, LAYOUT)


@gluon_jit
def _weights(buffers: "Any", step: gl.tensor) -> "Any":
    return buffer(buffers, step).reshape([buffers.shape[1], buffers.shape[3]]).permute((1, 0))


@gluon_jit
def _multiply(
    own: "Any",
    memory: "Any",
    first: gl.tensor,
    steps: gl.tensor,
    sums: gl.tensor,
    rest: gl.tensor,
    REST: gl.constexpr,
) -> "Any":
    first_ring, _, w_buffers, rest_buffers = memory
    for step in range(first, first + gl.maximum(steps, 1)):
        arrived(first_ring, step)
        a = buffer(own, step).reshape([sums.shape[0], own.shape[4]])
        pending = hopper.warpgroup_mma(a, _weights(w_buffers, step), sums, is_async=True)
        if REST:
            other = hopper.warpgroup_mma(a, _weights(rest_buffers, step), rest, is_async=True)
            sums, rest = hopper.warpgroup_mma_wait(2, deps=(pending, other))
        else:
            sums = hopper.warpgroup_mma_wait(1, deps=(pending,))
        release(first_ring, step - 1, step > first)
    if REST:
        sums, rest = hopper.warpgroup_mma_wait(0, deps=(sums, rest))
    else:
        sums = hopper.warpgroup_mma_wait(0, deps=(sums,))
    release(first_ring, first + steps - 1)
    return sums, rest


@gluon_jit
def _consume(
    y: "Any",
    staging: "Any",
    own: "Any",
    memory: "Any",
    work: "Any",
    INDEX: gl.constexpr,
    REST: gl.constexpr,
) -> None:
    BOX: gl.constexpr = y.block_type.shape
    ROWS: gl.constexpr = BOX[0] * BOX[1] * BOX[2]
    WIDTH: gl.constexpr = memory[2].shape[1]
    steps, first = work.steps, gl.to_tensor(0)
    for tile in range(gl.program_id(0), work.pairs * work.across, gl.num_programs(0)):
        sums, rest = _zeros(ROWS, WIDTH), _zeros(ROWS, REST if REST else 8)
        sums, rest = _multiply(own, memory, first, steps, sums, rest, REST)
        first += steps
        pair, left = _place(tile, work, WIDTH + REST)
        corner = _corner(2 * pair + INDEX, work, BOX)
        _store(sums, y, staging, corner, left)
        if REST:
            _store(rest, y, staging, corner, left + WIDTH)
    tma.store_wait(0)


@gluon_jit_for_any(
    *("pairs", "across", "group", "boxes_down", "boxes_across", "steps"),
    *("taps_h", "taps_w", "channels", "top", "left", "dilation"),
    *("last_image", "last_row", "last_pixel", "last_column"),
)
def box_kernel(
    x: "Any",
    w: "Any",
    w_rest: "Any",
    y: "Any",
    pairs: gl.tensor,
    across: gl.tensor,
    group: gl.tensor,
    boxes_down: gl.tensor,
    boxes_across: gl.tensor,
    steps: gl.tensor,
    taps_h: gl.tensor,
    taps_w: gl.tensor,
    channels: gl.tensor,
    top: gl.tensor,
    left: gl.tensor,
    dilation: gl.tensor,
    last_image: gl.tensor,
    last_row: gl.tensor,
    last_pixel: gl.tensor,
    last_column: gl.tensor,
    REST: gl.constexpr,
    STAGES: gl.constexpr,
) -> None:
    first_ring, second = ring(buffers_for(x, STAGES), 2), buffers_for(x, STAGES)
    weights = buffers_for(w, STAGES)
    memory = (first_ring, second, weights, buffers_for(w_rest, STAGES) if REST else weights)
    last = (last_image, last_row, last_pixel)
    work = BoxWork(pairs, across, group, boxes_down, boxes_across, steps, last, last_column)
    taps = (taps_h, taps_w, channels, top, left, dilation)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (y, buffers_for(y, 2), first_ring.buffers, memory, work, 0, REST)),
            (_consume, (y, buffers_for(y, 2), second, memory, work, 1, REST)),
            (_produce, ((x, w, w_rest), memory, work, taps, REST)),
        ],
        [4, 1],
        [232, 40],
    )


def run(
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    tile: BoxTile,
    sms: int,
    pads: tuple[int, int] = (0, 0),
    dilation: int = 1,
) -> None:
    """Each tensor has four axes, with its channels last."""
    filters, taps_h, taps_w, channels = w.shape
    boxes, pairs, across = tile.counts(y.shape), tile.pairs(y.shape), -(-filters // tile.width)
    main, depth = 1 << tile.width.bit_length() - 1, DEPTH
    last = [
        max(0, size - side) for size, side in zip(y.shape, (*tile.box, tile.width), strict=True)
    ]
    box_kernel[(min(sms, pairs * across),)](
        descriptor(x, [*tile.box, depth]),
        *(descriptor(w.flatten(1, 2), [n, 1, depth]) for n in (main, tile.width - main or main)),
        descriptor(y, [*tile.box, PIECE]),
        *(pairs, across, _GROUP, *boxes[1:], taps_h * taps_w * -(-channels // depth)),
        *(taps_h, taps_w, channels, *pads, dilation, *last, tile.width - main, tile.stages),
        num_warps=4,
        **ON_HOPPER,
    )
