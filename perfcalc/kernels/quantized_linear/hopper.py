"""A matmul with 4-bit weights on Hopper, in Gluon: it works out `w @ x.T`, and stores it turned.

One warp has TMA fetch a group of codes at each step. The others unpack them straight into the
registers that the matrix instruction reads, one half while the other half is multiplied. With too
few tiles to fill the chip, k is split, and a second kernel adds the parts in a fixed order.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from triton.experimental.gluon.language.nvidia import hopper

from perfcalc.kernels.common.chaining import ON_HOPPER, wait_for_inputs
from perfcalc.kernels.common.parts import add_parts
from perfcalc.kernels.common.rings import (
    arrived,
    buffer,
    buffers_for,
    claim,
    constexpr_function,
    descriptor,
    gl,
    gluon_jit,
    gluon_jit_for_any,
    release,
    ring,
    tma_load,
)
from perfcalc.kernels.common.toolchain import GpuLimits
from perfcalc.kernels.quantized_linear.packing import GROUP, WORDS, Int4Weights
from perfcalc.models.tile.int4_tiles import Int4Tile

_PREFETCHED_BYTES = 2**21
"""About this much arrives while a kernel starts. More delays the first steps' loads."""


class Int4Operands(NamedTuple):
    """These are either the three descriptors, or their buffers."""

    x: Any
    codes: Any
    scales: Any


@constexpr_function
def _word_layout(rows: int) -> Any:
    """A thread holds four words of each of the two rows that it has in the instruction."""
    lanes = [[0, 4], [0, 8], [1, 0], [2, 0], [4, 0]]
    warps = [[16 << bit, 0] for bit in range(rows.bit_length() - 5)]
    return gl.DistributedLinearLayout([[0, 1], [0, 2], [8, 0]], lanes, warps, [], [rows, WORDS])


@constexpr_function
def _unpacking(is_bf16: bool, shift: int) -> str:
    """Two codes become the low bits of two floats whose last place is 1, so no cvt is needed."""
    kind, base = ("bf16x2", 0x4300_4300) if is_bf16 else ("f16x2", 0x6400_6400)
    return f"""{{
        .reg .b32 pair, zero, scale, base;
        mov.b32 base, {base};
        prmt.b32 scale, $3, 0, 0x1010;
        prmt.b32 zero, $3, 0, 0x3232;
        add.rn.{kind} zero, zero, base;
        shr.u32 pair, $2, {shift};
        lop3.b32 pair, pair, 0x000f000f, base, 0xea;
        sub.rn.{kind} pair, pair, zero;
        mul.rn.{kind} pair, pair, scale;
        mov.b32 {{$0, $1}}, pair;
    }}"""


@gluon_jit
def _pair(words: gl.tensor, scales: gl.tensor, DTYPE: gl.constexpr, P: gl.constexpr) -> gl.tensor:
    # It is called impure so that it stays behind the wait that frees its registers.
    TEXT: gl.constexpr = _unpacking(DTYPE.is_bf16(), 4 * P)
    low, high = gl.inline_asm_elementwise(
        TEXT, "=h,=h,r,r", [words, scales], (gl.int16, gl.int16), is_pure=False, pack=1
    )
    return gl.join(low, high).to(DTYPE, bitcast=True)


@gluon_jit
def _unpacked(words: gl.tensor, scales: gl.tensor, DTYPE: gl.constexpr) -> gl.tensor:
    """Gives half a group's weights, in the order of their columns, from words by `[row, t, w]`."""
    even = gl.join(_pair(words, scales, DTYPE, 0), _pair(words, scales, DTYPE, 2))
    odd = gl.join(_pair(words, scales, DTYPE, 1), _pair(words, scales, DTYPE, 3))
    found = gl.join(even, odd).reshape([words.shape[0], 4, 2, 2, 4])
    return found.permute((0, 2, 4, 1, 3)).reshape([words.shape[0], 64])


@gluon_jit
def _prefetch(
    pointer: gl.tensor, n: gl.tensor, share: "Any", ROWS: gl.constexpr, most: gl.tensor
) -> None:
    """While the kernel before ends, the first steps' rows are brought to the L2.

    That is safe even if it is still writing them, for its writes go through the L2 too.
    """
    _, left, first, steps = share
    own = gl.arange(0, 2 * ROWS, gl.BlockedLayout([1], [32], [ROWS // 16], [0]))
    row_bytes = gl.minimum(n - left, ROWS) * 64
    gl.inline_asm_elementwise(
        """{ .reg .pred wanted; setp.gt.s32 wanted, $2, 0; mov.b32 $0, 0;
        @wanted cp.async.bulk.prefetch.L2.global [$1], $2; }""",
        "=r,l,r",
        [
            pointer + ((first + own).to(gl.int64) * n + left) * 16,
            gl.where(own < gl.minimum(steps, most), row_bytes, 0),
        ],
        gl.int32,
        is_pure=False,
        pack=1,
    )


@gluon_jit
def _produce(sources: "Any", buffers: "Any", steps_ring: "Any", share: "Any") -> None:
    top, left, first, steps = share
    BOX: gl.constexpr = sources.x.block_type.shape[0]
    TOKENS: gl.constexpr = buffers.x.shape[1]
    BYTES: gl.constexpr = (
        256 * TOKENS + sources.codes.block_type.nbytes + sources.scales.block_type.nbytes
    )
    for step in range(steps):
        full, group = claim(steps_ring, step, BYTES), first + step
        tma_load(sources.codes, [group, left, 0], full, buffer(buffers.codes, step))
        tma_load(sources.scales, [group, left], full, buffer(buffers.scales, step))
        for half in gl.static_range(2):
            into, depth = buffer(buffers.x, 2 * step + half), 128 * group + 64 * half
            tma_load(sources.x, [top, depth], full, into.slice(0, BOX))
            if BOX < TOKENS:
                tma_load(sources.x, [sources.x.shape[0] - BOX, depth], full, into.slice(BOX, BOX))


@gluon_jit
def _consume(buffers: "Any", steps_ring: "Any", steps: gl.tensor) -> "Any":
    TOKENS: gl.constexpr = buffers.x.shape[1]
    ROWS: gl.constexpr = buffers.codes.shape[2]
    SUMS: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [ROWS // 16, 1], [16, TOKENS, 16])
    WORD_LAYOUT: gl.constexpr = _word_layout(ROWS)
    sums = gl.zeros([ROWS, TOKENS], gl.float32, SUMS)
    for step in range(gl.maximum(steps, 1)):
        arrived(steps_ring, step)
        words = buffer(buffers.codes, step).reshape([ROWS, 16]).load(WORD_LAYOUT)
        pairs = buffer(buffers.scales, step).reshape([ROWS]).load(gl.SliceLayout(1, WORD_LAYOUT))
        halves = gl.split(words.reshape([ROWS, 4, 2, 2]).permute((0, 1, 3, 2)))
        for half in gl.static_range(2):
            own = halves[half].reshape([ROWS, 8])
            scales = gl.convert_layout(
                pairs, gl.SliceLayout(1, own.type.layout), assert_trivial=True
            )
            a = _unpacked(own, scales[:, None], buffers.x.dtype)
            a = gl.convert_layout(a, gl.DotOperandLayout(0, SUMS, 2), assert_trivial=True)
            b = buffer(buffers.x, 2 * step + half).permute((1, 0))
            pending = hopper.warpgroup_mma(a, b, sums, is_async=True)
            sums = hopper.warpgroup_mma_wait(1, deps=(pending,))
            if half == 0:
                release(steps_ring, step - 1, step > 0)
    return (hopper.warpgroup_mma_wait(0, deps=(sums,)),)


@gluon_jit
def _store(
    sums: gl.tensor,
    pointer: gl.tensor,
    top: gl.tensor,
    left: gl.tensor,
    m: gl.tensor,
    n: gl.tensor,
    BOX: gl.constexpr,
) -> None:
    """A large tile is turned in shared memory first, so that its stores are wide."""
    WIDE: gl.constexpr = gl.BlockedLayout([4, 1], [16, 2], [sums.shape[0] // 64, 4], [0, 1])
    LAYOUT: gl.constexpr = WIDE if sums.shape[1] > 16 else sums.type.layout
    rows = left + gl.arange(0, sums.shape[0], gl.SliceLayout(1, LAYOUT))[:, None]
    tokens = top + gl.arange(0, sums.shape[1], gl.SliceLayout(0, LAYOUT))[None, :]
    if sums.shape[1] > BOX:
        tokens = gl.where(tokens < BOX, tokens, tokens + m - 2 * BOX)
    values = gl.convert_layout(sums.to(pointer.dtype.element_ty), LAYOUT)
    gl.store(pointer + tokens.to(gl.int64) * n + rows, values, (rows < n) & (tokens < m))


@gluon_jit_for_any("m", "groups", "prefetched")
def int4_kernel(
    x: "Any",
    codes: "Any",
    scales: "Any",
    y_pointer: gl.tensor,
    m: gl.tensor,
    n: gl.tensor,
    groups: gl.tensor,
    code_pointer: gl.tensor,
    prefetched: gl.tensor,
    TOKENS: gl.constexpr,
    STAGES: gl.constexpr,
) -> None:
    sources, steps_ring = Int4Operands(x, codes, scales), ring(buffers_for(codes, STAGES), 1)
    x_buffers = gl.allocate_shared_memory(x.dtype, [2 * STAGES, TOKENS, 64], x.layout)
    buffers = Int4Operands(x_buffers, steps_ring.buffers, buffers_for(scales, STAGES))
    down, split, splits = gl.cdiv(m, TOKENS), gl.program_id(1), gl.num_programs(1)
    top = gl.minimum(gl.program_id(0) % down * TOKENS, gl.maximum(m - TOKENS, 0))
    left, first = gl.program_id(0) // down * codes.block_type.shape[1], groups * split // splits
    steps = groups * (split + 1) // splits - first
    share = (top, left, first, steps)
    _prefetch(code_pointer, n, share, codes.block_type.shape[1], prefetched)
    wait_for_inputs(True)
    (sums,) = gl.warp_specialize(
        [
            (_consume, (buffers, steps_ring, steps)),
            (_produce, (sources, buffers, steps_ring, share)),
        ],
        [1],
        [24],
    )
    _store(sums, y_pointer + split.to(gl.int64) * m * n, top, left, m, n, x.block_type.shape[0])


def run(
    x: torch.Tensor, weights: Int4Weights, y: torch.Tensor, tile: Int4Tile, gpu: GpuLimits
) -> None:
    (m, n), scales = y.shape, weights.scales.view(torch.int32)[..., 0]
    parts = y.new_empty((tile.splits, m, n), dtype=torch.float32) if tile.splits > 1 else y
    prefetched = _PREFETCHED_BYTES // (n * 4 * WORDS * tile.splits)
    # TMA is slow past an edge. So a last tile is moved back, and one that x cannot fill is loaded
    # as two halves that overlap: the first rows of x, and the last.
    box = tile.tokens // 2 if max(8, tile.tokens // 2) <= m <= tile.tokens - 4 else tile.tokens
    int4_kernel[(tile.tiles(m, n), tile.splits)](
        descriptor(x, [box, GROUP // 2]),
        descriptor(weights.codes, [1, tile.rows, WORDS]),
        descriptor(scales, [1, tile.rows]),
        *(parts, m, n, len(scales), weights.codes, prefetched, tile.tokens, tile.stages),
        num_warps=tile.rows // 16,
        maxnreg=tile.registers,
        **ON_HOPPER,
    )
    if tile.splits > 1:
        add_parts(parts, y, gpu)
