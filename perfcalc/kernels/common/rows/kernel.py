"""The kernel behind softmax, the norms and their gradients: DRAM sees each element once.

Each row is summed up in two numbers, a centre and a sum of terms about it, and then finished with
them. A row is held in pieces of one 16-byte load a thread, so that few lanes idle at any width. A
wide one is shared by a team of programs, which swap their summaries through memory.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from perfcalc.kernels.common.chaining import wait_for_inputs
from perfcalc.kernels.common.toolchain import jit, jit_for_any, tl


class Piece(NamedTuple):
    """What an op's functions get. The values are in fp32, and 0 for a tensor that it lacks."""

    x: Any
    dy: Any
    weight: Any
    bias: Any
    columns: Any
    saved: Any
    """Two values for each row."""
    n: Any
    epsilon: Any


@jit
def _load(pointer: tl.tensor, offsets: tl.tensor, mask: tl.tensor) -> tl.tensor:
    return (
        tl.full((), 0, tl.float32) if pointer is None else tl.load(pointer + offsets, mask, other=0)
    )


@jit
def _loads(pointer: tl.tensor, start: tl.tensor, lanes: "Any", span: "Any", is_row: "Any") -> "Any":
    found = ()
    for i in tl.static_range(len(lanes)):
        mask = is_row & (lanes[i] >= span[0]) & (lanes[i] < span[1])
        found += (_load(None if pointer is None else pointer + start, lanes[i], mask),)
    return found


@jit
def _sum(x: tl.tensor) -> tl.tensor:
    """A program with one row has no axis for rows: scalars cost no shuffling between threads."""
    return tl.sum(x, len(x.shape) - 1, keep_dims=len(x.shape) > 1)


@jit
def _max(x: tl.tensor) -> tl.tensor:
    return tl.max(x, len(x.shape) - 1, keep_dims=len(x.shape) > 1)


@jit
def _is_cut(span: "Any", INDEX: tl.constexpr, BLOCK: tl.constexpr) -> tl.tensor:
    return (span[0] > INDEX * BLOCK) | (span[1] < (INDEX + 1) * BLOCK)


@jit
def _within(
    x: tl.tensor,
    other: tl.constexpr,
    lanes: "Any",
    span: "Any",
    INDEX: tl.constexpr,
    WHOLE_PIECES: tl.constexpr,
) -> tl.tensor:
    if INDEX >= WHOLE_PIECES:  # noqa: SIM102 (this one is settled at compile time)
        if len(x.shape) > 1 or _is_cut(span, INDEX, x.shape[0]):
            x = tl.where((lanes[INDEX] >= span[0]) & (lanes[INDEX] < span[1]), x, other)
    return x


@jit
def _pieces(values: "Any", vectors: "Any", columns: "Any", common: "Any") -> "Any":
    """The fields of each `Piece`. Triton loses their names within another tuple."""
    found = ()
    for i in tl.static_range(len(columns)):
        x, dy = values[0][i].to(tl.float32), values[1][i].to(tl.float32)
        weight, bias = vectors[0][i].to(tl.float32), vectors[1][i].to(tl.float32)
        found += ((x, dy, weight, bias, columns[i], common[0], common[1], common[2]),)
    return found


@jit
def _summary(
    centre_term: tl.constexpr,
    term: tl.constexpr,
    pieces: "Any",
    lanes: "Any",
    span: "Any",
    count: tl.tensor,
    TAKES_MAX: tl.constexpr,
    WHOLE_PIECES: tl.constexpr,
) -> "Any":
    """The pieces are combined lane by lane first, so threads meet only once for each number."""
    centre = tl.full((), 0, tl.float32)
    if TAKES_MAX:
        # A finite floor keeps a stretch of -inf from giving -inf - -inf.
        peaks = tl.full(pieces[0][0].shape, -3.4028234e38, tl.float32)
        for i in tl.static_range(len(pieces)):
            x = _within(pieces[i][0], -3.4028234e38, lanes, span, i, WHOLE_PIECES)
            peaks = tl.maximum(peaks, x)
        centre = _max(peaks)
    elif centre_term is not None:
        for i in tl.static_range(len(pieces)):
            x = _within(centre_term(Piece(*pieces[i])), 0.0, lanes, span, i, WHOLE_PIECES)
            centre = x if i == 0 else centre + x
        centre = _sum(centre) / tl.maximum(count, 1)
    terms = 0.0
    for i in tl.static_range(len(pieces)):
        x = _within(term(Piece(*pieces[i]), centre), 0.0, lanes, span, i, WHOLE_PIECES)
        terms = x if i == 0 else terms + x
    return centre, _sum(terms)


@jit
def _merged(
    centre_term: tl.constexpr,
    recentre: tl.constexpr,
    centres: "Any",
    sums: "Any",
    counts: "Any",
    TAKES_MAX: tl.constexpr,
) -> "Any":
    centre = tl.full((), 0, tl.float32)
    if TAKES_MAX:
        centres = tl.where(counts > 0, centres, -3.4028234e38)
        centre = tl.max(centres)
    elif centre_term is not None:
        centre = tl.sum(centres * (counts / tl.sum(counts)))
    if recentre is not None:
        sums = recentre(sums, centres - centre, counts)
    return centre, tl.sum(tl.where(counts > 0, sums, 0))


@jit
def _packed(summary: "Any") -> tl.tensor:
    """Both numbers go in one word, so no fence is needed. Its lowest bit, once 0, means sent."""
    high = summary[0].to(tl.int32, bitcast=True).to(tl.int64) << 32
    return (high | summary[1].to(tl.uint32, bitcast=True).to(tl.int64)) >> 1 << 1


@jit
def _unpacked(words: tl.tensor) -> "Any":
    high, low = (words >> 32).to(tl.int32), words.to(tl.int32)
    return high.to(tl.float32, bitcast=True), low.to(tl.float32, bitcast=True)


@jit
def _awaited(pointers: tl.tensor) -> tl.tensor:
    """In PTX, because Triton does not load ahead in a loop that holds another loop."""
    return tl.inline_asm_elementwise(
        "{ .reg .pred unsent; .reg .b64 bit; again: ld.volatile.global.b64 $0, [$1];"
        " and.b64 bit, $0, 1; setp.ne.b64 unsent, bit, 0; @unsent bra again; }",
        "=l,l",
        [pointers],
        tl.int64,
        False,
        1,
    )


@jit
def _count(part: tl.tensor, shift: tl.tensor, n: tl.tensor, WIDTH: tl.constexpr) -> tl.tensor:
    """The elements in that part of a row."""
    start = part.to(tl.int64) * WIDTH - shift
    return tl.maximum(tl.minimum(start + WIDTH, n) - tl.maximum(start, 0), 0).to(tl.float32)


@jit
def _span(
    rows: tl.tensor,
    left: tl.tensor,
    n: tl.tensor,
    WIDTH: tl.constexpr,
    VECTOR: tl.constexpr,
    IS_ALIGNED: tl.constexpr,
) -> "Any":
    """The first of a part's lanes that holds an element, and the end of them.

    Lanes start on the 16-byte boundary before the row, to keep accesses wide at any width. So a
    load may take in the rest of a 16-byte word, which is then ignored.
    """
    if IS_ALIGNED:
        first, end = 0, tl.minimum(n - left, WIDTH).to(tl.int32) // VECTOR * VECTOR
    else:
        shift = rows * n % VECTOR - left
        first, end = tl.maximum(shift, 0).to(tl.int32), tl.minimum(shift + n, WIDTH).to(tl.int32)
        end = tl.maximum(end, 0)
    return first, end


@jit
def _store(
    pointer: tl.tensor,
    y: tl.tensor,
    lanes: tl.tensor,
    span: "Any",
    is_row: tl.tensor,
    INDEX: tl.constexpr,
    VECTOR: tl.constexpr,
    IS_ALIGNED: tl.constexpr,
) -> None:
    """Whole 16-byte words, and then the few elements at either end of a row."""
    y, first = y.to(pointer.dtype.element_ty), (span[0] + VECTOR - 1) // VECTOR * VECTOR
    is_whole = (lanes >= first) & (lanes < span[1] // VECTOR * VECTOR)
    tl.store(pointer + lanes, y, is_whole & is_row)
    if not IS_ALIGNED:  # noqa: SIM102 (this one is settled at compile time)
        if len(y.shape) > 1 or _is_cut(span, INDEX, y.shape[0]):
            tl.store(
                pointer + lanes, y, (lanes >= span[0]) & (lanes < span[1]) & ~is_whole & is_row
            )


@jit
def _saved(
    first_pointer: tl.tensor, second_pointer: tl.tensor, rows: tl.tensor, m: tl.tensor
) -> "Any":
    return _load(first_pointer, rows, rows < m), _load(second_pointer, rows, rows < m)


@jit_for_any("m", "n", "teams", "parts")
def rows_kernel(
    centre_term: tl.constexpr,
    term: tl.constexpr,
    recentre: tl.constexpr,
    finish: tl.constexpr,
    weight_term: tl.constexpr,
    TAKES_MAX: tl.constexpr,
    x_pointer: tl.tensor,
    dy_pointer: tl.tensor,
    weight_pointer: tl.tensor,
    bias_pointer: tl.tensor,
    first_saved_pointer: tl.tensor,
    second_saved_pointer: tl.tensor,
    y_pointer: tl.tensor,
    summary_pointer: tl.tensor,
    weight_sum_pointer: tl.tensor,
    bias_sum_pointer: tl.tensor,
    mail_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    teams: tl.tensor,
    parts: tl.tensor,
    epsilon: tl.tensor,
    ROWS: tl.constexpr,
    BLOCK: tl.constexpr,
    PIECES: tl.constexpr,
    WHOLE_PIECES: tl.constexpr,
    VECTOR: tl.constexpr,
    IS_ALIGNED: tl.constexpr,
    SLOTS: tl.constexpr,
    STAGES: tl.constexpr,
    LAGS: tl.constexpr,
    IS_SUMMED: tl.constexpr,
    CHAINED: tl.constexpr,
) -> None:
    WIDTH: tl.constexpr = PIECES * BLOCK
    team, part = tl.program_id(0), tl.full((), 0, tl.int32)
    if mail_pointer is not None:
        team, part = tl.program_id(0) // parts, tl.program_id(0) % parts
    first_rows, lane, left = (
        team.to(tl.int64) * ROWS,
        tl.arange(0, BLOCK),
        part.to(tl.int64) * WIDTH,
    )
    if ROWS > 1:
        first_rows, lane = first_rows + tl.arange(0, ROWS)[:, None], lane[None, :]
    if IS_ALIGNED:
        n = n // VECTOR * VECTOR  # tells Triton what it divides by
    span = _span(first_rows, left, n, WIDTH, VECTOR, IS_ALIGNED)
    shift = 0 if IS_ALIGNED else first_rows * n % VECTOR
    lanes, columns, weight_sums = (), (), ()
    for i in tl.static_range(PIECES):
        lanes += (i * BLOCK + lane,)
        columns += ((left - shift).to(n.dtype) + lanes[i],)
        weight_sums += (tl.zeros((ROWS, BLOCK) if ROWS > 1 else (BLOCK,), tl.float32),)
    bias_sums, count = weight_sums, _count(part, shift, n, WIDTH)
    if SLOTS:
        slots = tl.arange(0, SLOTS)
        counts = _count(slots, shift, n, WIDTH)
    wait_for_inputs(CHAINED)

    # A program that takes many rows keeps the weights; one that takes one loads them late.
    vectors = (
        _loads(weight_pointer if STAGES else None, left - shift, lanes, span, True),
        _loads(bias_pointer if STAGES else None, left - shift, lanes, span, True),
    )
    next_saved = _saved(first_saved_pointer, second_saved_pointer, first_rows, m)
    if LAGS:
        held = _loads(x_pointer, 0, lanes, (0, 0), False)
    rounds = tl.cdiv(m - team * ROWS, teams * ROWS) + LAGS if STAGES else 1
    for index in tl.range(rounds, num_stages=STAGES if STAGES else 1):
        rows = first_rows + index * teams * ROWS
        start, is_row = rows * n // VECTOR * VECTOR + left, rows < m
        span = _span(rows, left, n, WIDTH, VECTOR, IS_ALIGNED)
        words = (0, (span[1] + VECTOR - 1) // VECTOR * VECTOR)
        values = (
            _loads(x_pointer, start, lanes, words, is_row),
            _loads(dy_pointer, start, lanes, words, is_row),
        )
        saved = next_saved
        if STAGES:
            ahead = rows + (1 - LAGS) * teams * ROWS
            next_saved = _saved(first_saved_pointer, second_saved_pointer, ahead, m)
        if IS_SUMMED:
            summary = _saved(summary_pointer, summary_pointer + m, rows, m)
        else:
            pieces = _pieces(values, vectors, columns, (saved, n, epsilon))
            summary = _summary(
                centre_term, term, pieces, lanes, span, count, TAKES_MAX, WHOLE_PIECES
            )
            if mail_pointer is not None:
                tl.store(mail_pointer + rows * parts + part, _packed(summary), is_row)
        if LAGS:
            values, held = (held, values[1]), values[0]
            rows = tl.where(index > 0, rows - teams * ROWS, rows)
            start, is_row = rows * n // VECTOR * VECTOR + left, index > 0
        if SLOTS:  # a team's programs start one after another, so all of them are running
            posts = _awaited(mail_pointer + rows * parts + tl.minimum(slots, parts - 1))
            centres, sums = _unpacked(posts)
            summary = _merged(centre_term, recentre, centres, sums, counts, TAKES_MAX)
        if summary_pointer is not None and not IS_SUMMED:
            tl.store(summary_pointer + rows, summary[0], is_row & (part == 0))
            tl.store(summary_pointer + m + rows, summary[1], is_row & (part == 0))
        if y_pointer is not None:
            if STAGES:
                pieces = _pieces(values, vectors, columns, (saved, n, epsilon))
            else:
                late = (
                    _loads(weight_pointer, left - shift, lanes, span, True),
                    _loads(bias_pointer, left - shift, lanes, span, True),
                )
                pieces = _pieces(values, late, columns, (saved, n, epsilon))
            new_weight_sums, new_bias_sums = (), ()
            for i in tl.static_range(PIECES):
                y = finish(Piece(*pieces[i]), summary[0], summary[1])
                _store(y_pointer + start, y, lanes[i], span, is_row, i, VECTOR, IS_ALIGNED)
                if weight_sum_pointer is not None:
                    weight_gradient = weight_term(Piece(*pieces[i]))
                    if ROWS > 1:
                        weight_gradient = tl.where(is_row, weight_gradient, 0)
                    new_weight_sums += (weight_sums[i] + weight_gradient,)
                    new_bias_sums += (bias_sums[i] + pieces[i][1],)
            if weight_sum_pointer is not None:
                weight_sums, bias_sums = new_weight_sums, new_bias_sums
    for i in tl.static_range(PIECES if weight_sum_pointer is not None else 0):
        places = first_rows * n + left - shift + lanes[i]
        is_inside = (columns[i] >= 0) & (columns[i] < n)
        tl.store(weight_sum_pointer + places, weight_sums[i], is_inside)
        if bias_sum_pointer is not None:
            tl.store(bias_sum_pointer + places, bias_sums[i], is_inside)


@jit_for_any("m", "n", "parts")
def merge_kernel(
    centre_term: tl.constexpr,
    recentre: tl.constexpr,
    TAKES_MAX: tl.constexpr,
    mail_pointer: tl.tensor,
    summary_pointer: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    parts: tl.tensor,
    WIDTH: tl.constexpr,
    VECTOR: tl.constexpr,
    SLOTS: tl.constexpr,
) -> None:
    """For a row with more parts than can run at once. Slot 0 carries those merged so far."""
    row, slots = tl.program_id(0).to(tl.int64), tl.arange(0, SLOTS)
    centre = tl.full((), 0, tl.float32)
    total, count = centre, centre
    for first in range(0, parts, SLOTS - 1):
        part = first + slots - 1
        is_part = (slots > 0) & (part < parts)
        centres, sums = _unpacked(tl.load(mail_pointer + row * parts + part, is_part, other=0))
        counts = tl.where(slots > 0, _count(part, row * n % VECTOR, n, WIDTH), count)
        centres, sums = tl.where(slots > 0, centres, centre), tl.where(slots > 0, sums, total)
        centre, total = _merged(centre_term, recentre, centres, sums, counts, TAKES_MAX)
        count = tl.sum(counts)
    tl.store(summary_pointer + row, centre)
    tl.store(summary_pointer + m + row, total)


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
    for first in tl.range(0, m, ROWS, num_stages=3):
        rows = first + tl.arange(0, ROWS)[:, None]
        is_inside = (rows < m) & (columns[None, :] < n)
        sums += tl.load(
            part_pointer + (which * m + rows) * n + columns[None, :], is_inside, other=0
        )
    tl.store(y_pointer + which * n + columns, tl.sum(sums, 0), columns < n)
