"""What one step of a module is. A dry run and a measured run both take it from here."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import reduce
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

from perfcalc.errors import InputError

Inputs = tuple[Any, ...] | dict[str, Any]
Built = tuple[nn.Module, Inputs]


class Mode(NamedTuple):
    train: bool = False
    autocast: torch.dtype | None = None
    compile: bool = False
    cuda_graph: bool = False
    optimizer: str = "adamw"
    is_checkpointed: bool = False
    """The dry run checkpoints each block, to find what that would free."""
    is_narrowed: bool = False
    """The dry run turns the weights and the inputs into bf16, for the same purpose."""


def is_compiled(module: nn.Module) -> bool:
    return hasattr(module, "_orig_mod") or module._compiled_call_impl is not None


def checked(built: object, where: str) -> Built:
    """Returns a module and its inputs. Those may be a tensor, a list or a mapping too."""
    module, inputs = built if isinstance(built, tuple | list) and len(built) == 2 else (built, None)
    if isinstance(module, nn.Module):
        if isinstance(inputs, Mapping):
            return module, dict(inputs)
        if isinstance(inputs, Tensor | tuple | list):
            return module, (inputs,) if isinstance(inputs, Tensor) else tuple(inputs)
    raise InputError(
        f"{where}: expected an nn.Module and its inputs, as a tuple or a dict; got "
        f"{type(module).__name__} and {type(inputs).__name__}"
    )


def leading_size(inputs: Inputs) -> int | None:
    """The first tensor's first axis is taken to be the batch."""
    return next((len(x) for x in tree_leaves(inputs) if isinstance(x, Tensor) and x.dim()), None)


def forward(module: nn.Module, inputs: Inputs, mode: Mode) -> Any:
    with torch.autocast("cuda", mode.autocast) if mode.autocast else nullcontext():
        return module(**inputs) if isinstance(inputs, dict) else module(*inputs)


def outputs_of(output: Any) -> list[Tensor]:
    """Returns the output's `loss`, or else its tensors that have gradients, in objects too."""
    loss = output.get("loss") if isinstance(output, Mapping) else getattr(output, "loss", None)
    leaves = [loss] if isinstance(loss, Tensor) else tree_leaves(output)
    opened = (x if isinstance(x, Tensor) else getattr(x, "__dict__", None) for x in leaves)
    found = [x for x in tree_leaves([*opened]) if isinstance(x, Tensor) and x.requires_grad]
    if not found:
        raise InputError(
            "--train: no output of the module has a gradient; return its loss or its predictions, "
            "and check that its weights are not all frozen"
        )
    return [*dict.fromkeys(found)]


def last_outputs(outputs: list[Tensor]) -> list[int]:
    """Returns the places of the outputs that no other is made from, as a loss is from logits."""
    waiting, edges = [x.grad_fn for x in outputs if x.grad_fn and outputs[1:]], set[object]()
    while waiting:
        new = {edge for edge in waiting.pop().next_functions if edge not in edges}
        edges |= new
        waiting += [node for node, _ in new if node]
    return [i for i, x in enumerate(outputs) if (x.grad_fn, x.output_nr) not in edges]


def loss_of(outputs: Iterable[Tensor]) -> Tensor:
    real = (x.abs() if x.is_complex() else x for x in outputs)
    return reduce(torch.add, (x.mean() if x.dim() else x for x in real))
