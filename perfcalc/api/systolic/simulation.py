"""`systolic --simulate` and `--trace`: runs the simulator within its limits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from perfcalc.errors import InputError
from perfcalc.models.systolic.schedule import Schedule
from perfcalc.report.drawings import wavefront
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Matmul

MAX_CYCLES = 100_000
MAX_CELL_CYCLES = 5 * 10**9
MAX_SIDE = 1024
MAX_OPERANDS = 2**26
MAX_TRACED_SIDE = 32
MAX_TRACED_CYCLES = 200


class Checked(NamedTuple):
    cycles: int
    matches: bool
    agrees: bool
    """The simulated cycles equal those of the closed form for one array."""
    drawing: list[str]


def simulate_all(schedules: Sequence[Schedule], seed: int, trace: bool) -> list[Checked]:
    """Simulates one double-buffered array, and one group of a convolution: the rest are alike."""
    alone = [_one_array(schedule) for schedule in schedules]
    _check_size(alone, trace)
    from perfcalc.models.systolic.mapping import simulate

    results = (simulate(each.array, each.op, each.dataflow, seed) for each in alone)
    return [
        Checked(
            run.cycles,
            matches,
            run.cycles == each.cycles,
            wavefront(*each.array, run.issued_steps) if trace else [],
        )
        for each, (run, matches) in zip(alone, results, strict=True)
    ]


def _one_array(schedule: Schedule) -> Schedule:
    op, groups = schedule.op, schedule.groups
    if isinstance(op, Conv2d):
        op = replace(op, channels=op.channels // groups, filters=op.filters // groups, groups=1)
    else:
        op = Matmul(*op.gemm)
    return Schedule(schedule.array, op, schedule.dataflow)


def _operands(schedule: Schedule) -> int:
    op, (m, n, k) = schedule.op, schedule.gemm
    stored = max(
        m * k + k * n + m * n, schedule.extent.depth * schedule.tiles * schedule.array.cells
    )
    if isinstance(op, Conv2d):
        reach = 2 * max(op.pads) + op.stride
        return max(stored, op.batch * op.channels * (op.height + reach) * (op.width + reach))
    return stored


def _check_size(schedules: Sequence[Schedule], trace: bool) -> None:
    flag = "--trace" if trace else "--simulate"
    side, cycles = (MAX_TRACED_SIDE, MAX_TRACED_CYCLES) if trace else (MAX_SIDE, MAX_CYCLES)
    for size, limit, noun in (
        (max(max(each.array) for each in schedules), side, "cells a side"),
        (sum(each.cycles for each in schedules), cycles, "cycles"),
        (sum(each.cycles * each.array.cells for each in schedules), MAX_CELL_CYCLES, "cell-cycles"),
        (max(map(_operands, schedules)), MAX_OPERANDS, "operands"),
    ):
        if size > limit:
            raise InputError(
                f"{flag}: {size:,} {noun} is past the limit of {limit:,}; choose a smaller array "
                f"or less work, or drop {flag} to get the closed form"
            )
