"""Tensors with no data, as perfcalc describes them and as a GPU's allocator would hold them."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import torch
from torch import Tensor

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.readers.aten.operands import Operand

_BLOCK_BYTES = 512
_NAMES = {"float64": "fp64", "float32": "fp32", "float16": "fp16", "bfloat16": "bf16"}
_NAMES |= {"int8": "int8", "uint8": "int8"}


def rounded(size_bytes: int) -> int:
    return math.ceil(size_bytes / _BLOCK_BYTES) * _BLOCK_BYTES


@cache
def dtype_of(dtype: torch.dtype) -> DType:
    name = str(dtype).removeprefix("torch.")
    name = "fp8" if name.startswith("float8") else _NAMES.get(name, name)
    return DTYPES.get(name) or DType(name, 8 * dtype.itemsize)


def operand_of(x: Tensor) -> Operand:
    return Operand(tuple(x.shape), x.stride(), dtype_of(x.dtype))


def described(value: Any) -> Any:
    """Returns an op's argument as a profile would show it."""
    if isinstance(value, Tensor):
        return operand_of(value)
    if isinstance(value, list | tuple):
        return tuple(map(described, value))
    return value if isinstance(value, bool | int | float | str) else None


def tensors_in(values: Any) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_in(value)


def signature(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.shape, value.stride(), value.dtype, value.is_meta
    return tuple(map(signature, value)) if isinstance(value, list | tuple) else (type(value), value)


class ResultShapes:
    """Runs ops on the meta device, each kind of call once, since layers repeat and it is slow."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def call(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if op.namespace != "aten" or op._schema.is_mutable:
            return op(*args, **kwargs)
        key = op, signature(args), signature([*kwargs.items()]), torch.get_default_dtype()
        if layout := self._known.get(key):
            return torch.empty_strided(*layout[:2], dtype=layout[2], device="meta")
        result = op(*args, **kwargs)
        is_plain = type(result) is Tensor and result.is_meta and result.layout == torch.strided
        if is_plain and result.nbytes == result.untyped_storage().nbytes():
            inputs = [x.untyped_storage() for x in tensors_in(args)]
            if not any(result.untyped_storage() is each for each in inputs):
                self._known[key] = signature(result)
        return result
