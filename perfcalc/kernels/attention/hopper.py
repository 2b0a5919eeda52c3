"""Attention on Hopper, in Gluon, with the softmax hidden behind the matmuls.

One warp only issues TMA loads. Two warpgroups own 64 queries each. Each issues the next block's
q @ k.T together with the last block's p @ v, and takes exponentials while they run. Key blocks go
from last to first, so that only the first few need a mask. Each program stays on its SM, and loads
its next block of queries while it ends the last.

In fp8 or with heads of 64, the exponentials take as long as the matmuls. A warpgroup then takes
them while only q @ k.T runs, and the two take turns at them, so that one has the special-function
units while the other finds its maxima.

In fp8, the values must lie with their keys' axis last, as the instruction cannot transpose them.
Packed sequences come with a plan of their blocks, which `plan.py` works out on the GPU.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from triton.experimental.gluon.language.nvidia import hopper
from triton.experimental.gluon.language.nvidia.hopper import mbarrier, tma

from perfcalc.hardware.fitted import constants_in
from perfcalc.kernels.attention.plan import planned
from perfcalc.kernels.common.chaining import ON_HOPPER, wait_for_inputs
from perfcalc.kernels.common.rings import (
    arrived,
    barriers,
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

KEYS, ROWS = 128, 128
_FAR = gl.constexpr(2**30)
_FP8_HEADROOM = gl.constexpr(8)
"""Weights are scaled by 2^8 before they are rounded to fp8, so that small ones stay above 0."""


class AttentionWork(NamedTuple):
    heads: Any
    blocks: Any
    group: Any
    q_len: Any
    kv_len: Any
    offset: Any
    """Query `i` sees the keys up to `i + offset`."""
    plan_pointer: Any


class QueryBlock(NamedTuple):
    head: Any
    top: Any
    steps: Any
    start: Any
    """A packed sequence starts at this token."""
    kv_len: Any


class AttentionResult(NamedTuple):
    y: Any
    staging: Any
    """The result leaves through this buffer in fp8, and otherwise through the queries'."""
    log_pointer: Any
    scale: Any
    value_scale: Any


@gluon_jit
def _at(source: "Any", block: "Any", head: gl.tensor, row: gl.tensor) -> "Any":
    """Gives TMA's coordinates for a row. See `_packed_descriptor` for those with four."""
    if len(source.block_type.shape) == 4:
        column = head * source.block_type.shape[3]
        at = (_FAR, block.start + block.kv_len, _FAR - block.kv_len + row, column)
    else:
        at = (head, row, 0)  # type: ignore[assignment]
    return at


@gluon_jit
def _fill(into: "Any", step: gl.tensor, source: "Any", at: "Any") -> None:
    tma_load(source, at, claim(into, step, source.block_type.nbytes), buffer(into.buffers, step))


@gluon_jit
def matrix(buffers: "Any", step: gl.tensor) -> "Any":
    return buffer(buffers, step).reshape([buffers.shape[-2], buffers.shape[-1]])


@gluon_jit
def _masked(scores: gl.tensor, diagonal: gl.tensor, last_key: gl.tensor) -> gl.tensor:
    """Row `i` of these scores sees the columns up to `i + diagonal`, and none past `last_key`."""
    keys = gl.arange(0, scores.shape[1], gl.SliceLayout(0, scores.type.layout))[None, :]
    rows = gl.arange(0, 64, gl.SliceLayout(1, scores.type.layout))[:, None]
    # Only these two bits differ between threads. The rest are constants, and take no registers.
    is_seen = keys & ~6 <= gl.minimum(rows + diagonal, last_key) - (keys & 6)
    return gl.where(is_seen, scores, -float("inf"))


@gluon_jit
def _await_turn(turns: "Any", step: gl.tensor, OWN: gl.constexpr) -> None:
    """A fresh barrier lets a wait for phase 1 pass, so warpgroup 0 has the first turn."""
    mbarrier.wait(turns.index(OWN), step & 1 ^ (1 - OWN))


@gluon_jit
def _start_values(weights: gl.tensor, vs: "Any", step: gl.tensor, output: gl.tensor) -> "Any":
    v = matrix(vs.buffers, step)
    if weights.dtype.is_fp8():
        blank = gl.zeros_like(output)
        pending = hopper.warpgroup_mma(
            weights, v.permute((1, 0)), blank, use_acc=False, is_async=True
        )
    else:
        pending = hopper.warpgroup_mma(weights, v, output, is_async=True)
    return pending


@gluon_jit
def _finish_values(
    pending: "Any",
    weights: gl.tensor,
    vs: "Any",
    step: gl.tensor,
    output: gl.tensor,
    shrink: gl.tensor,
) -> gl.tensor:
    """The tensor cores cut an fp8 sum's low bits off, so each step's is added up in fp32.

    If they did the adding, the mean of 16,384 positive values would be a quarter too small.
    """
    if weights.dtype.is_fp8():
        part = hopper.warpgroup_mma_wait(0, deps=(pending,))  # Triton 3.6 takes no fp8 in `deps`
        output = (
            output * gl.convert_layout(shrink, gl.SliceLayout(1, output.type.layout))[:, None]
            + part
        )
    else:
        output, _ = hopper.warpgroup_mma_wait(0, deps=(pending, weights))
    release(vs, step)
    return output


@gluon_jit
def _turns(work: "Any") -> gl.tensor:
    count = work.heads * work.blocks
    whole = count // gl.num_programs(0)
    return whole + (_seat(whole) < count % gl.num_programs(0)).to(gl.int32)


@gluon_jit
def _seat(turn: gl.tensor) -> gl.tensor:
    """Blocks come longest first, so taking them back and forth evens the programs' loads."""
    return gl.where(turn % 2 == 0, gl.program_id(0), gl.num_programs(0) - 1 - gl.program_id(0))


@gluon_jit
def _block(turn: gl.tensor, work: "Any", N: gl.constexpr) -> "Any":
    place = turn * gl.num_programs(0) + _seat(turn)
    head, index = locate(place, work.heads, work.blocks, work.group)
    if work.plan_pointer is None:
        start, kv_len, top = head, work.kv_len, (work.blocks - 1 - index) * 128
    else:
        start, kv_len, top = planned(work.plan_pointer, index)
    steps = gl.cdiv(gl.minimum(kv_len, work.offset + top + 128), N)
    return QueryBlock(head, top, steps, start, kv_len)


@gluon_jit
def _produce(sources: "Any", rings: "Any", work: "Any", heads_per_kv: gl.tensor) -> None:
    q, k, v = sources
    qs, ks, vs, _ = rings
    N: gl.constexpr = ks.buffers.shape[-2]
    first = 0
    for turn in range(_turns(work)):
        block = _block(turn, work, N)
        for own in gl.static_range(2):
            _fill(qs, 2 * turn + own, q, _at(q, block, block.head, block.top + own * 64))
        head = block.head // heads_per_kv
        _fill(ks, first, k, _at(k, block, head, (block.steps - 1) * N))
        for step in range(block.steps):
            key = (block.steps - 1 - step) * N
            if key > 0:  # keys are wanted one step before their values
                _fill(ks, first + step + 1, k, _at(k, block, head, key - N))
            if v.dtype.is_fp8():
                _fill(vs, first + step, v, (head, 0, key))
            else:
                _fill(vs, first + step, v, _at(v, block, head, key))
        first += block.steps


@gluon_jit
def _consume(result: "Any", rings: "Any", work: "Any", OWN: gl.constexpr) -> None:
    first = gl.to_tensor(0)
    for turn in range(_turns(work)):
        block = _block(turn, work, rings[1].buffers.shape[-2])
        _attend(result, rings, work, block, 2 * turn + OWN, first, OWN)
        first += block.steps
    tma.store_wait(0)


@gluon_jit
def _attend(
    result: "Any",
    rings: "Any",
    work: "Any",
    block: "Any",
    slot: gl.tensor,
    first: gl.tensor,
    OWN: gl.constexpr,
) -> None:
    """The queries' buffer is freed only during the next block, once the result has left it."""
    qs, ks, vs, turns = rings
    top, steps, scale = block.top + OWN * 64, block.steps, result.scale
    N: gl.constexpr = ks.buffers.shape[-2]
    D: gl.constexpr = ks.buffers.shape[-1]
    DTYPE: gl.constexpr = ks.buffers.dtype
    BITS: gl.constexpr = DTYPE.primitive_bitwidth
    HEADROOM: gl.constexpr = _FP8_HEADROOM if BITS == 8 else 0
    SCORES: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, N, 256 // BITS])
    OUTPUT: gl.constexpr = gl.NVMMADistributedLayout([3, 0], [4, 1], [16, D, 256 // BITS])
    WEIGHTS: gl.constexpr = gl.DotOperandLayout(0, OUTPUT, 32 // BITS)
    OUTPUT_ROWS: gl.constexpr = gl.SliceLayout(1, OUTPUT)
    blank, q = gl.zeros([64, N], gl.float32, SCORES), matrix(qs.buffers, slot)

    arrived(qs, slot)
    arrived(ks, first)
    scores = hopper.warpgroup_mma(
        q, matrix(ks.buffers, first).permute((1, 0)), blank, use_acc=False, is_async=True
    )
    tma.store_wait(0)
    release(qs, slot + 2, slot >= 2)
    scores = hopper.warpgroup_mma_wait(0, deps=(scores,))
    release(ks, first)
    diagonal, last_key = top + work.offset - (steps - 1) * N, block.kv_len - 1 - (steps - 1) * N
    unmasked = gl.maximum(steps - gl.minimum(top + work.offset + 1, block.kv_len) // N, 1)
    scores = _masked(scores, diagonal, last_key)
    peak = gl.maximum(gl.max(scores, 1) * scale - HEADROOM, -1e30)
    scores, total, shrink = scores * scale - peak[:, None], gl.zeros_like(peak), gl.zeros_like(peak)
    if turns is None:
        scores = gl.exp2(scores)
        total = gl.sum(scores, 1)
    output = gl.zeros([64, D], gl.float32, OUTPUT)
    arrived(ks, first + 1, steps > 1)

    for is_clear in gl.static_range(2):
        for index in range(unmasked if is_clear else 1, steps if is_clear else unmasked):
            step = first + index
            if turns is None:
                # Carried between loops in 16 bits, each pair would be split and rejoined.
                weights = gl.convert_layout(scores.to(DTYPE), WEIGHTS)
            else:
                _await_turn(turns, step - 1, OWN)
            k = matrix(ks.buffers, step).permute((1, 0))
            next_scores = hopper.warpgroup_mma(q, k, blank, use_acc=False, is_async=True)
            if turns is not None:
                scores = gl.exp2(scores)
                total = total * shrink + gl.sum(scores, 1)
                weights = gl.convert_layout(scores.to(DTYPE), WEIGHTS)
            arrived(vs, step - 1)
            if turns is not None:
                mbarrier.arrive(turns.index(1 - OWN))
            pending = _start_values(weights, vs, step - 1, output)
            scores = hopper.warpgroup_mma_wait(1, deps=(next_scores,))
            release(ks, step)
            if not is_clear:
                scores = _masked(scores, diagonal + index * N, last_key + index * N)
            new_peak = gl.maximum(peak, gl.max(scores, 1) * scale - HEADROOM)
            new_shrink = gl.exp2(peak - new_peak)
            if turns is None:
                scores = gl.exp2(scores * scale - new_peak[:, None])
                total = total * new_shrink + gl.sum(scores, 1)
            # This wait also keeps the assembler from moving the next one above the work before it.
            arrived(ks, step + 1, index + 1 < steps)
            output = _finish_values(pending, weights, vs, step - 1, output, shrink)
            peak, shrink = new_peak, new_shrink
            if BITS != 8:
                output *= gl.convert_layout(shrink, OUTPUT_ROWS)[:, None]
            else:  # and this one has it free the partial sums' registers before it needs them
                arrived(ks, step + 1, index + 1 < steps)
            if turns is not None:
                scores = scores * scale - peak[:, None]

    if turns is not None:
        _await_turn(turns, first + steps - 1, OWN)
        scores = gl.exp2(scores)
        total = total * shrink + gl.sum(scores, 1)
        mbarrier.arrive(turns.index(1 - OWN))
    last, weights = first + steps - 1, gl.convert_layout(scores.to(DTYPE), WEIGHTS)
    arrived(vs, last)
    pending = _start_values(weights, vs, last, output)
    output = _finish_values(pending, weights, vs, last, output, shrink)
    output *= gl.convert_layout(result.value_scale / total, OUTPUT_ROWS)[:, None]
    staging = buffer(qs.buffers, slot) if result.staging is None else result.staging.index(OWN)
    staging.reshape([64, D]).store(output.to(result.y.dtype))
    hopper.fence_async_shared()
    tma_store(result.y, _at(result.y, block, block.head, top), staging)
    if result.log_pointer is not None:
        rows = top + gl.arange(0, 64, gl.SliceLayout(1, SCORES))
        logs = result.log_pointer + block.head * work.q_len + rows
        gl.store(logs, peak + gl.log2(total), rows < work.q_len)


@gluon_jit_for_any("heads", "group", "heads_per_kv", "q_len", "kv_len", "offset")
def hopper_kernel(
    q: "Any",
    k: "Any",
    v: "Any",
    y: "Any",
    log_pointer: gl.tensor,
    plan_pointer: gl.tensor,
    scales_pointer: gl.tensor,
    heads: gl.tensor,
    group: gl.tensor,
    heads_per_kv: gl.tensor,
    q_len: gl.tensor,
    kv_len: gl.tensor,
    offset: gl.tensor,
    scale: gl.tensor,
) -> None:
    IS_NARROW: gl.constexpr = k.block_type.nbytes < 2 * 128 * 128
    STAGES: gl.constexpr = 4 if k.dtype.is_fp8() else 2
    ks, vs = ring(buffers_for(k, STAGES), 2), ring(buffers_for(v, STAGES), 2)
    rings = (ring(buffers_for(q, 4), 1), ks, vs, barriers(2, 1) if IS_NARROW else None)
    wait_for_inputs(True)
    blocks = gl.cdiv(q_len, 128) if plan_pointer is None else gl.load(plan_pointer)
    work, value_scale = (
        AttentionWork(heads, blocks, group, q_len, kv_len, offset, plan_pointer),
        1.0,
    )
    if scales_pointer is not None:
        scale *= gl.load(scales_pointer) * gl.load(scales_pointer + 1)
        value_scale = gl.load(scales_pointer + 2)
    result = AttentionResult(
        y, buffers_for(y, 2) if q.dtype.is_fp8() else None, log_pointer, scale, value_scale
    )
    gl.warp_specialize(
        [
            (_consume, (result, rings, work, 0)),
            (_consume, (result, rings, work, 1)),
            (_produce, ((q, k, v), rings, work, heads_per_kv)),
        ],
        [4, 1],
        [240, 24],
    )


def suits(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, sms: int) -> bool:
    """Short queries would leave this kernel idle."""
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
    scales: torch.Tensor | None = None,
) -> None:
    q, k, v, y = tensors
    (batch, heads, q_len, d), (_, kv_heads, kv_len, _) = q.shape, k.shape
    is_fp8, offset = q.element_size() == 1, kv_len - q_len if causal else kv_len
    values = (v.mT, d, KEYS) if is_fp8 else (v, KEYS, d)
    blocks = ((q, 64, d), (k, KEYS, d), values, (y, 64, d))
    together, count = batch * heads, batch * heads * -(-q_len // ROWS)
    if 2 * k.nbytes > gpu.l2_bytes and count > gpu.sms:
        steps = (-(-min(kv_len, offset + top + ROWS) // KEYS) for top in range(0, q_len, ROWS))
        slowdown = constants_in("hopper_matmul", "attention_order")[f"unshared_slowdown_{d}"]
        together = heads_together(batch * heads, heads // kv_heads, tuple(steps), slowdown, gpu.sms)
    hopper_kernel[(min(count, gpu.sms),)](
        *(descriptor(x.flatten(0, 1), [1, *block]) for x, *block in blocks),
        *(logs, None, scales, batch * heads, together, heads // kv_heads),
        *(q_len, kv_len, offset, scale),
        num_warps=4,
        **ON_HOPPER,
    )


def _packed_descriptor(x: torch.Tensor, rows: int) -> Any:
    """TMA checks bounds only against a fixed size, so each sequence is made to end at that size.

    One axis goes to the sequence's end, and the next one back by its length, from 2^30. A third
    cancels those 2^30 rows, as addresses wrap at 2^64.
    """
    stride, far = x.stride(0), _FAR.value
    shape = [far + 1, far + 1, far, x[0].numel()]
    return descriptor(x, [1, 1, rows, x.shape[2]], shape, [2**34 - stride, stride, stride, 1])


def run_packed(
    tensors: tuple[torch.Tensor, ...],
    plan: torch.Tensor,
    scale: float,
    causal: bool,
    gpu: GpuLimits,
) -> None:
    (tokens, heads, _), k = tensors[0].shape, tensors[1]
    # Heads are taken in groups whose keys and values fill at most half the L2.
    together = -(-heads // -(-4 * k.nbytes // gpu.l2_bytes))
    hopper_kernel[(min(heads * (len(plan) - 1), gpu.sms),)](
        *map(_packed_descriptor, tensors, (64, KEYS, KEYS, 64)),
        *(None, plan, None, heads, together, heads // k.shape[1]),
        *(tokens, tokens, 0 if causal else tokens, scale),
        num_warps=4,
        **ON_HOPPER,
    )
