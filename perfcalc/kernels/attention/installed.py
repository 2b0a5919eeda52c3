"""Attention's contenders from other packages, which run only where they are installed."""

from functools import partial
from typing import Any

import torch

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import Function, Target, if_installed
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.workloads.ops.attention import Attention

_FLASHINFER_BYTES = 2**27
_FLASH2, _FLASH3, _FLASH2_PAGE = "flash_attn", "flash_attn_interface", 256


def _flashinfer(op: Attention, target: Target) -> Function:
    if not op.page or op.q_len > 1 or op.window or target.dtype.bits != 16:
        raise CannotRunError("it is set up for one query on a paged 16-bit cache")
    decode = toolchain.import_for_cuda("flashinfer.decode", target.device)
    workspace = torch.zeros(_FLASHINFER_BYTES, dtype=torch.uint8, device=target.device)

    def run(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, *pages: torch.Tensor) -> Any:
        queries, scale = q.view(op.batch, op.heads, -1), op.head_dim**-0.5
        found = decode.xqa_batch_decode_with_kv_cache(
            queries, (k, v), workspace, *pages, op.kv_len, scale
        )
        return found.view(q.shape)

    return run


def _flash_attn(module: str, op: Attention, target: Target) -> Function:
    """FlashAttention 2 and 3 have the same functions, on `[batch, length, heads, d]`."""
    is_third = module == _FLASH3
    if target.dtype.bits != 16 and (target.dtype.name != "fp8" or op.backward or not is_third):
        raise CannotRunError("it takes 16-bit types, and FlashAttention 3 also fp8 going forward")
    if op.page % _FLASH2_PAGE and not is_third:
        raise CannotRunError(f"it takes pages of a multiple of {_FLASH2_PAGE} tokens")
    if op.page and op.ragged and op.q_len > 1:
        raise CannotRunError("on pages it is set up for as many queries from each sequence")
    flash = toolchain.import_for_cuda(module, target.device)
    mask = {"causal": op.causal, "window_size": (op.window - 1, 0) if op.window else (-1, -1)}

    def paged(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, *pages: torch.Tensor) -> Any:
        names = "page_table" if is_third else "block_table", "cache_seqlens"
        queries = q.view(op.batch, op.heads, op.q_len, -1).transpose(1, 2)
        cache = dict(zip(names, pages, strict=True))
        y = flash.flash_attn_with_kvcache(queries, k, v, **cache, **mask)
        return y.transpose(1, 2).reshape(q.shape)

    def dense(*inputs: torch.Tensor) -> Any:
        # Only the function for a cache splits the keys among SMs, as few queries need.
        has_cache = op.q_len < op.kv_len and not op.backward
        attend = flash.flash_attn_with_kvcache if has_cache else flash.flash_attn_func
        return attend(*(x.transpose(1, 2) for x in inputs), **mask).transpose(1, 2)

    def packed(*inputs: torch.Tensor) -> Any:
        return flash.flash_attn_varlen_func(*inputs, op.q_len, op.kv_len, **mask)

    return paged if op.page else packed if op.ragged else dense


def contenders() -> dict[str, Any]:
    return (
        if_installed("flashinfer", flashinfer=_flashinfer)
        | if_installed(_FLASH2, flash_attn=partial(_flash_attn, _FLASH2))
        | if_installed(_FLASH3, flash3=partial(_flash_attn, _FLASH3))
    )
