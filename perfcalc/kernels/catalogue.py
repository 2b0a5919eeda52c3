"""Finds the kernel of an op: the file of its name in this folder, or torch's function."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from perfcalc.errors import InputError

if TYPE_CHECKING:
    from perfcalc.kernels.common.kernel import Kernel

SUITE = """
    copy add gelu softmax n=4096,131072 layernorm rmsnorm
    matmul matmul_bias_gelu conv2d attention causal=0,1
"""
"""`bench all` runs these ops. Sizes that are left out shrink to suit the device."""


def load_kernel(op_name: str) -> "Kernel":
    from perfcalc.kernels.torch_only import FUNCTIONS, torch_only_kernel

    if find_spec(module := f"perfcalc.kernels.{op_name}") is None:
        if op_name in FUNCTIONS:
            return torch_only_kernel(op_name)
        raise InputError(
            f"{op_name}: there is no function to run for it; mark yours with "
            "@perfcalc.benchmark(inputs=..., flops=..., bytes=...), and name its file"
        )
    kernel: Kernel = import_module(module).KERNEL
    return kernel
