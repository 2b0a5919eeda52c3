"""Prints a CSV of the other ops that whole steps are made of, at random sizes, for `bench --ops`.

Run `python benchmarks/step_op_list.py COUNT SEED`. Sizes are spread evenly in their logarithm.
"""

import math
import random
import sys

from perfcalc.dtypes import DTYPES
from perfcalc.workloads.readers.words import parse_ops

HEADS = ((12, 12), (16, 16), (28, 4), (32, 8), (32, 32), (64, 8))
MOST_FLOPS, MOST_BYTES = 1e12, 2**30
generator = random.Random()
pick = generator.choice


def size(low, high, multiple=1):
    value = math.exp(generator.uniform(math.log(low), math.log(high)))
    return max(1, round(value / multiple)) * multiple


def bmm():
    unit, layout = pick((64, 64, 64, 64, 8, 1)), pick(("nt", "nt", "nt", "nn", "tn"))
    m = size(1, 4096) if layout != "tn" else size(64, 4096, unit)
    batch, n, k = size(2, 512), size(64, 4096, unit), size(64, 4096, unit)
    return f"bmm {batch=} {m=} {n=} {k=} layout={layout}"


def conv2d():
    channels, taps = size(32, 2048, 32), pick((1, 1, 1, 3, 3, 3, 3, 3, 7))
    is_depthwise = taps > 1 and generator.random() < 0.25
    filters = channels if is_depthwise else size(32, 2048, 32)
    return (
        f"conv2d batch={size(1, 128)} {channels=} height={pick((7, 14, 28, 32, 56, 64, 112))} "
        f"{filters=} filter_h={taps} stride={pick((1, 1, 1, 2))} padding={taps // 2} "
        f"groups={channels if is_depthwise else 1}"
    )


def long_k():
    return f"matmul m={size(64, 8192, 64)} n={size(64, 8192, 64)} k={size(16384, 131072, 64)}"


def linear():
    layout = pick(("nt", "nt", "nn", "tn"))
    m, k = size(8, 32768, 8 if layout == "tn" else 1), size(128, 16384, 64)
    n = pick((30522, 50257)) if generator.random() < 0.1 else size(128, 16384, 64)
    return f"matmul {m=} {n=} {k=} layout={layout} bias={int(layout == 'nt')}"


def attention(q_len=None, kv_len=None, causal=0):
    heads, kv_heads = pick(HEADS)
    q_len, kv_len = q_len or size(2, 2048), kv_len or size(2048, 32768, 128)
    sizes = f"{heads=} {kv_heads=} {q_len=} {kv_len=} head_dim={pick((64, 128, 128))} {causal=}"
    return f"attention batch={size(1, 32)} {sizes}"


def prefill():
    length = size(64, 4096)
    return attention(length, length, pick((0, 1)))


def rows(names=("softmax", "layernorm", "rmsnorm")):
    return f"{pick(names)} m={size(16, 2**20)} n={size(32, 2**18, pick((1, 8, 32)))}"


def others():
    name = pick(("sum", "sum", "mean", "silu", "relu", "mul", "copy", "embedding"))
    over = " over=m" * (name == "sum" and generator.random() < 0.7)
    return f"{name} m={size(16, 2**17)} n={size(64, 2**14, 64)}{over}"


def backward(draw):
    return lambda: f"{draw()} backward=1"


SHARES = {
    **{bmm: 16, conv2d: 25, long_k: 6, linear: 10, attention: 7, prefill: 2, rows: 17, others: 5},
    **{backward(conv2d): 4, backward(prefill): 2, backward(rows): 5},
    backward(lambda: rows(("gelu", "silu", "relu"))): 1,
}


def main(count, seed):
    generator.seed(int(seed))
    found = {}
    while len(found) < int(count):
        (draw,) = generator.choices(list(SHARES), list(SHARES.values()))
        while True:
            (op,) = parse_ops(draw())
            room = MOST_BYTES / (4 if op.backward else 1)  # its check is in float64
            if op.flops <= MOST_FLOPS and op.bytes_moved(DTYPES["bf16"]) <= room:
                break
        found[str(op)] = None
    print("op,dtype", *(f"{op},bf16" for op in found), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
