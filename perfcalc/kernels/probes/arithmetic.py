"""Arithmetic with no memory traffic: matrix instructions, multiply-adds and exponentials."""

from __future__ import annotations

from functools import partial

import torch

from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.common.toolchain import CannotRunError, GpuLimits, jit_for_any, tl
from perfcalc.kernels.probes.clocks import new_stamps, now, stamp
from perfcalc.kernels.probes.micro import WARP_SIZE, Micro
from perfcalc.workloads.ops.matmul import Gemm

MATRIX_OPCODES = {
    "bf16": r"HG?MMA\..*BF16.*|UTCHMMA.*",
    "fp16": r"HG?MMA\.[\dx]+\.F32(\.STEP\d)?|UTCHMMA.*",
    "tf32": r"HG?MMA\..*TF32.*|UTCHMMA.*",
    "fp8": r"QG?MMA\..*|UTCQMMA.*",
    "int8": r"IG?MMA\..*|UTCIMMA.*",
    "fp64": r"DMMA.*",
}
# x = x² − 1.9 wanders between −2 and 2, so its bits flip, and draw power, as real data's do.
VECTOR_STEPS = {
    "fp32": ("fma.rn.f32 $0, $1, $1, $2;", "FFMA"),
    "fp64": ("fma.rn.f64 $0, $1, $1, $2;", "DFMA"),
    "fp16": ("fma.rn.f16x2 $0, $1, $1, $2;", r"HFMA2(\.MMA)?"),
    "bf16": ("fma.rn.bf16x2 $0, $1, $1, $2;", r"HFMA2(\.MMA)?\.BF16_V2"),
}
_EXP_STEP = ("{ .reg .f32 t; neg.f32 t, $1; ex2.approx.ftz.f32 $0, t; }", r"MUFU\.EX2")
_WARPS, _BLOCKS_PER_SM = 8, 4
_CHAINS, _UNROLL = 4, 64


@jit_for_any("rounds")
def dot_kernel(
    a_pointer: tl.tensor,
    b_pointer: tl.tensor,
    y_pointer: tl.tensor,
    stamps: tl.tensor,
    rounds: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
) -> None:
    rows, columns, depths = tl.arange(0, M), tl.arange(0, N), tl.arange(0, K)
    a = tl.load(a_pointer + rows[:, None] * K + depths[None, :])
    b = tl.load(b_pointer + columns[None, :] * K + depths[:, None])
    sums = tl.zeros((M, N), y_pointer.dtype.element_ty)
    started = now()
    for _ in range(rounds):
        sums = tl.dot(a, b, sums, out_dtype=sums.dtype)
    stamp(stamps, started)
    tl.store(y_pointer + tl.program_id(0) * M + rows, tl.sum(sums, 1))


def dots(target: Target, gpu: GpuLimits, rounds: int) -> Micro:
    """Each block multiplies the same two tiles, which never leave the SM, again and again."""
    name, per_row = target.dtype.name, int(128 // target.dtype.size_bytes)
    if gpu.capability < ((8, 9) if name == "fp8" else (8, 0)):
        raise CannotRunError(f"this GPU has no {name} matrix instruction that Triton can use")
    is_wide = gpu.is_hopper and name != "fp64"
    tile = Gemm(128, 256, 2 * per_row) if is_wide else Gemm(128, 64, per_row)
    blocks = gpu.sms * (1 if is_wide else 2)
    sums = {"int8": torch.int32, "fp64": torch.float64}.get(name, torch.float32)
    y = torch.empty(blocks * tile.m, dtype=sums, device=target.device)
    operands = (target.random(tile.m, tile.k), target.random(tile.n, tile.k))
    stamps = new_stamps(target.device)
    run = partial(dot_kernel[(blocks,)], *operands, y, stamps, rounds, *tile, num_warps=_WARPS)
    return Micro(run, blocks * rounds * tile.flops, MATRIX_OPCODES[name], 4, stamps)


@jit_for_any("rounds")
def chain_kernel(
    x_pointer: tl.tensor,
    c_pointer: tl.tensor,
    stamps: tl.tensor,
    rounds: tl.tensor,
    PTX: tl.constexpr,
    CONSTRAINTS: tl.constexpr,
    BLOCK: tl.constexpr,
    UNROLL: tl.constexpr,
) -> None:
    pointers = x_pointer + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x, c = tl.load(pointers), tl.load(c_pointer)
    started = now()
    for _ in range(rounds):
        for _ in tl.static_range(UNROLL):
            x = tl.inline_asm_elementwise(PTX, CONSTRAINTS, [x, c], x.dtype, False, 1)
    stamp(stamps, started)
    tl.store(pointers, x)


def _chains(target: Target, gpu: GpuLimits, rounds: int, ptx: str, opcode: str, each: int) -> Micro:
    blocks, block = gpu.sms * _BLOCKS_PER_SM, _WARPS * WARP_SIZE * _CHAINS
    is_double = target.dtype.bits == 64
    register, packed = (
        (torch.int64, 1) if is_double else (torch.int32, 4 // target.dtype.bytes_of(1))
    )
    x = target.random(blocks * block * packed).clamp(-1, 1)
    c, stamps = torch.full_like(x[:packed], -1.9), new_stamps(target.device)
    run = partial(
        chain_kernel[(blocks,)],
        *(x.view(register), c.view(register), stamps, rounds, ptx),
        *("=l,l,l" if is_double else "=r,r,r", block, _UNROLL),
        num_warps=_WARPS,
    )
    return Micro(run, each * len(x) * rounds * _UNROLL, opcode, _CHAINS * _UNROLL, stamps)


def multiply_adds(target: Target, gpu: GpuLimits, rounds: int) -> Micro:
    if target.dtype.name == "bf16" and gpu.capability < (8, 0):
        raise CannotRunError("this GPU has no bf16")
    return _chains(target, gpu, rounds, *VECTOR_STEPS[target.dtype.name], each=2)


def exponentials(target: Target, gpu: GpuLimits, rounds: int) -> Micro:
    return _chains(target, gpu, rounds, *_EXP_STEP, each=1)
