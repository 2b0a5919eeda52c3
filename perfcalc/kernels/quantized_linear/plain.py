"""A matmul with 4-bit weights in plain Triton, for any GPU. Tokens lie along the short axis."""

from __future__ import annotations

import torch

from perfcalc.kernels.common.toolchain import FUSED, jit_for_any, next_power_of_two, tl
from perfcalc.kernels.quantized_linear.packing import Int4Weights

_WEIGHT_ROWS = 64


@jit_for_any("m")
def portable_kernel(
    x_pointer: tl.tensor,
    code_pointer: tl.tensor,
    scale_pointer: tl.tensor,
    y_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
) -> None:
    down = tl.cdiv(m, M)
    tokens = (tl.program_id(0) % down).to(tl.int64) * M + tl.arange(0, M)[None, :]
    rows = (tl.program_id(0) // down).to(tl.int64) * N + tl.arange(0, N)[:, None]
    shifts = 4 * tl.arange(0, 4)[:, None] + 16 * tl.arange(0, 2)[None, :]
    sums = tl.zeros((N, M), tl.float32)
    for group in range(tl.cdiv(k, 128)):
        at, depth = rows + tl.cast(group, tl.int64) * n, group * 128 + tl.arange(0, 128)[:, None]
        words = tl.load(code_pointer + at * 16 + tl.arange(0, 16)[None, :], rows < n, other=0)
        scales = tl.load(scale_pointer + 2 * at, rows < n, other=0.0)
        zeros = tl.load(scale_pointer + 2 * at + 1, rows < n, other=0.0)
        codes = tl.reshape(words, (N, 4, 4, 1, 1)) >> shifts[None, None, None, :, :] & 15
        codes = tl.reshape(tl.permute(codes, (0, 2, 3, 1, 4)), (N, 128))
        x = tl.load(x_pointer + tokens * k + depth, (tokens < m) & (depth < k), other=0.0)
        sums = tl.dot(((codes.to(tl.float32) - zeros) * scales).to(x.dtype), x, sums)
    tl.store(y_pointer + tokens * n + rows, sums, (tokens < m) & (rows < n))


def run(x: torch.Tensor, weights: Int4Weights, y: torch.Tensor) -> None:
    (m, n), tokens = y.shape, min(64, max(16, next_power_of_two(len(x))))
    portable_kernel[(-(-m // tokens) * -(-n // _WEIGHT_ROWS),)](
        x, *weights, y, m, n, x.shape[1], tokens, _WEIGHT_ROWS, num_stages=2, **FUSED
    )
