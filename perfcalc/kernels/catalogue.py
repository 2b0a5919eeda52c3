"""Finds the kernel of an op: the file of its name in this folder."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perfcalc.kernels.common.kernel import Kernel

SUITE = """
    copy add gelu softmax n=4096,131072 layernorm rmsnorm
    matmul matmul_bias_gelu conv2d attention causal=0,1
"""
"""What `bench all` runs. Sizes that are left out shrink to suit the device."""


def load_kernel(op_name: str) -> "Kernel":
    kernel: Kernel = import_module(f"perfcalc.kernels.{op_name}").KERNEL
    return kernel
