"""SwiGLU, `silu(gate) * up`, and its gradients."""

from __future__ import annotations

from dataclasses import replace

import torch

from perfcalc.kernels.common.elementwise import map_elements, map_to_several
from perfcalc.kernels.common.kernel import OURS, ours
from perfcalc.kernels.common.library import library_op, like_first
from perfcalc.kernels.common.toolchain import jit, tl
from perfcalc.kernels.torch_only import torch_only_kernel


@jit
def _sigmoid(x: tl.tensor) -> tl.tensor:
    return 1 / (1 + tl.exp2(-1.4426950408889634 * x))


@jit
def gated(gate: tl.tensor, up: tl.tensor) -> tl.tensor:
    gate = gate.to(tl.float32)
    return gate * _sigmoid(gate) * up


@jit
def _gradients(gate: tl.tensor, up: tl.tensor, dy: tl.tensor) -> "tuple[tl.tensor, ...]":
    gate = gate.to(tl.float32)
    sigmoid = _sigmoid(gate)
    passed = dy * sigmoid
    return passed * up * (1 + gate * (1 - sigmoid)), passed * gate


@jit
def _gradients_and_result(gate: tl.tensor, up: tl.tensor, dy: tl.tensor) -> "tuple[tl.tensor, ...]":
    dgate, dup = _gradients(gate, up, dy)
    return dgate, dup, gated(gate, up)


def swiglu(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    return map_elements(gated, gate, up)


def swiglu_backward(
    gate: torch.Tensor, up: torch.Tensor, dy: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    dgate, dup = map_to_several(_gradients, (gate, up, dy), 2)
    return dgate, dup


def swiglu_backward_with_result(
    gate: torch.Tensor, up: torch.Tensor, dy: torch.Tensor
) -> list[torch.Tensor]:
    """The result comes after the two gradients, so that the forward pass need not keep it."""
    return list(map_to_several(_gradients_and_result, (gate, up, dy), 3))


backward_with_result_op = library_op(
    swiglu_backward_with_result, lambda *inputs: list(map(like_first, inputs))
)
backward_op = library_op(swiglu_backward, lambda gate, up, _: (like_first(gate), like_first(up)))
swiglu_op = library_op(swiglu, like_first, lambda inputs, _: inputs, backward_op)

_TORCHS = torch_only_kernel("swiglu")
KERNEL = replace(
    _TORCHS, contenders={OURS: ours(swiglu, swiglu_op), **_TORCHS.contenders}, split_inputs=(0, 1)
)
