"""`x[m,k] @ w[n,k].T`."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch.nn import functional

from perfcalc.dtypes import parse_dtype
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.matmul import plain
from perfcalc.kernels.matmul.tiles import decode_config, hopper_config, modelled_config
from perfcalc.workloads.ops.matmul import Gemm


def matmul(
    x: torch.Tensor,
    w: torch.Tensor,
    bias: torch.Tensor | None = None,
    activation: Any = None,
    *,
    tf32: bool = False,
    portable: bool = False,
) -> torch.Tensor:
    """`activation`, a Triton function, comes with `bias`. fp8 gives bf16."""
    x, w, gpu = x.contiguous(), w.contiguous(), toolchain.gpu_of(x.device)
    dtype, sizes = parse_dtype("tf32" if tf32 else x.dtype), Gemm(len(x), *w.shape)
    y = x.new_empty(sizes[:2], dtype=torch.bfloat16 if dtype.name == "fp8" else x.dtype)
    has_tma = gpu.is_hopper and not portable and dtype.name != "fp32" and plain.suits_tma(x, w, y)
    large = hopper_config(gpu, sizes, dtype) if has_tma else None
    if large and large.grid(sizes).outputs > gpu.sms:
        from perfcalc.kernels.matmul import hopper

        hopper.run(x, w, y, bias, activation, large, gpu.sms)
    elif has_tma:  # one wave has no next tile to hide an epilogue behind, and this starts sooner
        config = large or decode_config(sizes, dtype) or modelled_config(gpu, sizes, dtype, True)
        plain.run_persistent(x, w, y, bias, activation, config, gpu)
    else:
        plain.run_portable(
            x, w, y, bias, activation, modelled_config(gpu, sizes, dtype, False), tf32
        )
    return y


def our_matmul(target: Target, **options: Any) -> Function:
    toolchain.need_triton(target.device)
    if target.dtype.name == "fp8" and toolchain.gpu_of(target.device).capability < (8, 9):
        raise toolchain.CannotRunError("this GPU has no fp8")
    return partial(matmul, tf32=target.dtype.name == "tf32", **options)


def library_matmul(target: Target) -> Function:
    """The eager call: cuBLAS, on an NVIDIA GPU."""
    if target.dtype.name == "fp8":
        one = torch.ones((), device=target.device)
        return lambda x, w: torch._scaled_mm(x, w.T, one, one, out_dtype=torch.bfloat16)
    if target.dtype.name == "int8":
        return lambda x, w: torch._int_mm(x, w.T)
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


KERNEL = Kernel(
    reference=lambda _, x, w: x @ w.T,
    contenders={
        OURS: lambda _, target: our_matmul(target),
        PORTABLE: lambda _, target: our_matmul(target, portable=True),
        "torch": lambda _, target: library_matmul(target),
    },
    default_sizes={"m": 4096, "n": 4096, "k": 4096},
    scaled_sizes=("m", "n", "k"),
    dtypes=("bf16", "fp16", "fp32", "tf32", "fp8"),
    typical_output=1.0,
)
