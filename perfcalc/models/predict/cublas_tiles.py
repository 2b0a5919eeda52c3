"""The ways that cuBLAS can cut a matmul, and which one it takes on a GPU with TMA.

Its rule is not published. This one is a rough time in clocks, blind to alignment as cuBLAS seems to
be. On an H100 it finds the same kernel as cuBLAS half the time.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.dtypes import DType
from perfcalc.hardware import fitted
from perfcalc.models.predict.walk import Array, ceil_div, queued
from perfcalc.workloads.ops.matmul import Gemm

STEP_BYTES, SUM_BYTES = 128, 4
_FIXED_TILES = ((32, 32), (64, 64), (64, 128), (128, 64), (128, 128), (128, 256), (256, 128))
_FIXED_SPLITS = (1, 2, 4, 8, 16)
# With TMA, one side of a tile is any multiple of 64 and the other of 8, as far as registers go.
_SLAB, _GRAIN, _MOST_SLABS, _MOST_OUTPUTS = 64, 8, 5, 320 * 128
_CLUSTERS = ((1, 1), (2, 1), (1, 2), (4, 1), (1, 4), (4, 2), (2, 4))
_SPLITS, _FEWEST_STEPS_TO_SPLIT = (2, 3, 4), 47
_LARGEST_SIZE = 2**22  # past it the choice is the same, and single precision would not do
_OPS_AT_ONCE = 256  # so that the arrays stay in the CPU's cache


class Plans(NamedTuple):
    """A row for each op, and a column for each way to run it."""

    rows: Array
    columns: Array
    splits: Array
    cluster_rows: Array
    cluster_columns: Array

    def at(self, places: NDArray[np.intp]) -> "Plans":
        return Plans(*(np.take_along_axis(each, places[:, None], 1) for each in self))

    def waves(self, m: Array, n: Array, sms: int) -> Array:
        down = ceil_div(ceil_div(m, self.rows), self.cluster_rows)
        across = ceil_div(ceil_div(n, self.columns), self.cluster_columns)
        size = self.cluster_rows * self.cluster_columns
        return ceil_div(down * across * size * self.splits, _usable_sms(size, sms))

    def l2_rows(self, m: Array, n: Array) -> tuple[Array, Array]:
        """The rows of `x` and `w` that are read from the L2, once for each cluster."""
        return (
            m * ceil_div(n, self.columns * self.cluster_columns),
            n * ceil_div(m, self.rows * self.cluster_rows),
        )


def _usable_sms(cluster_size: Array, sms: int) -> Array:
    """A cluster stays within one group of SMs, and large ones leave some of each group over."""
    return np.where(cluster_size > 2, max(1, sms * 10 // 11), sms).astype(cluster_size.dtype)


def fixed_plans(count: int) -> Plans:
    ways = [(*tile, split, 1, 1) for tile in _FIXED_TILES for split in _FIXED_SPLITS]
    return Plans(*np.broadcast_to(np.array(ways, float).T[:, None], (5, count, len(ways))))


def _fitted_plans(m: Array, n: Array, sms: int, most_outputs: int) -> Plans:
    """Finds, for each width and cluster, the narrowest tile that adds no wave."""
    ways = [(slabs, 1, *each) for slabs in range(1, _MOST_SLABS + 1) for each in _CLUSTERS]
    ways += [(slabs, n, *each) for slabs in (1, 2) for n in _SPLITS for each in _CLUSTERS[1:5]]
    slabs, splits, wide_peers, narrow_peers = np.array(ways, np.float32).T
    wide, usable = slabs * _SLAB, _usable_sms(wide_peers * narrow_peers, sms)
    longest = np.minimum(
        256 + (slabs == 2) * np.float32(48), most_outputs // wide // _GRAIN * _GRAIN
    )

    def narrow(along_wide: Array, along_narrow: Array) -> Array:
        strip = ceil_div(along_wide, wide * wide_peers) * wide_peers * splits * narrow_peers
        waves = ceil_div(strip * ceil_div(along_narrow, longest * narrow_peers), usable)
        tiles = np.maximum(1, np.floor(waves * usable / strip)) * narrow_peers
        return ceil_div(along_narrow, tiles * _GRAIN) * _GRAIN

    halves = (
        (narrow(n, m), wide),
        (wide, narrow(m, n)),
        (splits, splits),
        (narrow_peers, wide_peers),
        (wide_peers, narrow_peers),
    )
    shape = (len(m), len(wide))
    return Plans(*(np.hstack([np.broadcast_to(half, shape) for half in pair]) for pair in halves))


def _rough_clocks(plans: Plans, m: Array, n: Array, k_bytes: Array, sms: int) -> Array:
    c = fitted.cublas_choice()
    outputs, waves = plans.rows * plans.columns, plans.waves(m, n, sms)
    load = (plans.rows + plans.columns) * (STEP_BYTES / c.load_bytes_per_clock)
    step = queued(outputs / c.outputs_per_clock, load, c.load_queue)
    stores = outputs * (2 / c.store_bytes_per_clock) * (1 + c.exposed_stores * (waves - 1))
    busy = waves * ceil_div(k_bytes, STEP_BYTES * plans.splits) * step + stores
    l2 = sum(plans.l2_rows(m, n)) * k_bytes / (c.l2_bytes_per_clock * sms)
    is_split = plans.splits > 1
    merge = c.merge_clocks + plans.splits * (m * n * SUM_BYTES / (c.sum_bytes_per_clock * sms))
    clocks = c.start_clocks + queued(busy, l2, c.l2_queue) + is_split * merge
    clocks[:, clocks.shape[1] // 2 :] *= c.slabs_along_m_cost
    clocks[:, plans.cluster_rows[0] * plans.cluster_columns[0] == 1] *= c.no_cluster_cost
    has_idle_blocks = (plans.rows * (plans.cluster_rows - 1) >= m) | (
        plans.columns * (plans.cluster_columns - 1) >= n
    )
    is_too_short = is_split & (k_bytes < _FEWEST_STEPS_TO_SPLIT * STEP_BYTES)
    return np.where(has_idle_blocks | is_too_short, np.inf, clocks)


@lru_cache(8)  # a fit asks for the same ops a thousand times
def chosen_plans(ops: tuple[Gemm, ...], dtype: DType, sms: int) -> Plans:
    most_outputs = _MOST_OUTPUTS // (1 if dtype.bits == 16 else 2)  # fp8 keeps two sets of sums
    parts = []
    for start in range(0, len(ops), _OPS_AT_ONCE):
        sizes = np.array(ops[start : start + _OPS_AT_ONCE], float).T
        m, n, k = np.minimum(sizes, _LARGEST_SIZE).astype(np.float32)[:, :, None]
        plans = _fitted_plans(m, n, sms, most_outputs)
        parts.append(plans.at(_rough_clocks(plans, m, n, k * dtype.size_bytes, sms).argmin(1)))
    return Plans(*(np.vstack(each).astype(float) for each in zip(*parts, strict=True)))
