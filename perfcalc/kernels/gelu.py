"""GELU, x·Φ(x), in its tanh and erf forms.

An H100 can issue about 40 instructions per bf16 element before arithmetic, and not memory, sets
the pace. The library `erf` and `tanh` take nearly all of those, so each form is rewritten around
one hardware `exp2`, at no cost in fp32 accuracy.
"""

from __future__ import annotations

import math

import torch
from torch.nn import functional

from perfcalc.kernels.common.elementwise import map_elements
from perfcalc.kernels.common.kernel import OURS, Function, Kernel, Target
from perfcalc.kernels.common.library import library_op, like_first
from perfcalc.kernels.common.toolchain import compiled, jit, need_triton, tl
from perfcalc.workloads.ops.rows import Gelu


@jit
def _tanh_gate(x: tl.tensor) -> tl.tensor:
    # (1 + tanh(u)) / 2 = 1 / (1 + e^(-2u)), with u = sqrt(2/pi) (x + 0.044715 x^3).
    exponent = x * (-2.302208198144325 - 0.1029432395800235 * x * x)  # -2u log2(e)
    return 1 / (1 + tl.exp2(exponent))


@jit
def tanh_form(x: tl.tensor) -> tl.tensor:
    return x * _tanh_gate(x.to(tl.float32))


@jit
def _tanh_gradient(x: tl.tensor, dy: tl.tensor) -> tl.tensor:
    x = x.to(tl.float32)
    gate = _tanh_gate(x)
    return dy * (gate + x * gate * (1 - gate) * (1.5957691216057308 + 0.21406444881780076 * x * x))


@jit
def _normal_cdf(x: tl.tensor) -> tl.tensor:
    # A minimax fit of log2 Φ(-a) on [0, 6]. It keeps falling beyond, and GELU is within 1.2e-7.
    a = tl.abs(x)
    fit = -5.80815987e-07 * a + 1.02193249e-05
    fit = fit * a - 3.77006107e-05
    fit = fit * a - 0.000515562511
    fit = fit * a + 0.00757329193
    fit = fit * a - 0.0528469171
    fit = fit * a - 0.459099729
    fit = fit * a - 1.15111589
    tail = tl.exp2(fit * a - 1)
    return tl.where(x > 0, 1 - tail, tail)


@jit
def erf_form(x: tl.tensor) -> tl.tensor:
    return x * _normal_cdf(x.to(tl.float32))


@jit
def _erf_gradient(x: tl.tensor, dy: tl.tensor) -> tl.tensor:
    x = x.to(tl.float32)
    return dy * (_normal_cdf(x) + x * 0.3989422804014327 * tl.exp2(-0.7213475204444817 * x * x))


def gelu(x: torch.Tensor, form: str = "tanh") -> torch.Tensor:
    return map_elements(erf_form if form == "erf" else tanh_form, x)


def gelu_backward(x: torch.Tensor, dy: torch.Tensor, form: str) -> torch.Tensor:
    return map_elements(_erf_gradient if form == "erf" else _tanh_gradient, x, dy)


_backward_op = library_op(gelu_backward, like_first)
gelu_op = library_op(
    gelu, like_first, lambda inputs, _: inputs, lambda x, form, dy: (_backward_op(x, dy, form),)
)


def formula(x: torch.Tensor, form: str) -> torch.Tensor:
    if form == "erf":
        return 0.5 * x * (1 + torch.erf(x / math.sqrt(2)))
    return 0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def _ours(op: Gelu, target: Target) -> Function:
    need_triton(target.device)
    return lambda x: (gelu_op if op.backward else gelu)(x, op.form)


def _eager(op: Gelu, _: Target) -> Function:
    approximate = "none" if op.form == "erf" else "tanh"
    return lambda x: functional.gelu(x, approximate=approximate)


def _unfused(op: Gelu, _: Target) -> Function:
    form = op.form
    return lambda x: formula(x, form)


def _notes(_: Gelu) -> list[str]:
    x = torch.linspace(-8, 8, 16_001, dtype=torch.float64)
    gap = (formula(x, "tanh") - formula(x, "erf")).abs()
    return [
        f"The tanh form is at most {gap.max():.2e} from the exact erf form, at |x| = "
        f"{x[gap.argmax()].abs():.2f}. Each form is checked against its own formula."
    ]


KERNEL = Kernel(
    reference=lambda op, x: formula(x, op.form),
    contenders={
        OURS: _ours,
        "torch": _eager,
        "compile": lambda op, target: compiled(_unfused(op, target)),
        "unfused": _unfused,
    },
    default_sizes={"n": 2**28},
    scaled_sizes=("n",),
    typical_output=0.5,
    notes=_notes,
)
