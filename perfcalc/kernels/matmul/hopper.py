"""A 16-bit matmul on Hopper, in Gluon: one warp loads, and two warpgroups multiply and store.

Each program stays on its SM and walks many tiles. A finished tile is rounded and kept in registers,
then activated and stored piece by piece while the next one multiplies, so the tensor cores do not
wait for an epilogue. Tiles of a last, short wave are cut into strips, to give every SM one.
"""

from __future__ import annotations

from typing import Any

import torch
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import tma

from perfcalc.kernels.common.chaining import wait_for_inputs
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
from perfcalc.kernels.matmul.tiles import Config
from perfcalc.workloads.ops.matmul import Gemm

_PIECE = [64, 64]  # a warpgroup's rows, and the columns that it stores at a time


@gluon_jit
def _corner(tile: gl.tensor, work: "Any", WIDTH: gl.constexpr) -> "Any":
    """A last row of tiles is moved back, to repeat some rows: TMA is slow past an edge."""
    down, across, group, _, _, last_top = work
    row, column = locate(tile, down, across, group)
    return gl.minimum(row * 128, last_top), column * WIDTH


@gluon_jit
def _own_strip(work: "Any", WIDTH: gl.constexpr, STRIP: gl.constexpr) -> "Any":
    """Whether this program has a strip of the last wave, and its corner."""
    down, across, _, whole_tiles, _, _ = work
    tile = whole_tiles + gl.program_id(0) // (WIDTH // STRIP)
    top, left = _corner(tile, work, WIDTH)
    return tile < down * across, (top, left + gl.program_id(0) % (WIDTH // STRIP) * STRIP)


@gluon_jit
def _load(
    x: "Any", w: "Any", memory: "Any", corner: "Any", first: gl.tensor, steps: gl.tensor
) -> None:
    a_ring, b_buffers = memory
    K: gl.constexpr = x.block_type.shape[1]
    for step in range(steps):
        full = claim(a_ring, first + step, x.block_type.nbytes + w.block_type.nbytes)
        tma_load(x, [corner[0], step * K], full, buffer(a_ring[0], first + step))
        b = buffer(b_buffers, first + step).slice(0, w.block_type.shape[0])
        tma_load(w, [corner[1], step * K], full, b)


@gluon_jit
def _produce(x: "Any", w: "Any", w_strip: "Any", memory: "Any", work: "Any") -> None:
    WIDTH: gl.constexpr = w.block_type.shape[0]
    STRIP: gl.constexpr = w_strip.block_type.shape[0]
    whole_tiles, steps, first = work[3], work[4], 0
    for tile in range(gl.program_id(0), whole_tiles, gl.num_programs(0)):
        _load(x, w, memory, _corner(tile, work, WIDTH), first, steps)
        first += steps
    if STRIP < WIDTH:
        has_strip, corner = _own_strip(work, WIDTH, STRIP)
        if has_strip:
            _load(x, w_strip, memory, corner, first, steps)


@gluon_jit
def _store(output: "Any", done: "Any", activation: gl.constexpr, INDEX: gl.constexpr) -> None:
    """Through two buffers: one fills while TMA empties the other."""
    y, staging, _, _ = output
    values, top, left = done
    piece = columns_of(values, INDEX, 64)
    if activation is not None:
        piece = activation(piece.to(gl.float32)).to(y.dtype)
    tma.store_wait(1)
    staging.index(INDEX % 2).store(piece)
    hopper.fence_async_shared()
    tma_store(y, [top, left + INDEX * 64], staging.index(INDEX % 2))


@gluon_jit
def _multiply(
    output: "Any",
    memory: "Any",
    corner: "Any",
    first: gl.tensor,
    steps: gl.tensor,
    done: "Any",
    activation: gl.constexpr,
    ROW: gl.constexpr,
    WIDTH: gl.constexpr,
) -> "Any":
    """Works out a tile, and meanwhile stores the one that is `done`, if this is not the first."""
    y, _, bias_pointer, n = output
    a_ring, b_buffers = memory
    LAYOUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, WIDTH, 16])
    PIECES: gl.constexpr = 0 if done is None else WIDTH // 64
    sums = gl.zeros([64, WIDTH], gl.float32, LAYOUT)
    if bias_pointer is not None:
        columns = corner[1] + gl.arange(0, WIDTH, gl.SliceLayout(0, LAYOUT))
        sums += gl.load(bias_pointer + columns, columns < n).to(gl.float32)[None, :]
    start = first
    # The stores stand between loops: inside one, their arithmetic would be hoisted out of it.
    for index in gl.static_range(PIECES + 1):
        end = first + steps
        if index < PIECES:
            end = gl.minimum(first + 1 + (2 * index + ROW // 64) * steps // (2 * PIECES), end)
        for step in range(start, end):
            arrived(a_ring, step)
            a = buffer(a_ring[0], step).slice(ROW, 64)
            b = buffer(b_buffers, step).slice(0, WIDTH).permute((1, 0))
            pending = hopper.warpgroup_mma(a, b, sums, is_async=True)
            sums = hopper.warpgroup_mma_wait(1, deps=(pending,))
            release(a_ring, step - 1, step > first)
        start = end
        if index < PIECES:  # noqa: SIM102 (this one is settled at compile time)
            if first > 0:
                _store(output, done, activation, index)
    sums = hopper.warpgroup_mma_wait(0, deps=(sums,))
    release(a_ring, first + steps - 1)
    return sums.to(y.dtype), corner[0] + ROW, corner[1]


@gluon_jit
def _store_all(output: "Any", done: "Any", activation: gl.constexpr) -> None:
    for index in gl.static_range(done[0].shape[1] // 64):
        _store(output, done, activation, index)


@gluon_jit
def _consume(
    output: "Any",
    memory: "Any",
    work: "Any",
    activation: gl.constexpr,
    ROW: gl.constexpr,
    STRIP: gl.constexpr,
) -> None:
    WIDTH: gl.constexpr = memory[1].shape[1]
    LAYOUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, WIDTH, 16])
    whole_tiles, steps, first = work[3], work[4], gl.to_tensor(0)
    done = (gl.zeros([64, WIDTH], output[0].dtype, LAYOUT), first, first)
    for tile in range(gl.program_id(0), whole_tiles, gl.num_programs(0)):
        corner = _corner(tile, work, WIDTH)
        done = _multiply(output, memory, corner, first, steps, done, activation, ROW, WIDTH)
        first += steps
    if first > 0:
        _store_all(output, done, activation)
    if STRIP < WIDTH:
        has_strip, corner = _own_strip(work, WIDTH, STRIP)
        if has_strip:
            strip = _multiply(output, memory, corner, first, steps, None, activation, ROW, STRIP)
            _store_all(output, strip, activation)
    tma.store_wait(0)


@gluon_jit_for_any("down", "across", "group", "whole_tiles", "steps", "last_top")
def hopper_kernel(
    x: "Any",
    w: "Any",
    w_strip: "Any",
    y: "Any",
    bias_pointer: gl.tensor,
    n: gl.tensor,
    down: gl.tensor,
    across: gl.tensor,
    group: gl.tensor,
    whole_tiles: gl.tensor,
    steps: gl.tensor,
    last_top: gl.tensor,
    activation: gl.constexpr,
    STAGES: gl.constexpr,
) -> None:
    STRIP: gl.constexpr = w_strip.block_type.shape[0]
    memory = (ring(buffers_for(x, STAGES), 2), buffers_for(w, STAGES))
    work = (down, across, group, whole_tiles, steps, last_top)
    upper, lower = (y, buffers_for(y, 2), bias_pointer, n), (y, buffers_for(y, 2), bias_pointer, n)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (upper, memory, work, activation, 0, STRIP)),
            (_consume, (lower, memory, work, activation, 64, STRIP)),
            (_produce, (x, w, w_strip, memory, work)),
        ],
        [4, 1],
        [240, 24],
    )


def run(
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    bias: torch.Tensor | None,
    activation: Any,
    config: Config,
    sms: int,
) -> None:
    (m, k), n, (rows, columns, depth) = x.shape, len(w), config.tile
    down, across = config.grid(Gemm(m, n, k))
    tiles = down * across
    whole_tiles = tiles - tiles % sms if config.strips > 1 else tiles
    hopper_kernel[(sms,)](
        descriptor(x, [rows, depth]),
        descriptor(w, [columns, depth]),
        descriptor(w, [columns // config.strips, depth]),
        descriptor(y, _PIECE),
        *(bias, n, down, across, config.group, whole_tiles, -(-k // depth)),
        *(max(0, m - rows), activation, config.stages),
        num_warps=4,
        launch_pdl=True,
    )
