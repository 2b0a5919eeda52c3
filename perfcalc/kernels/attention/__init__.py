"""Attention, forward: softmax(q @ k.T / sqrt(d)) @ v, on `[batch, heads, length, d]`.

Keys come a block at a time. Each query keeps a running maximum and sum, and rescales its output
when the maximum moves, so the scores never reach memory. Hopper has a faster kernel of its own.
"""

from __future__ import annotations

import math
from contextlib import nullcontext
from functools import partial

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.checkpoint import checkpoint

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.common.toolchain import CannotRunError, jit, tl
from perfcalc.workloads.ops.attention import Attention

_HEAD_SIZES = (16, 32, 64, 128)
_REFERENCE_SCORES = 2**26
_ALL = slice(None)


@jit
def _attend(
    q: tl.tensor,
    k_pointers: tl.tensor,
    v_pointers: tl.tensor,
    state: "tuple[tl.tensor, ...]",
    first: tl.tensor,
    end: tl.tensor,
    last_seen: tl.tensor,
    scale: tl.tensor,
    N: tl.constexpr,
    MASKED: tl.constexpr,
) -> "tuple[tl.tensor, ...]":
    output, peak, total = state
    for start in range(first, end, N):
        keys, offset = start + tl.arange(0, N), start * q.shape[1]
        if MASKED:
            k = tl.load(k_pointers + offset, keys[:, None] < end, other=0.0)
            v = tl.load(v_pointers + offset, keys[:, None] < end, other=0.0)
            scores = tl.where(keys[None, :] <= last_seen[:, None], tl.dot(q, k.T), -float("inf"))
        else:
            k, v = tl.load(k_pointers + offset), tl.load(v_pointers + offset)
            scores = tl.dot(q, k.T)
        new_peak = tl.maximum(peak, tl.max(scores, 1) * scale)
        weights, shrink = tl.exp2(scores * scale - new_peak[:, None]), tl.exp2(peak - new_peak)
        output = tl.dot(weights.to(v.dtype), v, output * shrink[:, None])
        peak, total = new_peak, total * shrink + tl.sum(weights, 1)
    return output, peak, total


@jit
def portable_kernel(
    q_pointer: tl.tensor,
    k_pointer: tl.tensor,
    v_pointer: tl.tensor,
    y_pointer: tl.tensor,
    row_count: tl.tensor,
    q_len: tl.tensor,
    kv_len: tl.tensor,
    scale: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
    D: tl.constexpr,
    CAUSAL: tl.constexpr,
) -> None:
    # The queries of all heads that share a KV head are rows of one matrix: a decode step then
    # reads each key once, and not once a head. Late rows, the longest under a mask, start first.
    blocks = tl.cdiv(row_count, M)
    head, block = (tl.program_id(0) // blocks).to(tl.int64), blocks - 1 - tl.program_id(0) % blocks
    rows = tl.minimum(block * M + tl.arange(0, M), row_count - 1)
    offsets = (head * row_count + rows[:, None]) * D + tl.arange(0, D)[None, :]
    q = tl.load(q_pointer + offsets)
    within = tl.arange(0, N)[:, None] * D + tl.arange(0, D)[None, :]
    ks, vs = k_pointer + head * kv_len * D + within, v_pointer + head * kv_len * D + within
    last_seen = tl.zeros((M,), tl.int32) + kv_len - 1
    if CAUSAL:
        last_seen += rows % q_len - (q_len - 1)
    seen_by_all, end = (tl.min(last_seen) + 1) // N * N, tl.max(last_seen) + 1
    state = (
        tl.zeros((M, D), tl.float32),
        tl.full((M,), -1e30, tl.float32),
        tl.zeros((M,), tl.float32),
    )
    state = _attend(q, ks, vs, state, 0, seen_by_all, last_seen, scale, N, False)
    output, _, total = _attend(q, ks, vs, state, seen_by_all, end, last_seen, scale, N, True)
    is_real = block * M + tl.arange(0, M)[:, None] < row_count
    tl.store(y_pointer + offsets, output / total[:, None], is_real)


def attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool = False, portable: bool = False
) -> torch.Tensor:
    q, k, v = q.contiguous(), k.contiguous(), v.contiguous()
    (batch, heads, q_len, d), (_, kv_heads, kv_len, _) = q.shape, k.shape
    y, gpu = torch.empty_like(q), toolchain.gpu_of(q.device)
    scale = math.log2(math.e) / math.sqrt(d)  # so that the kernels can use exp2
    if gpu.is_hopper and not portable:
        from perfcalc.kernels.attention import hopper

        if hopper.suits(q, k, v, causal):
            hopper.run(q, k, v, y, scale, causal)
            return y
    row_count = heads // kv_heads * q_len
    rows, keys = min(128, max(16, toolchain.next_power_of_two(row_count))), 64
    room_bytes = gpu.smem_per_block - rows * (d + keys) * q.element_size()
    stages = max(1, min(3, room_bytes // (2 * keys * d * q.element_size())))
    portable_kernel[(batch * kv_heads * -(-row_count // rows),)](
        *(q, k, v, y, row_count, q_len, kv_len, scale, rows, keys, d, causal),
        num_warps=8 if rows > 64 else 4,
        num_stages=stages,
    )
    return y


def _seen(op: Attention, queries: slice, keys: slice, device: torch.device) -> torch.Tensor:
    """The causal mask of those queries and keys."""
    own = torch.arange(op.q_len, device=device)[queries, None] + op.kv_len - op.q_len
    behind = own - torch.arange(op.kv_len, device=device)[keys]
    return (behind >= 0) & (behind < (op.window or op.kv_len))


def _unfused(
    op: Attention,
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    queries: slice = _ALL,
    keys: slice = _ALL,
) -> torch.Tensor:
    q, k, v = q[:, :, queries], k[:, :, keys], v[:, :, keys]
    grouped = q.reshape(*k.shape[:2], -1, q.shape[3]) * q.shape[3] ** -0.5
    scores: torch.Tensor = grouped @ k.mT
    if op.causal:
        hidden = ~_seen(op, queries, keys, q.device)
        scores.view(-1, *hidden.shape).masked_fill_(hidden, -math.inf)
    return (scores.softmax(-1) @ v).view(q.shape)


def reference(op: Attention, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    """A few queries at a time, since all the scores in float64 would not fit, nor be kept."""
    step, parts = max(1, _REFERENCE_SCORES // (len(q) * op.heads * op.kv_len)), []
    attend = partial(checkpoint, _unfused, use_reentrant=False) if op.backward else _unfused
    for start in range(0, op.q_len, step):
        end = min(start + step, op.q_len)
        keys = slice(end + op.kv_len - op.q_len if op.causal else None)
        parts.append(attend(op, q, k, v, slice(start, end), keys))
    return torch.cat(parts, 2)


def _ours(op: Attention, target: Target, portable: bool = False) -> Function:
    toolchain.need_triton(target.device)
    if op.head_dim not in _HEAD_SIZES or op.kv_len * op.head_dim >= 2**31:
        raise CannotRunError("it takes heads of 16, 32, 64 or 128, and under 2^31 values in each")
    if op.window or target.dtype.bits != 16:
        raise CannotRunError("it takes 16-bit types, and no window")
    return partial(attention, causal=op.causal, portable=portable)


def _library(backend: SDPBackend | None, op: Attention, target: Target) -> Function:
    """With no backend, the one that torch chooses."""
    if backend and target.device.type != "cuda":
        raise CannotRunError("it needs an NVIDIA GPU")
    is_square, mask = op.q_len == op.kv_len and not op.window, None
    if op.window and backend == SDPBackend.FLASH_ATTENTION:
        return partial(_flash_in_a_window, op.window)
    if op.window:
        mask = _seen(op, _ALL, _ALL, target.device)
    elif op.causal and not is_square and op.q_len > 1:
        from torch.nn.attention.bias import causal_lower_right

        mask = causal_lower_right(op.q_len, op.kv_len)  # `is_causal` would align the first query

    def run(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
        with sdpa_kernel(backend) if backend else nullcontext():
            return functional.scaled_dot_product_attention(
                q, k, v, mask, is_causal=op.causal and is_square, enable_gqa=op.kv_heads < op.heads
            )

    return run


def _flash_in_a_window(window: int, *inputs: torch.Tensor) -> torch.Tensor:
    """SDPA takes a window only as a mask, but the kernel behind it can skip the keys outside."""
    q, k, v = (x.transpose(1, 2) for x in inputs)
    y: torch.Tensor = torch.ops.aten._flash_attention_forward(
        *(q, k, v, None, None, q.shape[1], k.shape[1], 0.0, True, False),
        window_size_left=window - 1,
        window_size_right=0,
    )[0]
    return y.transpose(1, 2)


KERNEL = Kernel(
    reference=reference,
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "cudnn": partial(_library, SDPBackend.CUDNN_ATTENTION),
        "flash2": partial(_library, SDPBackend.FLASH_ATTENTION),
        "torch": partial(_library, None),
        "unfused": lambda op, _: partial(_unfused, op),
    },
    default_sizes={"batch": 2, "heads": 16, "q_len": 8192, "head_dim": 128},
    scaled_sizes=("batch", "q_len"),
    dtypes=("bf16", "fp16", "fp32"),
    off_cuda=("torch",),
    split_inputs=(0, 1, 2),
    error_spread=8,  # under a causal mask, early rows average few values and are far larger
)
