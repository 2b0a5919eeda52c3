"""Runs each of our kernels once under compute-sanitizer: `python -m benchmarks.sanitize`.

The sizes are awkward ones, which reach the kernels' edges. It needs a GPU and the CUDA toolkit.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

HEADS = "attention heads=4 kv_heads=2"
RUNS = (
    "bf16 copy n=4099 add n=4099 gelu n=4099 swiglu m=3 n=1027 cross_entropy m=5 n=1027,50257",
    "bf16 softmax m=5 n=1027,50257 layernorm m=5 n=1027,50257 rmsnorm m=5 n=1027,32768",
    "bf16 matmul m=3,77,1363 n=1032,4104 k=4104",
    "fp8 matmul m=3,77,1363 n=1040 k=4112",
    "bf16 matmul_bias_gelu m=1283 n=2056 k=328 matmul_swiglu m=1283 n=2056 k=328",
    "bf16 quantized_linear m=1,13,70,300 n=1028,9220 k=4104 weight_dtype=int4",
    "bf16 linear_cross_entropy m=1100 n=5003 k=256 gradient=1",
    f"bf16 {HEADS} batch=2 q_len=1,1501 kv_len=1501 head_dim=128 causal=1",
    f"bf16 {HEADS} batch=5 q_len=701 head_dim=64,128 causal=1 ragged=1",
    f"bf16 {HEADS} batch=5 q_len=1,70 kv_len=3001 head_dim=128 causal=1 page=16",
    f"bf16 {HEADS} batch=3,40 q_len=1 kv_len=777 head_dim=64,128 page=64 ragged=1",
    f"fp8 {HEADS} batch=2 q_len=1501 head_dim=128 causal=0,1",
    "bf16 conv2d n=3 c=128 h=14 k=136 r=3 padding=1 stride=1,2",
    f"bf16 {HEADS} q_len=701 head_dim=128 causal=1 backward=1 layernorm m=5 n=1027 backward=1",
)


def run(text):
    import torch

    from perfcalc.dtypes import DTYPES
    from perfcalc.kernels.catalogue import load_kernel
    from perfcalc.kernels.common.kernel import OURS, Target
    from perfcalc.workloads.readers.words import parse_ops

    dtype, ops = text.split(" ", 1)
    target = Target(DTYPES[dtype], torch.device("cuda"))
    for op in parse_ops(ops):
        inputs = (kernel := load_kernel(op.name)).inputs(op, target)
        for x in inputs:
            x.requires_grad_(op.is_backward and x.is_floating_point())
        result = kernel.contenders[OURS](op, target)(*inputs)
        if op.is_backward:
            result.backward(torch.ones_like(result))
        torch.cuda.synchronize()


def passes(text):
    # With no cache, each tensor is an allocation of its own, whose end the sanitizer knows.
    environment = os.environ | {"PYTORCH_NO_CUDA_MEMORY_CACHING": "1"}
    command = ["compute-sanitizer", "--error-exitcode=1", sys.executable, "-m", __spec__.name, text]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    print(text, done.stdout[-1500:] + done.stderr[-1500:], sep="\n", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    if sys.argv[1:]:
        run(sys.argv[1])
    else:
        with ThreadPoolExecutor() as pool:
            sys.exit(not all(list(pool.map(passes, RUNS))))
