"""Works out which element of a tensor each register of each thread holds.

Every layout is linear over the bits of the register, the lane and the warp: each bit that is set
flips the bits of one basis in the element's coordinates.
"""

import ast
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.inspection.records import CannotFollowError

_Bases = list[list[int]]


class ThreadLayout(NamedTuple):
    elements: Any
    """The flat index of the element that is held, by warp, register and lane."""
    is_owner: Any
    """By warp and lane, whether a thread is the first of those that hold the same elements."""


def thread_layout(name: str, shape: tuple[int, ...], aliases: Mapping[str, str]) -> ThreadLayout:
    strides = [int(np.prod(shape[axis + 1 :])) for axis in range(len(shape))]
    registers, lanes, warps = (
        [int(np.dot(basis, strides)) for basis in bases] for bases in _bases(name, shape, aliases)
    )
    held = _span(warps)[:, None, None] ^ _span([b for b in registers if b])[:, None] ^ _span(lanes)
    first_warps, first_lanes = (
        _span([not b for b in each], np.add) == 0 for each in (warps, lanes)
    )
    return ThreadLayout(held, first_warps[:, None, None] & first_lanes)


def scalar_layout(warps: int) -> ThreadLayout:
    is_first = np.arange(warps * 32).reshape(warps, 1, 32) == 0
    return ThreadLayout(np.zeros((warps, 1, 32), int), is_first)


def _span(bases: list[Any], combine: Any = np.bitwise_xor) -> Any:
    values = np.zeros(1, int)
    for basis in bases:
        values = np.concatenate([values, combine(values, int(basis))])
    return values


def _bases(name: str, shape: tuple[int, ...], aliases: Mapping[str, str]) -> list[_Bases]:
    text = aliases.get(name, name)
    kind = re.findall(r"\.(\w+)<", text)[0]

    def listed(key: str) -> Any:
        return ast.literal_eval(re.findall(rf"\b{key} = (\[.*?\])(?:, [a-zA-Z]|}})", text)[0])

    if kind in ("slice", "dot_op"):
        parent = re.findall(r"parent = (#\w+(?:\.\w+<.*>(?=}))?)", text)[0]
        if kind == "dot_op":
            return _bases(parent, shape, aliases)
        axis = int(re.findall(r"dim = (\d+)", text)[0])
        whole = _bases(parent, (*shape[:axis], 1, *shape[axis:]), aliases)
        return [[basis[:axis] + basis[axis + 1 :] for basis in bases] for bases in whole]
    if kind == "linear":
        return [
            [[c % size for c, size in zip(basis, shape, strict=True)] for basis in listed(key)]
            for key in ("register", "lane", "warp")
        ]
    if kind == "blocked":
        counts = [listed(key) for key in ("sizePerThread", "threadsPerWarp", "warpsPerCTA")]
        return _blocked(counts, listed("order"), shape)
    if kind == "nvidia_mma":  # a thread holds pairs of columns, and four lanes share a row
        batch = [1] * (len(shape) - 2)
        counts = [[*batch, 1, 2], [*batch, 8, 4], listed("warpsPerCTA")]
        return _blocked(counts, list(range(len(shape)))[::-1], shape)
    raise CannotFollowError(f"it accesses memory in a layout that is not known here ({kind})")


def _blocked(counts: list[list[int]], order: list[int], shape: tuple[int, ...]) -> list[_Bases]:
    """Registers, lanes and warps each extend the tile. More registers then repeat it."""
    covered = [1] * len(shape)

    def extended(factors: list[int]) -> _Bases:
        bases = []
        for axis in order:
            for _ in range(factors[axis].bit_length() - 1):
                step = covered[axis] * (covered[axis] < shape[axis])
                bases.append([step * (each == axis) for each in range(len(shape))])
                covered[axis] *= 2
        return bases

    registers, lanes, warps = map(extended, counts)
    registers += extended([size // done for size, done in zip(shape, covered, strict=True)])
    return [registers, lanes, warps]
