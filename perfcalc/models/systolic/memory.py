"""What a systolic array's work asks of the on-chip buffer and of DRAM.

Weights start in DRAM. Activations stay in the buffer when a layer's inputs and outputs both fit.
"""

import math
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.models.systolic.schedule import ACCUMULATOR_BYTES, Schedule


class MemoryUse(NamedTuple):
    weight_bytes: int
    """These bytes of weights are read from DRAM."""
    dram_bytes: int
    buffer_bytes: int
    """The buffer needs this size to keep all inputs and outputs on the chip."""
    sram_bytes: int
    """These bytes move between the array and its SRAM."""


def memory_use(schedule: Schedule, dtype: DType, buffer_bytes: float | None) -> MemoryUse:
    op, (m, n, _), groups = schedule.op, schedule.gemm, schedule.groups
    traffic, room = schedule.traffic, buffer_bytes or math.inf
    (inputs, weights, *_), (outputs,) = (
        [x.bytes for x in f(dtype)] for f in (op.inputs, op.outputs)
    )
    if schedule.dataflow == "ws":  # tiles go straight to the cells, padding and all
        weights = dtype.bytes_of(schedule.tiles * schedule.array.cells)
    elif weights > room:
        weights = dtype.bytes_of(traffic.weight_reads)
    spilled = 0
    if inputs + outputs > room:
        streams_again = inputs > room and schedule.dataflow in ("ws", "os")
        spilled = outputs + inputs * (schedule.column_folds if streams_again else 1)
    # Each partial sum but the first of an output is also read, to be added to.
    sums = 2 * traffic.output_writes - groups * m * n
    operands = dtype.bytes_of(traffic.input_reads + traffic.weight_reads)
    return MemoryUse(
        weights, weights + spilled, inputs + outputs, operands + sums * ACCUMULATOR_BYTES
    )


def stall_cycles(schedule: Schedule, use: MemoryUse, bytes_per_cycle: float) -> float:
    """Returns the cycles that waiting for DRAM adds."""
    total = max(schedule.cycles, use.dram_bytes / bytes_per_cycle)
    if schedule.dataflow == "ws":
        # Nothing hides the first tile's fetch, nor the last pass; each other fetch overlaps a pass.
        fetch_cycles = use.weight_bytes / bytes_per_cycle
        first = schedule.cycles + fetch_cycles / schedule.passes
        total = max(total, first, fetch_cycles + schedule.last_pass_cycles)
    return total - schedule.cycles


def dram_is_the_limit(schedule: Schedule, use: MemoryUse, bytes_per_cycle: float) -> bool:
    return use.dram_bytes / bytes_per_cycle > schedule.passes * schedule.pass_cycles
