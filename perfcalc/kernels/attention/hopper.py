"""Attention on Hopper, in Gluon, with the softmax hidden behind the matmuls.

One warp only issues TMA loads. Two warpgroups own 64 queries each. Each issues the next
block's q @ k.T together with the last block's p @ v, and takes exponentials while they run. They
fall into turns at the tensor cores by themselves: barriers to enforce that gain nothing. Key blocks
go from last to first, so that only the first few need a mask. Each program stays on its SM, and
loads its next block of queries while it ends the last.
"""

from __future__ import annotations

from typing import Any

import torch
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import tma

from perfcalc.hardware.hopper_fit import hopper_constants
from perfcalc.kernels.common.chaining import wait_for_inputs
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
from perfcalc.models.tile.attention_order import heads_together

KEYS, _STAGES, _GROUPS = 128, 2, 2


@gluon_jit
def _fill(into: "Any", step: gl.tensor, source: "Any", head: gl.tensor, row: gl.tensor) -> None:
    tma_load(
        source, [head, row, 0], claim(into, step, source.block_type.nbytes), buffer(into[0], step)
    )


@gluon_jit
def matrix(buffers: "Any", step: gl.tensor) -> "Any":
    return buffer(buffers, step).reshape([buffers.shape[2], buffers.shape[3]])


@gluon_jit
def _masked(scores: gl.tensor, start: gl.tensor, last_seen: gl.tensor) -> gl.tensor:
    keys = gl.arange(0, scores.shape[1], gl.SliceLayout(0, scores.type.layout))
    return gl.where(keys[None, :] <= (last_seen - start)[:, None], scores, -float("inf"))


@gluon_jit
def _turns(work: "Any") -> gl.tensor:
    whole, rest = work[0] * work[1] // gl.num_programs(0), work[0] * work[1] % gl.num_programs(0)
    return whole + (_seat(whole) < rest).to(gl.int32)


@gluon_jit
def _seat(turn: gl.tensor) -> gl.tensor:
    """Blocks come longest first, so dealing them out back and forth evens the programs' loads."""
    return gl.where(turn % 2 == 0, gl.program_id(0), gl.num_programs(0) - 1 - gl.program_id(0))


@gluon_jit
def _block(turn: gl.tensor, work: "Any", ROWS: gl.constexpr, N: gl.constexpr) -> "Any":
    """Its head, its first query and its steps."""
    heads, blocks, group, _, kv_len, offset = work
    head, block = locate(turn * gl.num_programs(0) + _seat(turn), heads, blocks, group)
    top = (blocks - 1 - block) * ROWS
    return head, top, gl.cdiv(gl.minimum(kv_len, offset + top + ROWS), N)


@gluon_jit
def _produce(sources: "Any", rings: "Any", work: "Any", heads_per_kv: gl.tensor) -> None:
    q, k, v = sources
    qs, ks, vs = rings
    N: gl.constexpr = k.block_type.shape[1]
    GROUPS: gl.constexpr = qs[0].shape[0] // 2
    first = 0
    for turn in range(_turns(work)):
        head, top, steps = _block(turn, work, 64 * GROUPS, N)
        for own in gl.static_range(GROUPS):
            _fill(qs, turn * GROUPS + own, q, head, top + own * 64)
        head //= heads_per_kv
        _fill(ks, first, k, head, (steps - 1) * N)
        for step in range(steps):
            if step + 1 < steps:  # keys are wanted one step before their values
                _fill(ks, first + step + 1, k, head, (steps - 2 - step) * N)
            _fill(vs, first + step, v, head, (steps - 1 - step) * N)
        first += steps


@gluon_jit
def _consume(
    y: "Any", rings: "Any", work: "Any", log_pointer: gl.tensor, scale: gl.tensor, OWN: gl.constexpr
) -> None:
    GROUPS: gl.constexpr = rings[0][0].shape[0] // 2
    first = gl.to_tensor(0)
    for turn in range(_turns(work)):
        head, top, steps = _block(turn, work, 64 * GROUPS, rings[1][0].shape[2])
        place = (head, top + OWN * 64, turn * GROUPS + OWN, first, steps)
        _attend(y, rings, place, work, log_pointer, scale)
        first += steps
    tma.store_wait(0)


@gluon_jit
def _attend(
    y: "Any", rings: "Any", place: "Any", work: "Any", log_pointer: gl.tensor, scale: gl.tensor
) -> None:
    """The result leaves through the queries' buffer, which is freed during the next block."""
    _, _, _, q_len, kv_len, offset = work
    qs, ks, vs = rings
    head, top, slot, first, steps = place
    GROUPS: gl.constexpr = qs[0].shape[0] // 2
    N: gl.constexpr = ks[0].shape[2]
    D: gl.constexpr = ks[0].shape[3]
    SCORES: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, N, 16])
    OUTPUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, D, 16])
    WEIGHTS: gl.constexpr = gl.DotOperandLayout(0, OUTPUT, 2)
    OUTPUT_ROWS: gl.constexpr = gl.SliceLayout(1, OUTPUT)
    blank, q = gl.zeros([64, N], gl.float32, SCORES), matrix(qs[0], slot)

    arrived(qs, slot)
    arrived(ks, first)
    scores = hopper.warpgroup_mma(
        q, matrix(ks[0], first).permute((1, 0)), blank, use_acc=False, is_async=True
    )
    tma.store_wait(0)
    release(qs, slot + GROUPS, slot >= GROUPS)
    scores = hopper.warpgroup_mma_wait(0, deps=(scores,))
    release(ks, first)
    rows = top + gl.arange(0, 64, gl.SliceLayout(1, SCORES))
    last_seen = gl.minimum(rows + offset, kv_len - 1)
    unmasked = gl.maximum(steps - gl.minimum(top + offset + 1, kv_len) // N, 1)
    scores = _masked(scores, (steps - 1) * N, last_seen)
    peak = gl.maximum(gl.max(scores, 1) * scale, -1e30)
    scores = gl.exp2(scores * scale - peak[:, None])
    total = gl.sum(scores, 1)
    output = gl.zeros([64, D], gl.float32, OUTPUT)
    arrived(ks, first + 1, steps > 1)

    for is_clear in gl.static_range(2):
        for index in range(unmasked if is_clear else 1, steps if is_clear else unmasked):
            # Carried from one loop to the next in 16 bits, each pair would be split and rejoined.
            weights = gl.convert_layout(scores.to(y.dtype), WEIGHTS)
            step = first + index
            k = matrix(ks[0], step).permute((1, 0))
            next_scores = hopper.warpgroup_mma(q, k, blank, use_acc=False, is_async=True)
            arrived(vs, step - 1)
            pending = hopper.warpgroup_mma(weights, matrix(vs[0], step - 1), output, is_async=True)
            scores = hopper.warpgroup_mma_wait(1, deps=(next_scores,))
            release(ks, step)
            if not is_clear:
                scores = _masked(scores, (steps - 1 - index) * N, last_seen)
            new_peak = gl.maximum(peak, gl.max(scores, 1) * scale)
            scores, shrink = gl.exp2(scores * scale - new_peak[:, None]), gl.exp2(peak - new_peak)
            peak, total = new_peak, total * shrink + gl.sum(scores, 1)
            # This wait also keeps the assembler from moving the next one above the exponentials.
            arrived(ks, step + 1, index + 1 < steps)
            output, weights = hopper.warpgroup_mma_wait(0, deps=(pending, weights))
            release(vs, step - 1)
            output *= gl.convert_layout(shrink, OUTPUT_ROWS)[:, None]

    last, weights = first + steps - 1, gl.convert_layout(scores.to(y.dtype), WEIGHTS)
    arrived(vs, last)
    pending = hopper.warpgroup_mma(weights, matrix(vs[0], last), output, is_async=True)
    output, weights = hopper.warpgroup_mma_wait(0, deps=(pending, weights))
    release(vs, last)
    q.store((output * gl.convert_layout(1 / total, OUTPUT_ROWS)[:, None]).to(y.dtype))
    hopper.fence_async_shared()
    tma_store(y, [head, top, 0], buffer(qs[0], slot))
    if log_pointer is not None:
        gl.store(log_pointer + head * q_len + rows, peak + gl.log2(total), rows < q_len)


@gluon_jit_for_any("heads", "group", "heads_per_kv", "q_len", "kv_len", "offset")
def hopper_kernel(
    q: "Any",
    k: "Any",
    v: "Any",
    y: "Any",
    log_pointer: gl.tensor,
    heads: gl.tensor,
    group: gl.tensor,
    heads_per_kv: gl.tensor,
    q_len: gl.tensor,
    kv_len: gl.tensor,
    offset: gl.tensor,
    scale: gl.tensor,
    GROUPS: gl.constexpr,
    STAGES: gl.constexpr,
) -> None:
    """Query `i` sees the keys up to `i + offset`."""
    work = (heads, gl.cdiv(q_len, 64 * GROUPS), group, q_len, kv_len, offset)
    ks, vs = ring(buffers_for(k, STAGES), GROUPS), ring(buffers_for(v, STAGES), GROUPS)
    rings = (ring(buffers_for(q, 2 * GROUPS), 1), ks, vs)
    wait_for_inputs(True)
    gl.warp_specialize(
        [
            (_consume, (y, rings, work, log_pointer, scale, 0)),
            (_consume, (y, rings, work, log_pointer, scale, 1)),
            (_produce, ((q, k, v), rings, work, heads_per_kv)),
        ],
        [4, 1],
        [240, 24],
    )


def suits(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, sms: int) -> bool:
    """Short queries would leave it idle."""
    q_len, kv_len = q.shape[2], k.shape[2]
    is_aligned, blocks = all(x.data_ptr() % 16 == 0 for x in (q, k, v)), -(-q_len // 128)
    # On a long cache, splitting the keys and packing the heads' queries together does better.
    is_sparse = 4 * q_len < 3 * blocks * 128 or 4 * blocks * q.shape[:2].numel() < 3 * sms
    is_busy = q_len > 64 and not (is_sparse and kv_len > 2 * q_len)
    return q.shape[3] in (64, 128) and is_busy and is_aligned


def run(
    tensors: tuple[torch.Tensor, ...],
    logs: torch.Tensor | None,
    scale: float,
    causal: bool,
    gpu: GpuLimits,
) -> None:
    q, k, v, y = tensors
    (batch, heads, q_len, d), (_, kv_heads, kv_len, _) = q.shape, k.shape
    blocks = ((q, 64), (k, KEYS), (v, KEYS), (y, 64))
    offset, rows = kv_len - q_len if causal else kv_len, 64 * _GROUPS
    together, count = batch * heads, batch * heads * -(-q_len // rows)
    if 2 * k.nbytes > gpu.l2_bytes and count > gpu.sms:
        steps = (-(-min(kv_len, offset + top + rows) // KEYS) for top in range(0, q_len, rows))
        slowdown = hopper_constants("attention_order")[f"unshared_slowdown_{d}"]
        together = heads_together(batch * heads, heads // kv_heads, tuple(steps), slowdown, gpu.sms)
    hopper_kernel[(min(count, gpu.sms),)](
        *(descriptor(x.flatten(0, 1), [1, length, d]) for x, length in blocks),
        *(logs, batch * heads, together, heads // kv_heads),
        *(q_len, kv_len, offset, scale, _GROUPS, _STAGES),
        num_warps=4,
        launch_pdl=True,
    )
