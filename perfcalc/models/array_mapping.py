"""Lays real operands out on the simulated array, and checks what comes out."""

from itertools import product
from typing import NamedTuple

import numpy as np

from perfcalc.models.array_simulator import Numbers, Pass, Run, run
from perfcalc.models.systolic import Array
from perfcalc.workloads.ops import Gemm


class Simulation(NamedTuple):
    run: Run
    matches: bool


def simulate_gemm(array: Array, gemm: Gemm, seed: int) -> Simulation:
    """Random int8 operands: integer sums are exact in any order, so results must be equal."""
    generator = np.random.default_rng(seed)
    x = generator.integers(-128, 128, (gemm.m, gemm.k), np.int8)
    w = generator.integers(-128, 128, (gemm.k, gemm.n), np.int8)
    result, record = fold_and_run(array, Pass(left=x, held=w[None]))
    # float64 holds these sums exactly, and numpy multiplies it far faster than integers.
    return Simulation(record, np.array_equal(result, x.astype(float) @ w.astype(float)))


def fold_and_run(array: Array, whole: Pass) -> tuple[Numbers, Run]:
    """Cuts work of any size into passes, runs them and puts the results together."""
    across = whole.top if whole.top is not None else whole.held
    assert across is not None
    (steps, height), width = whole.left.shape, across.shape[-1]
    left = _padded(whole.left, array.rows)
    across = _padded(across, array.columns) if whole.top is not None else _padded(across, *array)
    tiles = list(product(_slices(height, array.rows), _slices(width, array.columns)))
    passes = [
        Pass(left[:, rows], top=across[:, columns])
        if whole.top is not None
        else Pass(left[:, rows], held=across[:, rows, columns], slots=whole.slots)
        for rows, columns in tiles
    ]
    record = run(array, passes)
    sums_stay = whole.top is not None
    total = np.zeros((left.shape[1] if sums_stay else steps, across.shape[-1]), np.int64)
    for (rows, columns), result in zip(tiles, record.results, strict=True):
        total[rows if sums_stay else slice(None), columns] += result
    return total[: height if sums_stay else steps, :width], record


def _slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


def _padded(values: Numbers, *multiples: int) -> Numbers:
    """With zeros after its last axes, up to these multiples."""
    sizes = values.shape[-len(multiples) :]
    widths = [(0, -size % multiple) for size, multiple in zip(sizes, multiples, strict=True)]
    return np.pad(values, [(0, 0)] * (values.ndim - len(multiples)) + widths)
