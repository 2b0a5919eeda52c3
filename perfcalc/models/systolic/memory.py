"""What a systolic array's work asks of the on-chip buffer and of DRAM.

Weights start in DRAM. Activations stay in the buffer when a layer's inputs and outputs both fit.
A batch that overflows the buffer is cut into pieces that fit, in whichever way is fastest.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.models.systolic.schedule import ACCUMULATOR_BYTES, ScaleSimSchedule, Schedule


class Memories(NamedTuple):
    buffer_bytes: float | None = None
    accumulator_bytes: float | None = None
    bytes_per_cycle: float | None = None
    pads_weights: bool = True
    """Whole tiles go from DRAM straight to the cells, padding and all, and skip the buffer."""


class Operands(NamedTuple):
    """These are a product's sizes in bytes, over all of its groups."""

    inputs: int
    weights: int
    outputs: int


class MemoryUse(NamedTuple):
    weight_bytes: int
    """These bytes of weights are read from DRAM."""
    dram_bytes: int
    buffer_bytes: int
    """The buffer needs this size to keep all inputs and outputs on the chip."""
    sram_bytes: int
    """These bytes move between the array and its SRAM."""
    pieces: int = 1
    """The batch is cut into this many pieces, and every tile is loaded for each."""
    weight_reads: int = 1
    """Every tile comes from DRAM this many times."""


class _Cut(NamedTuple):
    pieces: int
    weight_reads: int
    input_reads: int


def memory_use(
    schedule: Schedule,
    dtype: DType,
    memories: Memories,
    operands: Operands | None = None,
    *,
    is_cold: bool = False,
) -> MemoryUse:
    """With `is_cold`, inputs start in DRAM and outputs end there, even if they fit the buffer."""
    op, (m, n, _), traffic = schedule.op, schedule.gemm, schedule.traffic
    if operands is None:
        (x, w, *_), (y,) = op.inputs(dtype), op.outputs(dtype)
        operands = Operands(x.bytes, w.bytes, y.bytes)
    inputs, weights, outputs = operands
    room = memories.buffer_bytes or math.inf
    if schedule.dataflow == "ws" and memories.pads_weights:
        weights = math.ceil(weights / schedule.mapping_efficiency - 1e-6)
    elif schedule.dataflow != "ws" and weights > room:
        weights = dtype.bytes_of(traffic.weight_reads)
    # Each partial sum but the first of an output is also read, to be added to.
    sums = 2 * traffic.output_writes - schedule.groups * m * n
    sram = dtype.bytes_of(traffic.input_reads + traffic.weight_reads) + sums * ACCUMULATOR_BYTES
    needed, fewest = inputs + outputs, _pieces_for_accumulators(schedule, memories)
    if needed <= room:
        read = weights * fewest
        return MemoryUse(read, read + needed * is_cold, needed, sram, fewest, fewest)
    uses = (
        MemoryUse(read, read + inputs * cut.input_reads + outputs, needed, sram, pieces, reads)
        for cut in _cuts(schedule, operands, memories, room)
        for pieces, reads in [(max(fewest, cut.pieces), max(fewest, cut.weight_reads))]
        for read in [weights * reads]
    )
    if rate := memories.bytes_per_cycle:
        return min(uses, key=lambda use: (stall_cycles(schedule, use, rate), use.dram_bytes))
    return min(uses, key=lambda use: use.dram_bytes)


def _pieces_for_accumulators(schedule: Schedule, memories: Memories) -> int:
    """Sums wait in the accumulators for their next tile, which limits the rows of a piece.

    That costs nothing unless each piece must fetch its tiles from DRAM again.
    """
    is_free = schedule.dataflow != "ws" or isinstance(schedule, ScaleSimSchedule)
    if is_free or schedule.row_folds == 1 or not memories.pads_weights:
        return 1
    if not memories.accumulator_bytes:
        return 1
    # A row of accumulators is as wide as the array, however few of its columns are in use.
    rows = memories.accumulator_bytes // (schedule.array.columns * ACCUMULATOR_BYTES)
    return math.ceil(schedule.gemm.m / max(1, rows))


def _cuts(
    schedule: Schedule, operands: Operands, memories: Memories, room: float
) -> Iterator[_Cut]:
    """Yields the ways to run a product whose activations overflow the buffer."""
    (m, n, _), array, folds = schedule.gemm, schedule.array, schedule.column_folds
    inputs, weights, outputs = (size / schedule.groups for size in operands)
    if isinstance(schedule, ScaleSimSchedule):
        streams_again = operands.inputs > room and schedule.dataflow in ("ws", "os")
        yield _Cut(1, 1, folds if streams_again else 1)
        return
    if schedule.dataflow != "ws":  # these already take the batch one fold of the array at a time
        streams_again = schedule.dataflow == "os" and inputs * min(1, array.rows / m) > room
        yield _Cut(1, 1, folds if streams_again else 1)
        return
    row_bytes = (inputs + outputs) / m
    if rows := room // row_bytes:  # a piece holds whole rows, and meets all the weights
        yield _Cut(pieces := math.ceil(m / rows), pieces, 1)
    if not memories.pads_weights and (rows := (room - weights) // row_bytes) > 0:
        yield _Cut(math.ceil(m / rows), 1, 1)  # the weights stay in the buffer beside it
    # Or a piece holds only the sums of a block of outputs, and both operands stream past them.
    sums = max(room, memories.accumulator_bytes or 0) // ACCUMULATOR_BYTES
    for across in {min(folds, 2**power) for power in range(folds.bit_length() + 1)}:
        columns = min(n, math.ceil(folds / across) * array.columns)
        if (rows := sums // columns) or across == folds:
            yield _Cut(pieces := math.ceil(m / max(1, rows)), pieces, across)


def stall_cycles(schedule: Schedule, use: MemoryUse, bytes_per_cycle: float) -> float:
    """Returns the cycles that waiting for DRAM adds, and loading tiles again for each piece."""
    busy = schedule.cycles_in(use.pieces)
    total = max(busy, use.dram_bytes / bytes_per_cycle)
    if schedule.dataflow == "ws":
        # Nothing hides the first tile's fetch, nor the last pass; each other fetch overlaps a pass.
        fetch_cycles = use.weight_bytes / bytes_per_cycle
        first = busy + fetch_cycles / (schedule.passes * use.weight_reads)
        total = max(total, first, fetch_cycles + schedule.last_pass_cycles_in(use.weight_reads))
    return total - schedule.cycles


def dram_is_the_limit(schedule: Schedule, use: MemoryUse, bytes_per_cycle: float) -> bool:
    return use.dram_bytes / bytes_per_cycle > schedule.streaming_cycles(use.pieces)
