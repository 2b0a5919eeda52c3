"""Two matmul kernels in plain Triton, for `x[m,k] @ w[n,k].T` with an optional epilogue.

The portable one is a tile a program. The persistent one, for tf32, fp8 and epilogues on Hopper,
walks many tiles in one flattened loop, so the next tile's TMA loads fly while this one is stored.
"""

from __future__ import annotations

from typing import Any

import torch

from perfcalc.kernels.common.tile_order import locate
from perfcalc.kernels.common.toolchain import FUSED, GpuLimits, jit, jit_for_any, tl
from perfcalc.models.tile.hopper_choice import Config
from perfcalc.workloads.ops.matmul import Gemm


@jit
def _epilogue(
    sums: tl.tensor,
    bias_pointer: tl.tensor,
    left: tl.tensor,
    n: tl.tensor,
    activation: tl.constexpr,
) -> tl.tensor:
    if bias_pointer is not None:
        columns = left + tl.arange(0, sums.shape[1])
        sums = activation(
            sums + tl.load(bias_pointer + columns, columns < n).to(tl.float32)[None, :]
        )
    return sums


@jit
def persistent_kernel(
    x: tl.tensor,
    w: tl.tensor,
    y: tl.tensor,
    bias_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    activation: tl.constexpr,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
    GROUP: tl.constexpr,
    PROGRAMS: tl.constexpr,
) -> None:
    down, across = tl.cdiv(m, M), tl.cdiv(n, N)
    # The store counts tiles on its own: sharing the loads' count would stop the two overlapping.
    stored = tl.program_id(0) - PROGRAMS
    for tile in tl.range(tl.program_id(0), down * across, PROGRAMS, flatten=True):
        row, column = locate(tile, down, across, GROUP)
        sums = tl.zeros((M, N), tl.float32)
        for step in range(tl.cdiv(k, K)):
            a, b = x.load([row * M, step * K]), w.load([column * N, step * K])
            sums = tl.dot(a, b.T, sums, max_num_imprecise_acc=K)
        stored += PROGRAMS
        row, column = locate(stored, down, across, GROUP)
        # Two halves share one staging buffer, which leaves room for another stage.
        halves = tl.split(tl.permute(tl.reshape(sums, (M, 2, N // 2)), (0, 2, 1)))
        for half in tl.static_range(2):
            left = column * N + half * (N // 2)
            y.store(
                [row * M, left],
                _epilogue(halves[half], bias_pointer, left, n, activation).to(y.dtype),
            )


@jit_for_any("m")
def portable_kernel(
    x_pointer: tl.tensor,
    w_pointer: tl.tensor,
    y_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    activation: tl.constexpr,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
    GROUP: tl.constexpr,
    WHOLE_STEPS: tl.constexpr,
    PRECISION: tl.constexpr,
) -> None:
    row, column = locate(tl.program_id(0), tl.cdiv(m, M), tl.cdiv(n, N), GROUP)
    rows = row.to(tl.int64) * M + tl.arange(0, M)[:, None]
    columns = column.to(tl.int64) * N + tl.arange(0, N)[None, :]
    a_pointers = x_pointer + rows * k + tl.arange(0, K)[None, :]
    b_pointers = w_pointer + columns * k + tl.arange(0, K)[:, None]
    sums = tl.zeros((M, N), tl.float32)
    # If the loop might not run, ptxas waits after each matrix instruction of the widest tiles.
    for step in range(tl.maximum(tl.cdiv(k, K), 1)):
        # Rows past the edge are masked: reading the last one again would queue on one L2 line.
        a_inside, b_inside = rows < m, columns < n
        if not WHOLE_STEPS:
            inside = tl.arange(0, K) < k - step * K
            a_inside, b_inside = a_inside & inside[None, :], b_inside & inside[:, None]
        a, b = tl.load(a_pointers, a_inside, other=0.0), tl.load(b_pointers, b_inside, other=0.0)
        sums = tl.dot(a, b, sums, input_precision=PRECISION, max_num_imprecise_acc=K)
        a_pointers += K
        b_pointers += K
    sums = _epilogue(sums, bias_pointer, column * N, n, activation)
    tl.store(y_pointer + rows * n + columns, sums, (rows < m) & (columns < n))


def suits_tma(*matrices: torch.Tensor) -> bool:
    """Each row must start on a 16-byte boundary."""
    return all(x.data_ptr() % 16 == x.shape[-1] * x.element_size() % 16 == 0 for x in matrices)


def run_persistent(
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    bias: torch.Tensor | None,
    activation: Any,
    config: Config,
    gpu: GpuLimits,
) -> None:
    from triton.tools.tensor_descriptor import TensorDescriptor

    (m, k), n, (rows, columns, depth) = x.shape, len(w), config.tile
    blocks = ((x, [rows, depth]), (w, [columns, depth]), (y, [rows, columns // 2]))
    programs = gpu.sms * config.blocks_per_sm
    persistent_kernel[(min(programs, config.grid(Gemm(m, n, k)).outputs),)](
        *(TensorDescriptor.from_tensor(*block) for block in blocks),
        *(bias, m, n, k, activation, rows, columns, depth, config.group, programs),
        num_warps=config.warps,
        num_stages=config.stages,
        **FUSED,
    )


def run_portable(
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    bias: torch.Tensor | None,
    activation: Any,
    config: Config,
    tf32: bool,
    *,
    only_compile: bool = False,
) -> Any:
    """Returns the compiled kernel."""
    (m, k), n, (rows, columns, depth) = x.shape, len(w), config.tile
    return portable_kernel.run(
        *(x, w, y, bias, m, n, k, activation, rows, columns, depth, config.group),
        grid=(config.grid(Gemm(m, n, k)).outputs,),
        warmup=only_compile,
        WHOLE_STEPS=k % depth == 0,
        PRECISION="tf32" if tf32 else "ieee",
        num_warps=config.warps,
        num_stages=config.stages,
        **FUSED,
    )
