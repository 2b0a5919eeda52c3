"""The kernels behind softmax, the norms and their gradients.

Each row is summed up in two numbers, a centre and a sum of terms about it, and then finished with
them. A row that fits in a program's registers is read once. A wider one is cut into parts, and each
program sums up a part of one row and finishes a part of an earlier one, which is still in the L2.
So DRAM sees each element once, however wide the rows are.
"""

from __future__ import annotations

from typing import Any

from perfcalc.kernels.common.chaining import wait_for_inputs
from perfcalc.kernels.common.rows.pieces import (
    RowPiece,
    count_in,
    head_of,
    load,
    load_saved,
    load_vector,
    pieces_of,
    places,
    row_numbers,
    start_of,
    summarize,
)
from perfcalc.kernels.common.rows.summaries import awaited, merged, post
from perfcalc.kernels.common.toolchain import jit, jit_for_any, tl


@jit
def _read(
    x_pointer: tl.tensor,
    dy_pointer: tl.tensor,
    rows: tl.tensor,
    part: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    SHAPE: tl.constexpr,
    POLICY: tl.constexpr,
) -> "Any":
    head, start = head_of(rows, n, SHAPE), start_of(rows, part, n, SHAPE)
    at, is_row = places(part, head, n, SHAPE), rows < m
    values = load(x_pointer, start, at, is_row, POLICY), load(dy_pointer, start, at, is_row, POLICY)
    return values, head, at


@jit
def _write(
    finish: tl.constexpr,
    pointer: tl.tensor,
    pieces: "Any",
    summary: "Any",
    at: "Any",
    is_row: tl.tensor,
    POLICY: tl.constexpr,
) -> None:
    for i in tl.static_range(len(pieces)):
        y = finish(RowPiece(*pieces[i]), summary[0], summary[1])
        tl.store(pointer + at[0][i], y, at[1][i] & is_row, eviction_policy=POLICY)


@jit_for_any("m", "n", "parts", "lag")
def rows_kernel(
    centre_term: tl.constexpr,
    term: tl.constexpr,
    recentre: tl.constexpr,
    finish: tl.constexpr,
    TAKES_MAX: tl.constexpr,
    x_pointer: tl.tensor,
    dy_pointer: tl.tensor,
    weight_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    saved_pointers: "Any",
    y_pointer: tl.tensor,
    summary_pointer: tl.tensor,
    posted_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    parts: tl.tensor,
    lag: tl.tensor,
    epsilon: tl.tensor,
    SHAPE: tl.constexpr,
    SLOTS: tl.constexpr,
    IS_SUMMED: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    """If a row has several parts and SLOTS is 0, a launch only sums up, or only finishes."""
    block, part = tl.program_id(0), tl.full((), 0, tl.int32)
    if posted_pointer is not None:
        block, part = block // parts, block % parts
    rows, first_column = (
        row_numbers(block, SHAPE.rows),
        part * (SHAPE.pieces * SHAPE.threads * SHAPE.vector),
    )
    wait_for_inputs(CHAINED)
    xs, head, at = _read(
        x_pointer, dy_pointer, rows, part, m, n, SHAPE, "evict_last" if SLOTS else ""
    )
    if SLOTS:
        earlier = _read(
            x_pointer,
            dy_pointer,
            tl.where(rows < lag, m, rows - lag),
            part,
            m,
            n,
            SHAPE,
            "evict_first",
        )
    saved = load_saved(saved_pointers, rows, m)
    if IS_SUMMED:
        summary = load_saved((summary_pointer, summary_pointer + m), rows, m)
    else:
        # Only a gradient needs the weights this soon. Otherwise they would tie up registers.
        early = load_vector(
            None if dy_pointer is None else weight_pointer, part, head, n, at, SHAPE
        )
        pieces = pieces_of((xs[0], xs[1], early, early), first_column + head, at, saved, n, epsilon)
        summary = summarize(
            centre_term, term, TAKES_MAX, pieces, at[1], count_in(part, head, n, SHAPE)
        )
        if posted_pointer is not None:  # noqa: SIM102 (this one is settled at compile time)
            if rows < m:
                post(posted_pointer + rows * parts + part, summary)
    if SLOTS:
        rows, slots = tl.where(rows < lag, m, rows - lag), tl.arange(0, SLOTS)
        xs, head, at = earlier
        saved = load_saved(saved_pointers, rows, m)
        summaries = awaited(posted_pointer + rows * parts, slots, (slots < parts) & (rows < m))
        counts = count_in(slots, head, n, SHAPE)
        summary = merged(centre_term, recentre, TAKES_MAX, summaries, counts, n)
    if summary_pointer is not None and not IS_SUMMED:
        tl.store(summary_pointer + rows, summary[0], (rows < m) & (part == 0))
        tl.store(summary_pointer + m + rows, summary[1], (rows < m) & (part == 0))
    if y_pointer is not None:
        weights = load_vector(weight_pointer, part, head, n, at, SHAPE)
        biases = load_vector(bias_pointer, part, head, n, at, SHAPE)
        pieces = pieces_of(
            (xs[0], xs[1], weights, biases), first_column + head, at, saved, n, epsilon
        )
        start = y_pointer + start_of(rows, part, n, SHAPE)
        _write(finish, start, pieces, summary, at, rows < m, "evict_first" if SLOTS else "")


@jit_for_any("m", "n", "programs")
def gradients_kernel(
    centre_term: tl.constexpr,
    term: tl.constexpr,
    finish: tl.constexpr,
    weight_term: tl.constexpr,
    x_pointer: tl.tensor,
    dy_pointer: tl.tensor,
    weight_pointer: tl.tensor,
    saved_pointers: "Any",
    dx_pointer: tl.tensor,
    summary_pointer: tl.tensor,
    sum_pointers: "Any",
    m: tl.tensor,
    n: tl.tensor,
    programs: tl.tensor,
    epsilon: tl.tensor,
    SHAPE: tl.constexpr,
    STAGES: tl.constexpr,
    IS_HALVED: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    """A program takes many rows with the same `head`, and sums their gradients of the weights.

    If a row IS_HALVED, its two programs each read all of it, so one of them finds it in the L2.
    """
    first_rows, part, step = (
        row_numbers(tl.program_id(0), SHAPE.rows),
        tl.program_id(1),
        programs * SHAPE.rows,
    )
    head = head_of(first_rows, n, SHAPE)
    at, first_column = (
        places(part, head, n, SHAPE),
        head + part * (SHAPE.pieces * SHAPE.threads * SHAPE.vector),
    )
    wait_for_inputs(CHAINED)
    weights, next_saved = (
        load_vector(weight_pointer, part, head, n, at, SHAPE),
        load_saved(saved_pointers, first_rows, m),
    )
    if IS_HALVED:
        other_at = places(1 - part, head, n, SHAPE)
        other_weights = load_vector(weight_pointer, 1 - part, head, n, other_at, SHAPE)
    weight_sums = ()
    for i in tl.static_range(len(at[0])):
        weight_sums += (tl.zeros((first_rows + at[0][i]).shape, tl.float32),)
    bias_sums = weight_sums
    for index in tl.range(tl.cdiv(m - tl.program_id(0) * SHAPE.rows, step), num_stages=STAGES):
        rows = first_rows + index * step.to(tl.int64)
        start = start_of(rows, part, n, SHAPE)
        xs, dys = (
            load(x_pointer, start, at, rows < m, ""),
            load(dy_pointer, start, at, rows < m, ""),
        )
        saved, next_saved = next_saved, load_saved(saved_pointers, rows + step, m)
        pieces = pieces_of((xs, dys, weights, weights), first_column, at, saved, n, epsilon)
        if IS_HALVED:
            other = start_of(rows, 1 - part, n, SHAPE)
            values = (
                load(x_pointer, other, other_at, rows < m, ""),
                load(dy_pointer, other, other_at, rows < m, ""),
            )
            others = pieces_of(
                values + (other_weights, other_weights), first_column, other_at, saved, n, epsilon
            )
            summary = summarize(centre_term, term, False, others + pieces, other_at[1] + at[1], n)
        elif summary_pointer is None:
            summary = summarize(centre_term, term, False, pieces, at[1], n)
        else:
            summary = load_saved((summary_pointer, summary_pointer + m), rows, m)
        _write(finish, dx_pointer + start, pieces, summary, at, rows < m, "")
        new_weight_sums, new_bias_sums = (), ()
        for i in tl.static_range(len(pieces)):
            gradient = weight_term(RowPiece(*pieces[i]))
            new_weight_sums += (
                weight_sums[i] + (tl.where(rows < m, gradient, 0) if SHAPE.rows > 1 else gradient),
            )
            new_bias_sums += (bias_sums[i] + pieces[i][1],)
        weight_sums, bias_sums = new_weight_sums, new_bias_sums
    start = start_of(first_rows, part, n, SHAPE)
    for i in tl.static_range(len(at[0])):
        tl.store(sum_pointers[0] + start + at[0][i], weight_sums[i], at[1][i])
        if len(sum_pointers) > 1:
            tl.store(sum_pointers[1] + start + at[0][i], bias_sums[i], at[1][i])


@jit_for_any("m")
def column_sums_kernel(
    part_pointer: tl.tensor,
    y_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    ROWS: tl.constexpr,
    BLOCK: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    """Adds up the programs' gradients of a weight, in a fixed order."""
    columns, which = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), tl.program_id(1).to(tl.int64)
    sums = tl.zeros((ROWS, BLOCK), tl.float32)
    wait_for_inputs(CHAINED)
    for first in tl.range(0, m, ROWS, num_stages=4):
        rows = first + tl.arange(0, ROWS)[:, None]
        is_inside = (rows < m) & (columns[None, :] < n)
        sums += tl.load(
            part_pointer + (which * m + rows) * n + columns[None, :], is_inside, other=0
        )
    tl.store(y_pointer + which * n + columns, tl.sum(sums, 0), columns < n)


@jit_for_any("n")
def shift_kernel(
    pointers: "Any", y_pointer: tl.tensor, n: tl.tensor, VECTOR: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    """Copy `head` of a vector has its element `head` at the start of its second word."""
    length, head = (n // VECTOR + 2) * VECTOR, tl.program_id(1)
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = offsets + head - VECTOR
    for i in tl.static_range(len(pointers)):
        values = tl.load(pointers[i] + columns, (columns >= 0) & (columns < n), other=0)
        tl.store(y_pointer + (i * VECTOR + head) * length + offsets, values, offsets < length)
