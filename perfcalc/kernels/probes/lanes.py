"""Loops in PTX that set what each lane of a warp does: its shared-memory bank, or its branch."""

from __future__ import annotations

from functools import partial

import torch

from perfcalc.kernels.common.toolchain import jit_for_any, tl
from perfcalc.kernels.probes.micro import WARP_SIZE, WORD_BYTES, Micro

_WARPS, _BLOCKS_PER_SM = 8, 4
_THREADS = _WARPS * WARP_SIZE
_LOADS, _FMAS = 16, 32
_ROW_BYTES = 512


@jit_for_any("scale", "modulus", "rounds")
def lanes_kernel(
    sink: tl.tensor,
    scale: tl.tensor,
    modulus: tl.tensor,
    rounds: tl.tensor,
    PTX: tl.constexpr,
    THREADS: tl.constexpr,
) -> None:
    threads = tl.arange(0, THREADS)
    own = threads % modulus * scale
    result = tl.inline_asm_elementwise(PTX, "=r,r,r", [own, rounds], tl.int32, False, 1)
    tl.store(sink + threads, result)


def _loop(label: str, body: list[str]) -> str:
    again = f"sub.s32 left, left, 1; setp.gt.s32 p, left, 0; @p bra {label};"
    return "\n".join([f'{label}: .pragma "nounroll";', *body, again])


def _launcher(device: torch.device, sms: int, *arguments: object) -> partial[object]:
    sink = torch.empty(_THREADS, dtype=torch.int32, device=device)
    grid = (sms * _BLOCKS_PER_SM,)
    return partial(lanes_kernel[grid], sink, *arguments, _THREADS, num_warps=_WARPS)


def shared_loads(
    device: torch.device, sms: int, width_bytes: int, stride: int, rounds: int
) -> Micro:
    """Each lane reads `stride` loads past its neighbour."""
    is_wide = width_bytes > WORD_BYTES
    load = "v4.b32 {w0, w1, w2, w3}" if is_wide else "b32 w0"
    body = [
        f"ld.volatile.shared.{load}, [at+{row * _ROW_BYTES}]; xor.b32 seen, seen, w0;"
        + " xor.b32 seen, seen, w1; xor.b32 seen, seen, w2; xor.b32 seen, seen, w3;" * is_wide
        for row in range(_LOADS)
    ]
    ptx = f"""{{
        .shared .align 16 .b8 banks[{2 * _LOADS * _ROW_BYTES}];
        .reg .b32 at, left, seen, w<4>; .reg .pred p;
        mov.u32 at, banks; add.u32 at, at, $1; mov.b32 left, $2; mov.b32 seen, 0;
        {_loop("again", body)}
        mov.b32 $0, seen;
    }}"""
    run = _launcher(device, sms, stride * width_bytes, WARP_SIZE, rounds, ptx)
    moved_bytes = sms * _BLOCKS_PER_SM * _THREADS * rounds * _LOADS * width_bytes
    return Micro(run, moved_bytes, r"LDS\.(U\.)?128" if is_wide else r"LDS(\.U)?", _LOADS)


def branches(device: torch.device, sms: int, ways: int, rounds: int) -> Micro:
    """Lanes take `ways` different branches, which each hold the same amount of arithmetic."""
    cases = range(WARP_SIZE)
    choose = [f"setp.eq.s32 p, $1, {case}; @p bra case{case};" for case in cases]
    # A constant of its own keeps the assembler from merging one branch with another.
    loops = [
        _loop(f"case{case}", [f"fma.rn.f32 x, x, x, {-1.5 - case / 128};"] * _FMAS) + " bra done;"
        for case in cases
    ]
    lines = [".reg .b32 left; .reg .f32 x; .reg .pred p;", "mov.b32 left, $2; mov.f32 x, 0.0;"]
    lines += ["cvt.rn.f32.s32 x, $1; mul.f32 x, x, 0.01;", *choose, *loops, "done: mov.b32 $0, x;"]
    run = _launcher(device, sms, 1, ways, rounds, "{" + "\n".join(lines) + "}")
    flops = 2 * sms * _BLOCKS_PER_SM * _THREADS * rounds * _FMAS
    return Micro(run, flops, "FFMA", WARP_SIZE * _FMAS)
