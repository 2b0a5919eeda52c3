"""Moves numbers through a systolic array, one cycle at a time.

One machine serves every dataflow. Each cell has a value passing right, a value passing down and a
value that it holds. It multiplies the first by one of the others and adds to the third. A pass
starts as a diagonal wavefront that swaps each cell's held value with its spare buffer; one bus per
column then empties and refills the spares, a value a cycle.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.models.systolic.schedule import Array

Numbers = NDArray[np.signedinteger]
IDLE = -1


class TilePass(NamedTuple):
    """A pass is one tile of work, padded to the array. With `top`, sums stay in the cells."""

    left: Numbers
    """These values enter at the left edge, as [steps, rows]."""
    top: Numbers | None = None
    """These values enter at the top edge, as [steps, columns]."""
    held: Numbers | None = None
    """These values are loaded into the cells, as [depth, rows, columns]."""
    slots: Numbers | None = None
    """A cell that holds several values uses the one in this slot at each step."""


class ArrayRun(NamedTuple):
    results: list[Numbers]
    """Each pass gives [steps, columns] from the bottom edge, or [rows, columns] from the cells."""
    cycles: int
    issued_steps: list[int]
    """Each cycle has the step that entered the corner cell then, or IDLE."""


@dataclass
class _Machine:
    array: Array
    passes: list[TilePass]
    starts: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        first = self.passes[0]
        self.sums_stay = first.top is not None
        self.depth = 1 if first.held is None else len(first.held)
        self.right = _Moving(self.array, 1)
        self.down = _Moving(self.array, self.array.columns)
        self.product = np.zeros(self.array, np.int32)
        self.held = np.zeros((self.depth, *self.array), np.int32)
        self.spare = self.held.copy() if first.held is None else first.held.astype(np.int32)
        self.drained = [np.zeros(self.array, np.int32) for _ in self.passes if self.sums_stay]
        self.rows, self.columns = np.arange(self.array.rows), np.arange(self.array.columns)
        self.diagonal = self.rows[:, None] + self.columns
        self.left_edge = _Skew(self.array.rows)
        self.top_edge = _Skew(self.array.columns)
        self.recent_slots = np.zeros(sum(self.array), np.intp)

    def has_bus_work(self, wavefront: int) -> bool:
        """Behind a wavefront the bus drains the pass before it, or loads the pass after it."""
        return wavefront > 0 if self.sums_stay else wavefront + 1 < len(self.passes)

    def swap_and_move_spares(self, cycle: int) -> None:
        bus_cycles = self.array.rows * self.depth
        for wavefront in reversed(range(len(self.starts))):
            age = cycle - self.starts[wavefront]
            if age >= bus_cycles + self.array.columns:
                break
            columns = self.columns[max(0, age - self.array.rows + 1) : age + 1]
            cells = (slice(None), age - columns, columns)
            self.held[cells], self.spare[cells] = self.spare[cells], self.held[cells]
            if self.has_bus_work(wavefront):
                columns = self.columns[max(0, age - bus_cycles + 1) : age + 1]
                self._use_bus(wavefront, *np.divmod(age - columns, self.depth), columns)

    def _use_bus(self, wavefront: int, rows: Numbers, slots: Numbers, columns: Numbers) -> None:
        if self.sums_stay:
            self.drained[wavefront - 1][rows, columns] = self.spare[slots, rows, columns]
            self.spare[slots, rows, columns] = 0
        elif (next_held := self.passes[wavefront + 1].held) is not None:
            self.spare[slots, rows, columns] = next_held[slots, rows, columns]

    def multiply_and_add(self, work: TilePass | None, step: int) -> None:
        right, down = self.right.advance(), self.down.advance()
        right[:, 0] = self.left_edge.push(work.left[step] if work else 0)
        if self.sums_stay:
            down[0] = self.top_edge.push(work.top[step] if work and work.top is not None else 0)
            self.held[0] += np.multiply(right, down, out=self.product)
            return
        held = self.held[0]
        if self.depth > 1:
            self.recent_slots[1:] = self.recent_slots[:-1]
            self.recent_slots[0] = work.slots[step] if work and work.slots is not None else 0
            held = self.held[self.recent_slots[self.diagonal], self.rows[:, None], self.columns]
        down[0] = 0
        down += np.multiply(right, held, out=self.product)


class _Moving:
    """These registers all pass their values to a neighbour each cycle.

    Sliding a window back along a tape has that effect, without copying every value every cycle.
    """

    def __init__(self, array: Array, stride: int) -> None:
        self._stride, self._start = stride, array.cells
        self._tape = np.zeros(2 * array.cells, np.int32)
        self.values = self._tape[self._start :].reshape(array)

    def advance(self) -> NDArray[np.int32]:
        """Moves the registers on by a cycle. The caller sets those on the entry edge."""
        cells = self.values.size
        if self._start < self._stride:
            self._tape[cells:], self._start = self.values.ravel(), cells
        self._start -= self._stride
        self.values = self._tape[self._start : self._start + cells].reshape(self.values.shape)
        return self.values


class _Skew:
    """An edge has delay lines: lane `i` lets a value out `i` cycles after it came in."""

    def __init__(self, lanes: int) -> None:
        self._lanes = np.arange(lanes)
        self._ring = np.zeros((lanes, lanes), np.int32)
        self._cycle = -1

    def push(self, values: Numbers | int) -> Numbers:
        self._cycle += 1
        self._ring[self._cycle % len(self._lanes)] = values
        leaving: Numbers = self._ring[(self._cycle - self._lanes) % len(self._lanes), self._lanes]
        return leaving


def run(array: Array, passes: list[TilePass]) -> ArrayRun:
    """Starts each pass as soon as the edge and the bus are free, until every result is out."""
    machine = _Machine(array, passes)
    wavefronts = len(passes) + machine.sums_stay  # one more pushes the last sums out of the cells
    issued: list[int] = []
    bottom_edge: list[Numbers] = []
    work: TilePass | None = None
    step = bus_busy = since_last_step = 0
    while work or len(machine.starts) < wavefronts or since_last_step < sum(array) - 1:
        if not work and not bus_busy and (index := len(machine.starts)) < wavefronts:
            machine.starts.append(len(issued))
            work, step = passes[index] if index < len(passes) else None, 0
            bus_busy = array.rows * machine.depth * machine.has_bus_work(index)
            since_last_step = 0
        if not machine.sums_stay:
            bottom_edge.append(machine.down.values[-1].copy())
        machine.swap_and_move_spares(len(issued))
        machine.multiply_and_add(work, step)
        issued.append(step if work else IDLE)
        since_last_step = 0 if work else since_last_step + 1
        bus_busy, step = max(0, bus_busy - 1), step + 1
        if work and step == len(work.left):
            work = None
    results = list[Numbers](machine.drained) or _unskewed(np.array(bottom_edge), machine)
    return ArrayRun(results, len(issued), issued)


def _unskewed(bottom_edge: Numbers, machine: _Machine) -> list[Numbers]:
    """A step's sum is written `rows` cycles after it entered, and one later for each column."""
    delays = machine.array.rows + machine.columns
    return [
        bottom_edge[start + np.arange(len(work.left))[:, None] + delays, machine.columns]
        for start, work in zip(machine.starts, machine.passes, strict=True)
    ]
