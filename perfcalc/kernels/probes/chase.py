"""A pointer chase: one thread, and each load gives the next one's address."""

from __future__ import annotations

from functools import partial

import torch

from perfcalc.kernels.common.toolchain import jit, jit_for_any, tl
from perfcalc.kernels.probes.clocks import new_stamps, now, stamp
from perfcalc.kernels.probes.micro import Micro
from perfcalc.models.loaded_memory import LINE_BYTES

_UNROLL = 16


@jit
def _follow(address: tl.tensor, rounds: tl.tensor, UNROLL: tl.constexpr) -> tl.tensor:
    for _ in range(rounds):
        for _ in tl.static_range(UNROLL):
            address = tl.inline_asm_elementwise(
                "ld.global.ca.u64 $0, [$1];", "=l,l", [address], tl.int64, False, 1
            )
    return address


@jit_for_any("warm_rounds", "rounds")
def chase_kernel(
    cursor: tl.tensor,
    stamps: tl.tensor,
    warm_rounds: tl.tensor,
    rounds: tl.tensor,
    UNROLL: tl.constexpr,
) -> None:
    address = _follow(tl.load(cursor), warm_rounds, UNROLL)
    started = now()
    tl.store(cursor, _follow(address, rounds, UNROLL))  # the next launch goes on from here
    stamp(stamps, started)


def link(lines: torch.Tensor) -> torch.Tensor:
    """Joins the rows of `lines` in one cycle, in random order. Gives a cursor on it."""
    order = torch.randperm(len(lines), device=lines.device)
    lines[order, 0] = lines.data_ptr() + order.roll(-1) * LINE_BYTES
    return lines[0, :1].clone()


def chase(cursor: torch.Tensor, warm_steps: int, steps: int) -> Micro:
    stamps, rounds = new_stamps(cursor.device), steps // _UNROLL
    warm_rounds = -(-warm_steps // _UNROLL)
    run = partial(chase_kernel[(1,)], cursor, stamps, warm_rounds, rounds, _UNROLL, num_warps=1)
    return Micro(run, rounds * _UNROLL, r"LDG\.E\.64.*", 2 * _UNROLL, stamps)
