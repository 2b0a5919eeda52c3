"""`perfcalc systolic`: cycles, utilization and weight stalls of a systolic array."""

from perfcalc import display, units
from perfcalc.api.inputs import Chips, one_chip
from perfcalc.errors import InputError
from perfcalc.models.systolic import Array, Schedule, weight_stationary
from perfcalc.report.columns import Record
from perfcalc.report.drawings import wavefront
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops import Gemm, Matmul
from perfcalc.workloads.parse import parse_ops

MAX_SIMULATED_CYCLES = 100_000
MAX_SIMULATED_CELL_CYCLES = 5 * 10**9
MAX_SIMULATED_SIDE = 1024
MAX_TRACED_SIDE = 32
MAX_TRACED_CYCLES = 200


def systolic(
    *op: str,
    chip: Chips = None,
    array: str | tuple[int, int] | None = None,
    batch: int | str | None = None,
    simulate: bool = False,
    trace: bool = False,
    seed: int | str = 0,
) -> Report:
    """One matmul, or `batch` inputs through weights that just fill the array."""
    device = one_chip(chip) if chip is not None or array is None else None
    shape = units.parse_shape(array, "256x256", "--array") if array is not None else None
    grid = Array(*(shape or one_chip(device).need("matrix.array", "--array")))
    ops = parse_ops(op)
    if len(ops) > 1 or (ops and not isinstance(ops[0], Matmul)):
        raise InputError("op: systolic takes one matmul, like matmul m=200 n=4096 k=4096")
    inputs = units.parse_count(grid.rows if batch is None else batch, "--batch")
    gemm = (
        ops[0].gemm if ops and isinstance(ops[0], Matmul) else Gemm(inputs, grid.columns, grid.rows)
    )
    schedule = Schedule(grid, weight_stationary(gemm))
    summary: Record = {
        "array": display.shape(grid),
        "tiles": schedule.tiles,
        "cycles": schedule.cycles,
        "macs": schedule.macs,
        "utilization": schedule.utilization,
        "padding": schedule.padding,
    }
    if device:
        dtype = device.dtype()
        clock_hz, tile_bytes = device.clock_hz(device.peak(dtype)), dtype.bytes_of(grid.cells)
        fetch_cycles = tile_bytes / device.need("memory.bandwidth") * clock_hz
        stall_cycles = schedule.stall_cycles(fetch_cycles)
        summary |= {
            "weight_bytes": schedule.tiles * tile_bytes,
            "break_even_batch": fetch_cycles,
            "stall_cycles": stall_cycles,
            "estimate_s": (schedule.cycles + stall_cycles) / clock_hz,
            "limit": "memory" if fetch_cycles > schedule.pass_cycles else "compute",
        }
    drawing: list[str] = []
    if simulate or trace:
        _check_size(schedule, trace)
        from perfcalc.models.array_mapping import simulate_gemm

        result = simulate_gemm(grid, gemm, units.parse_count(seed, "--seed", minimum=0))
        summary |= {"simulated_cycles": result.run.cycles, "matches_matmul": result.matches}
        drawing = wavefront(*grid, result.run.issued_steps) if trace else []
    return Report(
        "systolic",
        summary,
        [],
        f"The array is {display.percent(schedule.utilization)} busy; a larger batch raises that.",
        View("Weight-stationary systolic array", list(summary), drawing=drawing),
        failures=["the simulated result is wrong"] * (summary.get("matches_matmul") is False),
    )


def _check_size(schedule: Schedule, trace: bool) -> None:
    flag = "--trace" if trace else "--simulate"
    limits = (
        (max(schedule.array), MAX_TRACED_SIDE if trace else MAX_SIMULATED_SIDE, "cells a side"),
        (schedule.cycles, MAX_TRACED_CYCLES if trace else MAX_SIMULATED_CYCLES, "cycles"),
        (schedule.cycles * schedule.array.cells, MAX_SIMULATED_CELL_CYCLES, "cells × cycles"),
    )
    for size, limit, noun in limits:
        if size > limit:
            raise InputError(
                f"{flag}: {size:,} {noun} is past the limit of {limit:,}; choose a smaller array "
                f"or less work, or drop {flag} to get the closed form"
            )
