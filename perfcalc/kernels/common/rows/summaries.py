"""The parts of a wide row pass their summaries on through memory, and merge them."""

from __future__ import annotations

from typing import Any

from perfcalc.kernels.common.rows.pieces import count_in, head_of
from perfcalc.kernels.common.toolchain import jit, jit_for_any, tl


@jit
def post(pointer: tl.tensor, summary: "Any") -> None:
    """Both numbers go in one word, so no fence is needed. Its lowest bit, once 0, means sent."""
    high = summary[0].to(tl.int32, bitcast=True).to(tl.int64) << 32
    tl.store(pointer, (high | summary[1].to(tl.uint32, bitcast=True).to(tl.int64)) >> 1 << 1)


@jit
def awaited(pointer: tl.tensor, slots: tl.tensor, is_part: tl.tensor) -> "Any":
    """A program waits only for those that started earlier, so it cannot deadlock."""
    words = tl.load(pointer + slots, is_part, other=0, volatile=True)
    while tl.max((words & 1).to(tl.int32)) != 0:
        words = tl.load(pointer + slots, is_part, other=0, volatile=True)
    high, low = (words >> 32).to(tl.int32), words.to(tl.int32)
    return high.to(tl.float32, bitcast=True), low.to(tl.float32, bitcast=True)


@jit
def merged(
    centre_term: tl.constexpr,
    recentre: tl.constexpr,
    TAKES_MAX: tl.constexpr,
    summaries: "Any",
    counts: tl.tensor,
    count: tl.tensor,
) -> "Any":
    centres, sums = summaries
    centre = tl.full((), 0, tl.float32)
    if TAKES_MAX:
        centres = tl.where(counts > 0, centres, -3.4028234e38)
        centre = tl.max(centres)
    elif centre_term is not None:
        centre = tl.sum(centres * counts) / count
    if recentre is not None:
        sums = recentre(sums, centres - centre, counts)
    return centre, tl.sum(sums)


@jit_for_any("m", "n", "parts")
def merge_kernel(
    centre_term: tl.constexpr,
    recentre: tl.constexpr,
    TAKES_MAX: tl.constexpr,
    posted_pointer: tl.tensor,
    summary_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    parts: tl.tensor,
    SHAPE: tl.constexpr,
    SLOTS: tl.constexpr,
) -> None:
    """Merges a row's summaries if they are very many. Slot 0 carries those merged so far."""
    row, slots = tl.program_id(0).to(tl.int64), tl.arange(0, SLOTS)
    centre = tl.full((), 0, tl.float32)
    total, count = centre, centre
    for first in range(0, parts, SLOTS - 1):
        part = first + slots - 1
        centres, sums = awaited(posted_pointer + row * parts, part, (slots > 0) & (part < parts))
        counts = tl.where(slots > 0, count_in(part, head_of(row, n, SHAPE), n, SHAPE), count)
        summaries = tl.where(slots > 0, centres, centre), tl.where(slots > 0, sums, total)
        count = tl.sum(counts)
        centre, total = merged(centre_term, recentre, TAKES_MAX, summaries, counts, count)
    tl.store(summary_pointer + row, centre)
    tl.store(summary_pointer + m + row, total)
