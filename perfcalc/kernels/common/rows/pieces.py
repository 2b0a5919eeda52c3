"""A part of a row, as a program holds it: in pieces of one 16-byte word a thread.

So few lanes idle at any width. A row that starts or ends inside a word has one more piece, with
those few elements, and all its other accesses stay 16 bytes wide.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from perfcalc.kernels.common.toolchain import jit, tl


@dataclass(frozen=True)
class RowShape:
    """The shape of what a program holds is fixed when it compiles."""

    rows: int
    pieces: int
    threads: int
    """Each row gets this many threads."""
    vector: int
    """A word holds this many elements."""
    is_aligned: bool
    """Rows are whole words."""
    full_pieces: int
    """This many pieces need no mask."""


class RowPiece(NamedTuple):
    """An op's functions get these values in fp32, with 0 for a tensor that the op lacks."""

    x: Any
    dy: Any
    weight: Any
    bias: Any
    columns: Any
    saved: Any
    """An op may be given two values for each row."""
    n: Any
    epsilon: Any


@jit
def row_numbers(block: tl.tensor, ROWS: tl.constexpr) -> tl.tensor:
    """A single row has no axis: scalars cost no shuffling between threads."""
    first = block.to(tl.int64) * ROWS
    return first + tl.arange(0, ROWS)[:, None, None] if ROWS > 1 else first


@jit
def head_of(rows: tl.tensor, n: tl.tensor, SHAPE: tl.constexpr) -> tl.tensor:
    """A row's head is the number of elements before its first whole word."""
    VECTOR: tl.constexpr = SHAPE.vector
    before = (rows % VECTOR).to(tl.int32) * (n % VECTOR).to(tl.int32)
    return tl.full((), 0, tl.int32) if SHAPE.is_aligned else (VECTOR - before % VECTOR) % VECTOR


@jit
def count_in(part: tl.tensor, head: tl.tensor, n: tl.tensor, SHAPE: tl.constexpr) -> tl.tensor:
    WORDS: tl.constexpr = SHAPE.pieces * SHAPE.threads
    words = tl.maximum(n - head, 0) // SHAPE.vector
    own = tl.minimum(tl.maximum(words - part * WORDS, 0), WORDS) * SHAPE.vector
    return (own + tl.where(part == 0, n - words * SHAPE.vector, 0)).to(tl.float32)


@jit
def places(part: tl.tensor, head: tl.tensor, n: tl.tensor, SHAPE: tl.constexpr) -> "Any":
    """Gives each piece's offsets from the part's start, and a mask of the threads in use."""
    PIECES: tl.constexpr = SHAPE.pieces
    THREADS: tl.constexpr = SHAPE.threads
    VECTOR: tl.constexpr = SHAPE.vector
    thread, within = tl.arange(0, THREADS)[:, None], tl.arange(0, VECTOR)[None, :]
    if SHAPE.rows > 1:
        thread, within = thread[None, :, :], within[None, :, :]
    words = tl.maximum(n - head, 0) // VECTOR
    left = tl.minimum(words - part * (SHAPE.pieces * THREADS), SHAPE.pieces * THREADS).to(tl.int32)
    offsets, masks = (), ()
    for i in tl.static_range(PIECES):
        offsets += ((i * THREADS + thread) * VECTOR + within,)
        masks += ((thread >= 0) if i < SHAPE.full_pieces else i * THREADS + thread < left,)
    if not SHAPE.is_aligned:
        column = tl.where(thread < head, thread, thread + words * VECTOR)
        offsets, masks = offsets + (column - head,), masks + ((column < n) & (part == 0),)
    return offsets, masks


@jit
def start_of(rows: tl.tensor, part: tl.tensor, n: tl.tensor, SHAPE: tl.constexpr) -> tl.tensor:
    return (
        (rows * n + SHAPE.vector - 1) // SHAPE.vector
        + part.to(tl.int64) * (SHAPE.pieces * SHAPE.threads)
    ) * SHAPE.vector


@jit
def load(
    pointer: tl.tensor, start: tl.tensor, at: "Any", is_row: "Any", POLICY: tl.constexpr
) -> "Any":
    found = ()
    for i in tl.static_range(len(at[0])):
        if pointer is None:
            found += (tl.full((), 0, tl.float32),)
        else:
            pointers, mask = pointer + start + at[0][i], at[1][i] & is_row
            found += (tl.load(pointers, mask, other=0, eviction_policy=POLICY),)
    return found


@jit
def load_vector(
    pointer: tl.tensor,
    part: tl.tensor,
    head: tl.tensor,
    n: tl.tensor,
    at: "Any",
    SHAPE: tl.constexpr,
) -> "Any":
    """Unless rows are whole words, the vector has a copy for each `head`, shifted to match."""
    start = (
        part * (SHAPE.pieces * SHAPE.threads)
        + (0 if SHAPE.is_aligned else head * (n // SHAPE.vector + 2) + 1)
    ) * SHAPE.vector
    return load(pointer, start, at, True, "evict_last")


@jit
def load_saved(pointers: "Any", rows: tl.tensor, m: tl.tensor) -> "Any":
    found = ()
    for i in tl.static_range(2):
        if i < len(pointers):
            found += (tl.load(pointers[i] + rows, rows < m, other=0),)
        else:
            found += (tl.full((), 0, tl.float32),)
    return found


@jit
def pieces_of(
    values: "Any",
    first_column: tl.tensor,
    at: "Any",
    saved: "Any",
    n: tl.tensor,
    epsilon: tl.tensor,
) -> "Any":
    """Gives the fields of each `RowPiece`. A tuple that grows in Triton loses their names."""
    found = ()
    for i in tl.static_range(len(at[0])):
        x, dy = values[0][i].to(tl.float32), values[1][i].to(tl.float32)
        weight, bias = values[2][i].to(tl.float32), values[3][i].to(tl.float32)
        found += ((x, dy, weight, bias, first_column + at[0][i], saved, n, epsilon),)
    return found


@jit
def _reduced(values: "Any", masks: "Any", TAKES_MAX: tl.constexpr) -> tl.tensor:
    """Each thread combines its own values first, so that threads meet only once."""
    LAST: tl.constexpr = len(masks[0].shape) - 1
    # A finite floor keeps a stretch of -inf from giving -inf - -inf.
    total = -3.4028234e38 if TAKES_MAX else 0.0
    for i in tl.static_range(len(values)):
        if TAKES_MAX:
            own = tl.max(values[i], LAST, keep_dims=True)
            total = tl.where(masks[i], tl.maximum(total, own), total)
        else:
            total += tl.where(masks[i], tl.sum(values[i], LAST, keep_dims=True), 0)
    if LAST == 2:
        total = tl.max(total, 1, keep_dims=True) if TAKES_MAX else tl.sum(total, 1, keep_dims=True)
    else:
        total = tl.max(tl.max(total, 1), 0) if TAKES_MAX else tl.sum(tl.sum(total, 1), 0)
    return total


@jit
def summarize(
    centre_term: tl.constexpr,
    term: tl.constexpr,
    TAKES_MAX: tl.constexpr,
    pieces: "Any",
    masks: "Any",
    count: tl.tensor,
) -> "Any":
    centre = tl.full((), 0, tl.float32)
    if centre_term is not None:
        terms = ()
        for i in tl.static_range(len(pieces)):
            terms += (centre_term(RowPiece(*pieces[i])),)
        centre = _reduced(terms, masks, TAKES_MAX) / (1 if TAKES_MAX else tl.maximum(count, 1))
    terms = ()
    for i in tl.static_range(len(pieces)):
        terms += (term(RowPiece(*pieces[i]), centre),)
    return centre, _reduced(terms, masks, False)


@jit
def value(piece: "Any") -> tl.tensor:
    return piece.x
