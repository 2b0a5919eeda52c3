"""One kernel from slow to fast: the squared length of each column of a matrix. See docs/inspect.md.

perfcalc inspect examples/column_norms.py --chip h100
"""

import torch
import triton
import triton.language as tl

import perfcalc


@triton.jit
def _squares(x, sums, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    part, j = tl.program_id(1), tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    total = tl.zeros([ROWS, COLUMNS], tl.float32)
    for first in range(part * ROWS, m, tl.num_programs(1) * ROWS):
        i = first + tl.arange(0, ROWS)[:, None]
        tile = tl.load(x + i * n + j[None, :], (i < m) & (j[None, :] < n), 0.0)
        total += tile * tile
    tl.store(sums + part * n + j, tl.sum(total, 0), j < n)


def inputs(dtype, device, m=32768, n=1024, rows=128, columns=1, parts=1):
    return torch.randn(m, n, dtype=dtype, device=device), rows, columns, parts


@perfcalc.benchmark(inputs=inputs, reference=lambda x, *_: x.square().sum(0), dtype="fp32")
def column_norms(x, rows, columns, parts):
    assert x.is_contiguous()
    sums = x.new_empty(parts, x.shape[1])
    _squares[(triton.cdiv(x.shape[1], columns), parts)](x, sums, *x.shape, rows, columns)
    return sums.sum(0) if parts > 1 else sums[0]
