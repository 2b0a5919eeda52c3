"""Compiles and launches `decode.cu`, Hopper's attention for one query a head on a paged cache."""

from ctypes import c_float, c_uint, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch

from perfcalc.kernels.attention.plain import Pages
from perfcalc.kernels.common import cuda_cpp
from perfcalc.kernels.common.toolchain import GpuLimits

_KEYS, _MOST_ROWS, _WORD_BYTES = 16, 16, 16
_SPLITS = (2, 3, 4, 6, 8)
_C_TYPES = {torch.int32: "int", torch.int64: "long long"}


class DecodeConfig(NamedTuple):
    warps: int
    stages: int
    splits: int

    def smem_bytes(self, d: int) -> int:
        """The warps' rings are followed by the block's results."""
        return self.warps * self.stages * _KEYS * 4 * d + _MOST_ROWS * 4 * (d + 4)


def suits(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, gpu: GpuLimits) -> bool:
    (batch, heads, q_len, d), (_, page, kv_heads, _) = q.shape, k.shape
    addresses = (*(x.data_ptr() for x in (q, k, v)), *(2 * stride for stride in k.stride()[:3]))
    fits = q_len == 1 and d in (64, 128) and heads <= _MOST_ROWS * kv_heads and page % _KEYS == 0
    # With fewer clusters, most SMs would be idle.
    fits &= batch * kv_heads >= 4 and not any(each % _WORD_BYTES for each in addresses)
    return fits and cuda_cpp.can_run(q, gpu)


def config_for(clusters: int, keys: int, d: int, sms: int) -> DecodeConfig:
    """About 8 MiB in flight keep the memory busy, so the keys are split until there is that much.

    A block of eight warps has 128 KiB in flight with heads of 128, and four have 48 with 64.
    """
    warps, stages, most_blocks = (8, 2, sms // 2) if d == 128 else (4, 3, 1.25 * sms)
    warps = 8 if clusters <= 16 else warps  # a cluster cannot grow, so its blocks do
    most = min(most_blocks // clusters, keys // (_KEYS * warps) + 1)
    if sms < clusters <= 1.5 * sms and keys < 1024 and d == 128:
        return DecodeConfig(2, 3, 1)  # these all fit at once, where a second wave would be short
    return DecodeConfig(warps, stages, max((each for each in _SPLITS if each <= most), default=1))


def source_for(config: DecodeConfig, d: int, page: int, *dtypes: torch.dtype) -> str:
    """The types are those of the queries, the table and the lengths."""
    macros = {name.upper(): value for name, value in config._asdict().items()} | {
        **{"D": d, "PAGE": page, "HALF": f'"{cuda_cpp.PTX_TYPES[dtypes[0]]}"'},
        **{"ENTRY": _C_TYPES[dtypes[1]], "LENGTH": _C_TYPES[dtypes[2]]},
    }
    return cuda_cpp.source_of(Path(__file__).with_suffix(".cu"), macros)


@cache
def _loaded(
    _: torch.device, config: DecodeConfig, d: int, page: int, *dtypes: torch.dtype
) -> cuda_cpp.CudaFunction:
    source = source_for(config, d, page, *dtypes)
    return cuda_cpp.CudaFunction(source, "decode_kernel", 32 * config.warps, config.smem_bytes(d))


def run(
    tensors: tuple[torch.Tensor, ...], pages: Pages, scale: float, config: DecodeConfig
) -> None:
    q, k, _, _ = tensors
    (batch, heads, _, d), (_, page, kv_heads, _) = q.shape, k.shape
    with cuda_cpp.current(q.device):
        _loaded(q.device, config, d, page, *(x.dtype for x in (q, *pages))).launch(
            batch * kv_heads * config.splits,
            *(c_void_p(x.data_ptr()) for x in (*tensors, *pages)),
            *(c_uint64(2 * stride) for stride in k.stride()[:3]),
            *map(c_uint, (heads // kv_heads, kv_heads, pages.table.shape[1])),
            c_float(scale),
        )
