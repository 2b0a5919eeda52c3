"""`x[m,k] @ w[n,k].T`."""

from __future__ import annotations

import torch
from torch.nn import functional

from perfcalc.kernels.kernel import Function, Kernel, Target
from perfcalc.workloads.ops import Matmul


def library_matmul(target: Target) -> Function:
    """The eager call: cuBLAS, on an NVIDIA GPU."""
    if target.dtype.name == "fp8":
        one = torch.ones((), device=target.device)
        return lambda x, w: torch._scaled_mm(x, w.T, one, one, out_dtype=torch.bfloat16)
    if target.torch_dtype != torch.float32:
        return functional.linear
    precision = "high" if target.dtype.name == "tf32" else "highest"

    def linear(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
        before = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision(precision)
        try:
            return functional.linear(x, w)
        finally:
            torch.set_float32_matmul_precision(before)

    return linear


def _inputs(op: Matmul, target: Target) -> tuple[torch.Tensor, ...]:
    return target.random(op.m, op.k), target.random(op.n, op.k)


KERNEL = Kernel(
    inputs=_inputs,
    reference=lambda _, x, w: x @ w.T,
    contenders={"torch": lambda _, target: library_matmul(target)},
    default_sizes={"m": 4096, "n": 4096, "k": 4096},
    scaled_sizes=("m", "n", "k"),
    dtypes=("bf16", "fp16", "fp32", "tf32", "fp8"),
    typical_output=1.0,
)
