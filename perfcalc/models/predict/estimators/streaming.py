"""Kernels that stream through memory, each way of doing so with its own few constants.

Three things can set the pace: the memory, the instructions for each element, and, where a block
takes a whole row, too few rows to go round.
"""

import math
from typing import Any

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.walk import Constants, KernelModel, Walk, columns, estimates, joined
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.custom import Custom, HostCopy, Streaming
from perfcalc.workloads.ops.rows import LayerNorm, Reduction, RmsNorm
from perfcalc.workloads.ops.streams import Fused, SortedScatter

_L2_TRIP_SHARE = 0.6
"""A load from the L2 takes about this share of the time of one from DRAM."""


@estimates("custom")
def choose(op: Custom, _: DType) -> KernelModel | None:
    if isinstance(op, HostCopy):
        return KernelModel("host_copy", _over_the_link, is_on_a_link=True)
    if isinstance(op, Fused):
        return KernelModel(op.kernel, walk)
    return KernelModel(op.pattern, walk) if isinstance(op, Streaming) else None


def _over_the_link(ops: list[HostCopy], gpu: Gpu, c: Constants) -> Walk:
    """Pageable memory goes through the driver's own pinned buffer, at the pace of one CPU core."""
    moved, is_pageable = columns(ops, "bytes", "is_pageable")
    pinned_s = moved / (c.link_share * gpu.chip.need("link.pcie"))
    return Walk({"the link": np.maximum(pinned_s, is_pageable * moved / (c.staged_gb_per_s * 1e9))})


@estimates("sum", "mean", "max")
def choose_reduction(op: Reduction, _: DType) -> KernelModel:
    if op.backward:
        return KernelModel("strided", walk, is_usual=False)
    return KernelModel(
        "reduce_rows" if op.over == "n" else "reduce_columns", walk, op.name != "max"
    )


def _rows(op: Op) -> int:
    if isinstance(op, Streaming):
        return max(1, op.rows)
    return op.n if isinstance(op, Reduction) and op.over == "m" else getattr(op, "m", 1)


def _blocks_and_turns(op: Any, gpu: Gpu) -> tuple[float, float]:
    """Returns a kernel's blocks, and the values that each thread takes one after another."""
    rows, pattern, sms = _rows(op), getattr(op, "pattern", ""), gpu.sms
    if isinstance(op, Reduction) or pattern.startswith("reduce"):
        is_inner = getattr(op, "over", "") == "n" or pattern == "reduce_rows"
        return _reduction_launch(rows, op.elements // rows, is_inner, sms)
    if isinstance(op, LayerNorm | RmsNorm) and op.backward:
        # The weight's gradient: a block walks down 32 columns, unless they are very tall and few.
        is_split = op.m > 2**16 and op.n < 16 * sms
        return op.n / 32, min(op.m, 1024) if is_split else op.m
    if isinstance(op, SortedScatter):  # a warp adds up 128 columns of one target, an id at a time
        width, turns = op.elements / rows, rows / op.targets
        if op.pattern == "scatter_sorted":
            # Narrow rows have a kernel with a quarter of the loads, and single values share a warp.
            turns /= 1 if width > 32 else 4 if width > 1 else 32
            turns *= _trip_share(op, gpu)
        return op.targets * math.ceil(width / 128), turns
    return rows, op.elements / rows * (_trip_share(op, gpu) if pattern == "resize" else 1)


def _trip_share(op: Streaming, gpu: Gpu) -> float:
    """A thread that loads one value after another waits less if they are in the L2."""
    return _L2_TRIP_SHARE if op.bytes < gpu.l2_bytes / 2 else 1


def _reduction_launch(outputs: int, length: int, is_inner: bool, sms: int) -> tuple[float, float]:
    """PyTorch shares an output among more threads, and then blocks, only when it is very long."""
    if is_inner:
        loads = length / (4 if length >= 128 else 1)
        lanes = min(32, max(1, loads))
        height = min(outputs, 512 / lanes)
        turns, blocks = loads / min(max(1, loads), 512 / height), float(outputs)
    else:
        height = min(length, 128 / min(32, max(1, outputs / 4)))
        turns, blocks = length, math.ceil(outputs / 128)
    if turns < min(16 * height, 256):
        return blocks / height, turns
    turns, target = turns / height, sms * (4 if is_inner else 16)
    if turns < 256 or blocks > target:
        return blocks, turns
    splits = max(min(target / blocks, turns / 16), turns / 256)
    # The last block to finish adds up the others' sums, a few at a time unless they share a row.
    return blocks * splits, turns / splits + (0 if is_inner else 4 * splits / height)


def _picked_again_bytes(op: Op, gpu: Gpu) -> float:
    """Random rows come from DRAM unless the L2 has them. Each half of it keeps its own copies."""
    return sum(
        max(0, picked - size) * max(0, 1 - gpu.l2_bytes / 2 / size)
        for size, picked in (op.tables if isinstance(op, Fused) else ())
    )


def walk(ops: list[Op], gpu: Gpu, c: Constants) -> Walk:
    elements, moved = columns(ops, "elements", dtype=gpu.dtype)
    moved = moved + np.array([_picked_again_bytes(op, gpu) for op in ops])
    dram_s = moved / (c.dram_share * gpu.reachable.bytes_per_s)
    clocks, waiting_s = elements * c.element_clocks, 0 * dram_s
    if hasattr(c, "row_clocks"):
        clocks = clocks + np.array([_rows(op) for op in ops]) * c.row_clocks
    if hasattr(c, "serial_clocks"):
        blocks, turns = np.array([_blocks_and_turns(op, gpu) for op in ops], float).T
        waves = np.maximum(1, blocks / (c.rows_per_sm * gpu.sms))
        waiting_s = waves * turns ** getattr(c, "serial_power", 1) * c.serial_clocks / gpu.clock_hz
    issue_s = clocks / (gpu.sms * gpu.clock_hz)
    busy_s = joined(dram_s, issue_s, waiting_s, power=c.sharpness)
    times_s = {
        "reachable rates": dram_s,
        "issuing instructions": joined(dram_s, issue_s, power=c.sharpness),
        "waiting for rows": busy_s,
        "pipeline fill": busy_s + c.fill_latencies * gpu.dram.idle_latency_s,
    }
    slowdown = np.array([op.slowdown if isinstance(op, Fused) else 1 for op in ops])
    return Walk({step: slowdown * own_s for step, own_s in times_s.items()})
