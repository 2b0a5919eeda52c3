"""Kernels whose traffic can be worked out by hand, for the tests of `inspect`."""

import torch
import triton
import triton.language as tl

import perfcalc


@triton.jit
def _copy(x, y, n, step, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, tl.load(x + at * step, at < n), at < n)


def copy_inputs(n=2**24, step=1, block=1024, warps=4):
    return torch.randn(n * step, dtype=torch.float16, device="cuda"), step, block, warps


@perfcalc.benchmark(inputs=copy_inputs)
def copy(x, step, block, warps):
    assert x.is_cuda and torch.cuda.get_device_properties(x.device).multi_processor_count > 1
    y = torch.empty(len(x) // step, dtype=x.dtype, device=x.device)
    with torch.cuda.device(x.device):
        _copy[(triton.cdiv(len(y), block),)](x, y, len(y), step, block, num_warps=warps)
    torch.cuda.current_stream().synchronize()
    return y


_tuned = triton.autotune([triton.Config({"BLOCK": 32}), triton.Config({"BLOCK": 1024})], ["n"])(
    _copy
)


@perfcalc.benchmark(inputs=copy_inputs)
def tuned_between_torch_ops(x, *_):
    y = torch.empty_like(x)
    _tuned[lambda config: (len(x) // config["BLOCK"],)](x + 1, y, len(x), 1)
    return y.sum()


@triton.jit
def _ragged_sums(x, starts, y, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    at, end = tl.load(starts + row), tl.load(starts + row + 1)
    if at == end:
        return
    total = tl.zeros([BLOCK], tl.float32)
    while at < end:
        total += tl.load(x + at + tl.arange(0, BLOCK))
        at += BLOCK
    tl.store(y + row, tl.sum(total))


def ragged_inputs(known=True):
    lengths = torch.arange(200) * 128 if known else torch.randn(200).argsort()
    return torch.randn(128 * 19_900), torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])


@perfcalc.benchmark(inputs=ragged_inputs)
def ragged_sums(x, starts):
    _ragged_sums[(len(starts) - 1,)](x, starts, x.new_empty(len(starts)), 128)


@triton.jit
def _gather(ids, table, y, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, tl.load(table + tl.load(ids + at)))


@perfcalc.benchmark(inputs=lambda: (torch.randn(2**20).argsort().int(), torch.randn(2**28)))
def gather(ids, table):
    _gather[(len(ids) // 128,)](ids, table, table.new_empty(len(ids)), 128)


@triton.jit
def _product(x, w, y, n, k, SIDE: tl.constexpr, DEPTH: tl.constexpr):
    i = tl.program_id(0) * SIDE + tl.arange(0, SIDE)[:, None]
    j = tl.program_id(1) * SIDE + tl.arange(0, SIDE)[None, :]
    left = x + i * k + tl.arange(0, DEPTH)[None, :]
    right = w + j * k + tl.arange(0, DEPTH)[:, None]
    sums = tl.zeros([SIDE, SIDE], tl.float32)
    for _ in range(k // DEPTH):
        sums = tl.dot(tl.load(left), tl.load(right), sums)
        left, right = left + DEPTH, right + DEPTH
    tl.store(y + i * n + j, sums)


@perfcalc.benchmark(inputs=lambda stages=3: (*torch.randn(2, 2048, 8192).half(), stages))
def product(x, w, stages):
    y = x.new_empty(len(x), len(w))
    _product[(len(x) // 64, len(w) // 64)](x, w, y, *w.shape, 64, 64, num_stages=stages)


@triton.jit
def _changes_type(x, n):
    total = 0
    for at in range(n):
        total += tl.load(x + at)
    tl.store(x, total)


@perfcalc.benchmark(inputs=lambda: torch.randn(8))
def does_not_compile(x):
    _changes_type[(1,)](x, len(x))


@perfcalc.benchmark(inputs=lambda: torch.randn(2**12))
def sized_by_its_data(x):
    _copy[(int(x.sum().item()),)](x, x, len(x), 1, 1024)
