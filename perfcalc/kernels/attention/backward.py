"""Attention's backward pass, with deterministic sums: no two programs add to one gradient.

So the weights are worked out twice. A program owns a block of keys and streams the queries past
it, for dk and dv; or it owns a block of queries and streams the keys, for dq. One kernel does both.
"""

from __future__ import annotations

import math

import torch

from perfcalc.kernels.attention.sides import Side, streamed_range
from perfcalc.kernels.common.toolchain import FUSED, GpuLimits, jit_for_any, tl

PADDED_TO = 128
_FAR = 2**29


@jit_for_any("q_len")
def statistics_kernel(
    y_pointer: tl.tensor,
    dy_pointer: tl.tensor,
    log_pointer: tl.tensor,
    out_pointer: tl.tensor,
    q_len: tl.tensor,
    scale: tl.tensor,
    M: tl.constexpr,
    D: tl.constexpr,
    PADDED_TO: tl.constexpr,
) -> None:
    """A query's scores start from minus its log-sum, and their gradients from minus y · dy."""
    blocks = tl.cdiv(q_len, PADDED_TO) * (PADDED_TO // M)
    rows = tl.program_id(0) % blocks * M + tl.arange(0, M)
    places = (tl.program_id(0) // blocks).to(tl.int64) * q_len + rows
    offsets, is_row = places[:, None] * D + tl.arange(0, D)[None, :], rows < q_len
    y = tl.load(y_pointer + offsets, is_row[:, None], other=0).to(tl.float32)
    dy = tl.load(dy_pointer + offsets, is_row[:, None], other=0)
    out = out_pointer + tl.program_id(0) * M + tl.arange(0, M)
    tl.store(out, -tl.load(log_pointer + places, is_row, other=0) / scale)
    tl.store(out + tl.num_programs(0) * M, -tl.sum(y * dy, 1))


@jit_for_any("own_len", "length", "low", "high", "heads_per_kv")
def portable_kernel(
    a_pointer: tl.tensor,
    da_pointer: tl.tensor,
    b_pointer: tl.tensor,
    db_pointer: tl.tensor,
    gradient_pointer: tl.tensor,
    dv_pointer: tl.tensor,
    log_pointer: tl.tensor,
    dot_pointer: tl.tensor,
    own_len: tl.tensor,
    length: tl.tensor,
    low: tl.tensor,
    high: tl.tensor,
    heads_per_kv: tl.tensor,
    padded: tl.tensor,
    scale: tl.tensor,
    OWNS_KEYS: tl.constexpr,
    M: tl.constexpr,
    N: tl.constexpr,
    D: tl.constexpr,
) -> None:
    """`a` and `b` give the scores (q and k, either way round); `da` and `db` are dy and v."""
    blocks = tl.cdiv(own_len, M)
    head, block = (tl.program_id(0) // blocks).to(tl.int64), tl.program_id(0) % blocks
    top = (block if OWNS_KEYS else blocks - 1 - block) * M  # the longest start first
    rows, depth = top + tl.arange(0, M)[:, None], tl.arange(0, D)[None, :]
    own = (head * own_len + rows) * D + depth
    a = tl.load(a_pointer + own, rows < own_len, other=0.0)
    da = tl.load(da_pointer + own, rows < own_len, other=0.0)
    if not OWNS_KEYS:
        logs, dots = (
            tl.load(log_pointer + head * padded + rows),
            tl.load(dot_pointer + head * padded + rows),
        )
    gradient, dv = tl.zeros((M, D), tl.float32), tl.zeros((M, D), tl.float32)
    first, steps = streamed_range(top, length, low, high, M, N)
    for step in range(steps * (heads_per_kv if OWNS_KEYS else 1)):
        other = head * heads_per_kv + step // steps if OWNS_KEYS else head // heads_per_kv
        start = first + step % steps * N
        others = start + tl.arange(0, N)
        offsets = (other * length + others[:, None]) * D + depth
        b = tl.load(b_pointer + offsets, others[:, None] < length, other=0.0)
        db = tl.load(db_pointer + offsets, others[:, None] < length, other=0.0)
        if OWNS_KEYS:
            logs = tl.load(log_pointer + other * padded + others)[None, :]
            dots = tl.load(dot_pointer + other * padded + others)[None, :]
        weights = tl.exp2((tl.dot(a, b.T) + logs) * scale)
        if (start < top + M + low) | (start + N > tl.minimum(top + high, length)):
            gap = others[None, :] - rows
            weights = tl.where(
                (gap >= low) & (gap <= high) & (others[None, :] < length), weights, 0
            )
        if OWNS_KEYS:
            dv = tl.dot(weights.to(db.dtype), db, dv)
        gradient = tl.dot((weights * (tl.dot(da, db.T) + dots)).to(b.dtype), b, gradient)
    tl.store(gradient_pointer + own, gradient * (scale * 0.6931471805599453), rows < own_len)
    if OWNS_KEYS:
        tl.store(dv_pointer + own, dv, rows < own_len)


def _run_portable(
    side: Side, statistics: torch.Tensor, heads_per_kv: int, scale: float, gpu: GpuLimits
) -> None:
    (batch, heads, own_len, d), length = side.own[0].shape, side.streamed[0].shape[2]
    is_roomy = gpu.smem_per_block >= 128 * 1024
    rows, streamed = (64, 64 if d <= 64 and is_roomy else 32) if d <= 128 else (32, 32)
    portable_kernel[(batch * heads * -(-own_len // rows),)](
        *(*side.own, *side.streamed, *side.gradients, *statistics, own_len, length, side.low),
        *(side.high, heads_per_kv, statistics.shape[2], scale, side.owns_keys, rows, streamed, d),
        num_warps=4 if d <= 128 else 8,
        num_stages=2 if is_roomy or d <= 128 else 1,
        **FUSED,
    )


def run(
    tensors: tuple[torch.Tensor, ...],
    logs: torch.Tensor,
    scale: float,
    causal: bool,
    window: int,
    gpu: GpuLimits,
    portable: bool,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    q, k, v, y, dy = (x.contiguous() for x in tensors)
    (batch, heads, q_len, d), (_, kv_heads, kv_len, _) = q.shape, k.shape
    dq, dk, dv = map(torch.empty_like, (q, k, v))
    padded = math.ceil(q_len / PADDED_TO) * PADDED_TO
    statistics = q.new_empty((2, batch * heads, padded), dtype=torch.float32)
    statistics_kernel[(batch * heads * padded // 32,)](
        y, dy, logs, statistics, q_len, scale, 32, d, PADDED_TO, **FUSED
    )
    newest = kv_len - q_len if causal else _FAR
    oldest = kv_len - q_len - window + 1 if window else -_FAR
    launch = _run_portable
    is_aligned = all(x.data_ptr() % 16 == 0 for x in (q, k, v, dy))
    if gpu.is_hopper and not portable and d in (64, 128) and is_aligned:
        from perfcalc.kernels.attention.hopper_backward import run as launch
    for side in (
        Side(True, (k, v), (q, dy), (dk, dv), -newest, -oldest),
        Side(False, (q, dy), (k, v), (dq, dq), oldest, newest),
    ):
        launch(side, statistics, heads // kv_heads, scale, gpu)
    return dq, dk, dv
