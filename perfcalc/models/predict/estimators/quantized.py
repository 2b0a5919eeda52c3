"""The kernels of inference servers: linear layers with narrow weights, and fused experts."""

from functools import lru_cache

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.tiled import Products, fastest_tiling
from perfcalc.models.predict.walk import (
    Array,
    Constants,
    KernelModel,
    Walk,
    columns,
    estimates,
    joined,
)
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear

_QUANTILES = (np.arange(64) + 0.5) / 64
_HALF_BYTES = 2


def _kind(op: QuantizedLinear | Moe, dtype: DType) -> str:
    stored = op.stored(dtype)
    if dtype.bits >= 16:
        return f"_unpacking{4 if stored.dtype.bits < 8 else 8}" * stored.is_quantized
    if dtype.name.startswith("int"):
        return "_int8"
    return (
        "_fp4"
        if min(dtype.bits, stored.dtype.bits) < 8
        else "_fp8"
        if stored.block[1] is None
        else "_blocks"
    )


@estimates("quantized_linear")
def choose_linear(op: QuantizedLinear, dtype: DType) -> KernelModel:
    if kind := _kind(op, dtype):
        return KernelModel(f"linear{kind}", linear)
    return KernelModel("matmul_long", _product, is_usual=False)  # its weights are not narrow


@estimates("moe")
def choose_moe(op: Moe, dtype: DType) -> KernelModel:
    kind = _kind(op, dtype)
    if kind == "_unpacking4" and op.stored(dtype).name == "mxfp4":  # it has kernels of its own
        kind = "_mxfp4"
    timed = {"_int8": "_fp8", "_unpacking8": "_unpacking4"}.get(kind, kind)
    return KernelModel(f"moe{timed}", experts, op.gated and timed == kind)


def _product(ops: list[QuantizedLinear], gpu: Gpu, c: Constants) -> Walk:
    m, n, k, moved = columns(ops, "m", "n", "k", dtype=gpu.dtype)
    return fastest_tiling(Products(np.ones_like(m), m, n, k, moved), gpu, c)


def linear(ops: list[QuantizedLinear], gpu: Gpu, c: Constants) -> Walk:
    """The product, after a kernel that narrows the input. Its loop over k is seldom split."""
    walk, (m, k) = _product(ops, gpu, c), columns(ops, "m", "k")
    serial_s = k * c.serial_clocks / gpu.clock_hz + c.fill_latencies * gpu.dram.idle_latency_s
    product_s = joined(walk.times_s["merging splits"], serial_s, power=c.serial_power)
    narrowing_s = c.narrowing_passes * m * k * _HALF_BYTES / gpu.reachable.bytes_per_s
    narrowing_s = narrowing_s + k * c.row_clocks / gpu.clock_hz
    times_s = {"pipeline fill": product_s, "separate kernels": product_s + narrowing_s}
    earlier_s = {cause: walk.times_s[cause] for cause in list(walk.times_s)[:4]}
    return walk._replace(times_s=earlier_s | times_s)


@lru_cache(2**13)
def _loads(op: Moe) -> tuple[float, float]:
    """The share of the experts that get any token, and their loads' deviation over their mean."""
    mean = op.tokens * op.chosen / op.experts
    if op.routing == "balanced":
        return min(1, mean), 0
    if op.routing == "uniform":
        missed = 1 - op.chosen / op.experts
        return 1 - missed**op.tokens, (missed / mean) ** 0.5
    power = 1 - float(op.routing.rpartition("_")[2]) or 1e-6
    low, high = (1, max(2, 0.8 * op.tokens)) if mean > 1 else (0.01, 2)
    loads = (low**power + _QUANTILES * (high**power - low**power)) ** (1 / power)
    for _ in range(4):  # no expert gets a token twice
        loads = np.minimum(loads * mean / loads.mean(), op.tokens)
    return float(np.minimum(loads, 1).mean()), float(loads.std() / loads.mean())


def experts(ops: list[Moe], gpu: Gpu, c: Constants) -> Walk:
    sizes = ("tokens", "width", "inner", "experts", "chosen", "ep", "rows", "expert_elements")
    tokens, width, inner, count, chosen, ep, rows, elements, fewest = columns(
        ops, *sizes, "fewest_read"
    )
    used, spread = np.array([_loads(op) for op in ops]).T
    bits: Array = np.array([op.stored(gpu.dtype).element(128, 4096).bits for op in ops])
    # The busiest of `ep` GPUs is some deviations over their mean.
    busiest = np.minimum(
        ep, 1 + c.busiest_deviations * spread * np.sqrt(2 * np.log(ep) * ep / count)
    )
    rows = rows * busiest
    read = np.clip(used * count / ep * busiest ** (1 - used), fewest, np.ceil(count / ep))
    weight_bytes, clock_s = read * elements * bits / 8, 1 / gpu.clock_hz
    dram_s = weight_bytes / (c.dram_share * gpu.reachable.bytes_per_s)
    # A tile's start and end cost as much as some of its depth, which tells on narrow experts.
    rate = (
        c.compute_share * gpu.reachable.flops_per_s / (1 + c.ends_depth * (1 / inner + 2 / width))
    )
    padded = rows + read * c.padding_rows * (rows / read) ** c.padding_power
    fed_s = joined(2 * padded * elements / rate, dram_s, power=c.dram_sharpness)
    # Too few tiles to fill the chip each still walk the whole of k.
    serial_s = (width + inner) * c.serial_clocks * clock_s
    filled_s = joined(fed_s, serial_s, power=c.serial_power)
    passed = c.width_passes * rows * width + c.inner_passes * rows * inner
    # Some kernels sort, scale and sum every token's choices, whichever GPU serves them.
    seen = np.where(columns(ops, "is_dispatched")[0], rows, tokens * chosen)
    passed = passed + seen * (c.every_width_passes * width + c.every_inner_passes * inner)
    around_s = passed * _HALF_BYTES / gpu.reachable.bytes_per_s
    around_s = around_s + c.own_launches * gpu.launch_s + count * c.expert_clocks * clock_s
    times_s = {
        "reachable rates": np.maximum(2 * rows * elements / gpu.reachable.flops_per_s, dram_s),
        "padding": fed_s,
        "pipeline fill": filled_s,
        "separate kernels": filled_s + around_s,
    }
    return Walk(times_s)
