"""Lists the blocks of queries of packed sequences, on the GPU, so that the host need not wait.

A plan's first row holds the number of blocks. Each further row holds a block's sequence, as its
start and length, and its first query. Late blocks, the longest under a causal mask, come first.
"""

from __future__ import annotations

import torch

from perfcalc.kernels.common.chaining import chained, wait_for_inputs
from perfcalc.kernels.common.toolchain import GpuLimits, jit, jit_for_any, tl


@jit
def planned(plan_pointer: tl.tensor, index: tl.tensor) -> "tuple[tl.tensor, ...]":
    row = plan_pointer + 3 * (index + 1)
    return tl.load(row), tl.load(row + 1), tl.load(row + 2)


@jit
def _extent(
    start_pointer: tl.tensor, sequences: tl.tensor, batch: tl.tensor, tokens: tl.tensor
) -> "tuple[tl.tensor, ...]":
    """Sequences are cut to the tensor, so that wrong starts cannot lead outside it."""
    start = tl.load(start_pointer + sequences, sequences < batch, other=0)
    end = tl.load(start_pointer + sequences + 1, sequences < batch, other=0)
    start = tl.minimum(tl.maximum(start, 0), tokens).to(tl.int32)
    return start, tl.maximum(tl.minimum(end, tokens).to(tl.int32) - start, 0)


@jit_for_any("batch", "tokens", "room")
def plan_kernel(
    start_pointer: tl.tensor,
    plan_pointer: tl.tensor,
    batch: tl.tensor,
    tokens: tl.tensor,
    room: tl.tensor,
    ROWS: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    """Each program places one sequence's blocks, by counting the blocks that go before them."""
    own = tl.program_id(0)
    wait_for_inputs(CHAINED)
    start, length = _extent(start_pointer, own, batch, tokens)
    for first_block in range(0, tl.maximum(tl.cdiv(length, ROWS), 1), 32):
        blocks = first_block + tl.arange(0, 32)
        places, count = tl.zeros((32,), tl.int32), 0
        for first in range(0, batch, 32):
            others = first + tl.arange(0, 32)
            counts = tl.cdiv(_extent(start_pointer, others, batch, tokens)[1], ROWS)
            ahead = (counts - (others >= own).to(tl.int32))[None, :] - blocks[:, None]
            places, count = places + tl.sum(tl.maximum(ahead, 0), 1), count + tl.sum(counts)
        rows, is_real = plan_pointer + 3 * (places + 1), (blocks * ROWS < length) & (places < room)
        tl.store(rows, start, is_real)
        tl.store(rows + 1, length, is_real)
        tl.store(rows + 2, blocks * ROWS, is_real)
        tl.store(plan_pointer, tl.minimum(count, room), own == 0)


def plan_blocks(starts: torch.Tensor, tokens: int, rows: int, gpu: GpuLimits) -> torch.Tensor:
    batch = len(starts) - 1
    room = tokens // rows + batch
    plan = starts.new_empty((1 + room, 3), dtype=torch.int32)
    plan_kernel[(batch,)](starts.contiguous(), plan, batch, tokens, room, rows, **chained(gpu))
    return plan
