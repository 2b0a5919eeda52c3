"""`gelu(x @ w.T + bias)` in one kernel: the result never makes the trip to memory and back."""

from __future__ import annotations

from functools import partial

import torch
from torch.nn import functional

from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target, declared_inputs
from perfcalc.kernels.common.toolchain import CannotRunError, compiled, jit, tl
from perfcalc.kernels.gelu import formula, tanh_form
from perfcalc.kernels.matmul import need_plain, our_matmul
from perfcalc.workloads.ops.matmul import MatmulBiasGelu


@jit
def hardware_tanh_form(x: tl.tensor) -> tl.tensor:
    """The hardware's tanh is one special-function op in place of two, and is good to 2^-11."""
    inner = x * (0.7978845608028654 + 0.035677408136300125 * x * x)
    tanh = tl.inline_asm_elementwise(
        "tanh.approx.f32 $0, $1;", "=f,f", [inner], tl.float32, True, 1
    )
    half = 0.5 * x
    return half * tanh + half


def activation_for(target: Target) -> object:
    has_tanh = (
        toolchain.gpu_of(target.device).capability >= (8, 0) and not toolchain.is_interpreting
    )
    return hardware_tanh_form if has_tanh else tanh_form


def _ours(op: MatmulBiasGelu, target: Target, portable: bool = False) -> Function:
    need_plain(op, target)
    return our_matmul(target, activation=activation_for(target), portable=portable)


def _unfused(x: torch.Tensor, w: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return functional.gelu(functional.linear(x, w, bias), approximate="tanh")


def _cublaslt(op: MatmulBiasGelu, target: Target) -> Function:
    if target.device.type != "cuda":
        raise CannotRunError("cuBLASLt needs an NVIDIA GPU")
    if op.backward:
        raise CannotRunError("it has no backward pass")
    return lambda x, w, bias: torch._addmm_activation(bias, x, w.T, use_gelu=True)


def _inputs(op: MatmulBiasGelu, target: Target) -> tuple[torch.Tensor, ...]:
    # Scaled so that sums fall where GELU bends, as in a real layer.
    if op.out not in (None, target.dtype):
        raise CannotRunError("no contender writes another type")
    x, w, bias = declared_inputs(op, target)
    return x, w * op.k**-0.5, bias


KERNEL = Kernel(
    inputs=_inputs,
    reference=lambda _, x, w, bias: formula(x @ w.T + bias, "tanh"),
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "cublaslt": _cublaslt,
        "compile": lambda *_: compiled(_unfused),
        "unfused": lambda *_: _unfused,
    },
    default_sizes={"m": 8192, "n": 3072, "k": 768},
    scaled_sizes=("m", "n"),
    dtypes=("bf16", "fp16"),
    typical_output=0.5,
)
