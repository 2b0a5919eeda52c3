"""Compiles and launches `hopper.cu`, the matmul with 4-bit weights on Hopper."""

from ctypes import c_int, c_void_p
from functools import cache
from pathlib import Path

import torch

from perfcalc.kernels.common import cuda_cpp
from perfcalc.kernels.quantized_linear.packing import Int4Weights
from perfcalc.models.tile.int4_tiles import Int4Tile

_BASES = {torch.bfloat16: 0x4300_4300, torch.float16: 0x6400_6400}
_PREFETCHED_BYTES = 2**21
"""About this much arrives while a kernel starts. More delays the loads of x, unless x is small."""


def source_for(tile: Int4Tile, dtype: torch.dtype) -> str:
    macros = {name.upper(): value for name, value in tile._asdict().items()} | {
        "STAGES": tile.stages,
        "HALF": f'"{cuda_cpp.PTX_TYPES[dtype]}"',
        "BASE": _BASES[dtype],
        "WGMMA(sums, a, b, adds)": cuda_cpp.wgmma(tile.tokens, dtype, a_in_registers=True),
    }
    return cuda_cpp.source_of(Path(__file__).with_suffix(".cu"), macros)


@cache
def _loaded(tile: Int4Tile, dtype: torch.dtype, _: torch.device) -> cuda_cpp.CudaFunction:
    return cuda_cpp.CudaFunction(
        source_for(tile, dtype), "int4_kernel", tile.threads, tile.smem_bytes
    )


def run(x: torch.Tensor, weights: Int4Weights, y: torch.Tensor, tile: Int4Tile) -> None:
    (m, n), codes = y.shape, weights.codes
    prefetched = _PREFETCHED_BYTES * (1 + (m <= 16)) // (codes[0].nbytes * tile.splits)
    with cuda_cpp.current(x.device):
        _loaded(tile, x.dtype, x.device).launch(
            tile.blocks(m, n),
            cuda_cpp.tensor_map(x, min(m, tile.tokens)),
            *(c_void_p(each.data_ptr()) for each in (*weights, y)),
            *map(c_int, (m, n, len(codes), prefetched)),
        )
