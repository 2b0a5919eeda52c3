"""Attention on Hopper, in Gluon, with the softmax hidden behind the matmuls.

One warp only issues TMA loads. Two warpgroups each own 64 queries. Each issues the next block's
q @ k.T together with the last block's p @ v, and takes exponentials while they run. The two fall
into turns at the tensor cores by themselves: barriers to enforce that gain nothing. Key blocks go
from last to first, so that only the first one needs a mask.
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
    descriptor,
    gl,
    gluon_jit,
    release,
    ring,
    tma_load,
    tma_store,
)

ROWS, KEYS = 128, 128


@gluon_jit
def _fill(into: "Any", step: gl.tensor, source: "Any", head: gl.tensor, row: gl.tensor) -> None:
    tma_load(
        source, [head, row, 0], claim(into, step, source.block_type.nbytes), buffer(into[0], step)
    )


@gluon_jit
def _matrix(source: "Any", step: gl.tensor) -> "Any":
    return buffer(source[0], step).reshape([source[0].shape[2], source[0].shape[3]])


@gluon_jit
def _produce(
    sources: "tuple[Any, ...]", rings: "tuple[Any, ...]", place: "tuple[gl.tensor, ...]"
) -> None:
    q, k, v = sources
    qs, ks, vs = rings
    head, kv_head, top, steps = place
    N: gl.constexpr = k.block_type.shape[1]
    _fill(ks, 0, k, kv_head, (steps - 1) * N)
    for half in gl.static_range(2):
        _fill(qs, half, q, head, top + half * 64)
    for step in range(steps):
        if step + 1 < steps:  # keys are wanted one step before their values
            _fill(ks, step + 1, k, kv_head, (steps - 2 - step) * N)
        _fill(vs, step, v, kv_head, (steps - 1 - step) * N)


@gluon_jit
def _consume(
    y: "Any",
    rings: "tuple[Any, ...]",
    place: "tuple[gl.tensor, ...]",
    kv_len: gl.tensor,
    offset: gl.tensor,
    scale: gl.tensor,
    HALF: gl.constexpr,
    CAUSAL: gl.constexpr,
) -> None:
    qs, ks, vs = rings
    head, _, top, steps = place
    N: gl.constexpr = ks[0].shape[2]
    D: gl.constexpr = ks[0].shape[3]
    SCORES: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, N, 16])
    OUTPUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, D, 16])
    WEIGHTS: gl.constexpr = gl.DotOperandLayout(0, OUTPUT, 2)
    OUTPUT_ROWS: gl.constexpr = gl.SliceLayout(1, OUTPUT)
    blank, q = gl.zeros([64, N], gl.float32, SCORES), _matrix(qs, HALF)

    arrived(qs, HALF)
    arrived(ks, 0)
    scores = hopper.warpgroup_mma(
        q, _matrix(ks, 0).permute((1, 0)), blank, use_acc=False, is_async=True
    )
    scores = hopper.warpgroup_mma_wait(0, deps=(scores,))
    release(ks, 0)
    keys = (steps - 1) * N + gl.arange(0, N, gl.SliceLayout(0, SCORES))[None, :]
    seen = keys < kv_len
    if CAUSAL:
        seen = seen & (
            keys <= offset + top + HALF * 64 + gl.arange(0, 64, gl.SliceLayout(1, SCORES))[:, None]
        )
    scores = gl.where(seen, scores, -float("inf"))
    peak = gl.max(scores, 1) * scale
    scores = gl.exp2(scores * scale - peak[:, None])
    total = gl.sum(scores, 1)
    weights = gl.convert_layout(scores.to(y.dtype), WEIGHTS)
    output = gl.zeros([64, D], gl.float32, OUTPUT)
    arrived(ks, 1, steps > 1)

    for step in range(1, steps):
        k = _matrix(ks, step).permute((1, 0))
        next_scores = hopper.warpgroup_mma(q, k, blank, use_acc=False, is_async=True)
        arrived(vs, step - 1)
        pending = hopper.warpgroup_mma(weights, _matrix(vs, step - 1), output, is_async=True)
        scores = hopper.warpgroup_mma_wait(1, deps=(next_scores,))
        release(ks, step)
        new_peak = gl.maximum(peak, gl.max(scores, 1) * scale)
        scores, shrink = gl.exp2(scores * scale - new_peak[:, None]), gl.exp2(peak - new_peak)
        peak, total = new_peak, total * shrink + gl.sum(scores, 1)
        # This wait also keeps the assembler from moving the next one above the exponentials.
        arrived(ks, step + 1, step + 1 < steps)
        output, weights = hopper.warpgroup_mma_wait(0, deps=(pending, weights))
        release(vs, step - 1)
        output *= gl.convert_layout(shrink, OUTPUT_ROWS)[:, None]
        weights = gl.convert_layout(scores.to(y.dtype), WEIGHTS)

    arrived(vs, steps - 1)
    pending = hopper.warpgroup_mma(weights, _matrix(vs, steps - 1), output, is_async=True)
    output, weights = hopper.warpgroup_mma_wait(0, deps=(pending, weights))
    q.store((output * gl.convert_layout(1 / total, OUTPUT_ROWS)[:, None]).to(y.dtype))
    hopper.fence_async_shared()
    tma_store(y, [head, top + HALF * 64, 0], qs[0].index(HALF))
    tma.store_wait(0)


@gluon_jit
def hopper_kernel(
    q: "Any",
    k: "Any",
    v: "Any",
    y: "Any",
    heads_per_kv: gl.tensor,
    q_len: gl.tensor,
    kv_len: gl.tensor,
    scale: gl.tensor,
    CAUSAL: gl.constexpr,
) -> None:
    N: gl.constexpr = k.block_type.shape[1]
    blocks = gl.cdiv(q_len, 128)
    head = gl.program_id(0) // blocks
    top = (blocks - 1 - gl.program_id(0) % blocks) * 128  # the longest rows start first
    offset = kv_len - q_len
    steps = gl.cdiv(gl.minimum(kv_len, offset + top + 128) if CAUSAL else kv_len, N)
    rings = (ring(buffers_for(q, 2), 1), ring(buffers_for(k, 2), 2), ring(buffers_for(v, 2), 2))
    place = (head, head // heads_per_kv, top, steps)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (y, rings, place, kv_len, offset, scale, 0, CAUSAL)),
            (_consume, (y, rings, place, kv_len, offset, scale, 1, CAUSAL)),
            (_produce, ((q, k, v), rings, place)),
        ],
        [4, 1],
        [240, 24],
    )


def suits(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool, sms: int) -> bool:
    """Its one masked block must hold the whole diagonal. Short queries would leave it idle."""
    q_len, kv_len = q.shape[2], k.shape[2]
    is_aligned = all(x.data_ptr() % 16 == 0 for x in (q, k, v))
    has_one_mask = not causal or (kv_len - q_len) % KEYS == 0
    blocks = -(-q_len // ROWS)
    # On a long cache, splitting the keys and packing the heads' queries together does better.
    is_sparse = 4 * q_len < 3 * blocks * ROWS or 4 * blocks * q.shape[:2].numel() < 3 * sms
    is_busy = q_len > ROWS // 2 and not (is_sparse and kv_len > 2 * q_len)
    return q.shape[3] in (64, 128) and is_busy and is_aligned and has_one_mask


def run(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, y: torch.Tensor, scale: float, causal: bool
) -> None:
    (batch, heads, q_len, d), (_, kv_heads, kv_len, _) = q.shape, k.shape
    blocks = ((q, ROWS // 2), (k, KEYS), (v, KEYS), (y, ROWS // 2))
    hopper_kernel[(batch * heads * -(-q_len // ROWS),)](
        *(descriptor(x.flatten(0, 1), [1, rows, d]) for x, rows in blocks),
        *(heads // kv_heads, q_len, kv_len, scale, causal),
        num_warps=4,
        launch_pdl=True,
    )
