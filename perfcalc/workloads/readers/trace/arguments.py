"""A host op's arguments, from the parallel lists in which the profiler records them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from perfcalc.dtypes import DTYPES, DType
from perfcalc.units import MAX_COUNT
from perfcalc.workloads.readers.aten.operands import Arguments, Operand, row_major

_TYPES = {
    **{"float": "fp32", "double": "fp64", "c10::BFloat16": "bf16", "c10::Half": "fp16"},
    **{"signed char": "int8", "unsigned char": "int8"},
}
_OTHER_BITS = {"bool": 8, "short int": 16, "int": 32, "long int": 64, "long": 64, "__int64": 64}
_OTHER_BITS |= {"c10::Float4_e2m1fn_x2": 8, "long unsigned int": 64}
_OTHER_BITS |= {"c10::complex<float>": 64, "c10::complex<double>": 128}
_TYPE_WORDS = {
    "Float8": r"nvjet_(sm\d+_)?qq|e4m3|Float8",
    "c10::BFloat16": r"nvjet_(sm\d+_)?tst|bf16|[Bb][Ff]loat16",
    "c10::Half": r"nvjet_(sm\d+_)?hsh|(?<!t)fp?16|[Hh]alf|h\d+gemm|hgemm",
    "double": r"\bdouble\b|dgemm|f64",
    "float": r"\bfloat\b|sgemm|f32|s1688gemm",
}
RECORDED = ("Input Dims", "Input type", "Input Strides", "Concrete Inputs")


def dtype_in(text: str) -> DType | None:
    """The first floating-point type that a kernel's name mentions."""
    found = re.search(r"c10::BFloat16|c10::Half|\bfloat\b|\bdouble\b", text)
    return DTYPES[_TYPES[found[0]]] if found else None


def with_types(shapes: Any, kernel_name: str) -> Mapping[str, Any]:
    """NVTX ranges have shapes alone, so every tensor gets the type that the kernel's name tells."""
    kind = next((kind for kind, words in _TYPE_WORDS.items() if re.search(words, kernel_name)), "")
    lists = (bool(shape) and isinstance(shape[0], list) for shape in shapes)
    kinds = [
        "TensorList" if x else kind * bool(shape) for x, shape in zip(lists, shapes, strict=True)
    ]
    return {"Input Dims": shapes, "Input type": kinds} if kind else {}


def _dtype(name: str) -> DType | None:
    if name in _TYPES or "Float8" in name:
        return DTYPES[_TYPES.get(name, "fp8")]
    return DType(name, _OTHER_BITS[name]) if name in _OTHER_BITS else None


def _operand(shape: Any, strides: Any, dtype: DType) -> Operand:
    shape = list(map(float, shape))
    if not all(0 <= size <= MAX_COUNT and size == int(size) for size in shape):
        raise ValueError("not a shape")
    is_known = isinstance(strides, list) and len(strides) == len(shape)
    shape = tuple(map(int, shape))
    return Operand(shape, tuple(map(int, strides)) if is_known else row_major(shape), dtype)


def _value(text: str) -> Any:
    if text.startswith("["):
        return tuple(_value(item.strip()) for item in text[1:-1].split(",") if item.strip())
    if text in ("True", "False"):
        return text == "True"
    with suppress(ValueError):
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return text or None


def read_arguments(recorded: Mapping[str, Any], listed: DType) -> Arguments:
    """The profiler leaves out the type of tensors in a list; they are taken to be `listed`."""
    found: list[Any] = []
    for shape, kind, strides, text in zip_longest(*(recorded.get(key) or () for key in RECORDED)):
        if kind == "TensorList":
            pairs = zip_longest(shape, (strides or ())[: len(shape)])
            found.append(tuple(_operand(*pair, listed) for pair in pairs))
        elif dtype := _dtype(kind):
            found.append(_operand(shape, strides, dtype))
        else:
            found.append(_value(text or ""))
    return tuple(found)
