"""A 16-bit matmul on Hopper, in Gluon: one warp loads, and two warpgroups multiply and store.

Each program stays on its SM and walks many tiles. A finished tile is rounded and kept in registers,
then activated and stored piece by piece while the next one multiplies, so the tensor cores do not
wait for an epilogue. A last, short wave is spread over every SM: its tiles are cut into strips, or
the idle programs each take the end of the sums of a few.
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
from perfcalc.models.tile.hopper_choice import Config
from perfcalc.workloads.ops.matmul import Gemm

_SENT = gl.constexpr(0x5EED_C0DE_7A3B_91D5)
_PIECE = [64, 64]  # a warpgroup's rows, and the columns that it stores at a time


@gluon_jit
def _corner(tile: gl.tensor, work: "Any", WIDTH: gl.constexpr) -> "Any":
    """A last row of tiles is moved back, to repeat some rows: TMA is slow past an edge."""
    down, across, group, _, _, last_top, _ = work
    row, column = locate(tile, down, across, group)
    return gl.minimum(row * 128, last_top), column * WIDTH


@gluon_jit
def _own_strip(work: "Any", WIDTH: gl.constexpr, STRIP: gl.constexpr) -> "Any":
    """Whether this program has a strip of the last wave, and its corner."""
    down, across, _, whole_tiles, _, _, _ = work
    tile = whole_tiles + gl.program_id(0) // (WIDTH // STRIP)
    top, left = _corner(tile, work, WIDTH)
    return tile < down * across, (top, left + gl.program_id(0) % (WIDTH // STRIP) * STRIP)


@gluon_jit
def _own_share(work: "Any") -> "Any":
    """Of a last wave with helpers: its first tile, the stride and the end, and its steps of each.

    The helpers come first, so that they are running whenever another program waits for them.
    """
    down, across, _, whole_tiles, steps, _, helped_steps = work
    tiles = down * across - whole_tiles
    helpers = gl.num_programs(0) - tiles
    is_helper = gl.program_id(0) < helpers
    first = gl.where(is_helper, gl.program_id(0), gl.program_id(0) - helpers)
    own_steps = gl.where(is_helper, helped_steps, steps - helped_steps)
    return is_helper, first, gl.where(is_helper, helpers, tiles), tiles, own_steps


@gluon_jit
def _load(
    x: "Any",
    w: "Any",
    memory: "Any",
    corner: "Any",
    first: gl.tensor,
    steps: gl.tensor,
    skipped: gl.tensor,
) -> None:
    a_ring, b_buffers = memory
    K: gl.constexpr = x.block_type.shape[1]
    for step in range(steps):
        full = claim(a_ring, first + step, x.block_type.nbytes + w.block_type.nbytes)
        tma_load(x, [corner[0], (skipped + step) * K], full, buffer(a_ring[0], first + step))
        b = buffer(b_buffers, first + step).slice(0, w.block_type.shape[0])
        tma_load(w, [corner[1], (skipped + step) * K], full, b)


@gluon_jit
def _produce(
    x: "Any", w: "Any", w_strip: "Any", memory: "Any", work: "Any", HELPS: gl.constexpr
) -> None:
    WIDTH: gl.constexpr = w.block_type.shape[0]
    STRIP: gl.constexpr = w_strip.block_type.shape[0]
    whole_tiles, steps, first = work[3], work[4], 0
    for tile in range(gl.program_id(0), whole_tiles, gl.num_programs(0)):
        _load(x, w, memory, _corner(tile, work, WIDTH), first, steps, 0)
        first += steps
    if STRIP < WIDTH:
        has_strip, corner = _own_strip(work, WIDTH, STRIP)
        if has_strip:
            _load(x, w_strip, memory, corner, first, steps, 0)
    if HELPS:
        is_helper, start, stride, end, own_steps = _own_share(work)
        for tile in range(start, end, stride):
            corner = _corner(whole_tiles + tile, work, WIDTH)
            _load(x, w, memory, corner, first, own_steps, gl.where(is_helper, steps - own_steps, 0))
            first += own_steps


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
    has_bias: gl.tensor = True,
) -> "Any":
    """Works out a tile's sums, and meanwhile stores the one that is `done`, if there is one."""
    _, _, bias_pointer, n = output
    a_ring, b_buffers = memory
    LAYOUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, WIDTH, 16])
    PIECES: gl.constexpr = 0 if done is None else WIDTH // 64
    sums = gl.zeros([64, WIDTH], gl.float32, LAYOUT)
    if bias_pointer is not None:
        columns = corner[1] + gl.arange(0, WIDTH, gl.SliceLayout(0, LAYOUT))
        sums += gl.load(bias_pointer + columns, (columns < n) & has_bias, 0.0).to(gl.float32)[
            None, :
        ]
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
    return sums


@gluon_jit
def _finished(sums: gl.tensor, y: "Any", corner: "Any", ROW: gl.constexpr) -> "Any":
    return sums.to(y.dtype), corner[0] + ROW, corner[1]


@gluon_jit
def _offsets(sums: gl.tensor) -> gl.tensor:
    """In an order that makes each warp's accesses contiguous."""
    rows = gl.arange(0, 64, gl.SliceLayout(1, sums.type.layout))[:, None]
    columns = gl.arange(0, sums.shape[1], gl.SliceLayout(0, sums.type.layout))[None, :]
    return columns // 8 * 512 + rows * 8 + columns % 8


@gluon_jit
def _hand_over(sums: gl.tensor, part_pointer: gl.tensor, flag_pointer: gl.tensor) -> None:
    gl.store(part_pointer + _offsets(sums), sums)
    gl.thread_barrier()
    gl.atomic_xchg(flag_pointer, _SENT, sem="release")


@gluon_jit
def _wait_for(flag_pointer: gl.tensor) -> None:
    """It clears the flag, so no launch has to: fresh memory never holds this one 64-bit value."""
    while gl.atomic_cas(flag_pointer, _SENT, gl.to_tensor(0).to(gl.int64), sem="acquire") != _SENT:
        pass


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
    part_pointer: gl.tensor,
    flag_pointer: gl.tensor,
) -> None:
    WIDTH: gl.constexpr = memory[1].shape[1]
    LAYOUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, WIDTH, 16])
    whole_tiles, steps, first = work[3], work[4], gl.to_tensor(0)
    done = (gl.zeros([64, WIDTH], output[0].dtype, LAYOUT), first, first)
    for tile in range(gl.program_id(0), whole_tiles, gl.num_programs(0)):
        corner = _corner(tile, work, WIDTH)
        sums = _multiply(output, memory, corner, first, steps, done, activation, ROW, WIDTH)
        done = _finished(sums, output[0], corner, ROW)
        first += steps
    if first > 0:
        _store_all(output, done, activation)
    if STRIP < WIDTH:
        has_strip, corner = _own_strip(work, WIDTH, STRIP)
        if has_strip:
            strip = _multiply(output, memory, corner, first, steps, None, activation, ROW, STRIP)
            _store_all(output, _finished(strip, output[0], corner, ROW), activation)
    if part_pointer is not None:
        is_helper, start, stride, end, own_steps = _own_share(work)
        for tile in range(start, end, stride):
            corner, half = _corner(whole_tiles + tile, work, WIDTH), 2 * tile + ROW // 64
            position = first + (tile - start) // stride * own_steps
            sums = _multiply(
                output,
                memory,
                corner,
                position,
                own_steps,
                None,
                activation,
                ROW,
                WIDTH,
                not is_helper,
            )
            if is_helper:
                _hand_over(sums, part_pointer + half * 64 * WIDTH, flag_pointer + half)
            else:
                _wait_for(flag_pointer + half)
                sums += gl.load(
                    part_pointer + half * 64 * WIDTH + _offsets(sums), cache_modifier=".cg"
                )
                _store_all(output, _finished(sums, output[0], corner, ROW), activation)
    tma.store_wait(0)


@gluon_jit_for_any("down", "across", "group", "whole_tiles", "steps", "last_top", "helped_steps")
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
    helped_steps: gl.tensor,
    part_pointer: gl.tensor,
    flag_pointer: gl.tensor,
    activation: gl.constexpr,
    STAGES: gl.constexpr,
) -> None:
    STRIP: gl.constexpr = w_strip.block_type.shape[0]
    memory = (ring(buffers_for(x, STAGES), 2), buffers_for(w, STAGES))
    work = (down, across, group, whole_tiles, steps, last_top, helped_steps)
    upper, lower = (y, buffers_for(y, 2), bias_pointer, n), (y, buffers_for(y, 2), bias_pointer, n)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (upper, memory, work, activation, 0, STRIP, part_pointer, flag_pointer)),
            (_consume, (lower, memory, work, activation, 64, STRIP, part_pointer, flag_pointer)),
            (_produce, (x, w, w_strip, memory, work, part_pointer is not None)),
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
    whole_tiles = tiles - tiles % sms if config.strips > 1 or config.helped_steps else tiles
    parts = flags = None
    if config.helped_steps:
        parts = y.new_empty((tiles % sms, rows, columns), dtype=torch.float32)
        flags = y.new_empty((tiles % sms, 2), dtype=torch.int64)
    hopper_kernel[(sms,)](
        descriptor(x, [rows, depth]),
        descriptor(w, [columns, depth]),
        descriptor(w, [columns // config.strips, depth]),
        descriptor(y, _PIECE),
        *(bias, n, down, across, config.group, whole_tiles, -(-k // depth)),
        *(max(0, m - rows), config.helped_steps, parts, flags, activation, config.stages),
        num_warps=4,
        launch_pdl=True,
    )
