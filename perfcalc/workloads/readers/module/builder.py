"""Turns a module, a function, `FILE.py:NAME` or a config into a builder for each size."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from perfcalc.errors import InputError, quoted, suggest
from perfcalc.workloads.readers.module.moving import moved_inputs
from perfcalc.workloads.readers.module.pretrained import config_function, names_a_config
from perfcalc.workloads.readers.module.step import Built, checked, leading_size
from perfcalc.workloads.readers.python_file import (
    FILE_AND_NAME,
    import_file,
    parameters_of,
    typed_sizes,
)
from perfcalc.workloads.readers.words import combinations, split_ops

_BATCH = re.compile(r"(micro_?)?batch(_?size)?|bsz?|b", re.IGNORECASE)
_MOST_RUNS = 256


@dataclass(frozen=True)
class ModuleBuilder:
    name: str
    function: Callable[..., object]
    sizes: dict[str, Any] = field(default_factory=dict)
    typed: tuple[str, ...] = ()
    is_lent: bool = False
    """A lent module is the caller's own, and not made afresh."""
    has_made_up_inputs: bool = False
    """A model that is built from its config gets inputs that perfcalc chooses."""
    resized_to: int | None = None
    """The inputs are given this many rows, if the function has no argument for the batch."""

    @property
    def label(self) -> str:
        """The label has only the sizes that were typed."""
        return _as_typed(
            {key: size for key, size in self.sizes.items() if key.lower() in self.typed}
        )

    @property
    def all_sizes(self) -> str:
        return _as_typed(self.sizes)

    @property
    def batch_key(self) -> str | None:
        return next(
            (k for k, v in self.sizes.items() if _BATCH.fullmatch(k) and type(v) is int), None
        )

    def with_batch(self, batch: int) -> "ModuleBuilder":
        if key := self.batch_key:
            return replace(self, sizes=self.sizes | {key: batch})
        return replace(self, resized_to=batch)

    def build(self) -> Built:
        module, inputs = checked(self.function(**self.sizes), self.name)
        if self.resized_to and (rows := leading_size(inputs)):
            return module, moved_inputs(inputs, partial(_resized, rows, self.resized_to))
        return module, inputs


def _as_typed(sizes: dict[str, Any]) -> str:
    shown = {key: size for key, size in sizes.items() if isinstance(size, int | float | str)}
    return " ".join(f"{key}={int(x) if isinstance(x, bool) else x}" for key, x in shown.items())


def _resized(old: int, new: int, x: Tensor) -> Tensor:
    if not x.dim() or len(x) != old:
        return x
    dense = torch.empty_like(x, device="meta").stride()
    strides = (dense[0] if old > 1 else x.numel(), *dense[1:])
    resized = torch.empty_strided((new, *x.shape[1:]), strides, dtype=x.dtype, device="meta")
    return resized.copy_(x[:1].detach()).requires_grad_(x.requires_grad)


def builders(
    module: object, given: tuple[object, ...], *, train: bool = False
) -> list[ModuleBuilder]:
    if isinstance(module, nn.Module):
        inputs = given[0] if len(given) == 1 else given
        built = checked((module, inputs), "inputs")
        return [
            ModuleBuilder(
                type(getattr(module, "_orig_mod", module)).__name__, lambda: built, is_lent=True
            )
        ]
    name, function = _function(module, train)
    groups = split_ops([str(word) for word in given])
    if stray := next((word for word, _ in groups if word), None):
        raise InputError(f"{name}: {quoted(stray)} is no size; write sizes like batch=8")
    sizes = groups[0][1] if groups else {}
    defaults = {key: each.default for key, each in parameters_of(function).items()}
    if unknown := next((key for key in sizes if key not in map(str.lower, defaults)), None):
        fix = (
            suggest(unknown, defaults) if defaults else "give the function an argument of that name"
        )
        raise InputError(f"{name}: unknown size {quoted(unknown)}; {fix}")
    choices = combinations(dict(typed_sizes(defaults, sizes, name)), name)
    if len(choices) > _MOST_RUNS:
        raise InputError(
            f"{name}: {len(choices):,} combinations are past the limit of {_MOST_RUNS}"
        )
    is_made_up = getattr(function, "__module__", None) == config_function.__module__
    return [
        ModuleBuilder(name, function, each, tuple(sizes), has_made_up_inputs=is_made_up)
        for each in choices
    ]


def _function(target: object, train: bool) -> tuple[str, Callable[..., object]]:
    if callable(target):
        return getattr(target, "__name__", "model"), target
    if not (match := FILE_AND_NAME.fullmatch(str(target))):
        if names_a_config(str(target)):
            return str(target), config_function(str(target), train=train)
        raise InputError(
            f"{quoted(target)}: name a function that returns a module and its inputs, like "
            "models.py:gpt2; or a config.json; or a model on the Hub, like openai-community/gpt2"
        )
    path, name = match.groups()
    file = import_file(Path(path), Path.cwd())
    own = [
        key
        for key, value in vars(file).items()
        if inspect.isfunction(value) and value.__module__ == file.__name__ and key[0] != "_"
    ]
    name = name or (own[0] if len(own) == 1 else "")
    if not callable(function := getattr(file, name, None)):
        cause = f"no function {quoted(name)}" if name else "name a function, like FILE.py:NAME"
        fix = suggest(name, own) if own else "write one that returns a module and its inputs"
        raise InputError(f"{path}: {cause}; {fix}")
    return name, function
