"""Compiles and launches `clustered.cu`, Hopper's matmul for tiles of any multiple of 8 tokens.

It is in CUDA C++, as Triton's instructions are a power of two wide. Each tile is compiled when it
is first wanted, which takes NVRTC under a second.
"""

import math
from ctypes import c_int, c_void_p
from functools import cache
from pathlib import Path

import torch

from perfcalc.kernels.common import cuda_cpp
from perfcalc.models.tile.cluster_tiles import ClusterTile
from perfcalc.models.tile.hopper_time import STEP_BYTES

_BAND_TOKENS = 2048


def source_for(tile: ClusterTile, dtype: torch.dtype) -> str:
    macros = {
        "GROUPS": tile.warpgroups,
        "SLABS": tile.weights // 64 // tile.warpgroups,
        "TOKENS": tile.tokens,
        "STAGES": tile.stages,
        "ACROSS": tile.across,
        "DOWN": tile.down,
        "ONE_WAVE": int(tile.is_one_wave),
        "STEP": STEP_BYTES // dtype.itemsize,
        "HALF": '"f16"' if dtype == torch.float16 else '"bf16"',
        "WGMMA(sums, a, b, adds)": cuda_cpp.wgmma(tile.tokens, dtype),
    }
    return cuda_cpp.source_of(Path(__file__).with_suffix(".cu"), macros)


@cache
def _loaded(
    tile: ClusterTile, dtype: torch.dtype, _: torch.device
) -> tuple[cuda_cpp.CudaFunction, int]:
    """Gives the kernel, and how many of its blocks the device holds at once."""
    threads, cluster = 128 * (tile.warpgroups + 1), tile.across * tile.down
    kernel = cuda_cpp.CudaFunction(
        source_for(tile, dtype), "clustered_kernel", threads, tile.smem_bytes
    )
    return kernel, cluster * kernel.resident_clusters(cluster)


def run(
    x: torch.Tensor, w: torch.Tensor, y: torch.Tensor, bias: torch.Tensor | None, tile: ClusterTile
) -> None:
    (m, k), n = x.shape, len(w)
    band = math.ceil(m / math.ceil(m / _BAND_TOKENS) / (tile.tokens * tile.down))
    with cuda_cpp.current(x.device):
        (kernel, resident), blocks = _loaded(tile, x.dtype, x.device), tile.blocks(m, n)
        kernel.launch(
            blocks if tile.is_one_wave else min(blocks, resident),
            *map(cuda_cpp.tensor_map, (x, w, y), (tile.tokens, tile.weights, tile.tokens)),
            c_void_p(None if bias is None else bias.data_ptr()),
            *map(c_int, (m, n, math.ceil(k * x.element_size() / STEP_BYTES), band)),
        )
