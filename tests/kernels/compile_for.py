"""Compiles each kernel for a GPU that is not there, and prints what it uses as JSON.

Run as `python compile_for.py 90`, in a process of its own: interpreted kernels cannot be compiled.
"""

import json
import re
import subprocess
import sys
import tempfile

import torch
import triton
from triton.backends.compiler import GPUTarget

from perfcalc.kernels import copy, gelu


class AbsentGpu:
    def get_current_target(self):
        return GPUTarget("cuda", int(sys.argv[1]), 32)

    def get_current_device(self):
        return 0

    def get_current_stream(self, _):
        return 0


def describe(kernel):
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        cubin.write(kernel.asm["cubin"])
        cubin.flush()
        command = [triton.knobs.nvidia.cuobjdump.path, "-res-usage", cubin.name]
        usage = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {
        "smem_bytes": kernel.metadata.shared,
        "spilled_bytes": int(re.search(r"STACK:(\d+)", usage)[1]),
        "instructions": sorted(
            set(re.findall(r"^\s*(?:@\S+ )?([a-z][\w.:]+) ", kernel.asm["ptx"], re.M))
        ),
    }


def launches():
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        x = torch.empty(4097, dtype=dtype)
        yield f"copy {dtype}", lambda x=x: copy.copy(x)
        for form in ("tanh", "erf"):
            yield f"gelu {form} {dtype}", lambda x=x, form=form: gelu.gelu(x, form)


def main():
    triton.runtime.driver.set_active(AbsentGpu())
    compiled = []
    real_run = triton.JITFunction.run
    triton.JITFunction.run = lambda self, *arguments, **options: compiled.append(
        real_run(self, *arguments, **options | {"warmup": True})
    )
    found = {}
    for name, launch in launches():
        compiled.clear()
        launch()
        found[name] = describe(compiled[0])
    print(json.dumps(found))


if __name__ == "__main__":
    main()
