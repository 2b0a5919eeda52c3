"""A 16-bit matmul on Hopper, in Gluon: one warp loads, and two warpgroups multiply and store.

Each program stays on its SM and walks many tiles. A finished tile is rounded and kept in registers,
then activated and stored piece by piece while the next one multiplies, so the tensor cores do not
wait for an epilogue. A last, short wave is spread over every SM: its tiles are cut into strips, or
the idle programs each take the end of the sums of a few.

Given two matrices of weights, a tile takes 64 rows of each in turn, and the activation joins them.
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
    constexpr_function,
    descriptor,
    gl,
    gluon_jit,
    gluon_jit_for_any,
    release,
    ring,
    thread_barrier,
    tma_load,
    tma_store,
)
from perfcalc.kernels.common.tile_order import locate
from perfcalc.models.tile.hopper_choice import Config
from perfcalc.workloads.ops.matmul import Gemm

_SENT = gl.constexpr(0x5EED_C0DE_7A3B_91D5)
_PIECE = [64, 64]  # a warpgroup's rows, and the columns that it stores at a time


class MatmulWork(NamedTuple):
    down: Any
    across: Any
    group: Any
    whole_tiles: Any
    """The tiles after these are those of a short last wave."""
    steps: Any
    last_top: Any
    helped_steps: Any


class MatmulSources(NamedTuple):
    x: Any
    w: Any
    w_strip: Any
    gate: Any
    """If there are two matrices of weights, `gate` and `up` load them, and `w` is only a shape."""
    up: Any


class MatmulTargets(NamedTuple):
    y: Any
    gate: Any
    """`gate` and `up` keep the sums before their activation, for a backward pass."""
    up: Any
    staging: Any
    bias_pointer: Any
    n: Any
    second_weights: Any
    """This is None unless there are two matrices of weights."""


@gluon_jit
def _corner(tile: gl.tensor, work: "Any", WIDTH: gl.constexpr) -> "Any":
    """A last row of tiles is moved back, to repeat some rows: TMA is slow past an edge."""
    row, column = locate(tile, work.down, work.across, work.group)
    return gl.minimum(row * 128, work.last_top), column * WIDTH


@gluon_jit
def _own_strip(work: "Any", WIDTH: gl.constexpr, STRIP: gl.constexpr) -> "Any":
    """Says whether this program has a strip of the last wave, and gives its corner."""
    tile = work.whole_tiles + gl.program_id(0) // (WIDTH // STRIP)
    top, left = _corner(tile, work, WIDTH)
    return tile < work.down * work.across, (top, left + gl.program_id(0) % (WIDTH // STRIP) * STRIP)


@gluon_jit
def _own_share(work: "Any") -> "Any":
    """Gives this program's tiles in a last wave with helpers, as a range, and its steps of each.

    The helpers come first, so that they are running whenever another program waits for them.
    """
    tiles = work.down * work.across - work.whole_tiles
    helpers = gl.num_programs(0) - tiles
    is_helper = gl.program_id(0) < helpers
    first = gl.where(is_helper, gl.program_id(0), gl.program_id(0) - helpers)
    own_steps = gl.where(is_helper, work.helped_steps, work.steps - work.helped_steps)
    return is_helper, first, gl.where(is_helper, helpers, tiles), tiles, own_steps


@gluon_jit
def _load(
    sources: "Any",
    w: "Any",
    memory: "Any",
    corner: "Any",
    first: gl.tensor,
    steps: gl.tensor,
    skipped: gl.tensor,
) -> None:
    a_ring, b_buffers = memory
    top, left = corner
    WIDTH: gl.constexpr = w.block_type.shape[0]
    for step in range(steps):
        full = claim(a_ring, first + step, sources.x.block_type.nbytes + w.block_type.nbytes)
        at, b = (skipped + step) * w.block_type.shape[1], buffer(b_buffers, first + step)
        tma_load(sources.x, [top, at], full, buffer(a_ring.buffers, first + step))
        if sources.up is None:
            tma_load(w, [left, at], full, b.slice(0, WIDTH))
        else:
            for row in gl.static_range(0, WIDTH // 2, 64):
                tma_load(sources.gate, [left // 2 + row, at], full, b.slice(2 * row, 64))
                tma_load(sources.up, [left // 2 + row, at], full, b.slice(2 * row + 64, 64))


@gluon_jit
def _produce(sources: "Any", memory: "Any", work: "Any", HELPS: gl.constexpr) -> None:
    WIDTH: gl.constexpr = sources.w.block_type.shape[0]
    STRIP: gl.constexpr = sources.w_strip.block_type.shape[0]
    first = 0
    for tile in range(gl.program_id(0), work.whole_tiles, gl.num_programs(0)):
        _load(sources, sources.w, memory, _corner(tile, work, WIDTH), first, work.steps, 0)
        first += work.steps
    if STRIP < WIDTH:
        has_strip, corner = _own_strip(work, WIDTH, STRIP)
        if has_strip:
            _load(sources, sources.w_strip, memory, corner, first, work.steps, 0)
    if HELPS:
        is_helper, start, stride, end, own_steps = _own_share(work)
        for tile in range(start, end, stride):
            corner = _corner(work.whole_tiles + tile, work, WIDTH)
            skipped = gl.where(is_helper, work.steps - own_steps, 0)
            _load(sources, sources.w, memory, corner, first, own_steps, skipped)
            first += own_steps


@constexpr_function
def _store_count(width: int, is_gated: bool, keeps_sums: bool) -> int:
    return width // 128 * (3 if keeps_sums else 1) if is_gated else width // 64


@gluon_jit
def _store(output: "Any", done: "Any", activation: gl.constexpr, INDEX: gl.constexpr) -> None:
    """Pieces leave through two buffers: one fills while TMA empties the other."""
    values, top, left = done
    if output.second_weights is not None:
        EACH: gl.constexpr = 1 if output.up is None else 3
        gate = columns_of(values, INDEX // EACH * 2, 64)
        up, left = columns_of(values, INDEX // EACH * 2 + 1, 64), left // 2 + INDEX // EACH * 64
        if INDEX % EACH == 0:
            piece, target = activation(gate, up).to(values.dtype), output.y
        else:
            piece, target = (gate, output.gate) if INDEX % EACH == 1 else (up, output.up)
    else:
        piece, target, left = columns_of(values, INDEX, 64), output.y, left + INDEX * 64
        if activation is not None:
            piece = activation(piece.to(gl.float32)).to(values.dtype)
    tma.store_wait(1)
    output.staging.index(INDEX % 2).store(piece)
    hopper.fence_async_shared()
    tma_store(target, [top, left], output.staging.index(INDEX % 2))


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
    a_ring, b_buffers = memory
    LAYOUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, WIDTH, 16])
    PIECES: gl.constexpr = _store_count(
        0 if done is None else WIDTH, output.second_weights is not None, output.up is not None
    )
    sums = gl.zeros([64, WIDTH], gl.float32, LAYOUT)
    if output.bias_pointer is not None:
        columns = corner[1] + gl.arange(0, WIDTH, gl.SliceLayout(0, LAYOUT))
        bias = gl.load(output.bias_pointer + columns, (columns < output.n) & has_bias, 0.0)
        sums += bias.to(gl.float32)[None, :]
    start = first
    # The stores stand between loops: inside one, their arithmetic would be hoisted out of it.
    for index in gl.static_range(PIECES + 1):
        end = first + steps
        if index < PIECES:
            end = gl.minimum(first + 1 + (2 * index + ROW // 64) * steps // (2 * PIECES), end)
        for step in range(start, end):
            arrived(a_ring, step)
            a = buffer(a_ring.buffers, step).slice(ROW, 64)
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
    """The offsets are in an order that makes each warp's accesses contiguous."""
    rows = gl.arange(0, 64, gl.SliceLayout(1, sums.type.layout))[:, None]
    columns = gl.arange(0, sums.shape[1], gl.SliceLayout(0, sums.type.layout))[None, :]
    return columns // 8 * 512 + rows * 8 + columns % 8


@gluon_jit
def _hand_over(sums: gl.tensor, part_pointer: gl.tensor, flag_pointer: gl.tensor) -> None:
    gl.store(part_pointer + _offsets(sums), sums)
    thread_barrier()
    gl.atomic_xchg(flag_pointer, _SENT, sem="release")


@gluon_jit
def _wait_for(flag_pointer: gl.tensor) -> None:
    """The waiter clears the flag, so no launch has to: fresh memory never holds this value."""
    while gl.atomic_cas(flag_pointer, _SENT, gl.to_tensor(0).to(gl.int64), sem="acquire") != _SENT:
        pass


@gluon_jit
def _store_all(output: "Any", done: "Any", activation: gl.constexpr) -> None:
    COUNT: gl.constexpr = _store_count(
        done[0].shape[1], output.second_weights is not None, output.up is not None
    )
    for index in gl.static_range(COUNT):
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
    whole_tiles, steps, first = work.whole_tiles, work.steps, gl.to_tensor(0)
    done = (gl.zeros([64, WIDTH], output.y.dtype, LAYOUT), first, first)
    for tile in range(gl.program_id(0), whole_tiles, gl.num_programs(0)):
        corner = _corner(tile, work, WIDTH)
        sums = _multiply(output, memory, corner, first, steps, done, activation, ROW, WIDTH)
        done = _finished(sums, output.y, corner, ROW)
        first += steps
    if first > 0:
        _store_all(output, done, activation)
    if STRIP < WIDTH:
        has_strip, corner = _own_strip(work, WIDTH, STRIP)
        if has_strip:
            strip = _multiply(output, memory, corner, first, steps, None, activation, ROW, STRIP)
            _store_all(output, _finished(strip, output.y, corner, ROW), activation)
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
                _store_all(output, _finished(sums, output.y, corner, ROW), activation)
    tma.store_wait(0)


@gluon_jit_for_any("down", "across", "group", "whole_tiles", "steps", "last_top", "helped_steps")
def hopper_kernel(
    x: "Any",
    w: "Any",
    w_strip: "Any",
    gate: "Any",
    up: "Any",
    y: "Any",
    gate_sums: "Any",
    up_sums: "Any",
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
    work = MatmulWork(down, across, group, whole_tiles, steps, last_top, helped_steps)
    sources = MatmulSources(x, w, w_strip, gate, up)
    upper = MatmulTargets(y, gate_sums, up_sums, buffers_for(y, 2), bias_pointer, n, up)
    lower = MatmulTargets(y, gate_sums, up_sums, buffers_for(y, 2), bias_pointer, n, up)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (upper, memory, work, activation, 0, STRIP, part_pointer, flag_pointer)),
            (_consume, (lower, memory, work, activation, 64, STRIP, part_pointer, flag_pointer)),
            (_produce, (sources, memory, work, part_pointer is not None)),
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
    up: torch.Tensor | None = None,
    kept: tuple[torch.Tensor, ...] = (),
) -> None:
    """With `up`, y is `activation(x @ w.T, x @ up.T)`, and those two products go to `kept`."""
    (m, k), n, (rows, columns, depth) = x.shape, len(w) * (1 if up is None else 2), config.tile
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
        *((None, None) if up is None else (descriptor(each, [64, depth]) for each in (w, up))),
        descriptor(y, _PIECE),
        *([descriptor(each, _PIECE) for each in kept] or (None, None)),
        *(bias, n, down, across, config.group, whole_tiles, -(-k // depth)),
        *(max(0, m - rows), config.helped_steps, parts, flags, activation, config.stages),
        num_warps=4,
        **ON_HOPPER,
    )
