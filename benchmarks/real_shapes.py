"""Our kernels against the fastest library, on shapes that are drawn from those of real models.

Run `python -m benchmarks.real_shapes [SEED [GROUP...]]` on an NVIDIA GPU.
"""

import math
import random
import statistics
import sys

import torch  # noqa: F401 (once it is loaded, `bench` runs in this process)

import perfcalc
from benchmarks.precompile import precompile

EACH = 14
# The width, the MLP's width, and that of the queries, keys and values together.
MODELS = (
    *((768, 3072, 2304), (1024, 3072, 4096), (1536, 8960, 2048), (2048, 8192, 3072)),
    *((2560, 9728, 6144), (3584, 18944, 4608), (4096, 14336, 6144), (5120, 13824, 7168)),
    *((5376, 21504, 8192), (8192, 28672, 10240)),
)
HEADS = ((16, 16), (32, 32), (32, 8), (64, 8), (40, 8), (28, 4))
STAGES = ((64, 56), (128, 28), (256, 14), (512, 7), (320, 64), (640, 32), (1280, 16), (256, 56))
generator = random.Random()
pick = generator.choice


def size(low, high):
    return round(math.exp(generator.uniform(math.log(low), math.log(high))))


def matmul(fewest, most):
    width, mlp, qkv = pick(MODELS)
    n, k = pick(((qkv, width), (width, width), (2 * mlp, width), (width, mlp)))
    return f"matmul m={size(fewest, most)} {n=} {k=}"


def attention(batch, q_len, kv_len=None, causal=1):
    (heads, kv_heads), kv_len = pick(HEADS), kv_len or q_len
    batch = max(1, min(batch, 2**21 // (kv_heads * kv_len)))
    sizes = f"{heads=} {kv_heads=} {q_len=} {kv_len=} head_dim={pick((64, 128, 128))} {causal=}"
    return f"attention {batch=} {sizes}"


def conv2d():
    channels, height = pick(STAGES)
    return f"conv2d n={size(4, 64)} c={channels} h={height} k={channels} r=3 padding=1"


def rows():
    name = pick(("softmax", "layernorm", "rmsnorm"))
    n = pick((4096, 32000, 50257, 151936)) if name == "softmax" else pick(MODELS)[0]
    return f"{name} m={size(16, min(32768, 2**27 // n))} {n=}"


GROUPS = {
    "few-rows": lambda: matmul(1, 64),
    "some-rows": lambda: matmul(65, 1024),
    "many-rows": lambda: matmul(1025, 8192),
    "fp8": lambda: matmul(16, 8192),
    "prefill": lambda: attention(size(1, 8), size(256, 8192), causal=pick((0, 1, 1))),
    "chunk": lambda: attention(size(1, 8), size(2, 512), size(2048, 32768)),
    "decode": lambda: attention(size(1, 32), 1, size(512, 16384), causal=0),
    "rows": rows,
    "conv2d": conv2d,
}


def main(seed=1, *names):
    runs = {}
    for name in names or GROUPS:
        generator.seed(f"{seed} {name}")
        ops = " ".join(GROUPS[name]() for _ in range(EACH))
        peers = {"rows": "torch,compile", "conv2d": "cudnn"}.get(name, "torch")
        peers = "cudnn,flash2" if "attention" in ops else peers
        runs[name] = (ops, "fp8" if name == "fp8" else "bf16", f"triton,{peers}")
    precompile(runs.values())
    print("| Group | Geometric mean | Worst | The worst case |")
    for name, (ops, dtype, impl) in runs.items():
        report = perfcalc.bench(ops, dtype=dtype, impl=impl, quiet=True)
        ours = {
            f"{row['op']} {row['shape']}": row["speedup"]
            for row in report.rows
            if row["impl"] == "triton"
        }
        print(
            *(f"{shape}: {x}" for shape, x in ours.items()),
            *report.failures,
            sep="\n",
            file=sys.stderr,
        )
        worst, mean = min(ours, key=ours.get), statistics.geometric_mean(ours.values())
        print(f"| {name} | {mean:.2f} | {ours[worst]:.2f} | `{worst}` |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
