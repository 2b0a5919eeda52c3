"""Attention: softmax(q @ k.T / sqrt(d)) @ v, on `[batch, heads, length, d]`.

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

from perfcalc.kernels.attention import backward, plain
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.common.library import library_op, like_first
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.workloads.ops.attention import Attention

HEAD_SIZES = (16, 32, 64, 128, 256)
_REFERENCE_SCORES = 2**26
_ALL = slice(None)


def attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    causal: bool = False,
    portable: bool = False,
    window: int = 0,
    logs: torch.Tensor | None = None,
) -> torch.Tensor:
    """Fills in `logs`: the base-2 logarithm of each query's sum, for the backward pass."""
    q, k, v = q.contiguous(), k.contiguous(), v.contiguous()
    y, gpu = torch.empty_like(q), toolchain.gpu_of(q.device)
    if gpu.is_hopper and not portable and not window:
        from perfcalc.kernels.attention import hopper

        if hopper.suits(q, k, v, gpu.sms):
            hopper.run((q, k, v, y), logs, _scale(q), causal, gpu)
            return y
    config = plain.config_for(q, k, window, gpu)
    plain.run((q, k, v, y), logs, _scale(q), causal, window, config, gpu)
    return y


def _scale(q: torch.Tensor) -> float:
    return math.log2(math.e) / math.sqrt(q.shape[3])  # so that the kernels can use exp2


def _new_logs(q: torch.Tensor) -> torch.Tensor:
    return q.new_empty(q.shape[:3], dtype=torch.float32)


def attention_with_logs(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool, portable: bool, window: int
) -> tuple[torch.Tensor, torch.Tensor]:
    logs = _new_logs(q)
    return attention(q, k, v, causal, portable, window, logs), logs


def attention_backward(
    tensors: list[torch.Tensor], logs: torch.Tensor, causal: bool, portable: bool, window: int
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """From q, k, v, the result and its gradient."""
    scale, gpu = _scale(tensors[0]), toolchain.gpu_of(logs.device)
    return backward.run(tuple(tensors), logs, scale, causal, window, gpu, portable)


_backward_op = library_op(
    attention_backward, lambda tensors, *_: tuple(map(like_first, tensors[:3]))
)
_attention_op = library_op(
    attention_with_logs,
    lambda q, *_: (like_first(q), _new_logs(q)),
    lambda inputs, outputs: (*inputs[:3], *outputs, *inputs[3:]),
    lambda q, k, v, y, logs, *rest: _backward_op([q, k, v, y, rest[-1]], logs, *rest[:-1]),
)


def attention_op(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    causal: bool = False,
    portable: bool = False,
    window: int = 0,
) -> torch.Tensor:
    y: torch.Tensor = _attention_op(q, k, v, causal, portable, window)[0]
    return y


def causal_mask(
    q_len: int,
    kv_len: int,
    window: int,
    device: torch.device,
    queries: slice = _ALL,
    keys: slice = _ALL,
) -> torch.Tensor:
    """Which of those keys each of those queries sees."""
    own = torch.arange(q_len, device=device)[queries, None] + kv_len - q_len
    behind = own - torch.arange(kv_len, device=device)[keys]
    return (behind >= 0) & (behind < (window or kv_len))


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
        hidden = ~causal_mask(op.q_len, op.kv_len, op.window, q.device, queries, keys)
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
    toolchain.need_dot(target.device, target.dtype)
    if op.head_dim not in HEAD_SIZES or op.kv_len * op.head_dim >= 2**31:
        raise CannotRunError("it takes heads of 16, 32, 64, 128 or 256, with under 2^31 values")
    if target.dtype.bits != 16:
        raise CannotRunError("it takes 16-bit types")
    function = attention_op if op.backward else attention
    return partial(function, causal=op.causal, portable=portable, window=op.window)


def _library(backend: SDPBackend | None, op: Attention, target: Target) -> Function:
    """With no backend, the one that torch chooses."""
    if backend and target.device.type != "cuda":
        raise CannotRunError("it needs an NVIDIA GPU")
    is_square, mask = op.q_len == op.kv_len and not op.window, None
    if op.window and backend == SDPBackend.FLASH_ATTENTION:
        return partial(_flash_in_a_window, op.window)
    if op.window:
        mask = causal_mask(op.q_len, op.kv_len, op.window, target.device)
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
    edge_sizes=("q_len", "kv_len"),
    dtypes=("bf16", "fp16", "fp32"),
    off_cuda=("torch",),
    split_inputs=(0, 1, 2),
    error_spread=8,  # under a causal mask, early rows average few values and are far larger
)
