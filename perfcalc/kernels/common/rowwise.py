"""What softmax and the norms share: sum up each row in two numbers, then rescale it by them.

A row that fits in a program's registers is read once. A wider one is cut into parts, and each
program sums up a part of one row and finishes a part of an earlier one, which is still in L2. So
DRAM sees each element once, however wide the rows are.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import torch

from perfcalc.kernels.common.kernel import OURS, Function, Kernel, ours
from perfcalc.kernels.common.toolchain import compiled, jit, next_power_of_two, tl

WIDEST_IN_REGISTERS = 32768
_PART = 8192
_MOST_PARTS = 256
_LAG_BYTES = 4 * 2**20  # enough that a summary is there when wanted; at 12 MiB, L2 loses rows


class RowOp(NamedTuple):
    summarize: Any
    """(x, inside, count) -> two numbers for each row of the block."""
    merge: Any
    """(firsts, seconds, counts), as vectors -> the two numbers for all those parts together."""
    finish: Any
    """(x, first, second, n, weight, bias) -> y."""


@jit
def _parameter(pointer: tl.tensor, start: tl.tensor, columns: tl.tensor, n: tl.tensor) -> tl.tensor:
    if pointer is None:
        values = 0.0
    else:
        values = tl.load(pointer + start + columns, columns < n, eviction_policy="evict_last").to(
            tl.float32
        )
    return values


@jit
def narrow_kernel(
    summarize: tl.constexpr,
    finish: tl.constexpr,
    x_pointer: tl.tensor,
    weight_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    y_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    ROWS: tl.constexpr,
    WIDTH: tl.constexpr,
    UNIT: tl.constexpr,
) -> None:
    # Triton sees for itself only that a size divides by 16; a smaller UNIT still widens accesses.
    n = WIDTH if UNIT == WIDTH else n // UNIT * UNIT
    first_row = tl.program_id(0).to(tl.int64) * ROWS
    rows, columns = tl.arange(0, ROWS)[:, None], tl.arange(0, WIDTH)[None, :]
    offsets = rows * n + columns
    inside = columns < n
    wanted = inside & (rows < m - first_row)
    x = tl.load(x_pointer + first_row * n + offsets, wanted, other=0).to(tl.float32)
    first, second = summarize(x, inside, n)
    weight, bias = (
        _parameter(weight_pointer, 0, columns, n),
        _parameter(bias_pointer, 0, columns, n),
    )
    tl.store(y_pointer + first_row * n + offsets, finish(x, first, second, n, weight, bias), wanted)


@jit
def wide_kernel(
    summarize: tl.constexpr,
    merge: tl.constexpr,
    finish: tl.constexpr,
    x_pointer: tl.tensor,
    weight_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    y_pointer: tl.tensor,
    mail_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    lag: tl.tensor,
    PARTS: tl.constexpr,
    SLOTS: tl.constexpr,
    STEPS: tl.constexpr,
    BLOCK: tl.constexpr,
    UNIT: tl.constexpr,
) -> None:
    n = n // UNIT * UNIT
    row, part = (tl.program_id(0) // PARTS).to(tl.int64), tl.program_id(0) % PARTS
    start, lanes = part.to(tl.int64) * (STEPS * BLOCK), tl.arange(0, BLOCK)[None, :]
    width = tl.minimum(n - start, STEPS * BLOCK).to(tl.int32)
    if row < m:
        steps = tl.arange(0, STEPS)
        sizes = tl.minimum(tl.maximum(width - steps * BLOCK, 0), BLOCK).to(tl.float32)
        firsts, seconds = tl.zeros_like(sizes), tl.zeros_like(sizes)
        for step in range(STEPS):
            columns, size = step * BLOCK + lanes, tl.minimum(width - step * BLOCK, BLOCK)
            pointers = x_pointer + row * n + start + columns
            x = tl.load(pointers, columns < width, other=0, eviction_policy="evict_last")
            first, second = summarize(x.to(tl.float32), columns < width, tl.maximum(size, 1))
            firsts = tl.where(steps == step, tl.sum(first), firsts)
            seconds = tl.where(steps == step, tl.sum(second), seconds)
        _post(mail_pointer + row * PARTS + part, merge(firsts, seconds, sizes))
    if row >= lag:
        row -= lag
        for step in range(STEPS):
            columns = step * BLOCK + lanes
            offset = row * n + start
            x = tl.load(
                x_pointer + offset + columns, columns < width, eviction_policy="evict_first"
            )
            first, second = _collect(
                merge, mail_pointer + row * PARTS, n, STEPS * BLOCK, PARTS, SLOTS
            )
            weight = _parameter(weight_pointer, start, columns, width)
            bias = _parameter(bias_pointer, start, columns, width)
            y = finish(x.to(tl.float32), first, second, n, weight, bias)
            tl.store(
                y_pointer + offset + columns, y, columns < width, eviction_policy="evict_first"
            )


@jit
def _post(pointer: tl.tensor, summary: "tuple[tl.tensor, ...]") -> None:
    """Both numbers go in one word, so no fence is needed. Its lowest bit, once 0, means sent."""
    high = summary[0].to(tl.int32, bitcast=True).to(tl.int64) << 32
    low = summary[1].to(tl.uint32, bitcast=True).to(tl.int64)
    tl.store(pointer, (high | low) >> 1 << 1)


@jit
def _collect(
    merge: tl.constexpr,
    pointer: tl.tensor,
    n: tl.tensor,
    PART_WIDTH: tl.constexpr,
    PARTS: tl.constexpr,
    SLOTS: tl.constexpr,
) -> "Any":
    """A row's summary. It waits only for programs that started earlier, so it cannot deadlock."""
    slots = tl.arange(0, SLOTS)
    words = tl.load(pointer + slots, slots < PARTS, other=0, volatile=True)
    while tl.max((words & 1).to(tl.int32)) != 0:
        words = tl.load(pointer + slots, slots < PARTS, other=0, volatile=True)
    firsts = (words >> 32).to(tl.int32).to(tl.float32, bitcast=True)
    seconds = words.to(tl.int32).to(tl.float32, bitcast=True)
    counts = tl.minimum(tl.maximum(n - slots.to(tl.int64) * PART_WIDTH, 0), PART_WIDTH)
    return merge(firsts, seconds, counts.to(tl.float32))


def map_rows(
    op: RowOp, x: torch.Tensor, weight: torch.Tensor | None = None, bias: torch.Tensor | None = None
) -> torch.Tensor:
    x = x.contiguous()
    y, n = torch.empty_like(x), x.shape[-1]
    m, tensors = x.numel() // n, (x, weight, bias, y)
    width, unit = next_power_of_two(n), math.gcd(n, 8)
    # Rows that start off a 16-byte boundary load an element a register, and fit far fewer.
    is_aligned = unit * x.element_size() >= 16
    widest = WIDEST_IN_REGISTERS // (1 if is_aligned else 8)
    # At its widest, one program fills an SM, and lanes that hold no element are bandwidth lost.
    if width < widest or 0.8 * widest < n <= widest or (width == widest and not is_aligned):
        rows = max(1, 2048 // width)
        warps = min(32, rows * width // 512)  # 16 elements a thread, until warps run out
        narrow_kernel[(-(-m // rows),)](
            *(op.summarize, op.finish, *tensors, m, n, rows, width, n if n == width else unit),
            num_warps=warps,
        )
        return y
    block = _PART // (1 if is_aligned else 8)
    steps = next_power_of_two(-(-n // (block * _MOST_PARTS)))
    parts = -(-n // (block * steps))
    lag = min(m, max(1, _LAG_BYTES // (n * x.element_size())))
    mail = torch.full((m, parts), -1, dtype=torch.int64, device=x.device)
    wide_kernel[((m + lag) * parts,)](
        *(*op, *tensors, mail, m, n, lag, parts, next_power_of_two(parts), steps, block, unit),
        num_warps=max(1, block // 1024),
    )
    return y


def row_kernel(own: Function, eager: Function, unfused: Function, typical_output: float) -> Kernel:
    """Each function takes `x[m,n]`, then the op's vectors of length `n`."""
    return Kernel(
        reference=lambda _, *inputs: unfused(*inputs),
        contenders={
            OURS: ours(own),
            "torch": lambda *_: eager,
            "compile": lambda *_: compiled(eager),
            "unfused": lambda *_: unfused,
        },
        default_sizes={"m": 1, "n": 4096},
        default_elements=2**28,
        scaled_sizes=("m",),
        typical_output=typical_output,
    )
