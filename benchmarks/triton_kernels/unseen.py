"""Kinds of Triton kernels that `inspect` is judged on, and never fitted to."""

import torch
import triton
import triton.language as tl
from triton import cdiv

from benchmarks.triton_kernels.fitted import normal, product, rows_in_blocks, tiled, vector
from perfcalc import benchmark


@triton.jit
def _heat(x, y, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    k = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)[None, :] + 1
    j = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None] + 1
    inside, at = (j < n - 1) & (k < n - 1), ((tl.program_id(2) + 1) * n + j) * n + k
    total = tl.load(x + at - 1, inside) + tl.load(x + at + 1, inside)
    total += tl.load(x + at - n, inside) + tl.load(x + at + n, inside)
    total += tl.load(x + at - n * n, inside) + tl.load(x + at + n * n, inside)
    tl.store(y + at, 0.4 * tl.load(x + at, inside) + 0.1 * total, inside)


def cube(dtype, n=384, rows=8, columns=64, warps=4):
    return normal(n, n, n, dtype=dtype), rows, columns, warps


@benchmark(inputs=cube, dtype="fp32")
def heat_3d(x, rows, columns, warps):
    n = len(x)
    grid = cdiv(n - 2, columns), cdiv(n - 2, rows), n - 2
    _heat[grid](x, torch.empty_like(x), n, rows, columns, num_warps=warps)


@triton.jit
def _pool(x, y, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    top = tl.full([ROWS, COLUMNS], -1e30, tl.float32)
    for down in tl.static_range(3):
        for across in tl.static_range(3):
            r, c = 2 * i + down, 2 * j + across
            top = tl.maximum(top, tl.load(x + r * n + c, (r < m) & (c < n), -1e30))
    tl.store(y + i * (n // 2) + j, top, (i < m // 2) & (j < n // 2))


@benchmark(inputs=tiled)
def max_pool(x, rows, columns, warps):
    y = x.new_empty(len(x) // 2, x.shape[1] // 2)
    grid = cdiv(y.shape[1], columns), cdiv(len(y), rows)
    _pool[grid](x, y, *x.shape, rows, columns, num_warps=warps)


@triton.jit
def _recurrence(x, y, m, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    source, target, state = x + at, y + at, tl.zeros([BLOCK], tl.float32)
    for _ in range(m):
        v = tl.load(source, at < n).to(tl.float32)
        state = tl.sigmoid(v) * state + v
        tl.store(target, state, at < n)
        source, target = source + n, target + n


@benchmark(inputs=rows_in_blocks)
def recurrence(x, block, warps):
    grid = (cdiv(x.shape[1], block),)
    _recurrence[grid](x, torch.empty_like(x), *x.shape, block, num_warps=warps)


@triton.jit
def _chain(fade, value, next_fade, next_value):
    return fade * next_fade, value * next_fade + next_value


@triton.jit
def _decayed(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    v = tl.load(x + at, at < n).to(tl.float32)
    _, sums = tl.associative_scan((tl.exp(-v * v), v), 0, _chain)
    tl.store(y + at, sums, at < n)


@benchmark(inputs=vector)
def decayed_scan(x, block, warps):
    _decayed[(cdiv(len(x), block),)](x, torch.empty_like(x), len(x), block, num_warps=warps)


@triton.jit
def _transposed_gemv(a, x, y, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    j = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for first in range(tl.program_id(1) * ROWS, m, 4 * ROWS):
        i = first + tl.arange(0, ROWS)[:, None]
        sums += tl.load(a + i * n + j[None, :], i < m, 0) * tl.load(x + i, i < m, 0)
    tl.atomic_add(y + j, tl.sum(sums, 0))


@benchmark(inputs=tiled)
def transposed_gemv(a, rows, columns, warps):
    x, y = a.new_empty(len(a)), a.new_empty(a.shape[1], dtype=torch.float32)
    _transposed_gemv[(len(y) // columns, 4)](a, x, y, *a.shape, rows, columns, num_warps=warps)


@triton.jit
def _log_softmax(x, y, n, BLOCK: tl.constexpr):
    row, top, total = tl.program_id(0).to(tl.int64) * n, -1e30, 0.0
    for first in range(0, n, BLOCK):
        at = first + tl.arange(0, BLOCK)
        v = tl.load(x + row + at, at < n, -1e30).to(tl.float32)
        new_top = tl.maximum(top, tl.max(v))
        top, total = new_top, total * tl.exp(top - new_top) + tl.sum(tl.exp(v - new_top))
    for first in range(0, n, BLOCK):
        at = first + tl.arange(0, BLOCK)
        tl.store(y + row + at, tl.load(x + row + at, at < n) - top - tl.log(total), at < n)


@benchmark(inputs=rows_in_blocks)
def log_softmax(x, block, warps):
    _log_softmax[(len(x),)](x, torch.empty_like(x), x.shape[1], block, num_warps=warps)


@triton.jit
def _quantize(x, y, scales, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    at = i[:, None] * n + tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    v = tl.load(x + at).to(tl.float32)
    scale = tl.max(tl.abs(v), 1) / 127
    tl.store(y + at, (v / scale[:, None]).to(tl.int8))
    tl.store(scales + i * (n // COLUMNS) + tl.program_id(1), scale)


@benchmark(inputs=tiled)
def quantize(x, rows, columns, warps):
    grid = len(x) // rows, x.shape[1] // columns
    y, scales = torch.empty_like(x, dtype=torch.int8), x.new_empty(len(x), grid[1])
    _quantize[grid](x, y, scales, *x.shape, rows, columns, num_warps=warps)


@triton.jit
def _option_prices(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    spot, total = 5 + tl.abs(tl.load(x + at, at < n)), tl.zeros([BLOCK], tl.float32)
    for month in range(1, 25):
        spread = 0.3 * tl.sqrt(month / 12)
        d = tl.log(spot / 6) / spread + spread / 2
        total += spot * tl.erf(d * 0.7071) - 6 * tl.erf((d - spread) * 0.7071)
    tl.store(y + at, total, at < n)


@benchmark(inputs=vector, dtype="fp32")
def option_prices(x, block, warps):
    _option_prices[(cdiv(len(x), block),)](x, torch.empty_like(x), len(x), block, num_warps=warps)


@triton.jit
def _distances(x, y, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    j = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for axis in range(m):
        sums += tl.abs(tl.load(x + axis * n + i)[:, None] - tl.load(x + axis * n + j)[None, :])
    tl.store(y + i[:, None] * n + j[None, :], sums)


@benchmark(inputs=tiled, dtype="fp32")
def distances(x, rows, columns, warps):
    n = x.shape[1]
    y = x.new_empty(n, n)
    _distances[(n // rows, n // columns)](x, y, *x.shape, rows, columns, num_warps=warps)


@triton.jit
def _bag(ids, table, y, picks, n, BLOCK: tl.constexpr):
    bag, at = tl.program_id(0), tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    total = tl.zeros([BLOCK], tl.float32)
    for pick in range(picks):
        total += tl.load(table + tl.load(ids + bag * picks + pick) * n + at, at < n)
    tl.store(y + bag * n + at, total, at < n)


def bags(m=8192, picks=24, n=512, block=256, warps=4):
    return torch.randint(2**19, (m, picks), device="cuda"), normal(2**19, n), block, warps


@benchmark(inputs=bags)
def embedding_bag(ids, table, block, warps):
    (m, picks), n = ids.shape, table.shape[1]
    _bag[(m, cdiv(n, block))](ids, table, table.new_empty(m, n), picks, n, block, num_warps=warps)


@triton.jit
def _mlp(x, w, y, n, K: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i, d = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None], tl.arange(0, K)
    inputs, sums = tl.load(x + i * K + d[None, :]), tl.zeros([ROWS, K], tl.float32)
    for first in range(0, n, COLUMNS):
        j = first + tl.arange(0, COLUMNS)
        hidden = tl.maximum(tl.dot(inputs, tl.load(w + j[None, :] * K + d[:, None])), 0)
        sums = tl.dot(hidden.to(inputs.dtype), tl.load(w + (n + j[:, None]) * K + d[None, :]), sums)
    tl.store(y + i * K + d[None, :], sums)


@benchmark(inputs=product)
def fused_mlp(x, w, rows, columns, depth, warps, stages):
    sizes = (len(w) // 2, x.shape[1], rows, columns)
    _mlp[(len(x) // rows,)](x, w, torch.empty_like(x), *sizes, num_warps=warps, num_stages=stages)


@triton.jit
def _linear_attention(x, y, length, D: tl.constexpr, CHUNK: tl.constexpr):
    plane, i, d = tl.num_programs(0) * length * D, tl.arange(0, CHUNK), tl.arange(0, D)
    state = tl.zeros([D, D], tl.float32)
    for first in range(0, length, CHUNK):
        at = (tl.program_id(0) * length + first + i[:, None]) * D + d[None, :]
        q, k, v = tl.load(x + at), tl.load(x + plane + at), tl.load(x + 2 * plane + at)
        scores = tl.where(i[:, None] >= i[None, :], tl.dot(q, k.T), 0).to(v.dtype)
        tl.store(y + at, tl.dot(scores, v, tl.dot(q, state.to(q.dtype))))
        state = tl.dot(k.T, v, state)


def sequences(heads=256, length=2048, d=64, chunk=64, warps=4, stages=2):
    return normal(3, heads, length, d), chunk, warps, stages


@benchmark(inputs=sequences)
def linear_attention(x, chunk, warps, stages):
    y = x.new_empty(x.shape[1:])
    _linear_attention[(len(y),)](x, y, *y.shape[1:], chunk, num_warps=warps, num_stages=stages)


@triton.jit
def _nearest(x, w, y, n, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    best = tl.full([ROWS], -1e30, tl.float32)
    for start in range(0, n, COLUMNS):
        j, sums = start + tl.arange(0, COLUMNS), tl.zeros([ROWS, COLUMNS], tl.float32)
        for first in range(0, k, DEPTH):
            at = first + tl.arange(0, DEPTH)
            a = tl.load(x + i[:, None] * k + at[None, :])
            sums = tl.dot(a, tl.load(w + j[None, :] * k + at[:, None]), sums)
        best = tl.maximum(best, tl.max(sums, 1))
    tl.store(y + i, best)


@benchmark(inputs=product)
def nearest(x, w, rows, columns, depth, warps, stages):
    y, sizes = x.new_empty(len(x)), (*w.shape, rows, columns, depth)
    _nearest[(len(x) // rows,)](x, w, y, *sizes, num_warps=warps, num_stages=stages)
