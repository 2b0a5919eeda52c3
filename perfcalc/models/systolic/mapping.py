"""Lays real operands out on the simulated array, and checks what comes out."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.models.systolic.schedule import Array, ArrayOp
from perfcalc.models.systolic.simulator import ArrayRun, Numbers, TilePass, run
from perfcalc.workloads.ops.conv import Conv2d


class Simulation(NamedTuple):
    run: ArrayRun
    matches: bool


def simulate(array: Array, op: ArrayOp, dataflow: str, seed: int) -> Simulation:
    """Runs random int8 operands. Integer sums are exact in any order, so results must be equal.

    float64 holds the expected sums exactly too, and numpy multiplies it far faster than integers.
    """
    generator = np.random.default_rng(seed)

    def random(*shape: int) -> Numbers:
        return generator.integers(-128, 128, shape, np.int8)

    m, n, k = op.gemm
    if not isinstance(op, Conv2d):
        x, w = random(m, k), random(k, n)
        result, record = _multiply(array, x, w, dataflow)
        return Simulation(record, np.array_equal(result, x.astype(float) @ w.astype(float)))
    images, filters = random(op.batch, op.channels, *op.image), random(n, op.channels, *op.window)
    result, record = convolve(array, op, images, filters, dataflow)
    return Simulation(record, np.array_equal(result, _convolve_directly(op, images, filters)))


def _multiply(array: Array, x: Numbers, w: Numbers, dataflow: str) -> tuple[Numbers, ArrayRun]:
    if dataflow == "ws":
        return fold_and_run(array, TilePass(left=x, held=w[None]))
    if dataflow == "os":
        return fold_and_run(array, TilePass(left=x.T, top=w))
    result, record = fold_and_run(array, TilePass(left=w.T, held=x.T[None]))
    return result.T, record


def convolve(
    array: Array, op: Conv2d, images: Numbers, filters: Numbers, dataflow: str
) -> tuple[Numbers, ArrayRun]:
    """Runs a convolution on the array, and returns [batch, out_h, out_w, filters]."""
    (out_h, out_w), (_, n, k) = op.output, op.gemm
    padded = _with_border(op, images)
    rows, columns = (
        np.arange(op.output[axis])[:, None] * op.stride + np.arange(op.window[axis]) * op.dilation
        for axis in (0, 1)
    )
    if dataflow != "rs":
        windows = padded[:, :, rows][..., columns].transpose(0, 2, 4, 1, 3, 5)
        result, record = _multiply(array, windows.reshape(-1, k), filters.reshape(n, k).T, dataflow)
        return result.reshape(op.batch, out_h, out_w, n), record
    # A cell is (channel, filter row) down and (image, output row) across; a step is
    # (filter, output column, tap). The taps of one output add up below the array.
    touched, slots = np.unique(columns, return_inverse=True)
    held = padded[:, :, rows][..., touched].transpose(4, 1, 3, 0, 2)
    taps = np.repeat(filters.transpose(0, 3, 1, 2)[:, None], out_w, axis=1)
    whole = TilePass(
        left=taps.reshape(n * columns.size, -1),
        held=held.reshape(len(touched), -1, op.batch * out_h),
        slots=np.tile(slots.ravel(), n),
    )
    result, record = fold_and_run(array, whole)
    sums = result.reshape(n, out_w, op.filter_w, op.batch, out_h).sum(axis=2)
    return sums.transpose(2, 3, 1, 0), record


def _with_border(op: Conv2d, images: Numbers) -> Numbers:
    reach = ((op.output[axis] - 1) * op.stride + op.reach[axis] for axis in (0, 1))
    sides = zip(reach, op.image, op.pads, strict=True)
    return np.pad(
        images, [(0, 0), (0, 0), *((pad, max(0, far - size - pad)) for far, size, pad in sides)]
    )


def _convolve_directly(op: Conv2d, images: Numbers, filters: Numbers) -> NDArray[np.float64]:
    padded, (out_h, out_w) = _with_border(op, images), op.output
    total = np.zeros((op.batch, out_h, out_w, op.filters))
    for row, column in product(*map(range, op.window)):
        top, left = row * op.dilation, column * op.dilation
        shifted = padded[:, :, top :: op.stride, left :: op.stride][:, :, :out_h, :out_w]
        total += np.tensordot(shifted.astype(float), filters[:, :, row, column], axes=(1, 1))
    return total


def fold_and_run(array: Array, whole: TilePass) -> tuple[Numbers, ArrayRun]:
    """Cuts work of any size into passes, runs them and puts the results together."""
    across = whole.top if whole.top is not None else whole.held
    assert across is not None
    (steps, height), width = whole.left.shape, across.shape[-1]
    left = _padded(whole.left, array.rows)
    across = _padded(across, array.columns) if whole.top is not None else _padded(across, *array)
    tiles = list(product(_slices(height, array.rows), _slices(width, array.columns)))
    passes = [
        TilePass(left[:, rows], top=across[:, columns])
        if whole.top is not None
        else TilePass(left[:, rows], held=across[:, rows, columns], slots=whole.slots)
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
    """Pads the last axes with zeros, up to these multiples."""
    sizes = values.shape[-len(multiples) :]
    widths = [(0, -size % multiple) for size, multiple in zip(sizes, multiples, strict=True)]
    return np.pad(values, [(0, 0)] * (values.ndim - len(multiples)) + widths)
