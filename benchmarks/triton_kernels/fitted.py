"""More kinds of Triton kernels that `inspect` is fitted to. Their knobs are sizes."""

import torch
import triton
import triton.language as tl
from triton import cdiv
from triton.tools.tensor_descriptor import TensorDescriptor

from perfcalc import benchmark


def normal(*shape, dtype=torch.bfloat16):
    return torch.randn(shape, dtype=dtype, device="cuda")


def vector(dtype, n=2**26, block=1024, warps=4):
    return normal(n, dtype=dtype), block, warps


def rows_in_blocks(dtype, m=4096, n=8192, block=1024, warps=4):
    return normal(m, n, dtype=dtype), block, warps


def tiled(dtype, m=8192, n=8192, rows=16, columns=128, warps=4):
    return normal(m, n, dtype=dtype), rows, columns, warps


def product(dtype, m=4096, n=4096, k=4096, rows=128, columns=128, depth=64, warps=4, stages=3):
    return normal(m, k, dtype=dtype), normal(n, k, dtype=dtype), rows, columns, depth, warps, stages


@triton.jit
def _fill(y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, at.to(tl.float32), at < n)


@benchmark(inputs=vector, dtype="fp32")
def fill(x, block, warps):
    _fill[(cdiv(len(x), block),)](x, len(x), block, num_warps=warps)


@triton.jit
def _scale(x, y, n, BLOCK: tl.constexpr):
    for first in range(tl.program_id(0) * BLOCK, n, tl.num_programs(0) * BLOCK):
        at = first + tl.arange(0, BLOCK)
        tl.store(y + at, tl.load(x + at, at < n) * 3, at < n)


def strided_grid(dtype, n=2**25, block=1024, warps=4, programs=132):
    return normal(n, dtype=dtype), block, warps, programs


@benchmark(inputs=strided_grid, dtype="fp32")
def scale(x, block, warps, programs):
    _scale[(programs,)](x, torch.empty_like(x), len(x), block, num_warps=warps)


@triton.jit
def _squares(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    v = tl.load(x + at, at < n, 0).to(tl.float32)
    tl.atomic_add(y, tl.sum(v * v))


@benchmark(inputs=vector)
def squares(x, block, warps):
    y = x.new_empty(1, dtype=torch.float32)
    _squares[(cdiv(len(x), block),)](x, y, len(x), block, num_warps=warps)


@triton.jit
def _dropout(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, tl.where(tl.rand(7, at) > 0.1, tl.load(x + at, at < n) / 0.9, 0), at < n)


@benchmark(inputs=vector)
def dropout(x, block, warps):
    _dropout[(cdiv(len(x), block),)](x, torch.empty_like(x), len(x), block, num_warps=warps)


@triton.jit
def _iterate(x, y, n, steps, KIND: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    c = tl.load(x + at, at < n)
    a, b = c, c * 0.5
    for _ in range(steps):
        if KIND == "square":
            a, b = tl.minimum(a * a - b * b + c, 4), tl.minimum(2 * a * b + 0.1, 4)
        elif KIND == "exp":
            a = tl.exp(-a * a) + b / (1 + a * a)
        else:
            a = tl.sin(a) + tl.log(2 + a * a)
    tl.store(y + at, a + b, at < n)


def iterated(n=2**22, steps=200, kind="square", block=1024, warps=4):
    return normal(n, dtype=torch.float32), steps, kind, block, warps


@benchmark(inputs=iterated)
def iterate(x, steps, kind, block, warps):
    y = torch.empty_like(x)
    _iterate[(cdiv(len(x), block),)](x, y, len(x), steps, kind, block, num_warps=warps)


@triton.jit
def _gather(ids, table, y, n, ADDS: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    picked = table + tl.load(ids + at, at < n)
    if ADDS:
        tl.atomic_add(picked, 1.0, at < n, sem="relaxed")
    else:
        tl.store(y + at, tl.load(picked, at < n), at < n)


def indexed(n=2**22, entries=2**26, adds=0, block=1024, warps=4):
    ids = torch.randint(entries, (n,), dtype=torch.int32, device="cuda")
    return ids, normal(entries, dtype=torch.float32), adds, block, warps


@benchmark(inputs=indexed)
def gather(ids, table, adds, block, warps):
    y = table.new_empty(len(ids))
    _gather[(cdiv(len(y), block),)](ids, table, y, len(y), adds, block, num_warps=warps)


@triton.jit
def _laplace(x, y, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    inside, at = (i < m) & (j < n), x + i * n + j
    total = tl.load(at - n, inside & (i > 0), 0) + tl.load(at + n, inside & (i < m - 1), 0)
    total += tl.load(at - 1, inside & (j > 0), 0) + tl.load(at + 1, inside & (j < n - 1), 0)
    tl.store(y + i * n + j, total - 4 * tl.load(at, inside), inside)


@benchmark(inputs=tiled, dtype="fp32")
def laplace(x, rows, columns, warps):
    grid = cdiv(len(x), rows), cdiv(x.shape[1], columns)
    _laplace[grid](x, torch.empty_like(x), *x.shape, rows, columns, num_warps=warps)


@triton.jit
def _filter(x, w, y, n, taps, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    total = tl.zeros([BLOCK], tl.float32)
    for tap in range(taps):
        total += tl.load(x + at + tap, at + tap < n, 0) * tl.load(w + tap)
    tl.store(y + at, total, at < n)


def filtered(dtype, n=2**24, taps=31, block=1024, warps=4):
    return normal(n, dtype=dtype), normal(taps, dtype=dtype), block, warps


@benchmark(inputs=filtered, dtype="fp32")
def fir_filter(x, w, block, warps):
    y = torch.empty_like(x)
    _filter[(cdiv(len(x), block),)](x, w, y, len(x), len(w), block, num_warps=warps)


@triton.jit
def _cumsum(x, y, n, BLOCK: tl.constexpr):
    row, carry = tl.program_id(0) * n, 0.0
    for first in range(0, n, BLOCK):
        at = first + tl.arange(0, BLOCK)
        v = tl.load(x + row + at, at < n, 0).to(tl.float32)
        tl.store(y + row + at, tl.cumsum(v, 0) + carry, at < n)
        carry += tl.sum(v)


@benchmark(inputs=rows_in_blocks, dtype="fp32")
def cumsum(x, block, warps):
    _cumsum[(len(x),)](x, torch.empty_like(x), x.shape[1], block, num_warps=warps)


@triton.jit
def _layernorm(x, w, y, n, BLOCK: tl.constexpr):
    row, lanes = tl.program_id(0) * n, tl.arange(0, BLOCK)
    sums, squares = tl.zeros([BLOCK], tl.float32), tl.zeros([BLOCK], tl.float32)
    for first in range(0, n, BLOCK):
        sums += tl.load(x + row + first + lanes, first + lanes < n, 0)
    mean = tl.sum(sums) / n
    for first in range(0, n, BLOCK):
        v = tl.load(x + row + first + lanes, first + lanes < n, 0) - mean
        squares += tl.where(first + lanes < n, v * v, 0)
    scale = tl.rsqrt(tl.sum(squares) / n + 1e-5)
    for first in range(0, n, BLOCK):
        at = first + lanes
        v = (tl.load(x + row + at, at < n) - mean) * scale
        tl.store(y + row + at, v * tl.load(w + at, at < n), at < n)


@benchmark(inputs=rows_in_blocks)
def layernorm(x, block, warps):
    w, y = x.new_empty(x.shape[1]), torch.empty_like(x)
    _layernorm[(len(x),)](x, w, y, len(w), block, num_warps=warps)


@triton.jit
def _gemv(a, x, y, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    total = tl.zeros([ROWS], tl.float32)
    for first in range(0, n, COLUMNS):
        j = first + tl.arange(0, COLUMNS)
        tile = tl.load(a + i[:, None] * n + j[None, :], (i[:, None] < m) & (j[None, :] < n), 0)
        total += tl.sum(tile.to(tl.float32) * tl.load(x + j, j < n, 0)[None, :], 1)
    tl.store(y + i, total, i < m)


@benchmark(inputs=tiled)
def gemv(a, rows, columns, warps):
    x, y = a.new_empty(a.shape[1]), a.new_empty(len(a))
    _gemv[(cdiv(len(a), rows),)](a, x, y, *a.shape, rows, columns, num_warps=warps)


@triton.jit
def _rotate(x, y, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    inside, at = (i < m) & (2 * j < n), i * n + 2 * j
    even, odd = tl.load(x + at, inside), tl.load(x + at + 1, inside)
    tl.store(y + at, 0.6 * even - 0.8 * odd, inside)
    tl.store(y + at + 1, 0.8 * even + 0.6 * odd, inside)


@benchmark(inputs=tiled)
def rotate_pairs(x, rows, columns, warps):
    grid = cdiv(x.shape[1], 2 * columns), cdiv(len(x), rows)
    _rotate[grid](x, torch.empty_like(x), *x.shape, rows, columns, num_warps=warps)


@triton.jit
def _gravity(x, y, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    own_x, own_y = tl.load(x + i)[:, None], tl.load(x + n + i)[:, None]
    pull = tl.zeros([ROWS, COLUMNS], tl.float32)
    for first in range(0, n, COLUMNS):
        j = first + tl.arange(0, COLUMNS)
        dx, dy = tl.load(x + j)[None, :] - own_x, tl.load(x + n + j)[None, :] - own_y
        inverse = tl.rsqrt(dx * dx + dy * dy + 1e-3)
        pull += dx * inverse * inverse * inverse
    tl.store(y + i, tl.sum(pull, 1))


@benchmark(inputs=tiled, dtype="fp32")
def gravity(x, rows, columns, warps):
    n = x.shape[1]
    _gravity[(n // rows,)](x, x.new_empty(n), n, rows, columns, num_warps=warps)


@triton.jit
def _grouped(
    x,
    w,
    y,
    m,
    n,
    k,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
    DEPTH: tl.constexpr,
    EXACT: tl.constexpr,
):
    group, place = 8 * tl.cdiv(n, COLUMNS), tl.program_id(0)
    height = tl.minimum(tl.cdiv(m, ROWS) - place // group * 8, 8)
    i = (place // group * 8 + place % group % height) * ROWS + tl.arange(0, ROWS)[:, None]
    j = place % group // height * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    at = tl.arange(0, DEPTH)
    left, right = x + i % m * k + at[None, :], w + at[:, None] * n + j % n
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for _ in range(k // DEPTH):
        sums = tl.dot(tl.load(left), tl.load(right), sums, "ieee" if EXACT else "tf32")
        left, right = left + DEPTH, right + DEPTH * n
    tl.store(y + i * n + j, sums, (i < m) & (j < n))


@benchmark(inputs=product)
def grouped_matmul(x, w, rows, columns, depth, warps, stages):
    y, is_exact = x.new_empty(len(x), len(w)), x.dtype == torch.float32
    grid = (cdiv(len(x), rows) * cdiv(len(w), columns),)
    sizes = (*y.shape, x.shape[1], rows, columns, depth, is_exact)
    _grouped[grid](x, w, y, *sizes, num_warps=warps, num_stages=stages)


@triton.jit
def _gated(x, w, v, y, m, n, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    gate, up = tl.zeros([ROWS, COLUMNS], tl.float32), tl.zeros([ROWS, COLUMNS], tl.float32)
    for first in range(0, k, DEPTH):
        at = first + tl.arange(0, DEPTH)
        a = tl.load(x + i * k + at[None, :], i < m, 0)
        gate = tl.dot(a, tl.load(w + j * k + at[:, None]), gate)
        up = tl.dot(a, tl.load(v + j * k + at[:, None]), up)
    tl.store(y + i * n + j, gate * tl.sigmoid(gate) * up, i < m)


@benchmark(inputs=product)
def gated_matmul(x, w, rows, columns, depth, warps, stages):
    (gate, up), y = w.chunk(2), x.new_empty(len(x), len(w) // 2)
    grid = cdiv(len(x), rows), len(up) // columns
    sizes = (*y.shape, x.shape[1], rows, columns, depth)
    _gated[grid](x, gate, up, y, *sizes, num_warps=warps, num_stages=stages)


@triton.jit
def _by_tma(x, w, y, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr):
    i, j = tl.program_id(0) * ROWS, tl.program_id(1) * COLUMNS
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for first in range(0, k, DEPTH):
        sums = tl.dot(x.load([i, first]), w.load([j, first]).T, sums)
    y.store([i, j], sums.to(y.dtype))


@benchmark(inputs=product)
def tma_matmul(x, w, rows, columns, depth, warps, stages):
    tiles = (
        (x, [rows, depth]),
        (w, [columns, depth]),
        (x.new_empty(len(x), len(w)), [rows, columns]),
    )
    maps = [TensorDescriptor.from_tensor(*tile) for tile in tiles]
    grid = cdiv(len(x), rows), cdiv(len(w), columns)
    _by_tma[grid](*maps, x.shape[1], rows, columns, depth, num_warps=warps, num_stages=stages)


@triton.jit
def _decode(q, k, v, y, length, BLOCK: tl.constexpr):
    head, d = tl.program_id(0), tl.arange(0, 128)
    query = tl.load(q + head * 128 + d).to(tl.float32)
    top, total, sums = -1e30, 0.0, tl.zeros([128], tl.float32)
    for first in range(0, length, BLOCK):
        at = (head // 4 * length + first + tl.arange(0, BLOCK))[:, None] * 128 + d[None, :]
        scores = tl.sum(tl.load(k + at) * query[None, :], 1)
        new_top = tl.maximum(top, tl.max(scores))
        weights, fade = tl.exp(scores - new_top), tl.exp(top - new_top)
        sums = sums * fade + tl.sum(weights[:, None] * tl.load(v + at), 0)
        top, total = new_top, total * fade + tl.sum(weights)
    tl.store(y + head * 128 + d, sums / total)


def cached(heads=512, length=2048, block=64, warps=4):
    return normal(heads, 128), *(normal(heads // 4, length, 128) for _ in "kv"), block, warps


@benchmark(inputs=cached)
def decode(q, k, v, block, warps):
    _decode[(len(q),)](q, k, v, torch.empty_like(q), k.shape[1], block, num_warps=warps)
