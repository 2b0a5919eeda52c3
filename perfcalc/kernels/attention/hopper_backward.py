"""Attention's backward pass on Hopper, in Gluon: a warp loads, and two warpgroups multiply.

A warpgroup takes its exponentials while its second product runs. When it owns keys, a query's
log-sum and y · dy are the values that its products start from, and so cost no registers.
"""

from __future__ import annotations

from typing import Any

import torch
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import tma

from perfcalc.kernels.attention.hopper import matrix
from perfcalc.kernels.attention.sides import Side, streamed_range
from perfcalc.kernels.common.chaining import ON_HOPPER, wait_for_inputs
from perfcalc.kernels.common.rings import (
    arrived,
    buffer,
    buffers_for,
    claim,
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
from perfcalc.kernels.common.toolchain import GpuLimits

STREAMED = {(True, 128): 64, (False, 128): 128, (True, 64): 128, (False, 64): 128}
"""A step has as many rows as registers allow, by whether it owns keys and by the head's size."""


@gluon_jit
def _produce(sources: "Any", memory: "Any", place: "Any", OWNS_KEYS: gl.constexpr) -> None:
    a, da, b, db, statistics = sources
    own, own_da, streamed, streamed_db, logs, dots = memory
    head, top, first, steps, heads_per_kv, padded, plane = place
    N: gl.constexpr = b.block_type.shape[1]
    for half in gl.static_range(2):
        full = claim(own, half, 2 * a.block_type.nbytes)
        tma_load(a, [head, top + half * 64, 0], full, own.buffers.index(half))
        tma_load(da, [head, top + half * 64, 0], full, own_da.index(half))
    for step in range(steps * (heads_per_kv if OWNS_KEYS else 1)):
        other = head * heads_per_kv + step // steps if OWNS_KEYS else head // heads_per_kv
        start = first + step % steps * N
        full = claim(streamed, step, 2 * b.block_type.nbytes + (8 * N if OWNS_KEYS else 0))
        tma_load(b, [other, start, 0], full, buffer(streamed.buffers, step))
        tma_load(db, [other, start, 0], full, buffer(streamed_db, step))
        if OWNS_KEYS:
            tma_load(statistics, [other * padded + start], full, buffer(logs, step))
            tma_load(statistics, [plane + other * padded + start], full, buffer(dots, step))


@gluon_jit
def _store(
    target: "Any", staging: "Any", values: gl.tensor, head: gl.tensor, top: gl.tensor
) -> None:
    staging.reshape(values.shape).store(values.to(target.dtype))
    hopper.fence_async_shared()
    tma_store(target, [head, top, 0], staging)


@gluon_jit
def _consume(
    targets: "Any",
    memory: "Any",
    place: "Any",
    limits: "Any",
    statistics_pointer: gl.tensor,
    scale: gl.tensor,
    HALF: gl.constexpr,
    OWNS_KEYS: gl.constexpr,
) -> None:
    own, own_da, streamed, streamed_db, logs, dots = memory
    head, top, first, steps, heads_per_kv, padded, plane = place
    length, low, high = limits
    N: gl.constexpr = streamed.buffers.shape[2]
    D: gl.constexpr = streamed.buffers.shape[3]
    SCORES: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, N, 16])
    OUTPUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, D, 16])
    OPERAND: gl.constexpr = gl.DotOperandLayout(0, OUTPUT, 2)
    ACROSS: gl.constexpr = gl.SliceLayout(0, SCORES)
    top += HALF * 64
    rows, blank = (
        top + gl.arange(0, 64, gl.SliceLayout(1, SCORES)),
        gl.zeros([64, N], gl.float32, SCORES),
    )
    if not OWNS_KEYS:
        own_logs = gl.load(statistics_pointer + head * padded + rows) * scale
        own_dots = gl.load(statistics_pointer + plane + head * padded + rows)
    gradient, dv = gl.zeros([64, D], gl.float32, OUTPUT), gl.zeros([64, D], gl.float32, OUTPUT)
    a, da, start = matrix(own.buffers, HALF), matrix(own_da, HALF), first
    arrived(own, HALF)
    for step in range(gl.maximum(steps * (heads_per_kv if OWNS_KEYS else 1), 1)):
        arrived(streamed, step)
        b, db = matrix(streamed.buffers, step), matrix(streamed_db, step)
        scores, dweights = blank, blank
        if OWNS_KEYS:
            scores = gl.broadcast(buffer(logs, step).load(ACROSS)[None, :], blank)[0]
            dweights = gl.broadcast(buffer(dots, step).load(ACROSS)[None, :], blank)[0]
        scoring = hopper.warpgroup_mma(
            a, b.permute((1, 0)), scores, use_acc=OWNS_KEYS, is_async=True
        )
        second = hopper.warpgroup_mma(
            da, db.permute((1, 0)), dweights, use_acc=OWNS_KEYS, is_async=True
        )
        scores = hopper.warpgroup_mma_wait(1, deps=(scoring,)) * scale
        weights = gl.exp2(scores if OWNS_KEYS else scores + own_logs[:, None])
        if (start < top + 63 + low) | (start + N > gl.minimum(top + high + 1, length)):
            others = gl.arange(0, N, ACROSS)[None, :]
            least, most = rows + low - start, gl.minimum(rows + high, length - 1) - start
            weights = gl.where((others >= least[:, None]) & (others <= most[:, None]), weights, 0.0)
        dweights = hopper.warpgroup_mma_wait(0, deps=(second,))
        dscores = weights * (dweights if OWNS_KEYS else dweights + own_dots[:, None])
        dscores = gl.convert_layout(dscores.to(b.dtype), OPERAND)
        if OWNS_KEYS:
            rounded = gl.convert_layout(weights.to(b.dtype), OPERAND)
            third = hopper.warpgroup_mma(rounded, db, dv, is_async=True)
            last = hopper.warpgroup_mma(dscores, b, gradient, is_async=True)
            dv, gradient, _, _ = hopper.warpgroup_mma_wait(0, deps=(third, last, rounded, dscores))
        else:
            last = hopper.warpgroup_mma(dscores, b, gradient, is_async=True)
            gradient, _ = hopper.warpgroup_mma_wait(0, deps=(last, dscores))
        release(streamed, step)
        start = gl.where(start + N < first + steps * N, start + N, first)
    _store(targets[0], own.buffers.index(HALF), gradient * (scale * 0.6931471805599453), head, top)
    if OWNS_KEYS:
        _store(targets[1], own_da.index(HALF), dv, head, top)
    tma.store_wait(0)


@gluon_jit_for_any(
    "heads", "group", "blocks", "length", "low", "high", "heads_per_kv", "padded", "plane"
)
def hopper_kernel(
    a: "Any",
    da: "Any",
    b: "Any",
    db: "Any",
    gradient: "Any",
    dv: "Any",
    statistics: "Any",
    statistics_pointer: gl.tensor,
    heads: gl.tensor,
    group: gl.tensor,
    blocks: gl.tensor,
    length: gl.tensor,
    low: gl.tensor,
    high: gl.tensor,
    heads_per_kv: gl.tensor,
    padded: gl.tensor,
    plane: gl.tensor,
    scale: gl.tensor,
    OWNS_KEYS: gl.constexpr,
    STAGES: gl.constexpr,
) -> None:
    head, block = locate(gl.program_id(0), heads, blocks, group)
    top = (block if OWNS_KEYS else blocks - 1 - block) * 128  # the longest start first
    first, steps = streamed_range(top, length, low, high, 128, b.block_type.shape[1])
    own, streamed = ring(buffers_for(a, 2), 1), ring(buffers_for(b, STAGES), 2)
    logs, dots = buffers_for(statistics, STAGES), buffers_for(statistics, STAGES)
    memory = (own, buffers_for(da, 2), streamed, buffers_for(db, STAGES), logs, dots)
    place = (head, top, first, steps, heads_per_kv, padded, plane)
    targets, limits = (gradient, dv), (length, low, high)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (targets, memory, place, limits, statistics_pointer, scale, 0, OWNS_KEYS)),
            (_consume, (targets, memory, place, limits, statistics_pointer, scale, 1, OWNS_KEYS)),
            (_produce, ((a, da, b, db, statistics), memory, place, OWNS_KEYS)),
        ],
        [4, 1],
        [240, 24],
    )


def run(
    side: Side, statistics: torch.Tensor, heads_per_kv: int, scale: float, gpu: GpuLimits
) -> None:
    (batch, heads, own_len, d), length = side.own[0].shape, side.streamed[0].shape[2]
    streamed, blocks = STREAMED[side.owns_keys, d], -(-own_len // 128)
    tiles = ((side.own, 64), (side.streamed, streamed), (side.gradients, 64))
    # As many heads as keep what they stream in the L2 have their longest blocks start first.
    group = -(-batch * heads // -(-6 * side.streamed[0].nbytes // gpu.l2_bytes))
    hopper_kernel[(batch * heads * blocks,)](
        *(descriptor(x.flatten(0, 1), [1, rows, d]) for pair, rows in tiles for x in pair),
        *(descriptor(statistics.flatten(), [streamed]), statistics, batch * heads, group, blocks),
        *(length, side.low, side.high, heads_per_kv, statistics.shape[2], statistics[0].numel()),
        *(scale, side.owns_keys, 2 if streamed * d > 2**13 else 4),
        num_warps=4,
        **ON_HOPPER,
    )
