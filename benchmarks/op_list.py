"""Prints a CSV of random ops, for `bench --ops`: `python benchmarks/op_list.py COUNT SEED`.

Sizes are spread evenly in their logarithm. Half of the bf16 matmuls are layers of real models.
"""

import csv
import math
import random
import sys

COLUMNS = (
    *("op", "dtype", "m", "n", "k"),
    *("batch", "heads", "kv_heads", "q_len", "kv_len", "head_dim", "causal"),
)
# Hidden size, feed-forward size, width of q, k and v together, and vocabulary.
MODELS = (
    *((768, 3072, 2304, 50304), (1024, 3072, 4096, 151936), (2048, 8192, 3072, 128256)),
    *((3072, 8192, 9216, 32064), (3584, 18944, 4608, 152064), (4096, 14336, 6144, 128256)),
    *((4096, 11008, 12288, 32000), (5120, 13824, 15360, 32000), (8192, 28672, 10240, 128256)),
)
HEADS = ((12, 12), (16, 16), (28, 4), (32, 8), (32, 32), (64, 8))
SHARES = {
    **{"layer": 27, "bf16": 27, "unaligned": 3, "fp16": 3, "fp8": 5, "tf32": 3, "fp32": 3},
    **{"attention": 9, "gelu": 4, "add": 4, "softmax": 4, "layernorm": 4, "rmsnorm": 4},
}
MOST_FLOPS, MOST_ELEMENTS = 3e12, 2**28


def draw(kind, generator):
    """One op, or None if it came out too large."""

    def size(low, high, multiple=1):
        value = math.exp(generator.uniform(math.log(low), math.log(high)))
        return max(1, round(value / multiple)) * multiple

    if kind == "attention":
        (heads, kv_heads), head_dim = generator.choice(HEADS), generator.choice((64, 128, 128))
        if generator.random() < 0.5:
            batch, q_len, kv_len, causal = size(1, 128), 1, size(256, 32768, 128), 0
        else:
            q_len = kv_len = size(128, 16384, 128)
            batch, causal = size(1, 16), int(generator.random() < 0.7)
        elements, flops = batch * kv_heads * kv_len * head_dim, 4 * batch * heads * q_len * kv_len
        fits = elements <= 2 * MOST_ELEMENTS and flops * head_dim <= MOST_FLOPS
        sizes = (batch, heads, kv_heads, q_len, kv_len, head_dim, causal)
        return (kind, "bf16", "", "", "", *sizes) if fits else None
    if kind in ("gelu", "add", "softmax", "layernorm", "rmsnorm"):
        dtype, m, n = (
            generator.choice(("bf16", "bf16", "fp32")),
            size(1, 65536),
            size(256, 32768, 128),
        )
        return (kind, dtype, m, n) if m * n <= MOST_ELEMENTS else None
    if kind == "layer":
        hidden, inner, qkv, vocabulary = generator.choice(MODELS)
        widths = (qkv, hidden, inner, 2 * inner, vocabulary)
        n, k = generator.choice([(hidden, inner), *((width, hidden) for width in widths)])
        m = size(1, 16384) if generator.random() < 0.5 else 2 ** generator.randint(0, 14)
    elif kind == "bf16":
        m, n, k = size(16, 16384, 8), size(128, 16384, 8), size(128, 16384, 8)
    elif kind == "unaligned":
        m, n, k = size(16, 6000), size(128, 6000), size(128, 6000)
    else:
        largest = 6000 if kind == "fp32" else 16384
        m, n, k = size(64, largest, 64), size(128, largest, 64), size(128, largest, 64)
    fits = 2 * m * n * k <= MOST_FLOPS and m * n <= MOST_ELEMENTS
    return ("matmul", "bf16" if kind in ("layer", "unaligned") else kind, m, n, k) if fits else None


def main(count, seed):
    generator, ops = random.Random(int(seed)), {}
    for kind, share in SHARES.items():
        wanted = len(ops) + round(int(count) * share / sum(SHARES.values()))
        while len(ops) < wanted:
            if op := draw(kind, generator):
                ops[op] = None
    # Shuffled, so that the heavy ones do not heat the card for one another.
    rows = generator.sample(list(ops), len(ops))
    csv.writer(sys.stdout, lineterminator="\n").writerows([COLUMNS, *rows])


if __name__ == "__main__":
    main(*sys.argv[1:])
