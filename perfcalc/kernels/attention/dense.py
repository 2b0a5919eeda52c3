"""Launches attention on `[batch, heads, length, d]` in 16 bits, forward and backward."""

from __future__ import annotations

import math

import torch

from perfcalc.kernels.attention import backward, plain
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.library import library_op, like_first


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
            hopper.run((q, k, v, y), logs, scale_of(q), causal, gpu)
            return y
    config = plain.config_for(q, k.shape[1], k.shape[2], window, gpu)
    plain.run((q, k, v, y), logs, scale_of(q), causal, window, config, gpu)
    return y


def scale_of(q: torch.Tensor) -> float:
    return math.log2(math.e) / math.sqrt(q.shape[-1])  # so that the kernels can use exp2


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
    """`tensors` are q, k, v, the result and its gradient."""
    scale, gpu = scale_of(tensors[0]), toolchain.gpu_of(logs.device)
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
