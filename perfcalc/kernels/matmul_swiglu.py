"""`silu(x @ gate.T) * (x @ up.T)` in one kernel: the two products need not go to memory."""

from __future__ import annotations

from functools import partial

import torch
from torch.nn import functional

from perfcalc.dtypes import parse_dtype
from perfcalc.kernels import swiglu
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target, declared_inputs
from perfcalc.kernels.common.library import library_op
from perfcalc.kernels.common.toolchain import compiled
from perfcalc.kernels.matmul import matmul
from perfcalc.kernels.matmul.plain import suits_tma
from perfcalc.models.tile.hopper_choice import gated_config
from perfcalc.workloads.ops.matmul import Gemm, MatmulSwiGlu


def _gated(
    x: torch.Tensor, gate: torch.Tensor, up: torch.Tensor, keeps_sums: bool, portable: bool = False
) -> list[torch.Tensor]:
    """Gives the result, and then the two products if they are to be kept."""
    x, gate, up, gpu = (
        x.contiguous(),
        gate.contiguous(),
        up.contiguous(),
        toolchain.gpu_of(x.device),
    )
    config = gated_config(gpu.sms, Gemm(len(x), 2 * len(gate), x.shape[1]), parse_dtype(x.dtype))
    if config and gpu.is_hopper and not portable and suits_tma(x, gate, up) and len(up) % 8 == 0:
        from perfcalc.kernels.matmul import hopper

        y, *kept = (x.new_empty((len(x), len(up))) for _ in range(1 + 2 * keeps_sums))
        hopper.run(x, gate, y, None, swiglu.gated, config, gpu.sms, up, tuple(kept))
        return [y, *kept]
    sums = [matmul(x, w, portable=portable) for w in (gate, up)]
    return [swiglu.swiglu(*sums), *sums[: 2 * keeps_sums]]


def matmul_swiglu(x: torch.Tensor, gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    return _gated(x, gate, up, False)[0]


def matmul_swiglu_with_sums(
    x: torch.Tensor, gate: torch.Tensor, up: torch.Tensor, down: torch.Tensor | None
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """With `down` this is a whole gated MLP, whose backward pass works out the SwiGLU again."""
    y, gate_sums, up_sums = _gated(x, gate, up, True)
    return y if down is None else functional.linear(y, down), gate_sums, up_sums


def _gradients(
    x: torch.Tensor,
    gate: torch.Tensor,
    up: torch.Tensor,
    down: torch.Tensor | None,
    gate_sums: torch.Tensor,
    up_sums: torch.Tensor,
    dy: torch.Tensor,
) -> tuple[torch.Tensor | None, ...]:
    ddown = None
    if down is None:
        dgate, dup = swiglu.backward_op(gate_sums, up_sums, dy)
    else:
        dgate, dup, hidden = swiglu.backward_with_result_op(gate_sums, up_sums, dy @ down)
        ddown = dy.T @ hidden
    return torch.addmm(dgate @ gate, dup, up), dgate.T @ x, dup.T @ x, ddown


def _result_like(x: torch.Tensor, w: torch.Tensor, *_: object) -> torch.Tensor:
    return x.new_empty((x.shape[0], w.shape[0]))


forward_op = library_op(matmul_swiglu, _result_like)
trainable_op = library_op(
    matmul_swiglu_with_sums,
    lambda x, gate, up, down: tuple(
        _result_like(x, w) for w in (up if down is None else down, gate, up)
    ),
    lambda inputs, outputs: (*inputs, *outputs[1:]),
    _gradients,
)


def _ours(_: MatmulSwiGlu, target: Target, portable: bool = False) -> Function:
    toolchain.need_dot(target.device, target.dtype)
    return lambda x, w: _gated(x, w[: len(w) // 2], w[len(w) // 2 :], False, portable)[0]


def _activated(sums: torch.Tensor) -> torch.Tensor:
    gate, up = sums.chunk(2, 1)
    return functional.silu(gate) * up


def _unfused(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
    return _activated(functional.linear(x, w))


def _inputs(op: MatmulSwiGlu, target: Target) -> tuple[torch.Tensor, ...]:
    """The weights are scaled so that sums fall where SiLU bends, as in a real layer."""
    x, w = declared_inputs(op, target)
    return x, w * op.k**-0.5


KERNEL = Kernel(
    inputs=_inputs,
    reference=lambda _, x, w: _unfused(x, w),
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "torch": lambda *_: _unfused,
        "compile": lambda *_: compiled(_unfused),
    },
    default_sizes={"m": 8192, "n": 8192, "k": 2048},
    scaled_sizes=("m", "n", "k"),
    dtypes=("bf16", "fp16"),
    typical_output=0.5,
)
