"""A kernel's own stopwatch. It sees the clock that an SM really holds, which NVML only samples."""

from __future__ import annotations

import torch

from perfcalc.kernels.common.toolchain import jit, tl


def new_stamps(device: torch.device) -> torch.Tensor:
    return torch.zeros(2, dtype=torch.int64, device=device)


@jit
def now() -> "tuple[tl.tensor, tl.tensor]":
    return (
        tl.inline_asm_elementwise("mov.u64 $0, %globaltimer;", "=l", [], tl.int64, False, 1),
        tl.inline_asm_elementwise("mov.u64 $0, %clock64;", "=l", [], tl.int64, False, 1),
    )


@jit
def stamp(stamps: tl.tensor, started: "tuple[tl.tensor, tl.tensor]") -> None:
    nanoseconds, clocks = now()
    if tl.program_id(0) == 0:
        tl.store(stamps, nanoseconds - started[0])
        tl.store(stamps + 1, clocks - started[1])
