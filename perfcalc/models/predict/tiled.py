"""A product cut into tiles, for kernels that are taken to find their fastest tile and split."""

from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.walk import Array, Constants, Walk, ceil_div, evened, joined

_SIDES = (16, 32, 64, 128, 256)
_SPLITS = (1, 2, 3, 4, 8, 16, 32, 64, 128)
_WAYS = np.array(
    [(m, n, s) for m in _SIDES for n in _SIDES[1:] for s in _SPLITS if m * n < 256**2], float
).T
_STEP_BYTES, _SUM_BYTES, _FULL_RATE_ROWS = 128, 4, 64


class Products(NamedTuple):
    """An entry for each op. `moved` is its least traffic, in bytes."""

    groups: Array
    m: Array
    n: Array
    k: Array
    moved: Array


def fastest_tiling(
    products: Products, gpu: Gpu, c: Constants, slowdown: Any = 1.0, store_cost: Any = 0.0
) -> Walk:
    """`slowdown` is what narrow loads and stores cost each op, and `store_cost` stores alone."""
    groups, m, n, k, moved = (each[:, None] for each in products)
    (rows, across, splits), size, sms = _WAYS, gpu.dtype.size_bytes, gpu.sms
    slowdown, clock_s = np.asarray(slowdown)[..., None], 1 / gpu.clock_hz
    blocks = groups * ceil_div(m, rows) * ceil_div(n, across) * splits
    steps = ceil_div(k * size, _STEP_BYTES * splits)
    # The narrower side lies along the instruction's short axis, so only one need be 64 long.
    outputs = np.maximum(np.maximum(rows, across), _FULL_RATE_ROWS) * np.minimum(rows, across)
    rate = c.compute_share * gpu.reachable.flops_per_s
    compute_s = 2 * outputs * _STEP_BYTES / size * sms / rate
    load_s = (rows + across) * _STEP_BYTES / c.load_bytes_per_clock * slowdown * clock_s
    step_s = joined(compute_s, load_s, power=c.sharpness) + c.step_clocks * clock_s
    stored = np.minimum(rows, m) * across * gpu.dtype.product.size_bytes
    stored = stored * (1 + np.asarray(store_cost)[..., None])
    ends_s = (c.block_clocks + stored / c.store_bytes_per_clock * slowdown) * clock_s
    waves = ceil_div(blocks, sms)
    rounds = evened(waves, blocks / sms, c.evened_odds)
    dram_s = moved / (c.dram_share * gpu.reachable.bytes_per_s)
    fed_s = joined(rounds * (steps * step_s + ends_s), dram_s, power=c.dram_sharpness)
    crowd = moved / (moved + c.crowd_kib * 1024)
    filled_s = fed_s + (c.fill_latencies + c.crowd_latencies * crowd) * gpu.dram.idle_latency_s
    sums_s = splits * groups * m * n * _SUM_BYTES / (c.sum_bytes_per_clock * sms) * clock_s
    times_s = {
        "reachable rates": np.maximum(2 * groups * m * n * k / rate, dram_s),
        "padding": np.maximum(blocks / sms * steps * compute_s, dram_s),
        "waves": np.maximum(rounds * steps * compute_s, dram_s),
        "feeding the SMs": fed_s,
        "pipeline fill": filled_s,
        "merging splits": filled_s + (splits > 1) * (c.merge_launches * gpu.launch_s + sums_s),
    }
    best = np.arange(len(m)), times_s["merging splits"].argmin(axis=1)
    facts = {"tile_m": rows, "tile_n": across, "splits": splits, "blocks": blocks, "waves": waves}
    chosen = (
        {name: np.broadcast_to(x, blocks.shape)[best] for name, x in each.items()}
        for each in (times_s, facts)
    )
    return Walk(*chosen)
