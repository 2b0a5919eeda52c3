"""Ops on `[m,n]`. A row's threads wait for memory, so what counts is how many rows are resident."""

from typing import Any, NamedTuple

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimators import streaming
from perfcalc.models.predict.walk import (
    Array,
    Constants,
    KernelModel,
    Walk,
    ceil_div,
    columns,
    estimates,
    queued,
)
from perfcalc.workloads.ops.rows import RowWise, Softmax

_WARP, _NARROWEST = 32, 256
_WIDEST_FOR_A_WARP, _WIDEST_IN_REGISTERS, _SMEM_BYTES = 2048, 9 * 1024, 48 * 1024
_WIDEST_FOR_TWO_BLOCKS = 6 * 1024
_PASSES_FROM_L2 = 1.5  # the time of three passes, two of them from the L2, over that of one


class Layout(NamedTuple):
    """How PyTorch lays one kernel over the rows."""

    resident_rows: Array
    trips: Array
    """Loads that each thread makes, one after another."""
    padded: Array
    """Elements that a row's threads work through."""
    rereads: Any = 0
    """Passes over a row that is not kept on the SM, after the first."""


@estimates("softmax", "layernorm", "rmsnorm")
def choose_reducing(op: RowWise, _: DType) -> KernelModel:
    if op.backward:
        kind = "_warp" * (op.name == "softmax" and op.n <= _WIDEST_FOR_A_WARP // 2)
        return KernelModel(f"{op.name}{kind}_backward", streaming.walk)
    if op.name != "softmax" and op.n % 4:  # one kernel finds the moments, and another applies them
        return KernelModel("norm_unaligned", streaming.walk)
    if op.n < _NARROWEST:
        return KernelModel(f"{op.name}_narrow", streaming.walk)
    if isinstance(op, Softmax) and op.n > _WIDEST_FOR_A_WARP:
        if op.is_log:
            return KernelModel("log_softmax", streaming.walk)
        if op.n % 8 and op.n > _WIDEST_IN_REGISTERS:
            return KernelModel("softmax_unaligned", streaming.walk)
    return KernelModel(_kernel(op), reducing)


def _kernel(op: RowWise) -> str:
    name = op.name
    if name == "softmax":  # PyTorch has a kernel for each place where a row can be kept
        wide = "registers" if op.n <= _WIDEST_IN_REGISTERS else "long"
        name += "_warp" if op.n <= _WIDEST_FOR_A_WARP else f"_{wide}"
    return name


@estimates("gelu", "add", "copy", "mul", "relu", "silu", "swiglu", "rope", "embedding")
def choose_elementwise(op: RowWise, _: DType) -> KernelModel | None:
    """Each op is one kernel. Where torch has none for it, a fused kernel is assumed."""
    if op.name == "embedding":
        return None if op.backward else KernelModel("embedding", streaming.walk)
    if op.name in ("gelu", "add") and not op.backward:
        return KernelModel(op.name, elementwise)
    kernel = "costly" if op.name in ("gelu", "silu") else "vectorized"
    return KernelModel(kernel, streaming.walk, is_usual=op.name not in ("swiglu", "rope"))


def _layout(kernel: str, n: Array, gpu: Gpu) -> Layout:
    size = gpu.dtype.size_bytes
    if kernel == "softmax_warp":  # four rows a block, each in its warp's registers
        padded = 2 ** np.ceil(np.log2(np.maximum(n, _WARP)))
        by_width = {w: 4 * gpu.resident(128, max(32, 16 + int(w) // _WARP)) for w in set(padded)}
        return Layout(np.array([by_width[w] for w in padded]), ceil_div(n, _WARP), padded)
    if kernel == "softmax_registers":
        few, many = gpu.resident(1024, 32), gpu.resident(1024, 40)
        trips = ceil_div(n, 1024)
        return Layout(np.where(n <= _WIDEST_FOR_TWO_BLOCKS, few, many), trips, 1024 * trips)
    if kernel == "softmax_long":
        resident, is_kept = np.full_like(n, gpu.resident(1024, 32)), n * size < _SMEM_BYTES
        trips = ceil_div(n * size, 1024 * 16) * np.where(is_kept, 1, _PASSES_FROM_L2)
        return Layout(resident, trips, n, np.where(is_kept, 0, 2))
    registers = 40 if kernel == "layernorm" and size > 2 else 32
    per_trip = 128 * np.where(n % 4, 1, 4)
    return Layout(np.full_like(n, gpu.resident(128, registers)), ceil_div(n, per_trip), n, 1)


def reducing(ops: list[RowWise], gpu: Gpu, c: Constants) -> Walk:
    m, n, moved = columns(ops, "m", "n", dtype=gpu.dtype)
    size, layout = gpu.dtype.size_bytes, _layout(_kernel(ops[0]), n, gpu)
    once_s = dram_s = moved / gpu.reachable.bytes_per_s
    trips = layout.trips * (c.wide_trip_share if size > 2 else 1)
    if hasattr(c, "l2_share"):  # a further pass misses once the resident rows outgrow the L2
        held = np.minimum(m, layout.resident_rows) * n * size / (c.l2_share * gpu.l2_bytes)
        missed = 1 / (1 + held**-c.l2_edge)
        dram_s = once_s + layout.rereads * missed * m * n * size / gpu.dram.ceiling_bytes_per_s
    first_s = (c.row_latencies + trips * c.trip_latencies) * gpu.dram.idle_latency_s
    waves = ceil_div(m, layout.resident_rows)
    waiting_s = first_s * (1 + c.warm_share * (waves - 1))
    row_clocks = c.row_clocks + layout.padded * c.element_clocks
    issue_s = ceil_div(m, gpu.sms) * row_clocks / gpu.clock_hz
    times_s = {
        "reachable rates": once_s,
        "issuing instructions": np.maximum(issue_s, once_s),
        "reading again": np.maximum(issue_s, dram_s),
        "waiting for rows": queued(queued(waiting_s, issue_s, c.issue_queue), dram_s, c.dram_queue),
    }
    return Walk(times_s, {"blocks": m, "waves": waves})


def elementwise(ops: list[RowWise], gpu: Gpu, c: Constants) -> Walk:
    (moved,) = columns(ops, dtype=gpu.dtype)
    busy_s = dram_s = moved / (c.dram_share * gpu.reachable.bytes_per_s)
    if hasattr(c, "tanh_clocks"):  # with faster memory, GELU's arithmetic becomes the limit
        clocks = np.where(
            [getattr(op, "form", "") == "erf" for op in ops], c.erf_clocks, c.tanh_clocks
        )
        issue_s = columns(ops, "elements")[0] * clocks / (gpu.sms * gpu.clock_hz)
        busy_s = queued(issue_s, busy_s, c.dram_queue)
    crowd = moved / (moved + c.crowd_elements * gpu.dtype.size_bytes)
    fill_s = (c.fill_latencies + c.crowd_latencies * crowd) * gpu.dram.idle_latency_s
    return Walk(
        {
            "reachable rates": dram_s,
            "issuing instructions": busy_s,
            "pipeline fill": busy_s + fill_s,
        }
    )
