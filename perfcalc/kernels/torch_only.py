"""Ops whose reference is torch's own function. Most have no kernel of ours."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional

from perfcalc.kernels.common.kernel import Function, Kernel
from perfcalc.kernels.common.toolchain import compiled
from perfcalc.units import parse_count
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.ops.rows import Reduction
from perfcalc.workloads.readers.words import split_ops


def _rope(x: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor) -> torch.Tensor:
    """Each head's first half is paired with its second, as in Llama."""
    low, high = x.view(len(x), -1, 2, cos.shape[1]).unbind(2)
    cos, sin = cos[:, None], sin[:, None]
    return torch.stack([low * cos - high * sin, high * cos + low * sin], 2).view(x.shape)


def _reducing(function: Function) -> Callable[[Reduction], Function]:
    def build(op: Reduction) -> Function:
        axis = 1 if op.over == "n" else 0
        return lambda x: function(x, axis)

    return build


FUNCTIONS: dict[str, Callable[[Any], Function]] = {
    "mul": lambda _: lambda x, other: x * other,
    "relu": lambda _: lambda x: x.relu(),
    "silu": lambda _: lambda x: functional.silu(x),
    "swiglu": lambda _: lambda gate, up: functional.silu(gate) * up,
    "rope": lambda _: _rope,
    "sum": _reducing(torch.sum),
    "mean": _reducing(torch.mean),
    "max": _reducing(torch.amax),
    "embedding": lambda _: lambda ids, table: functional.embedding(ids, table),
    "cross_entropy": lambda _: lambda x, y: functional.cross_entropy(x, y, reduction="none"),
}


def torch_only_kernel(name: str) -> Kernel:
    build, ((_, example),) = FUNCTIONS[name], split_ops(OPS[name].example)
    sizes = {key: parse_count(value, key) for key, (value,) in example.items()}
    return Kernel(
        reference=lambda op, *inputs: build(op)(*inputs),
        contenders={"torch": lambda op, _: build(op), "compile": lambda op, _: compiled(build(op))},
        default_sizes=sizes,
        scaled_sizes=tuple(key for key in sizes if key != "n" or len(sizes) == 1),
        split_inputs=(),
        typical_output=1.0,
    )
