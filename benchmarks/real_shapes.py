"""Our kernels against the fastest library, on shapes that are drawn from those of real models.

Run `python -m benchmarks.real_shapes [SEED [GROUP...]]` on an NVIDIA GPU.
"""

import math
import random
import statistics
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

import torch  # noqa: F401 (once it is loaded, `bench` runs in this process)

import perfcalc
from benchmarks.precompile import precompile
from perfcalc.workloads.readers.words import parse_ops

# The width, the MLP's width, and that of the queries, keys and values together.
MODELS = (
    *((768, 3072, 2304), (1024, 3072, 4096), (1536, 8960, 2048), (2048, 8192, 3072)),
    *((2560, 9728, 6144), (3584, 18944, 4608), (4096, 14336, 6144), (5120, 13824, 7168)),
    *((5376, 21504, 8192), (8192, 28672, 10240)),
)
HEADS = ((16, 16), (32, 32), (32, 8), (64, 8), (40, 8), (28, 4))
# The width, and the vocabulary.
VOCABULARIES = (
    *((768, 50257), (1024, 151936), (1536, 151936), (2048, 128256), (2304, 256000)),
    *((3584, 152064), (4096, 32000), (4096, 128256)),
)
STAGES = ((64, 56), (128, 28), (256, 14), (512, 7), (320, 64), (640, 32), (1280, 16), (256, 56))
generator = random.Random()
pick = generator.choice


def size(low, high):
    return round(math.exp(generator.uniform(math.log(low), math.log(high))))


def matmul(fewest, most, models=MODELS):
    width, mlp, qkv = pick(models)
    n, k = pick(((qkv, width), (width, width), (2 * mlp, width), (width, mlp)))
    return f"matmul m={size(fewest, most)} {n=} {k=}"


def attention(batch, q_len, kv_len=None, causal=1, head_dims=(64, 128, 128)):
    (heads, kv_heads), kv_len = pick(HEADS), kv_len or q_len
    batch = max(1, min(batch, 2**21 // (kv_heads * kv_len)))
    sizes = f"{heads=} {kv_heads=} {q_len=} {kv_len=} head_dim={pick(head_dims)} {causal=}"
    return f"attention {batch=} {sizes}"


def conv2d():
    channels, height = pick(STAGES)
    return f"conv2d n={size(4, 64)} c={channels} h={height} k={channels} r=3 padding=1"


def rows():
    name = pick(("softmax", "layernorm", "rmsnorm"))
    n = pick((4096, 32000, 50257, 151936)) if name == "softmax" else pick(MODELS)[0]
    return f"{name} m={size(16, min(32768, 2**27 // n))} {n=}"


def int4(fewest, most):
    """The weights are those of models with 7B parameters or more."""
    sizes = matmul(fewest, most, MODELS[5:]).removeprefix("matmul")
    return f"quantized_linear{sizes} weight_dtype=int4"


def matmul_swiglu():
    k, n, _ = pick((*MODELS[:4], (896, 4864, 0), (2048, 5632, 0), (2048, 11008, 0)))
    return f"matmul_swiglu m={size(2048, 16384)} {n=} {k=}"


def linear_cross_entropy():
    k, n = pick(VOCABULARIES)
    return f"linear_cross_entropy m={size(2048, min(16384, 3e12 / (n * k)))} {n=} {k=} gradient=1"


def fp8_attention():
    q_len = size(4096, 16384)
    return attention(size(1, 16384 // q_len), q_len, causal=pick((0, 1)), head_dims=(128,))


def decode():
    return attention(size(1, 32), 1, size(512, 16384), causal=0)


class Group(NamedTuple):
    draw: Callable[[], str]
    peers: str = "torch"
    dtype: str = "bf16"
    rival: Callable[[str], str] | None = None
    """This gives the op that the libraries run, in bf16, if it is not the one that ours runs."""
    count: int = 14


def as_matmul(op):
    return op.replace("quantized_linear", "matmul").removesuffix(" weight_dtype=int4")


FLASH3 = ",flash3" * bool(find_spec("flash_attn_interface"))
FLASH = f"cudnn,flash2{FLASH3}"
GROUPS = {
    "few-rows": Group(lambda: matmul(1, 64)),
    "some-rows": Group(lambda: matmul(65, 1024)),
    "many-rows": Group(lambda: matmul(1025, 8192)),
    "fp8": Group(lambda: matmul(16, 8192), dtype="fp8"),
    "prefill": Group(lambda: attention(size(1, 8), size(256, 8192), causal=pick((0, 1, 1))), FLASH),
    "chunk": Group(lambda: attention(size(1, 8), size(2, 512), size(2048, 32768)), FLASH),
    "decode": Group(decode, FLASH),
    "rows": Group(rows, "torch,compile"),
    "conv2d": Group(conv2d, "cudnn"),
    "fp8-attention": Group(fp8_attention, "cudnn", "fp8", rival=str, count=8),
    "ragged": Group(
        lambda: f"{attention(size(2, 32), size(256, 4096))} ragged=1", f"flash2{FLASH3}"
    ),
    "paged": Group(
        lambda: f"{decode()} page={pick((16, 64))}", FLASH, rival=lambda op: op.split(" page")[0]
    ),
    "int4-few-rows": Group(lambda: int4(1, 16), rival=as_matmul),
    "int4-some-rows": Group(lambda: int4(17, 128), rival=as_matmul),
    "matmul-swiglu": Group(matmul_swiglu, "compile"),
    "linear-cross-entropy": Group(
        linear_cross_entropy, "compile" + ",liger" * bool(find_spec("liger_kernel")), count=8
    ),
}


def runs_of(group, ops):
    """Gives the ops, type and contenders of each call of `bench` that a group needs."""
    if not group.rival:
        return [(" ".join(ops), group.dtype, f"triton,{group.peers}")]
    rivals = " ".join(map(group.rival, ops))
    return [(" ".join(ops), group.dtype, "triton"), (rivals, "bf16", group.peers)]


def speeds(group, ops):
    """Gives our speed over the fastest library's, and logs every contender's time and error."""
    rows, found = [], {}
    for text, dtype, impl in runs_of(group, ops):
        rows += perfcalc.bench(text, dtype=dtype, impl=impl, quiet=True).rows
    for op in ops:
        shapes = [parse_ops(text)[0].shape for text in (op, (group.rival or str)(op))]
        own = [row for row in rows if row["shape"] == shapes[row["impl"] != "triton"]]
        print(op, *map(described, own), sep="; ", file=sys.stderr, flush=True)
        ours_s, *peers_s = (row["time_s"] for row in own)
        found[op] = min(filter(None, peers_s)) / ours_s if ours_s else 0
    return found


def described(row):
    if not row["time_s"]:
        return f"{row['impl']} {row['status']}: {row['reason']}"
    return f"{row['impl']} {row['time_s'] * 1e6:.1f} us, error {row['rms_error']:.2g}"


def main(seed=1, *names):
    drawn = {}
    for name in names or GROUPS:
        generator.seed(f"{seed} {name}")
        drawn[name] = [GROUPS[name].draw() for _ in range(GROUPS[name].count)]
    precompile([run for name, ops in drawn.items() for run in runs_of(GROUPS[name], ops)])
    print("| Group | Geometric mean | Worst | The worst case |")
    for name, ops in drawn.items():
        found = speeds(GROUPS[name], ops)
        worst = min(found, key=found.get)
        mean = found[worst] and statistics.geometric_mean(found.values())
        print(f"| {name} | {mean:.2f} | {found[worst]:.2f} | `{worst}` |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
