"""Chooses the sizes that were left out, and the edge sizes that `check` adds."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.kernels.common.kernel import Kernel
from perfcalc.kernels.common.toolchain import next_power_of_two
from perfcalc.units import parse_count
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.readers.words import build_op


class Budget(NamedTuple):
    bytes: float
    flops: float = math.inf


ON_A_CPU = Budget(2**24, 2**29)
INTERPRETED = Budget(2**21, 2**27)
INTERPRETED_ONCE = Budget(2**26, 2**32)
FOR_EDGES = Budget(2**17, 2**23)
_INTERPRETED_ELEMENTS = 2**13  # the interpreter takes milliseconds for each program
_SMALLEST_TILE = 16
_BACKWARD_ROOM = 4
_ODD, _SMALLEST_BLOCK = 37, 128


def held_bytes(op: Op, dtype: DType) -> int:
    """Returns the bytes of an op's whole tensors. A backward pass also holds its forward pass."""
    whole = sum(x._replace(touched=None).bytes for x in op.tensors(dtype))
    return whole * (_BACKWARD_ROOM if op.is_backward else 1)


def is_within(op: Op, dtype: DType, budget: Budget) -> bool:
    return held_bytes(op, dtype) <= budget.bytes and op.flops <= budget.flops


def with_defaults(
    kind: type[Op], given: Mapping[str, Any], kernel: Kernel, dtype: DType, budget: Budget
) -> dict[str, Any]:
    defaults = {key: size for key, size in kernel.default_sizes.items() if key not in given}
    if "m" in defaults and kernel.default_elements:
        width = parse_count(given.get("n", defaults.get("n")), f"{kind.name} n")
        defaults["m"] = max(1, kernel.default_elements // width)
    free = [key for key in kernel.scaled_sizes if key in defaults]
    return halved(kind, {**defaults, **given}, free, dtype, budget)


def halved(
    kind: type[Op], sizes: Mapping[str, Any], keys: Iterable[str], dtype: DType, budget: Budget
) -> dict[str, Any]:
    """The largest of `keys` is halved, until the op is within the budget."""
    sizes, keys = dict(sizes), list(keys)
    while True:
        op = build_op(kind, sizes)
        left = {key: size for key in keys if key in sizes and (size := getattr(op, key)) > 1}
        if not left or is_within(op, dtype, budget):
            return sizes
        largest = max(left, key=left.__getitem__)
        sizes[largest] = left[largest] // 2


def halved_own(sizes: Mapping[str, Any], keys: list[str]) -> dict[str, Any]:
    """Halves a user's own sizes, whose product is the only measure of the work."""
    sizes = dict(sizes)
    while keys and math.prod(sizes[key] for key in keys) > _INTERPRETED_ELEMENTS:
        if sizes[largest := max(keys, key=sizes.__getitem__)] < 2 * _SMALLEST_TILE:
            break  # a size may be the side of a tile, which a product needs to be this long
        sizes[largest] //= 2
    return sizes


def edges(sizes: Mapping[str, int]) -> Iterator[dict[str, int]]:
    """Yields each size in turn as 1, odd and one over a block, and then all of them odd."""
    over = {key: max(_SMALLEST_BLOCK, next_power_of_two(size)) + 1 for key, size in sizes.items()}
    for key in sizes:
        yield from ({key: value} for value in (1, _ODD, over[key]))
    if len(sizes) > 1:
        yield {key: _ODD + 2 * place for place, key in enumerate(sizes)}
