"""The ops that `bench` can run. A new one is a file in this folder and its name here."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perfcalc.kernels.kernel import Kernel

RUNNABLE_OPS = ("gelu", "matmul")


def load_kernel(op_name: str) -> "Kernel":
    kernel: Kernel = import_module(f"perfcalc.kernels.{op_name}").KERNEL
    return kernel
