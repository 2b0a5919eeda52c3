"""Compiles each kernel for a GPU that is not there, and prints what it uses as JSON.

Run as `python compile_for.py '{"90": ["bf16 gelu n=4097"]}'`, in a process of its own. An empty
list of cases stands for all of them.
"""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import suppress

import torch
import triton
from triton.backends.compiler import GPUTarget

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import Target
from perfcalc.workloads.readers.words import parse_ops

GPUS = {
    70: toolchain.GpuLimits("Tesla V100-SXM2-16GB", (7, 0), 80, 96 * 1024),
    75: toolchain.GpuLimits("Tesla T4", (7, 5), 40, 64 * 1024, 32),
    80: toolchain.GpuLimits("NVIDIA A100-SXM4-80GB", (8, 0), 108, 163 * 1024),
    89: toolchain.GpuLimits("NVIDIA GeForce RTX 4090", (8, 9), 128, 99 * 1024),
    90: toolchain.GpuLimits("NVIDIA H100 80GB HBM3", (9, 0), 132, 227 * 1024, 64, 50 * 2**20),
    100: toolchain.GpuLimits("NVIDIA B200", (10, 0), 148, 227 * 1024, 64, 126 * 2**20),
    120: toolchain.GpuLimits("NVIDIA GeForce RTX 5090", (12, 0), 170, 99 * 1024, 48, 96 * 2**20),
    942: toolchain.GpuLimits("AMD Instinct MI300X", (0, 0), 304, 2**16, 32, 2**22, 64, "gfx942"),
}
CASES = [
    *(f"{dtype} gelu n=4097 form={form}" for dtype in ("bf16", "fp32") for form in ("tanh", "erf")),
    "bf16 add n=4097",
    *(
        f"bf16 {op} m=4 n={n}"
        for op in ("softmax", "layernorm", "rmsnorm")
        for n in (768, 32768, 131072)
    ),
    *(f"{dtype} matmul m=4096 n=4096 k=4096" for dtype in ("bf16", "tf32", "fp32", "fp8")),
    "bf16 matmul m=1500 n=6144 k=4096",
    "bf16 matmul m=600 n=1024 k=1024",
    "bf16 matmul m=4096 n=4096 k=4096 portable",
    "fp16 matmul m=1 n=4096 k=4096",
    "bf16 matmul_bias_gelu m=8192 n=3072 k=768",
    "bf16 attention heads=2 q_len=1024 head_dim=128 causal=1",
    "fp16 attention heads=2 q_len=1024 head_dim=64",
    "bf16 attention heads=8 kv_heads=2 q_len=1 kv_len=999 head_dim=128",
    "bf16 attention heads=64 q_len=1024 head_dim=256 window=300",
    "bf16 conv2d n=16 c=128 h=28 k=128 r=3 padding=1",
    "bf16 conv2d n=64 c=128 h=28 k=256 r=3 stride=2",
    "bf16 matmul m=1363 n=8192 k=8192",
    "bf16 matmul_swiglu m=2048 n=4096 k=1024",
    "fp8 attention heads=2 q_len=1001 head_dim=128 causal=1",
    "bf16 attention batch=4 heads=2 q_len=1024 head_dim=128 causal=1 ragged=1",
    "bf16 attention heads=8 kv_heads=2 q_len=1 kv_len=999 head_dim=128 page=16",
    *(f"bf16 quantized_linear m={m} n=512 k=512 weight_dtype=int4" for m in (1, 64, 128)),
    "bf16 swiglu m=4 n=1024 backward=1",
    "bf16 layernorm m=4 n=1027 backward=1",
    "bf16 cross_entropy m=4 n=50257 backward=1",
    "bf16 attention heads=2 q_len=1024 head_dim=128 causal=1 backward=1",
]


class AbsentGpu:
    def __init__(self, target):
        self.target = target

    def get_current_target(self):
        gpu = GPUS[self.target]
        backend = "hip" if gpu.amd_target else "cuda"
        return GPUTarget(backend, gpu.amd_target or self.target, gpu.warp_size)

    def get_current_device(self):
        return self.target  # Triton keeps its compiled kernels by device

    def get_current_stream(self, _):
        return 0


def main_loops(sass):
    """Yields the instructions of each innermost loop that multiplies matrices."""
    code = {int(at, 16): text for at, text in re.findall(r"/\*([0-9a-f]{4,})\*/\s+(.*?);", sass)}
    jumps = ((re.search(r"^@.*BRA.* (0x\w+)", text), end) for end, text in code.items())
    bodies = {
        (start, end): " ".join(text for at, text in code.items() if start <= at <= end)
        for start, end in ((int(jump[1], 16), end) for jump, end in jumps if jump)
    }
    loops = [span for span, body in bodies.items() if "GMMA" in body and "EXIT" not in body]
    for loop in loops:
        if not any(loop[0] <= other[0] and other[1] <= loop[1] for other in set(loops) - {loop}):
            yield bodies[loop]


def describe(kernel):
    if assembly := kernel.asm.get("amdgcn"):
        return {
            "smem_bytes": kernel.metadata.shared,
            "spilled_bytes": int(re.search(r"ScratchSize: (\d+)", assembly)[1]),
            "instructions": sorted(set(re.findall(r"^\s+([a-z]\w+) ", assembly, re.M))),
        }
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        cubin.write(kernel.asm["cubin"])
        cubin.flush()
        command = [triton.knobs.nvidia.cuobjdump.path, "-res-usage", cubin.name]
        usage = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        sass = ""
        if "wgmma" in kernel.asm["ptx"]:
            command[1] = "-sass"
            sass = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {
        # When the assembler cannot keep matrix instructions asynchronous, it waits after each.
        "serialized": 0 < sass.count("GMMA.") <= sass.count("WARPGROUP.DEPBAR"),
        "local_loads_by_loop": [loop.count("LDL") for loop in main_loops(sass)],
        "registers": int(re.search(r"REG:(\d+)", usage)[1]),
        "smem_bytes": kernel.metadata.shared,
        "spilled_bytes": int(re.search(r"STACK:(\d+)", usage)[1]),
        "instructions": sorted(
            set(re.findall(r"^\s*(?:@\S+ )?([a-z][\w.:]+) ", kernel.asm["ptx"], re.M))
        ),
    }


class Unfilled(Target):
    def random(self, *shape):
        return torch.empty(shape, dtype=self.torch_dtype)


def only_compile(target, launch=triton.JITFunction.run):
    """From now on a launch only compiles. Gives the list that the kernels are added to."""
    triton.runtime.driver.set_active(AbsentGpu(target))
    toolchain.gpu_of, toolchain._why_no_triton = (lambda _: GPUS[target]), (lambda _: None)
    compiled = []

    def run(self, *arguments, **options):
        compiled.append(launch(self, *arguments, **options | {"warmup": True}))
        return compiled[-1]

    triton.JITFunction.run = run
    return compiled


def described(target, cases):
    gpu, compiled, found = GPUS[target], only_compile(target), {}
    for case in cases or CASES:
        dtype, text = case.removesuffix(" portable").split(" ", 1)
        contender = "portable" if case.endswith("portable") else "triton"
        (op,), where = parse_ops(text), Unfilled(DTYPES[dtype], torch.device("cpu"))
        kernel = load_kernel(op.name)
        with suppress(toolchain.CannotRunError):
            first, inputs = len(compiled), kernel.inputs(op, where)
            for x in inputs:
                x.requires_grad_(op.is_backward and x.is_floating_point())
            result = kernel.contenders[contender](op, where)(*inputs)
            if op.is_backward:
                first = len(compiled)
                result.backward(torch.empty_like(result))
            own = compiled[first:]
            found[case] = describe(max(own, key=lambda each: len(each.asm["llir"]))) | {
                "limit_bytes": gpu.smem_per_block,
                "smem_bytes": max(each.metadata.shared for each in own),
                "threads": max(each.metadata.num_warps for each in own) * gpu.warp_size,
                "fuses": all(each.metadata.enable_fp_fusion for each in own),
            }
    return found


if __name__ == "__main__":
    wanted = json.loads(sys.argv[1])
    print(json.dumps({target: described(int(target), cases) for target, cases in wanted.items()}))
