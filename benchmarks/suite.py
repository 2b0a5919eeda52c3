"""Measures every kernel against its fastest library peer, and prints a Markdown table.

Run `python -m benchmarks.suite [GROUP...]` on an NVIDIA GPU.
"""

import statistics
import sys
from itertools import groupby

import torch  # noqa: F401 (once it is loaded, `bench` runs in this process)

import perfcalc
from benchmarks.precompile import precompile
from perfcalc.display import op_sizes

WIDTHS = "n=768,1027,5120,32768,50257,131072,262143"
SQUARES = " ".join(f"matmul m={side} n={side} k={side}" for side in (2048, 4096, 8192))
# The projections of Llama 3 8B and 70B, Qwen2.5 7B and Gemma 2 9B, at arbitrary token counts.
LAYERS = (
    *((3137, 6144, 4096), (9000, 4096, 4096), (1777, 28672, 4096), (12345, 4096, 14336)),
    *((2311, 10240, 8192), (5555, 8192, 8192), (1250, 57344, 8192), (4321, 8192, 28672)),
    *((7001, 4608, 3584), (2900, 37888, 3584), (6100, 3584, 18944), (10500, 3584, 4096)),
)
LONG = "attention batch=2 heads=16 q_len=8192"
BACKWARD = (
    *("gelu n=2^27 form=tanh,erf", "swiglu m=8192 n=14336", "cross_entropy m=2048 n=50257,128256"),
    *(
        f"{op} m={2**27 // n} {n=}"
        for op in ("softmax", "layernorm", "rmsnorm")
        for n in (768, 4096, 8192, 16384)
    ),
)

# A group's ops, data types and contenders.
GROUPS = {
    "elementwise": ("copy add gelu form=tanh,erf", "bf16,fp32", "triton,torch,compile"),
    "rows": (
        f"softmax {WIDTHS} layernorm {WIDTHS} rmsnorm {WIDTHS}",
        "bf16",
        "triton,torch,compile",
    ),
    "backward": (
        " ".join(f"{op} backward=1" for op in BACKWARD),
        "bf16",
        "triton,torch,compile",
    ),
    "attention-backward": (f"{LONG} head_dim=64,128 causal=0,1 backward=1", "bf16", "triton,cudnn"),
    "matmul": (
        f"{SQUARES} matmul m=8192 n=14336 k=4096 matmul m=8192 n=3072 k=768",
        "bf16",
        "triton,torch",
    ),
    "layers": (" ".join(f"matmul {m=} {n=} {k=}" for m, n, k in LAYERS), "bf16", "triton,torch"),
    "epilogue": (
        "matmul_bias_gelu matmul_bias_gelu n=16384 k=4096",
        "bf16",
        "triton,cublaslt,unfused",
    ),
    "attention": (f"{LONG} causal=0,1", "bf16", "triton,cudnn,flash2"),
    "types": ("matmul", "fp16,tf32,fp8", "triton,torch"),
    "others": (
        "matmul m=1,16,600 conv2d "
        f"{LONG} head_dim=64 {LONG} kv_heads=4 causal=1 "
        "attention batch=8 q_len=2048 attention q_len=5001 causal=1 "
        "attention batch=1,32 heads=32 kv_heads=8 q_len=1 kv_len=4096",
        "bf16",
        "triton,torch,cudnn,flash2",
    ),
    "portable": (f"matmul {LONG} causal=0,1", "bf16", "portable,torch,cudnn"),
}


def main(*names):
    print("| Group | Case | Time, µs | Of ceiling | Best peer | Speed against it |")
    precompile([GROUPS[name] for name in names or GROUPS])
    failed = False
    for name in names or GROUPS:
        ops, dtype, impl = GROUPS[name]
        report, speedups = perfcalc.bench(ops, dtype=dtype, impl=impl, quiet=True), []
        for case, group in groupby(report.rows, lambda r: f"{r['op']} {r['shape']} {r['dtype']}"):
            ours, *peers = (row for row in group)
            timed = [row for row in peers if row["time_s"]]
            if not ours["speedup"]:
                failed = True
                print(f"| {name} | {case} | {ours['status']}: {ours['reason']} |")
                continue
            speedups.append(ours["speedup"])
            print(
                f"| {name} | {op_sizes(case)} | {ours['time_s'] * 1e6:.1f} | "
                f"{ours['fraction_of_ceiling']:.2f} | "
                f"{min(timed, key=lambda row: row['time_s'])['impl']} | {ours['speedup']:.3f} |"
            )
        print(f"| {name} | geometric mean | | | | {statistics.geometric_mean(speedups):.3f} |")
        print(*report.failures, sep="\n", end="", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
