"""Estimates a launch's time from what it asks of each part of the GPU.

Each part needs some time for its share of the work. The programs also need time of their own, in
which they wait for their loads and queue behind each other. The longest of those times is the
limit, and the others add to it as they near it. The formulas take arrays as well as numbers, so
that many launches can be fitted at once.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from perfcalc.dtypes import DTYPES
from perfcalc.models.gpu import Gpu
from perfcalc.models.inspection.traffic import LINE_BYTES
from perfcalc.models.inspection.work import LATENCIES_CLOCKS, KernelWork
from perfcalc.models.loaded_memory import busy_share
from perfcalc.models.warp import SECTOR_BYTES

_WARP, _INTEGER_LANES = 32, 64
_USUAL_L2_LATENCY_CLOCKS, _PORT_BYTES_PER_CLOCK = 273, 64  # as probed on an H100, and as assumed


class TimingConstants(NamedTuple):
    """The fitted constants. Clocks are those of one SM."""

    start_us: float
    """The time of an empty kernel."""
    dispatch_clocks: float
    """An SM starts a program no more often than this."""
    program_clocks: float
    """The time from the end of one program to the start of the next in its place."""
    warp_start_clocks: float
    mma_share: float
    """The share of the tensor cores' rate that Ampere's instructions reach from Hopper on."""
    line_clocks: float
    """The L1's time for each cache line that a request touches."""
    read_line_clocks: float
    """This and the next five are the L2's times for each thing that reaches it."""
    read_sector_clocks: float
    store_line_clocks: float
    partial_sector_clocks: float
    narrow_sector_clocks: float
    atomic_sector_clocks: float
    atomic_queue_clocks: float
    """The time between two atomics at one address."""
    store_bytes_per_clock: float
    """The rate at which one SM can write to the L2."""
    unwritten_l2_share: float
    """Stores that fill this share of the L2 are still in it when the kernel ends."""
    scatter_cost: float
    """What DRAM's time grows by when each fetch opens another page."""
    latency_factor: float
    """A load's latency over that of an idle memory."""
    miss_exponent: float
    """A warp waits for its slowest load, so a few misses cost nearly as much as all would."""
    own_issue_share: float
    """This and the next three are how much of a program's own use of a part holds its warps up."""
    own_tensor_share: float
    own_l1_share: float
    own_port_share: float
    spill_line_clocks: float
    """The time that a program waits for each line of spills that reaches the L2."""
    queue_share: float
    """How much of the other programs' use of an SM holds a program up."""
    dram_queue: float
    """The wait at a half-loaded DRAM, as a share of a program's own time."""
    pipe_sharpness: float
    """The exponent with which the times of the arithmetic pipes combine: 1 would add them up."""
    sharpness: float
    """The same exponent for the parts of the GPU."""


class KernelTime(NamedTuple):
    estimate_s: Any
    parts_s: dict[str, Any]
    """The time that each part would need if the others took none."""
    latency_s: Any
    """The mean latency of a load."""
    program_s: Any
    """The time of one program that has an SM to itself."""


def kernel_time(
    work: KernelWork, gpu: Gpu, c: TimingConstants, is_alone: bool = True
) -> KernelTime:
    """A kernel that `is_alone` ends before its last stores have left the L2."""
    clock_s, clocks = 1 / gpu.clock_hz, _clocks_per_program(work, gpu, c)
    latency_clocks = _latency_clocks(work, gpu, c)
    program_s = clock_s * _program_clocks(work, c, latency_clocks, clocks)
    parts_s = {part: own * work.programs_per_sm * clock_s for part, own in clocks.items()}
    crowding = np.sqrt(np.maximum(0, 1 - work.rounds / work.programs_per_sm))
    waiting_s = work.rounds * program_s + c.queue_share * crowding * sum(parts_s.values())
    memory_s = _dram_s(work, gpu, c, is_alone) + 1e-12
    # Little's law: DRAM is as busy as the programs' loads in flight can keep it.
    loaded_s = memory_s / busy_share(memory_s / waiting_s, 1, c.dram_queue)
    parts_s["l2"] = np.maximum(parts_s["l2"], clock_s * _l2_clocks(work, c) / gpu.sms)
    parts_s["atomics"] = clock_s * work.atomic_queue * c.atomic_queue_clocks
    parts_s["tiny programs"] = clock_s * work.programs_per_sm * c.dispatch_clocks
    busy_s = _combined([loaded_s, *parts_s.values()], c.sharpness)
    parts_s |= {"memory": memory_s, "latency": work.rounds * program_s}
    return KernelTime(c.start_us * 1e-6 + busy_s, parts_s, latency_clocks * clock_s, program_s)


def _combined(times: Iterable[Any], sharpness: float) -> Any:
    return sum(time**sharpness for time in times) ** (1 / sharpness)


def _clocks_per_program(work: KernelWork, gpu: Gpu, c: TimingConstants) -> dict[str, Any]:
    """Returns the clocks for which the mean program keeps each part of an SM busy."""
    chip = gpu.chip
    pipes = (
        work.instructions / chip.need("sm.partitions"),
        work.integer_instructions * _WARP / _INTEGER_LANES,
        work.multiply_instructions * _WARP / _INTEGER_LANES,
        work.fp32_instructions * _WARP / chip.need("vector.fma_per_clock.fp32"),
        work.fp64_instructions * _WARP / chip.need("vector.fma_per_clock.fp64"),
    )
    mma_clocks = work.mma_clocks / (c.mma_share if gpu.has_tma else 1)
    lines = c.line_clocks * (work.load_lines + work.store_lines) + work.spill_bytes / LINE_BYTES
    read_bytes = work.l2_read_bytes + work.spill_l2_bytes
    stored_bytes = SECTOR_BYTES * (work.store_sectors + work.atomic_sectors - work.partial_sectors)
    totals = {
        "issue": _combined(pipes, c.pipe_sharpness),
        "tensor cores": (mma_clocks + work.wgmma_clocks) / _matrix_share(gpu),
        "special functions": work.special_instructions * _WARP / chip.need("sm.exp_per_clock"),
        "l1": work.smem_clocks + lines,
        "l2": read_bytes / _PORT_BYTES_PER_CLOCK + stored_bytes / c.store_bytes_per_clock,
    }
    return {part: total / work.programs for part, total in totals.items()}


def _matrix_share(gpu: Gpu) -> float:
    """Returns the best matmul's rate, over the tensor cores' peak at the SM's clock."""
    matrix = replace(gpu, dtype=gpu.chip.nearest_dtype(DTYPES["bf16"]), unit="matrix")
    slowed = matrix.busy_clock_hz / gpu.clock_hz
    return slowed * matrix.reachable.flops_per_s / matrix.peak.flops_per_s


def _latency_clocks(work: KernelWork, gpu: Gpu, c: TimingConstants) -> Any:
    l2_clocks = gpu.chip.get("measured.l2.latency", 0) * gpu.clock_hz or _USUAL_L2_LATENCY_CLOCKS
    dram_clocks = gpu.dram.idle_latency_s * gpu.clock_hz
    asked_bytes = np.maximum(SECTOR_BYTES * work.load_sectors, work.l2_read_bytes)
    past_l1, past_l2 = (
        np.minimum(1, moved_bytes / (asked_bytes + work.spill_bytes + 1)) ** c.miss_exponent
        for moved_bytes in (
            work.l2_read_bytes + work.spill_l2_bytes + SECTOR_BYTES * work.atomic_sectors,
            work.dram_read_bytes + work.spill_dram_bytes,
        )
    )
    missed_clocks = past_l1 * l2_clocks + past_l2 * (dram_clocks - l2_clocks)
    return LATENCIES_CLOCKS[0] + c.latency_factor * missed_clocks


def _program_clocks(
    work: KernelWork, c: TimingConstants, latency_clocks: Any, clocks: dict[str, Any]
) -> Any:
    """A program takes as long as one of its warps, which the others hold up."""
    fast, middle, slow = LATENCIES_CLOCKS
    alone = work.middle_clocks + (latency_clocks - middle) * np.where(
        latency_clocks < middle,
        (work.middle_clocks - work.fast_clocks) / (middle - fast),
        (work.slow_clocks - work.middle_clocks) / (slow - middle),
    )
    on_same_scheduler = np.maximum(0, 1 - 4 / work.warps)
    waits_for_loads = 1 - work.fast_clocks / work.slow_clocks
    held_up = (
        on_same_scheduler * c.own_issue_share * (clocks["issue"] + clocks["special functions"])
        + on_same_scheduler * c.own_tensor_share * clocks["tensor cores"]
        + c.own_l1_share * clocks["l1"]
        + waits_for_loads * c.own_port_share * clocks["l2"]
        + c.spill_line_clocks * work.spill_l2_bytes / LINE_BYTES / work.programs
    )
    return c.program_clocks + c.warp_start_clocks * work.warps + alone + held_up


def _l2_clocks(work: KernelWork, c: TimingConstants) -> Any:
    return (
        work.l2_read_lines * c.read_line_clocks
        + (work.l2_read_bytes + work.spill_l2_bytes) / SECTOR_BYTES * c.read_sector_clocks
        + work.store_lines * c.store_line_clocks
        + work.partial_sectors * c.partial_sector_clocks
        + work.narrow_sectors * c.narrow_sector_clocks
        + work.atomic_sectors * c.atomic_sector_clocks
    )


def _dram_s(work: KernelWork, gpu: Gpu, c: TimingConstants, is_alone: bool) -> Any:
    """DRAM runs at its rate for reads, and at that for a copy if it writes as much as it reads."""
    read_bytes = work.dram_read_bytes + work.spill_dram_bytes / 2
    written_bytes = work.dram_write_bytes + work.spill_dram_bytes / 2
    if is_alone:
        room_bytes = c.unwritten_l2_share * gpu.l2_bytes
        written_bytes = written_bytes - room_bytes * np.tanh(written_bytes / room_bytes)
    mixing = 4 * read_bytes * written_bytes / ((read_bytes + written_bytes) ** 2 + 1)
    byte_s = (1 - mixing) / gpu.dram.ceiling_bytes_per_s + mixing / gpu.reachable.bytes_per_s
    return (read_bytes + written_bytes + c.scatter_cost * work.scattered_bytes) * byte_s
