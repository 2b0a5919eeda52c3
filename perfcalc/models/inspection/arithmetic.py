"""The values of Triton's IR, for many programs at once, as far as they are known with no data.

An array's first axis is the program. Any axis along which a value does not vary has a size of 1.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.inspection.ttgir import IrOp, shape_in, type_bytes


class Certainty(IntEnum):
    """How a value is known. A result is as uncertain as the worst of its operands."""

    EXACT = 0
    FROM_DATA = 1
    """It was loaded from a tensor whose values are known."""
    LIKELY = 2
    """It says that unknown data does not equal some special value."""
    GUESSED = 3


class IrValue(NamedTuple):
    array: Any
    certainty: Certainty = Certainty.EXACT


def _divided(a: Any, b: Any) -> Any:
    return np.sign(a) * np.sign(b) * (abs(a) // abs(b))


def _same(a: Any) -> Any:
    return a


_BY_NAME: dict[str, Any] = {
    name: function
    for names, function in {
        "addi addf": np.add,
        "subi subf": np.subtract,
        "muli mulf": np.multiply,
        "divsi divui": _divided,
        "remsi remui remf": np.fmod,
        "ceildivsi": lambda a, b: -(-a // b),
        "floordivsi": np.floor_divide,
        "divf precise_divf": np.divide,
        "andi": np.bitwise_and,
        "ori": np.bitwise_or,
        "xori": np.bitwise_xor,
        "shli": np.left_shift,
        "shrsi shrui": np.right_shift,
        "minsi minui minnumf minimumf": np.minimum,
        "maxsi maxui maxnumf maximumf": np.maximum,
        "absi absf": np.abs,
        "negf": np.negative,
        "floor": np.floor,
        "ceil": np.ceil,
        "sqrt precise_sqrt": np.sqrt,
        "select": np.where,
        "extsi extui trunci index_cast fptosi fptoui": lambda a: a.astype(np.int64),
        "sitofp uitofp extf truncf": lambda a: a.astype(np.float32),
        "broadcast convert_layout bitcast ptr_to_int int_to_ptr": _same,
    }.items()
    for name in names.split()
}
_COMPARISONS: dict[str, Callable[..., Any]] = {
    **{"eq": np.equal, "ne": np.not_equal, "lt": np.less},
    **{"le": np.less_equal, "gt": np.greater, "ge": np.greater_equal},
}
_UNSIGNED = ("extui", "shrui", "divui", "remui")
_GUESS_RANGE = 2**20


def guessed(seeds: Any) -> IrValue:
    """Returns random indices that are the same for equal seeds."""
    mixed = np.asarray(seeds).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return IrValue((mixed >> np.uint64(32)).astype(np.int64) % _GUESS_RANGE, Certainty.GUESSED)


def evaluated(op: IrOp, operands: list[IrValue]) -> IrValue | None:
    """Returns the one result of an op that touches no memory, or None if it is not known here."""
    name, arrays = op.name.partition(".")[2], [each.array for each in operands]
    certainty = max((each.certainty for each in operands), default=Certainty.EXACT)
    if name in ("cmpi", "cmpf"):
        relation = re.findall(r"cmp[if] \w?(\w\w),", op.text)[0]
        if certainty == Certainty.GUESSED:  # a mask on unknown data is taken to let all through
            is_likely = relation in ("eq", "ne")
            truth = np.full((1,) * arrays[0].ndim, relation != "eq")
            return IrValue(truth, Certainty.LIKELY if is_likely else certainty)
        function = _COMPARISONS.get(relation)
    elif name == "xori" and arrays[0].dtype == bool and certainty == Certainty.GUESSED:
        function = np.bitwise_or
    else:
        function = _BY_NAME.get(name) or _reshaping(name, op)
    if function is None:
        return None
    if name in _UNSIGNED and (bits := re.search(r" : (?:tensor<[\dx]+)?i(8|16|32)\b", op.text)):
        arrays = [each & (1 << int(bits[1])) - 1 for each in arrays]
    if name in ("fptosi", "fptoui") and certainty == Certainty.GUESSED:
        return guessed(arrays[0])  # scaling an unknown fraction does not make it a stride
    if name == "select":  # a scalar may choose between tensors
        arrays[0] = with_rank(arrays[0], arrays[1].ndim)
    return IrValue(function(*arrays), certainty)


def with_rank(array: Any, rank: int) -> Any:
    return array.reshape(array.shape + (1,) * (rank - array.ndim))


def _reshaping(name: str, op: IrOp) -> Callable[..., Any] | None:
    def whole(array: Any) -> Any:
        given = shape_in(op.text.rpartition(" : ")[2])
        return np.broadcast_to(array, (len(array), *given))

    def reshaped(array: Any) -> Any:
        if array[0].size == 1:
            return with_rank(array.ravel(), 1 + len(op.result_shape))
        return whole(array).reshape(-1, *op.result_shape)

    def offset(pointers: Any, offsets: Any) -> Any:
        return pointers + offsets * type_bytes(re.findall(r"!tt\.ptr<([^,>]+)", op.text)[0])

    def transposed(array: Any) -> Any:
        order = re.findall(r"array<i32: ([\d, ]+)>", op.text)[0].split(",")
        return array.transpose(0, *(int(axis) + 1 for axis in order))

    functions: dict[str, Callable[..., Any]] = {
        "constant": lambda: _constant(op),
        "splat": reshaped,
        "unsplat": reshaped,
        "reshape": reshaped,
        "expand_dims": lambda array: np.expand_dims(array, op.attribute("axis") + 1),
        "trans": transposed,
        "addptr": offset,
    }
    return functions.get(name)


def _constant(op: IrOp) -> Any:
    word = op.text.split()[1].removeprefix("dense<").removesuffix(">")
    value = word == "true" if word.isalpha() else int(word, 0) if "." not in word else float(word)
    return np.full((1,) * (1 + len(op.result_shape)), value)


def combined(op: IrOp, value: IrValue, shape: tuple[int, ...]) -> IrValue | None:
    """Returns a reduction or a scan of one tensor by one plain operation, or else None."""
    _, step, *rest = op.regions[0]
    function = _BY_NAME.get(step.name.partition(".")[2])
    if len(rest) > 1 or not isinstance(function, np.ufunc) or "reverse = true" in op.text:
        return None
    method = function.accumulate if op.name == "tt.scan" else function.reduce
    whole = np.broadcast_to(value.array, (len(value.array), *shape))
    return IrValue(method(whole, op.attribute("axis") + 1), value.certainty)
