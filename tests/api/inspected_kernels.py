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


@perfcalc.benchmark(inputs=copy_inputs)
def compiled_first(x, *_):
    y, n = torch.empty_like(x), len(x)
    kernel = _copy.warmup(x.dtype, x.dtype, n, 1, BLOCK=1024, grid=(1,))
    kernel._init_handles()
    assert kernel.n_regs > kernel.n_spills == kernel.metadata.shared == 0
    kernel[(n // 1024, 1, 1)](x, y.data_ptr(), n, 1, 1024)
    launched = _copy[(n // 1024,)](x, y, n, 1, 1024)
    assert "ld.global" in launched.asm["ptx"]


class _Copied(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return copy(x, 1, 1024, 4)

    @staticmethod
    def backward(ctx, dy):
        return copy(dy, 1, 1024, 4)


@perfcalc.benchmark(op="copy n=2^24", dtype="fp16")
def differentiable_copy(x):
    return _Copied.apply(x)


@triton.jit
def _zero_each(table, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    for index in range(count):
        tl.store(tl.load(table + index).to(tl.pointer_type(tl.float32)) + at, 0.0)


@perfcalc.benchmark(inputs=lambda: [torch.randn(2**24) for _ in range(16)])
def through_a_table(*xs):
    table = torch.tensor([x.data_ptr() for x in xs], device="cuda")
    _zero_each[(len(xs[0]) // 1024,)](table, len(xs), 1024)


@triton.jit
def _sparse(x, y, flags, trips, live, KIND: tl.constexpr):
    program, at = tl.program_id(0), tl.arange(0, 128)
    if KIND == "straggler":
        trips = tl.where(program == tl.num_programs(0) - 1, trips, 0)
    if KIND == "flagged" and tl.load(flags + program) != 1:
        return
    left, total = live, tl.zeros([128], tl.float32)
    for index in range(trips):
        row = (index if KIND == "straggler" else program * trips + index).to(tl.int64) * 128
        total += tl.load(x + row + at, index < live or KIND != "padded", 0)
        if KIND == "late":  # as in a flattened loop, which counts its way to each store
            left -= 1
            if left == 0:
                tl.store(y + row + at, total)
                left = live
    tl.store(y + program * 128 + at, total)


def sparse_inputs(kind="padded", programs=64, trips=1024, live=128):
    return torch.randn(2**23), torch.randn(programs), kind, trips, live


@perfcalc.benchmark(inputs=sparse_inputs)
def sparse(x, flags, kind, trips, live):
    y = x.new_empty(max(len(x), 128 * len(flags)))
    _sparse[(len(flags),)](x, y, flags, trips, live, kind)


@triton.jit
def _passes(x, y, length, passes, TURNS: tl.constexpr):
    at, total = tl.arange(0, 512), tl.zeros([512], tl.float32)
    for _ in range(passes):
        for start in range(0, length, 512):
            total = total / 2 + tl.load(x + tl.program_id(0) * length + start + at)
    for _ in range(TURNS):
        total = total * total + 0.1
    tl.store(y + tl.program_id(0) * 512 + at, total)


@perfcalc.benchmark(inputs=lambda length=2**17: torch.randn(1024, length))
def eight_passes(x):
    _passes[(len(x),)](x, x.new_empty(len(x), 512), x.shape[1], 8, 1000)


@triton.jit
def _plus_transpose(x, y, n):
    i = tl.program_id(0) * 32 + tl.arange(0, 32)[None, :]
    j = tl.program_id(1) * 32 + tl.arange(0, 32)[:, None]
    tl.store(y + j * n + i, tl.load(x + j * n + i) + tl.load(x + i * n + j))


@perfcalc.benchmark(inputs=lambda: torch.randn(2**14, 2**14))
def plus_transpose(x):
    _plus_transpose[(len(x) // 32, len(x) // 32)](x, torch.empty_like(x), len(x))


@perfcalc.benchmark(inputs=lambda: torch.randn(2, 2**20, dtype=torch.float16))
def in_slices(x):
    for row in x:
        copy(row, 1, 1024, 4)


@perfcalc.benchmark(inputs=lambda: torch.randn(2**20, dtype=torch.float16))
def past_the_end(x):
    _copy[(2**11,)](x, x, 2 * len(x), 1, 1024)


@perfcalc.benchmark(inputs=lambda: ragged_inputs(known=False))
def partly_followed(x, starts):
    copy(x.new_empty(2**24, dtype=torch.float16), 1, 32, 4)
    ragged_sums(x, starts)
