"""Closed forms for a systolic array.

Work is cut into passes. In a pass, each cell holds one operand while the others stream by. Cells
are double-buffered: the next pass's values load during this one, one a cycle in each column, so
passes follow each other with no gap once they are as long as that load.
"""

import math
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Gemm, Matmul

ACCUMULATOR_BYTES = 4
DATAFLOWS = {"ws": "weight", "os": "output", "is": "input", "rs": "row"}

ArrayOp = Matmul | Conv2d


class Array(NamedTuple):
    rows: int
    columns: int

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def skew_cycles(self) -> int:
        """A pass's last result is written out so many cycles after its last input enters."""
        return self.rows + self.columns - 1


class Extent(NamedTuple):
    """An extent is the size of some work along the array's rows, its columns and time."""

    rows: int
    columns: int
    steps: int
    depth: int = 1
    """A cell holds this many values."""


class Traffic(NamedTuple):
    """Traffic counts the elements that move between the array and its SRAM."""

    input_reads: int
    weight_reads: int
    output_writes: int


def extent_of(op: ArrayOp, dataflow: str) -> Extent:
    """Maps one group of the op. Under rs a cell holds an input row, and filters slide along it."""
    m, n, k = op.gemm
    if dataflow == "rs" and isinstance(op, Conv2d):
        (out_h, out_w), taps = op.output, op.filter_w
        return Extent(k // taps, op.batch * out_h, steps=n * out_w * taps, depth=op.span(1))
    if dataflow == "ws":
        return Extent(rows=k, columns=n, steps=m)
    return Extent(rows=m, columns=n, steps=k) if dataflow == "os" else Extent(k, m, n)


class Schedule:
    """A schedule runs one op on `arrays` equal arrays, which share its passes."""

    def __init__(self, array: Array, op: ArrayOp, dataflow: str, arrays: int = 1) -> None:
        self.array, self.op, self.dataflow, self.arrays = array, op, dataflow, arrays
        self.gemm: Gemm = op.gemm
        self.groups = op.groups
        self.extent = extent_of(op, dataflow)
        self.row_folds = -(-self.extent.rows // array.rows)
        self.column_folds = -(-self.extent.columns // array.columns)
        self.tiles = self.groups * self.row_folds * self.column_folds
        self.passes = -(-self.tiles // arrays)
        self.macs = self.groups * self.gemm.macs

    @property
    def splits_batch(self) -> bool:
        """Under ws, arrays that would have no tile in the last pass take a share of the batch."""
        is_uneven = self.tiles % self.arrays > 0
        return is_uneven and self.dataflow == "ws" and self.extent.steps > self.array.rows

    def streaming_cycles(self, pieces: int = 1) -> int:
        """Returns the cycles of all passes, when each tile is loaded for each piece of a batch."""
        loading = self.passes * pieces * self.array.rows * self.extent.depth
        if self.splits_batch:
            return max(loading, -(-self.tiles * self.extent.steps // self.arrays))
        return max(loading, self.passes * self.extent.steps)

    def last_pass_cycles_in(self, pieces: int) -> float:
        steps = min(self.extent.steps, self.streaming_cycles()) / pieces
        return steps + self.array.skew_cycles

    def cycles_in(self, pieces: int) -> int:
        """A last pass that is shorter than a load has no next tile to wait for."""
        spared = max(0, self.array.rows * self.extent.depth - self.extent.steps)
        return self.streaming_cycles(pieces) - spared + self.array.skew_cycles

    @property
    def cycles(self) -> int:
        return self.cycles_in(1)

    @property
    def utilization(self) -> float:
        return self.macs / (self.cycles * self.arrays * self.array.cells)

    @property
    def mapping_efficiency(self) -> float:
        """Returns the share of cells that hold real values. The rest hold padding."""
        held = self.groups * self.extent.rows * self.extent.columns
        return held / (self.tiles * self.array.cells)

    @property
    def traffic(self) -> Traffic:
        """What streams is read again for each fold that it crosses. Partial sums are written."""
        (m, n, k), groups = self.gemm, self.groups
        inputs, weights, outputs = groups * m * k, groups * k * n, groups * m * n
        if self.dataflow == "ws":
            return Traffic(inputs * self.column_folds, weights, outputs * self.row_folds)
        if self.dataflow == "os":
            return Traffic(inputs * self.column_folds, weights * self.row_folds, outputs)
        if self.dataflow == "rs" and isinstance(self.op, Conv2d):
            inputs = self._shared_input_rows(self.op) * self.extent.depth
        return Traffic(inputs, weights * self.column_folds, outputs * self.row_folds)

    def _shared_input_rows(self, conv: Conv2d) -> int:
        """Cells on a diagonal want the same input row, and one read serves them all."""
        out_h, taps = conv.output[0], conv.filter_h
        tall = _pieces(self.extent.rows, taps, self.array.rows)
        wide = _pieces(self.extent.columns, out_h, self.array.columns)
        return self.groups * sum(
            count * other_count * ((width - 1) * min(conv.stride, height) + height)
            for height, count in tall.items()
            for width, other_count in wide.items()
        )

    @property
    def accumulator_bytes(self) -> int:
        """Returns the size of the sums that wait outside the array for their next fold."""
        if self.dataflow == "os":
            return 0
        sums_per_column = self.gemm.m * self.gemm.n // self.extent.columns
        return sums_per_column * min(self.extent.columns, self.array.columns) * ACCUMULATOR_BYTES


def _pieces(length: int, block: int, fold: int) -> Counter[int]:
    """Returns the lengths left when `length` is cut at every multiple of `block` and of `fold`."""
    period = math.lcm(block, fold)
    pieces: Counter[int] = Counter()
    for span, repeats in ((period, length // period), (length % period, 1)):
        if span and repeats:
            cuts = sorted({*range(0, span, max(block, fold)), span})
            for start, end in pairwise(cuts):  # each is then cut at multiples of the smaller one
                step = min(block, fold)
                head = min(-start % step, end - start)
                whole, tail = divmod(end - start - head, step)
                for piece, count in ((head, 1), (step, whole), (tail, 1)):
                    pieces[piece] += count * repeats * bool(piece)
    return +pieces


class ScaleSimSchedule(Schedule):
    """In SCALE-Sim's counts passes do not overlap, and the total is the last cycle's index."""

    @property
    def pass_cycles(self) -> int:
        load_cycles = 0 if self.dataflow == "os" else self.array.rows
        return load_cycles + self.extent.steps + self.array.skew_cycles - 1

    def streaming_cycles(self, pieces: int = 1) -> int:
        return self.passes * self.pass_cycles

    def last_pass_cycles_in(self, pieces: int) -> float:
        return self.pass_cycles

    def cycles_in(self, pieces: int) -> int:
        return max(1, self.passes * self.pass_cycles - min(self.groups, self.passes))

    @property
    def compute_utilization(self) -> float:
        """Returns SCALE-Sim's "Compute Util %", in which ws and is also drain the columns."""
        drain_cycles = 0 if self.dataflow == "os" else self.array.columns - 1
        return self.macs / (self.tiles * (self.pass_cycles + drain_cycles) * self.array.cells)

    @property
    def traffic(self) -> Traffic:
        plain = super().traffic
        extra = self.tiles * sum(self.array) if self.dataflow == "os" else 0
        return plain._replace(output_writes=plain.output_writes + extra)
