"""Attention in plain Triton, for any GPU, and on Hopper for a few queries on a long cache.

The queries of all heads that share a KV head are rows of one matrix, so a decode step reads each
key once. With too few rows to fill the chip, the keys are split, and a second kernel merges.
A cache may lie in pages, behind a table.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch

from perfcalc.kernels.attention.plan import planned
from perfcalc.kernels.common.chaining import chained, wait_for_inputs
from perfcalc.kernels.common.toolchain import GpuLimits, jit, jit_for_any, next_power_of_two, tl

_MOST_SPLITS = 64


class AttentionConfig(NamedTuple):
    rows: int
    keys: int
    stages: int
    warps: int
    splits: int = 1


class Pages(NamedTuple):
    """Row `i` of the table lists the pages of sequence `i`, which has `lengths[i]` keys."""

    table: torch.Tensor
    lengths: torch.Tensor


class CachePointers(NamedTuple):
    """These point at one head's first block of keys and values, or at its first row in a page."""

    k: Any
    v: Any
    token_stride: Any
    table: Any
    page_stride: Any
    page: Any


@jit
def _attend(
    q: tl.tensor,
    cache: "Any",
    state: "tuple[tl.tensor, ...]",
    first: tl.tensor,
    end: tl.tensor,
    last_seen: tl.tensor,
    window: tl.tensor,
    scale: tl.tensor,
    N: tl.constexpr,
    MASKED: tl.constexpr,
) -> "tuple[tl.tensor, ...]":
    output, peak, total = state
    for start in range(first, end, N):
        keys = start + tl.arange(0, N)
        if cache.table is None:
            offset = start * cache.token_stride
        else:
            pages = tl.load(cache.table + keys // cache.page, keys < end, other=0).to(tl.int64)
            offset = (pages * cache.page_stride + keys % cache.page * cache.token_stride)[:, None]
        if MASKED:
            k = tl.load(cache.k + offset, keys[:, None] < end, other=0.0)
            v = tl.load(cache.v + offset, keys[:, None] < end, other=0.0)
            is_seen = keys[None, :] <= last_seen[:, None]
            if window is not None:
                is_seen &= keys[None, :] > last_seen[:, None] - window
            scores = tl.where(is_seen, tl.dot(q, k.T), -float("inf"))
        else:
            k, v = tl.load(cache.k + offset), tl.load(cache.v + offset)
            scores = tl.dot(q, k.T)
        new_peak = tl.maximum(peak, tl.max(scores, 1) * scale)
        weights, shrink = tl.exp2(scores * scale - new_peak[:, None]), tl.exp2(peak - new_peak)
        output = tl.dot(weights.to(v.dtype), v, output * shrink[:, None])
        peak, total = new_peak, total * shrink + tl.sum(weights, 1)
    return output, peak, total


@jit_for_any("row_count", "q_len", "kv_len", "window", "kv_heads")
def portable_kernel(
    q_pointer: tl.tensor,
    k_pointer: tl.tensor,
    v_pointer: tl.tensor,
    y_pointer: tl.tensor,
    log_pointer: tl.tensor,
    row_count: tl.tensor,
    q_len: tl.tensor,
    kv_len: tl.tensor,
    window: tl.tensor,
    scale: tl.tensor,
    table_pointer: tl.tensor,
    length_pointer: tl.tensor,
    kv_heads: tl.tensor,
    strides: "Any",
    PAGE: tl.constexpr,
    M: tl.constexpr,
    N: tl.constexpr,
    D: tl.constexpr,
    CAUSAL: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    # Late rows, the longest under a mask, start first.
    blocks, split, splits = tl.cdiv(row_count, M), tl.program_id(1), tl.num_programs(1)
    head, block = (tl.program_id(0) // blocks).to(tl.int64), blocks - 1 - tl.program_id(0) % blocks
    rows = tl.minimum(block * M + tl.arange(0, M), row_count - 1)
    if table_pointer is None:
        within = head * kv_len * D + tl.arange(0, N)[:, None] * D + tl.arange(0, D)[None, :]
        cache = CachePointers(k_pointer + within, v_pointer + within, D, None, 0, 0)
    else:
        page_stride, token_stride, head_stride = strides
        sequence, within = (
            head // kv_heads,
            head % kv_heads * head_stride + tl.arange(0, D)[None, :],
        )
        table = table_pointer + sequence * (kv_len // PAGE)
        cache = CachePointers(
            k_pointer + within, v_pointer + within, token_stride, table, page_stride, PAGE
        )
        wait_for_inputs(CHAINED)
        kv_len = tl.minimum(tl.maximum(tl.load(length_pointer + sequence), 0), kv_len).to(tl.int32)
    last_seen = tl.zeros((M,), tl.int32) + kv_len - 1
    if CAUSAL:
        last_seen += rows % q_len - (q_len - 1)
    first, end = 0, tl.max(last_seen) + 1
    if window is not None:
        first = tl.maximum(tl.min(last_seen) + 1 - window, 0)
    steps = tl.cdiv(end - first, N)
    end = tl.minimum(end, first + steps * (split + 1) // splits * N)
    first += steps * split // splits * N
    wait_for_inputs(CHAINED and table_pointer is None)
    q = tl.load(q_pointer + (head * row_count + rows[:, None]) * D + tl.arange(0, D)[None, :])
    zeros = tl.zeros((M,), tl.float32)
    state = tl.zeros((M, D), tl.float32), zeros - 1e30, zeros
    # A few rows wait for memory, so masks are free, and one loop keeps the loads flowing.
    if M >= 64:
        if window is not None:
            behind = tl.cdiv(tl.maximum(tl.max(last_seen) + 1 - window - first, 0), N) * N
            edge = tl.minimum(first + behind, end)
            state = _attend(q, cache, state, first, edge, last_seen, window, scale, N, True)
            first = edge
        edge = first + tl.maximum(tl.minimum(tl.min(last_seen) + 1, end) - first, 0) // N * N
        state = _attend(q, cache, state, first, edge, last_seen, window, scale, N, False)
        first = edge
    output, peak, total = _attend(q, cache, state, first, end, last_seen, window, scale, N, True)
    places, is_real = (
        (head * row_count + rows) * splits + split,
        block * M + tl.arange(0, M) < row_count,
    )
    total = tl.maximum(total, 1e-30)  # a split may hold no key that this row sees
    offsets = places[:, None] * D + tl.arange(0, D)[None, :]
    tl.store(y_pointer + offsets, output / total[:, None], is_real[:, None])
    if log_pointer is not None:
        tl.store(log_pointer + places, peak + tl.log2(total), is_real)


@jit_for_any("heads", "heads_per_kv")
def packed_kernel(
    q_pointer: tl.tensor,
    k_pointer: tl.tensor,
    v_pointer: tl.tensor,
    y_pointer: tl.tensor,
    plan_pointer: tl.tensor,
    heads: tl.tensor,
    heads_per_kv: tl.tensor,
    scale: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
    D: tl.constexpr,
    CAUSAL: tl.constexpr,
) -> None:
    """A program takes one head of one block of the plan."""
    index, head = tl.program_id(0) // heads, tl.program_id(0) % heads
    if index < tl.load(plan_pointer):
        start, length, top = planned(plan_pointer, index)
        rows, depth = top + tl.arange(0, M), tl.arange(0, D)[None, :]
        own = ((start + rows[:, None]).to(tl.int64) * heads + head) * D + depth
        stride = (heads // heads_per_kv).to(tl.int64) * D
        within = (start + tl.arange(0, N)[:, None]) * stride + head // heads_per_kv * D + depth
        cache = CachePointers(k_pointer + within, v_pointer + within, stride, None, 0, 0)
        last_seen = tl.minimum(rows if CAUSAL else rows + length, length - 1)
        q, zeros = tl.load(q_pointer + own, rows[:, None] < length, 0.0), tl.zeros((M,), tl.float32)
        state = tl.zeros((M, D), tl.float32), zeros - 1e30, zeros
        edge, end = (tl.min(last_seen) + 1) // N * N, tl.max(last_seen) + 1
        state = _attend(q, cache, state, 0, edge, last_seen, None, scale, N, False)
        output, _, total = _attend(q, cache, state, edge, end, last_seen, None, scale, N, True)
        tl.store(y_pointer + own, output / total[:, None], rows[:, None] < length)


@jit_for_any("row_count", "splits")
def merge_kernel(
    part_pointer: tl.tensor,
    log_pointer: tl.tensor,
    y_pointer: tl.tensor,
    whole_log_pointer: tl.tensor,
    row_count: tl.tensor,
    splits: tl.tensor,
    M: tl.constexpr,
    S: tl.constexpr,
    D: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    """Each split's output counts by the sum of its weights, which comes as a logarithm."""
    rows = tl.program_id(0).to(tl.int64) * M + tl.arange(0, M)[:, None]
    places = rows * splits + tl.arange(0, S)[None, :]
    is_real = (rows < row_count) & (tl.arange(0, S)[None, :] < splits)
    wait_for_inputs(CHAINED)
    logs = tl.load(log_pointer + places, is_real, other=-1e30)
    offsets = places[:, :, None] * D + tl.arange(0, D)[None, None, :]
    parts = tl.load(part_pointer + offsets, is_real[:, :, None], other=0.0)
    weights = tl.exp2(logs - tl.max(logs, 1)[:, None])
    y = tl.sum(parts * weights[:, :, None], 1) / tl.sum(weights, 1)[:, None]
    tl.store(y_pointer + rows * D + tl.arange(0, D)[None, :], y, rows < row_count)
    if whole_log_pointer is not None:
        whole = tl.max(logs, 1) + tl.log2(tl.sum(weights, 1))
        tl.store(whole_log_pointer + rows, whole[:, None], rows < row_count)


def config_for(
    q: torch.Tensor, kv_heads: int, kv_len: int, window: int, gpu: GpuLimits
) -> AttentionConfig:
    """Two programs an SM keep the memory busy, so the keys are split until there are that many."""
    batch, heads, q_len, d = q.shape
    row_count, keys = heads // kv_heads * q_len, 64 if d <= 128 else 32
    is_long = d <= 128 and batch * kv_heads * (row_count // 128) >= 4 * gpu.sms
    most_rows = 128 if is_long else 64 if d <= 128 or gpu.is_hopper else 32  # as registers allow
    rows = min(most_rows, max(16, next_power_of_two(row_count)))
    room_bytes = gpu.smem_per_block - rows * (d + keys) * q.element_size()
    stages = max(1, min(3, room_bytes // (2 * keys * d * q.element_size())))
    programs = batch * kv_heads * -(-row_count // rows)
    steps = -(-min(kv_len, (window or kv_len) + q_len) // keys)
    # Merging costs about as much as a few steps, and more for more rows.
    splits = (
        min(_MOST_SPLITS, 2 * gpu.sms // programs, steps // max(1, rows // 16)) if steps > 4 else 1
    )
    if d <= 64 and steps > 16 and gpu.sms < programs <= 1.25 * gpu.sms:
        splits = 2  # or the few SMs with two programs would finish last
    return AttentionConfig(rows, keys, stages, 8 if rows > 64 else 4, max(1, splits))


def run(
    tensors: tuple[torch.Tensor, ...],
    whole_logs: torch.Tensor | None,
    scale: float,
    causal: bool,
    window: int,
    config: AttentionConfig,
    gpu: GpuLimits,
    pages: Pages | None = None,
) -> None:
    """With `pages`, k and v are `[pages, page, kv_heads, d]`, and have equal strides."""
    q, k, v, y = tensors
    (batch, heads, q_len, d), (_, kv_heads, kv_len, _) = q.shape, k.shape
    paging: tuple[Any, ...] = (None,) * 5
    if pages:
        _, page, kv_heads, _ = k.shape
        kv_len, paging = page * pages.table.shape[1], (*pages, kv_heads, k.stride()[:3], page)
    row_count, all_rows, splits = heads // kv_heads * q_len, batch * heads * q_len, config.splits
    parts = q.new_empty((all_rows, splits, d), dtype=torch.float32) if splits > 1 else y
    logs = parts.new_empty((all_rows, splits)) if splits > 1 else whole_logs
    portable_kernel[(batch * kv_heads * -(-row_count // config.rows), splits)](
        *(q, k, v, parts, logs, row_count, q_len, kv_len, window or None, scale, *paging),
        *(config.rows, config.keys, d, causal and q_len > 1),
        num_warps=config.warps,
        num_stages=config.stages,
        # A long kernel that starts early is packed unevenly onto the SMs.
        **chained(gpu, splits > 1 or kv_len <= 1024),
    )
    if splits > 1:
        padded = max(4, next_power_of_two(splits))
        rows = max(1, 16 // padded)
        merge_kernel[(-(-all_rows // rows),)](
            parts, logs, y, whole_logs, all_rows, splits, rows, padded, d, **chained(gpu)
        )
