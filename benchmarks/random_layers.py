"""Single layers at random sizes, which cover the kernels that whole models run too seldom.

Each function draws a layer, and returns a function that runs it once on the default device.
`python -m benchmarks.random_layers TRACE.json` profiles the kinds of `SECOND_SHARES` on a GPU.
"""

import math
import random
import sys
from contextlib import suppress
from functools import partial

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

BF16, FP16, FP32 = torch.bfloat16, torch.float16, torch.float32
MOST_ELEMENTS = 2**27
generator = random.Random()
pick = generator.choice


def size(low, high, multiple=1):
    value = math.exp(generator.uniform(math.log(low), math.log(high)))
    return max(1, round(value / multiple)) * multiple


def matrix(most_columns=2**14, multiple=64):
    columns = size(32, most_columns, multiple)
    rows = size(16, min(2**19, MOST_ELEMENTS // columns))
    return torch.randn(rows, columns, dtype=pick((BF16, BF16, FP32)))


def images(channels, dtype=None, sides=(7, 14, 28, 32, 56, 64, 112)):
    side, layout = pick(sides), pick((torch.channels_last, torch.contiguous_format))
    batch = size(1, max(1, min(256, MOST_ELEMENTS // 4 // (channels * side**2))))
    x = torch.randn(batch, channels, side, side, dtype=dtype or pick((BF16, BF16, FP16, FP32)))
    return x.contiguous(memory_format=layout), layout


def forward(function, *inputs):
    """The inputs are copied first, so that they lie in the L2 as they would inside a step."""
    return lambda: function(*(x.clone() for x in inputs))


def both_passes(function, *inputs):
    def run():
        output = function(*(x.clone().requires_grad_(x.is_floating_point()) for x in inputs))
        output.backward(torch.randn_like(output))

    return run


def convolution():
    kind, channels = (
        pick(("plain",) * 3 + ("grouped", "depthwise", "depthwise")),
        size(32, 1024, 32),
    )
    taps = pick((1, 1, 3, 3, 3, 5) if kind == "plain" else (3, 3, 3, 5, 7))
    groups = {"plain": 1, "grouped": pick((2, 4, 8, channels // 8)), "depthwise": channels}[kind]
    filters = size(32, 1024, 32) if kind == "plain" else channels
    x, layout = images(channels)
    layer = nn.Conv2d(channels, filters, taps, pick((1, 1, 1, 2)), taps // 2, 1, groups, False)
    return both_passes(layer.to(x.dtype, memory_format=layout), x)


def stem():
    taps, stride = pick(((3, 1), (3, 2), (7, 2), (4, 4), (14, 14), (16, 16), (32, 32)))
    x, layout = images(3, sides=(224, 224, 256, 448))
    filters = size(32, 128, 32) if stride <= 4 else size(192, 1280, 64)
    layer = nn.Conv2d(3, filters, taps, stride, taps // 2 * (taps != stride), bias=False)
    layer, x = layer.to(x.dtype, memory_format=layout), x[:64]
    return lambda: (y := layer(x.clone())).backward(torch.randn_like(y))


def long_filter():
    channels, dtype = size(64, 768, 64), pick((BF16, FP16))
    layer = nn.Conv1d(channels, channels, pick((33, 64, 128)), groups=pick((1, 16))).to(dtype)
    return forward(layer, torch.randn(size(1, 8), channels, size(200, 1000), dtype=dtype))


def attention():
    library = pick(("CUDNN_ATTENTION", "FLASH_ATTENTION", "EFFICIENT_ATTENTION"))
    length, heads, head_dim = size(64, 4096, 8), pick((8, 12, 16, 32)), pick((32, 64, 64, 80, 128))
    dtype = pick((BF16, FP32)) if library == "EFFICIENT_ATTENTION" else BF16
    batch = size(1, max(1, 2**15 // length))
    q = torch.randn(batch, length, heads, head_dim, dtype=dtype).transpose(1, 2)
    masking = pick(("none", "causal", "causal" if library == "FLASH_ATTENTION" else "mask"))
    mask = torch.randn(1, 1, length, length, dtype=dtype) if masking == "mask" else None
    dropout = pick((0.0, 0.0, 0.1))

    def attend(q, k, v):
        with sdpa_kernel(getattr(SDPBackend, library)):
            return F.scaled_dot_product_attention(q, k, v, mask, dropout, masking == "causal")

    return both_passes(attend, q, torch.randn_like(q), torch.randn_like(q))


def image_norm():
    channels = size(32, 2048, 32)
    x, layout = images(channels)
    layer = pick((nn.BatchNorm2d(channels), nn.BatchNorm2d(channels), nn.GroupNorm(32, channels)))
    layer = layer.to(x.dtype, memory_format=layout)
    if generator.random() < 0.3:
        return forward(torch.no_grad()(layer.eval()), x)
    return both_passes(layer, x)


def row_op():
    x = matrix(2**17, pick((1, 8, 64, 64)))
    kind = pick((nn.LayerNorm, nn.LayerNorm, nn.RMSNorm, nn.RMSNorm, nn.Softmax, nn.LogSoftmax))
    layer = kind(-1) if kind in (nn.Softmax, nn.LogSoftmax) else kind(x.shape[1], dtype=x.dtype)
    return both_passes(layer, x)


def loss():
    x = matrix(2**17, pick((1, 64)))
    return both_passes(F.cross_entropy, x, torch.randint(0, x.shape[1], (len(x),)))


def pool():
    x, _ = images(size(32, 512, 32), sides=(14, 28, 56, 112))
    layers = (nn.MaxPool2d(3, 2, 1), nn.MaxPool2d(2), nn.AvgPool2d(2), nn.Upsample(scale_factor=2))
    return both_passes(pick(layers), x)


def elementwise():
    functions = (
        *(torch.neg, torch.sigmoid, torch.tanh, torch.rsqrt, torch.square, torch.sin, torch.erf),
        *(F.silu, F.gelu, F.relu, F.dropout, F.dropout, torch.zeros_like),
        lambda x: x * 0.5,
        lambda x: x * x[:, :1],
        lambda x: x + x[0],
        lambda x: x[:, : x.shape[1] // 2] * 2,
        lambda x: x.to(FP32 if x.dtype == BF16 else BF16),
        lambda x: x.t().contiguous(),
        lambda x: torch.cat([x, x], 1),
        lambda x: torch.cat(x.chunk(2, 1)[::-1], 1),
        lambda x: x.roll(3, 0),
    )
    function, x = pick(functions), matrix()
    return (forward if function is torch.zeros_like else both_passes)(function, x)


def reduction():
    function, axis = pick((torch.sum, torch.sum, torch.mean, torch.amax, torch.var)), pick((0, 1))
    return forward(lambda x: function(x, axis), matrix())


def sorting():
    return forward(torch.sort, torch.randint(0, 2**20, (size(2**10, 2**22),)))


def gather():
    table = matrix(4096)
    ids = torch.randint(0, len(table), (size(64, MOST_ELEMENTS // 4 // table.shape[1]),))
    functions = (F.embedding, F.embedding, lambda ids, table: table[ids])
    functions += (lambda ids, table: table.index_select(0, ids),)
    return both_passes(pick(functions), ids, table)


def experts():
    groups, n, k = pick((8, 16, 32, 64)), size(256, 4096, 128), size(256, 2048, 128)
    each = size(16, 1024, 8)
    ends = torch.arange(1, groups + 1, dtype=torch.int32) * each
    x, w = torch.randn(groups * each, k, dtype=BF16), torch.randn(groups, n, k, dtype=BF16)
    return forward(lambda x: torch._grouped_mm(x, w.mT, ends), x)


def update():
    dtype, elements = pick((BF16, FP32)), size(2**16, 2**23, 2**16)
    weights = [torch.randn(elements, dtype=dtype, requires_grad=True) for _ in range(size(4, 24))]
    for weight in weights:
        weight.grad = torch.randn_like(weight)
    optimizer = torch.optim.AdamW(weights, **{pick(("fused", "fused", "foreach")): True})
    optimizer.step()  # the first step makes the moments
    return optimizer.step


def table_and_ids():
    """These have the sizes of recommenders and graphs: narrow rows, and up to millions of ids."""
    width = pick((1, 8, 16, 32, 48, 64, 64, 96, 128, 128, 256, 256, 512, 768, 1024, 2048))
    most = min(2**22, 2 * MOST_ELEMENTS // width)
    table = torch.randn(size(256, most), width, dtype=pick((FP32, FP32, FP32, BF16)))
    return table, torch.randint(0, len(table), (size(2**12, most),))


def lookup():
    table, ids = table_and_ids()
    length, mode = size(1, 200), pick(("sum", "sum", "mean"))
    functions = (
        *(F.embedding, F.embedding, lambda ids, x: x[ids], lambda ids, x: x[ids]),
        *[lambda ids, x: F.embedding_bag(ids.unfold(0, length, length), x, mode=mode)] * 2,
        lambda ids, x: x.index_select(0, ids),
    )
    return both_passes(pick(functions), ids, table)


def scatter():
    table, ids = table_and_ids()
    rows = torch.randn(len(ids), table.shape[1], dtype=table.dtype)
    spread = ids[:, None].expand_as(rows)
    functions = (
        *[lambda rows: table.index_add(0, ids, rows)] * 2,
        *[lambda rows: table.scatter_add(0, spread, rows)] * 2,
        lambda rows: table.scatter_reduce(0, spread, rows, "amax"),
    )
    return both_passes(pick(functions), rows)


def window():
    x, _ = images(size(32, 1024, 32), sides=(14, 28, 56, 64, 112))
    taps, stride = pick(((2, 2), (3, 2), (3, 1), (5, 1), (4, 4)))
    pools = [kind(taps, stride, taps % 2 * (taps // 2)) for kind in (nn.MaxPool2d, nn.AvgPool2d)]
    resize = nn.Upsample(scale_factor=2, mode=pick(("nearest", "bilinear")))
    return both_passes(pick((*pools, resize)), x)


def planes():
    x, layout = images(size(32, 2048, 32), pick((BF16, FP32)))
    norm = nn.GroupNorm(pick((1, 8, 32)), x.shape[1]).to(x.dtype, memory_format=layout)
    return pick((both_passes(norm, x), forward(partial(torch.sum, dim=(0, 2, 3)), x)))


def vocabulary_loss():
    n = pick((16384, 30000, 30522, 32000, 32128, 50257, 50265, 50304, 65536, 128256, 151936))
    x = torch.randn(size(512, 2 * MOST_ELEMENTS // n), n, dtype=pick((BF16, FP32)))
    return both_passes(F.cross_entropy, x, torch.randint(0, n, (len(x),)))


SECOND_SHARES = {lookup: 30, scatter: 14, window: 16, planes: 12, vocabulary_loss: 5}
SECOND_SEEDS = range(10_000, 10_800)
SHARES = {convolution: 30, stem: 6, long_filter: 1, attention: 12, image_norm: 12, row_op: 12}
SHARES |= {loss: 2, pool: 4, elementwise: 14, reduction: 3, sorting: 1.5, gather: 4}
SHARES |= {experts: 1.5, update: 2.5}


def drawn(seed, shares):
    generator.seed(seed)
    (draw,) = generator.choices(list(shares), list(shares.values()))
    return draw()


def run_layers(seeds, shares=SHARES):
    """Only each layer's second call is marked, as the first one chooses its kernels."""
    for seed in seeds:
        with suppress(RuntimeError):  # the library has no kernel for those sizes
            with torch.device("cuda"):
                layer = drawn(seed, shares)
            layer()
            with torch.profiler.record_function("measured"):
                layer()
            torch.cuda.synchronize()


if __name__ == "__main__":
    with torch.profiler.profile(record_shapes=True) as profile:
        run_layers(SECOND_SEEDS, SECOND_SHARES)
    profile.export_chrome_trace(sys.argv[1])
