"""Attention: softmax(q @ k.T / sqrt(d)) @ v, on `[batch, heads, length, d]`.

Keys come a block at a time. Each query keeps a running maximum and sum, and rescales its output
when the maximum moves, so the scores never reach memory. Hopper has a faster kernel of its own.
"""

from __future__ import annotations

import math
from contextlib import nullcontext
from functools import partial
from itertools import accumulate
from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.checkpoint import checkpoint

from perfcalc.dtypes import DType
from perfcalc.kernels.attention import dense, installed, served
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import FORWARD_ONLY, OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.workloads.ops.attention import Attention

HEAD_SIZES = (16, 32, 64, 128, 256)
_REFERENCE_SCORES = 2**26
_ALL = slice(None)
_FP8_ROUNDING = 4
"""Rounding to three bits of mantissa gives an RMS error of 2.7%, and the usual limit is 0.8%."""


def causal_mask(
    q_len: int,
    kv_len: int,
    window: int,
    device: torch.device,
    queries: slice = _ALL,
    keys: slice = _ALL,
) -> torch.Tensor:
    """The mask says which of the `keys` each of the `queries` sees."""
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


def _dense_reference(
    op: Attention, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor
) -> torch.Tensor:
    """The reference takes a few queries at a time, as all the scores in float64 would not fit."""
    step, parts = max(1, _REFERENCE_SCORES // (len(q) * op.heads * op.kv_len)), []
    attend = partial(checkpoint, _unfused, use_reentrant=False) if op.backward else _unfused
    for start in range(0, op.q_len, step):
        end = min(start + step, op.q_len)
        keys = slice(end + op.kv_len - op.q_len if op.causal else None)
        parts.append(attend(op, q, k, v, slice(start, end), keys))
    return torch.cat(parts, 2)


def gathered(cache: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    """Copies each sequence's pages to a dense `[batch, kv_heads, length, d]`."""
    return cache[table].flatten(1, 2).transpose(1, 2)


def _each_sequence(attend: Function, op: Attention, *inputs: torch.Tensor) -> torch.Tensor:
    """Runs `attend(op, q, k, v)`, which takes dense tensors, on an op that is packed or paged."""
    q, k, v = inputs[:3]
    if op.page:
        k, v = (gathered(x, inputs[3])[:, :, : op.kv_len] for x in (k, v))
    if not op.ragged:
        y: torch.Tensor = attend(op.sequences[0], q, k, v)
        return y
    lengths = [each.kv_len for each in op.sequences]
    if op.page:
        keys, values = ([x[i, :, :n] for i, n in enumerate(lengths)] for x in (k, v))
    else:
        keys, values = ([*x.transpose(0, 1).split(lengths, 1)] for x in (k, v))
    queries = q.transpose(0, 1).split([each.q_len for each in op.sequences], 1)
    parts = zip(op.sequences, queries, keys, values, strict=True)
    found = [attend(each, *(x[None] for x in own))[0].transpose(0, 1) for each, *own in parts]
    return torch.cat(found)


def reference(op: Attention, *inputs: torch.Tensor) -> torch.Tensor:
    return _each_sequence(_dense_reference, op, *inputs)


def _inputs(op: Attention, target: Target) -> tuple[torch.Tensor, ...]:
    """Pages are shuffled, as they are in a server that has run for a while."""
    q, k, v = map(target.filled, op.inputs(target.dtype)[:3])
    integers = partial(torch.tensor, dtype=torch.int32, device=target.device)
    if op.page:
        table = torch.randperm(len(k), dtype=torch.int32, device=target.device).view(op.batch, -1)
        return q, k, v, table, integers([x.kv_len for x in op.sequences for _ in range(x.batch)])
    if op.ragged:
        lengths = zip(*((each.q_len, each.kv_len) for each in op.sequences), strict=True)
        return q, k, v, *(integers([0, *accumulate(each)]) for each in lengths)
    return q, k, served.keys_last(v) if target.dtype.name == "fp8" else v


def _ours(op: Attention, target: Target, portable: bool = False) -> Function:
    toolchain.need_dot(target.device, target.dtype)
    if op.head_dim not in HEAD_SIZES or op.kv_len * op.head_dim >= 2**31:
        raise CannotRunError("it takes heads of 16, 32, 64, 128 or 256, with under 2^31 values")
    is_fp8, causal, window = target.dtype.name == "fp8", op.causal, op.window
    if target.dtype.bits != 16 and (op.page or op.ragged or not is_fp8):
        raise CannotRunError("it takes 16-bit types, or fp8 if it is neither packed nor paged")
    if op.backward and (op.page or op.ragged):
        raise CannotRunError(FORWARD_ONLY)
    paged = partial(served.paged_attention, causal=causal, window=window, portable=portable)
    if op.page and op.ragged:
        if op.q_len > 1:
            raise CannotRunError("on pages it takes as many queries from each sequence")
        return lambda q, *rest: paged(q[:, :, None], *rest)[:, :, 0]
    if op.page:
        return paged
    if op.ragged:
        if op.q_len != op.kv_len or window:
            raise CannotRunError("it takes packed prompts with no cache and no window")
        return lambda q, k, v, starts, _: served.packed_attention(q, k, v, starts, causal, portable)
    function = (
        served.fp8_attention if is_fp8 else dense.attention_op if op.backward else dense.attention
    )
    return partial(function, causal=causal, portable=portable, window=window)


def _library(backend: SDPBackend | None, op: Attention, target: Target) -> Function:
    """If no backend is named, torch chooses one. It first gathers any pages, and widens fp8."""
    if backend and target.device.type != "cuda":
        raise CannotRunError("it needs an NVIDIA GPU")
    if backend == SDPBackend.CUDNN_ATTENTION and op.ragged and not op.page:
        raise CannotRunError("torch plans cuDNN's kernel anew for each packed batch, in 60 ms")
    if backend and op.ragged and not op.page:
        return _widening(partial(_packed_flash, op), target)
    built = {each: _dense_library(backend, each, target) for each in op.sequences}
    return _widening(partial(_each_sequence, lambda each, *x: built[each](*x), op), target)


def _widening(function: Function, target: Target) -> Function:
    if target.dtype.name != "fp8":
        return function
    return lambda *inputs: function(*served.widened(inputs[:3], None), *inputs[3:])


def _packed_flash(op: Attention, *inputs: torch.Tensor) -> torch.Tensor:
    """SDPA takes no packed sequences, but the kernel behind it does."""
    window = {"window_size_left": op.window - 1, "window_size_right": 0} if op.window else {}
    y: torch.Tensor = torch.ops.aten._flash_attention_forward(
        *inputs, op.q_len, op.kv_len, 0.0, op.causal, False, **window
    )[0]
    return y


def _dense_library(backend: SDPBackend | None, op: Attention, target: Target) -> Function:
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


def _for_op(op: Attention, dtype: DType) -> dict[str, Any]:
    """Packed and paged tensors have no axis for the batch. In fp8, the weights are rounded too."""
    changes: dict[str, Any] = {"split_inputs": ()} if op.ragged or op.page else {}
    return changes | ({"rounding": _FP8_ROUNDING} if dtype.name == "fp8" else {})


KERNEL = Kernel(
    reference=reference,
    inputs=_inputs,
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "cudnn": partial(_library, SDPBackend.CUDNN_ATTENTION),
        "flash2": partial(_library, SDPBackend.FLASH_ATTENTION),
        "torch": partial(_library, None),
        **installed.contenders(),
        "unfused": lambda op, target: _widening(partial(_each_sequence, _unfused, op), target),
    },
    default_sizes={"batch": 2, "heads": 16, "q_len": 8192, "head_dim": 128},
    scaled_sizes=("batch", "q_len"),
    edge_sizes=("q_len", "kv_len"),
    dtypes=("bf16", "fp16", "fp32", "fp8"),
    off_cuda=("torch",),
    split_inputs=(0, 1, 2),
    for_op=_for_op,
    error_spread=8,  # under a causal mask, early rows average few values and are far larger
)
