"""Closed forms for a systolic array.

Work is cut into passes. In a pass, each cell holds one operand while the others stream by. Cells
are double-buffered: the next pass's values load during this one, a row a cycle, so that passes
follow each other with no gap once they are as long as that load.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.workloads.ops import Gemm


class Array(NamedTuple):
    rows: int
    columns: int

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def skew_cycles(self) -> int:
        """From a pass's last input to its last result, which takes one cycle to write out."""
        return self.rows + self.columns - 1


class Extent(NamedTuple):
    """Work as the array sees it."""

    rows: int
    columns: int
    steps: int


def weight_stationary(gemm: Gemm) -> Extent:
    return Extent(rows=gemm.k, columns=gemm.n, steps=gemm.m)


@dataclass(frozen=True)
class Schedule:
    array: Array
    extent: Extent

    @property
    def tiles(self) -> int:
        row_folds = -(-self.extent.rows // self.array.rows)
        return row_folds * -(-self.extent.columns // self.array.columns)

    @property
    def macs(self) -> int:
        return math.prod(self.extent)

    @property
    def pass_cycles(self) -> int:
        return max(self.extent.steps, self.array.rows)

    @property
    def last_pass_cycles(self) -> int:
        return self.extent.steps + self.array.skew_cycles

    @property
    def cycles(self) -> int:
        return (self.tiles - 1) * self.pass_cycles + self.last_pass_cycles

    @property
    def utilization(self) -> float:
        return self.macs / (self.cycles * self.array.cells)

    @property
    def padding(self) -> float:
        """The share of cells that hold zeros, because tiles overhang the work."""
        return 1 - self.extent.rows * self.extent.columns / (self.tiles * self.array.cells)

    def stall_cycles(self, fetch_cycles: float) -> float:
        """Cycles spent waiting when each tile takes `fetch_cycles` to come from memory.

        Nothing hides the first fetch. Each later one overlaps the pass before it.
        """
        return fetch_cycles + (self.tiles - 1) * max(0.0, fetch_cycles - self.pass_cycles)
