"""Chooses the programs of a grid, and the iterations of a loop, that stand for all of them."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

_STRIDES = (0.6180339887, 0.7548776662, 0.5698402910)  # irrational, so no period is favoured
_LOOP_STRIDES = (0.4142135624, 0.7320508076, 0.6457513111)
_CHUNKS = 8
_HEAD, _TAIL = 1, 4  # a pipelined loop masks the loads of its last iterations


def spread_programs(grid: tuple[int, ...], count: int) -> tuple[Any, Any]:
    """Returns about `count` programs by launch order, and how many each stands for.

    The first and the last along each axis count only for themselves, since masks cut them short.
    """
    total = math.prod(grid)
    if total <= count:
        return np.arange(total), np.ones(total)
    axes = [{(0, 1), (1, max(1, side - 1)), (side - 1, side)} - {(1, 1)} for side in grid]
    programs, weights = [], []
    for cell in itertools.product(*map(sorted, axes)):
        size = math.prod(end - start for start, end in cell)
        turns = np.arange(1, 1 + max(1, round(count * size / total)))
        places = [
            start + (turns * stride % 1 * (end - start)).astype(int)
            for (start, end), stride in zip(cell, _STRIDES, strict=True)
        ]
        programs.append(np.ravel_multi_index(places, grid, order="F"))
        weights.append(np.full(len(turns), size / len(turns)))
    return np.concatenate(programs), np.concatenate(weights)


def consecutive_programs(total: int, count: int) -> Any:
    """Returns all the programs, or else `count` of them in long runs, a run to a row."""
    if total <= count:
        return np.arange(total)[None]
    return np.arange(_CHUNKS)[:, None] * total // _CHUNKS + np.arange(count // _CHUNKS)


def sampled_iterations(
    trips: Any, run: int, turns: Any = 0, depth: int = 0
) -> Iterator[tuple[Any, Any, Any]]:
    """Yields each program's iteration, whether it runs one, and how many that stands for.

    The middle of a long loop is two runs of consecutive iterations. One that counts for nothing
    comes before each run, so that what neighbouring iterations share is seen to be cached.
    A run is centred in its half of the loop at turn 0, and lies elsewhere in it at other turns.
    """
    place = (0.5 - 1e-9 + turns * _LOOP_STRIDES[depth % len(_LOOP_STRIDES)]) % 1
    tail = np.clip(trips - _HEAD, 0, _TAIL)
    middle = np.maximum(0, trips - _HEAD - tail)
    yield 0 * trips, trips > 0, 1.0
    for start, size in ((_HEAD, middle // 2), (_HEAD + middle // 2, middle - middle // 2)):
        length = np.minimum(run, size)
        first = start + ((size - length + 1) * place).astype(int)
        yield first - 1, size > length, 0.0
        for step in range(length.max()):
            yield first + step, step < length, size / np.maximum(1, length)
    yield trips - tail - 1, middle > 2 * run, 0.0
    for back in range(tail.max(), 0, -1):
        yield trips - back, back <= tail, 1.0
