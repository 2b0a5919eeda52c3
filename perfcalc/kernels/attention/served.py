"""Launches the forms of attention that servers run: packed, paged and in fp8. All are forward."""

from __future__ import annotations

import torch

from perfcalc.kernels.attention import decode, dense, plain
from perfcalc.kernels.attention.plan import plan_blocks
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.library import library_op, like_first

_WORD_BYTES = 16


def packed_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    starts: torch.Tensor,
    causal: bool = False,
    portable: bool = False,
) -> torch.Tensor:
    """The tensors are `[tokens, heads, d]`, and sequence `i` ends where `i + 1` starts."""
    q, k, v = q.contiguous(), k.contiguous(), v.contiguous()
    (tokens, heads, d), y, gpu = q.shape, torch.empty_like(q), toolchain.gpu_of(q.device)
    scale, is_aligned = dense.scale_of(q), all(x.data_ptr() % _WORD_BYTES == 0 for x in (q, k, v))
    if gpu.is_hopper and not portable and d in (64, 128) and is_aligned:
        from perfcalc.kernels.attention import hopper

        plan = plan_blocks(starts, tokens, hopper.ROWS, gpu)
        hopper.run_packed((q, k, v, y), plan, scale, causal, gpu)
        return y
    config = plain.config_for(q.transpose(0, 1)[None], heads, tokens, 0, gpu)
    plan = plan_blocks(starts, tokens, config.rows, gpu)
    plain.packed_kernel[(heads * (len(plan) - 1),)](
        *(q, k, v, y, plan, heads, heads // k.shape[1], scale, config.rows, config.keys, d, causal),
        num_warps=config.warps,
        num_stages=config.stages,
        **toolchain.FUSED,
    )
    return y


def paged_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    table: torch.Tensor,
    lengths: torch.Tensor,
    causal: bool = True,
    window: int = 0,
    portable: bool = False,
) -> torch.Tensor:
    """q is `[batch, heads, length, d]`, and k and v are `[pages, page, kv_heads, d]`."""
    if k.stride() != v.stride() or k.stride(3) != 1:
        k, v = k.contiguous(), v.contiguous()
    q, gpu = q.contiguous(), toolchain.gpu_of(q.device)
    y, pages = torch.empty_like(q), plain.Pages(table.contiguous(), lengths.contiguous())
    keys = k.shape[1] * table.shape[1]
    if not window and not portable and decode.suits(q, k, v, gpu):
        chosen = decode.config_for(len(q) * k.shape[2], keys, q.shape[3], gpu.sms)
        decode.run((q, k, v, y), pages, dense.scale_of(q), chosen)
        return y
    config = plain.config_for(q, k.shape[2], keys, window, gpu)
    # Triton gives half the stages to the table's entries, which the loads of the keys wait for.
    config = config._replace(stages=2 * config.stages - 1)
    row_count = q.shape[1] // k.shape[2] * q.shape[2]
    programs = len(q) * k.shape[2] * -(-row_count // config.rows)
    if gpu.sms < programs <= 1.5 * gpu.sms and keys > 1024:
        config = config._replace(splits=2)  # one program alone cannot hide the table's latency
    plain.run((q, k, v, y), None, dense.scale_of(q), causal, window, config, gpu, pages)
    return y


def keys_last(v: torch.Tensor) -> torch.Tensor:
    """Gives v as the fp8 instruction needs it: with its keys' axis last, in whole 16-byte words."""
    batch, heads, length, d = v.shape
    stored = v.new_empty((batch, heads, d, -(-length // _WORD_BYTES) * _WORD_BYTES))
    return stored[..., :length].mT.copy_(v)


def _has_keys_last(v: torch.Tensor) -> bool:
    batch_stride, head_stride, key_stride, row_stride = v.stride()
    is_aligned = not any(x % _WORD_BYTES for x in (v.data_ptr(), head_stride, row_stride))
    is_one_axis = batch_stride == v.shape[1] * head_stride > 0
    return key_stride == 1 and row_stride > 0 and is_aligned and is_one_axis


def fp8_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    scales: torch.Tensor | None = None,
    causal: bool = False,
    window: int = 0,
    portable: bool = False,
) -> torch.Tensor:
    """`scales` holds three positive numbers in fp32, which multiply q, k and v. y is in bf16."""
    q, k, gpu = q.contiguous(), k.contiguous(), toolchain.gpu_of(q.device)
    if gpu.is_hopper and not portable and not window:
        from perfcalc.kernels.attention import hopper

        if hopper.suits(q, k, k, gpu.sms):
            v = v if _has_keys_last(v) else keys_last(v)
            y = torch.empty_like(q, dtype=torch.bfloat16)
            hopper.run((q, k, v, y), None, dense.scale_of(q), causal, gpu, scales)
            return y
    q, k, v = widened((q, k, v), scales)
    return dense.attention(q, k, v, causal, portable, window)


def widened(tensors: tuple[torch.Tensor, ...], scales: torch.Tensor | None) -> list[torch.Tensor]:
    """Gives fp8 tensors in bf16, times their scales."""
    found = [x.to(torch.bfloat16, memory_format=torch.contiguous_format) for x in tensors]
    return found if scales is None else [x * scales[i] for i, x in enumerate(found)]


packed_op, paged_op = (
    library_op(packed_attention, like_first),
    library_op(paged_attention, like_first),
)
fp8_op = library_op(fp8_attention, lambda q, *_: q.new_empty(q.shape, dtype=torch.bfloat16))
