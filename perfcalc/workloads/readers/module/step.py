"""What one step of a module is. A dry run and a measured run both take it from here."""

from collections.abc import Mapping
from contextlib import nullcontext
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


def loss_of(output: Any) -> Tensor:
    loss = output.get("loss") if isinstance(output, Mapping) else getattr(output, "loss", None)
    if not isinstance(loss, Tensor):
        fields = vars(output) if hasattr(output, "__dataclass_fields__") else output
        tensors = (x for x in tree_leaves(fields) if isinstance(x, Tensor) and x.requires_grad)
        loss = next(tensors, None)
    if loss is None or not loss.requires_grad:
        raise InputError("--train: no output of the module has a gradient; are its weights frozen?")
    return loss.mean() if loss.dim() else loss
