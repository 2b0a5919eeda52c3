"""A matmul is `x[m,k] @ w[n,k].T`. A model chooses among our kernels for it."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch.nn import functional

from perfcalc.dtypes import DType, parse_dtype
from perfcalc.kernels.common import cuda_cpp, toolchain
from perfcalc.kernels.common.elementwise import unchanged
from perfcalc.kernels.common.kernel import (
    FORWARD_ONLY,
    OURS,
    PORTABLE,
    Function,
    Kernel,
    Target,
    declared_inputs,
    if_installed,
    torch_dtype_of,
)
from perfcalc.kernels.common.library import library_op
from perfcalc.kernels.matmul import clustered, plain, swapped
from perfcalc.kernels.matmul.tiles import modelled_config
from perfcalc.models.tile.cluster_tiles import ClusterTile
from perfcalc.models.tile.hopper_choice import Choice, SwappedConfig, fastest_on_hopper
from perfcalc.workloads.ops.matmul import Gemm, Matmul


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
    bias = bias if bias is None else bias.contiguous()
    dtype, sizes = parse_dtype("tf32" if tf32 else x.dtype), Gemm(len(x), *w.shape)
    y = x.new_empty(sizes[:2], dtype=torch.bfloat16 if dtype.name == "fp8" else x.dtype)
    has_tma = gpu.is_hopper and not portable and dtype.name != "fp32" and plain.suits_tma(x, w, y)
    if not has_tma:
        usual = modelled_config(gpu, sizes, dtype, False)
        plain.run_portable(x, w, y, bias, activation, usual, tf32)
        return y
    is_plain = bias is None or (activation is unchanged and bias.dtype == y.dtype)
    may_cluster = is_plain and x.dtype in cuda_cpp.PTX_TYPES and cuda_cpp.can_run(x, gpu)
    config, _ = fastest_on_hopper(gpu.sms, sizes, dtype, may_cluster) or (None, None)
    if config is None:
        plain.run_persistent(
            x, w, y, bias, activation, modelled_config(gpu, sizes, dtype, True), gpu
        )
    else:
        run_on_hopper(x, w, y, bias, activation, config, gpu)
    return y


def run_on_hopper(
    x: torch.Tensor,
    w: torch.Tensor,
    y: torch.Tensor,
    bias: torch.Tensor | None,
    activation: Any,
    config: Choice,
    gpu: toolchain.GpuLimits,
) -> None:
    if isinstance(config, ClusterTile):
        clustered.run(x, w, y, bias, config)
    elif isinstance(config, SwappedConfig):
        swapped.run(x, w, y, bias, activation, config, gpu)
    else:
        from perfcalc.kernels.matmul import hopper

        hopper.run(x, w, y, bias, activation, config, gpu.sms)


def linear(x: torch.Tensor, w: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    return matmul(x, w) if bias is None else matmul(x, w, bias, unchanged)


matmul_op = library_op(
    linear,
    lambda x, w, _: x.new_empty((x.shape[0], w.shape[0])),
    lambda inputs, _: inputs,
    lambda x, w, bias, dy: (dy @ w, dy.T @ x, None if bias is None else dy.sum(0)),
)


def our_matmul(target: Target, **options: Any) -> Function:
    toolchain.need_dot(target.device, target.dtype)
    return partial(matmul, tf32=target.dtype.name == "tf32", **options)


def library_matmul(target: Target, out: DType | None = None) -> Function:
    """Gives torch's eager matmul, which is cuBLAS on an NVIDIA GPU."""
    written = torch_dtype_of(out or target.dtype.product)
    if target.dtype.name == "fp8":
        one = torch.ones((), device=target.device)
        return lambda x, w, bias=None: torch._scaled_mm(x, w.T, one, one, bias, out_dtype=written)
    if target.dtype.name == "int8":
        return lambda x, w: torch._int_mm(x, w.T)
    widens = written.itemsize > target.torch_dtype.itemsize

    def product(x: torch.Tensor, w: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        if widens and x.is_cuda and written == torch.float32:
            y: torch.Tensor = (torch.mm if x.ndim == 2 else torch.bmm)(x, w.mT, out_dtype=written)
            return y if bias is None else y + bias
        if x.ndim == 2:
            return functional.linear(x, w, bias).to(written)
        return (torch.bmm(x, w.mT) if bias is None else torch.baddbmm(bias, x, w.mT)).to(written)

    return product


def library_contender(op: Matmul, target: Target) -> Function:
    return library_matmul(target, op.out)


def need_plain(op: Matmul, target: Target) -> None:
    if op.backward:
        raise toolchain.CannotRunError(FORWARD_ONLY)
    if op.layout != "nt" or op.out not in (None, target.dtype.product):
        raise toolchain.CannotRunError("ours takes the usual layout and output type")


def _ours(op: Matmul, target: Target, portable: bool = False) -> Function:
    need_plain(op, target)
    return our_matmul(target, portable=portable, activation=unchanged if op.bias else None)


def _deep_gemm(op: Matmul, target: Target) -> Function:
    if target.dtype.name != "bf16" or op.bias or op.backward or op.out or op.layout != "nt":
        raise toolchain.CannotRunError("it is set up for a plain forward product in bf16")
    deep_gemm = toolchain.import_for_cuda("deep_gemm", target.device)

    def product(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
        y = x.new_empty((len(x), len(w)))
        deep_gemm.bf16_gemm_nt(x, w, y, compiled_dims="nk")
        return y

    return product


def multiply(_: Matmul, x: torch.Tensor, w: torch.Tensor, *bias: torch.Tensor) -> torch.Tensor:
    return sum(bias, x @ w.mT)


def operands(op: Matmul, target: Target) -> tuple[torch.Tensor, ...]:
    x, w, *bias = declared_inputs(op, target)
    if op.out and op.out.bits < 16:  # so that the sums stay within a narrow type's range
        w = (w.float() * min(1, 8 * op.k**-0.5)).to(w.dtype)
    return x, w, *bias


KERNEL = Kernel(
    inputs=operands,
    reference=multiply,
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "torch": library_contender,
        **if_installed("deep_gemm", deepgemm=_deep_gemm),
    },
    default_sizes={"m": 4096, "n": 4096, "k": 4096},
    scaled_sizes=("m", "n", "k"),
    dtypes=("bf16", "fp16", "fp32", "tf32", "fp8"),
    typical_output=1.0,
)
