"""cuBLAS: of the tiles and splits of k that it has, the one that this model finds fastest."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.library.machine import (
    Array,
    Constants,
    Machine,
    Walk,
    ceil_div,
    columns,
    queued,
)
from perfcalc.workloads.ops import Matmul

_VECTOR_BYTES, _SECTOR_BYTES, _FETCH_BYTES, _STEP_BYTES = 16, 32, 64, 128
_SUM_BYTES = 4
_FIXED_TILES = ((32, 32), (64, 64), (64, 128), (128, 64), (128, 128), (128, 256), (256, 128))
_FIXED_SPLITS = (1, 2, 4, 8, 16)
# With TMA, one side of a tile is any multiple of 64 and the other of 8, as far as registers go.
_SLAB, _GRAIN, _MOST_SLABS, _MOST_OUTPUTS, _LONGEST_SIDE = 64, 8, 4, 320 * 128, 256
_SPLITS, _FEWEST_STEPS_TO_SPLIT = (2, 3, 4), 48


class _Plans(NamedTuple):
    """A row for each op, and a column for each way to run it."""

    rows: Array
    columns: Array
    splits: Array


def _output_bytes(dtype: DType) -> float:
    return 4 if dtype.name.startswith("int") else max(2, dtype.size_bytes)


def is_aligned(op: Matmul, dtype: DType) -> bool:
    """Whether every row starts on a 16-byte boundary, as wide loads and TMA need."""
    row_bytes = (op.k * dtype.size_bytes, op.n * _output_bytes(dtype))
    return not (row_bytes[0] % _VECTOR_BYTES or row_bytes[1] % _VECTOR_BYTES)


def _fixed_plans(count: int) -> _Plans:
    ways = [(*tile, split) for tile in _FIXED_TILES for split in _FIXED_SPLITS]
    return _Plans(*np.broadcast_to(np.array(ways, float).T[:, None], (3, count, len(ways))))


def _fitted_plans(m: Array, n: Array, steps: Array, sms: int, most_outputs: int) -> _Plans:
    """For each number of slabs, the narrowest tile that needs no more waves than the widest."""
    ways = [(slabs, 1) for slabs in range(1, _MOST_SLABS + 1)]
    ways += [(slabs, split) for slabs in (1, 2) for split in _SPLITS]
    slabs, splits = np.array(ways, float).T
    splits = np.where(steps >= _FEWEST_STEPS_TO_SPLIT, splits, 1)
    wide = slabs * _SLAB
    longest = np.minimum(_LONGEST_SIDE, most_outputs // wide // _GRAIN * _GRAIN)

    def narrow(along_wide: Array, along_narrow: Array) -> Array:
        strips = ceil_div(along_wide, wide) * splits
        waves = ceil_div(strips * ceil_div(along_narrow, longest), sms)
        return ceil_div(along_narrow / np.maximum(1, waves * sms // strips), _GRAIN) * _GRAIN

    wides = np.broadcast_to(wide, (len(m), len(wide)))
    return _Plans(
        np.hstack([narrow(n, m), wides]),
        np.hstack([wides, narrow(m, n)]),
        np.tile(splits, 2),
    )


@dataclass(frozen=True)
class _Tiled:
    m: Array
    n: Array
    k: Array
    plans: _Plans
    machine: Machine
    c: Constants
    weight_bytes: float
    """Of one element of `w`: fewer than the data type's, if it is kept quantized."""

    @cached_property
    def tiles(self) -> Array:
        rows, across, splits = self.plans
        return ceil_div(self.m, rows) * ceil_div(self.n, across) * splits

    @cached_property
    def waves(self) -> Array:
        return ceil_div(self.tiles, self.machine.sms)

    @cached_property
    def steps(self) -> Array:
        return ceil_div(self.k * self.machine.dtype.size_bytes, _STEP_BYTES * self.plans.splits)

    @cached_property
    def cool_flops_per_s(self) -> float:
        return float(self.c.cool_share * self.machine.peak_flops_per_s)

    @cached_property
    def compute_s(self) -> Array:
        """One step on one SM."""
        flops = (
            2 * self.plans.rows * self.plans.columns * _STEP_BYTES / self.machine.dtype.size_bytes
        )
        return flops * self.machine.sms / self.cool_flops_per_s

    @cached_property
    def load_cost(self) -> Array:
        """Rows that start off a boundary touch more of the cache, or need narrower loads."""
        row_bytes = self.k * self.machine.dtype.size_bytes
        cost: Array = 1 + self.c.off_sector_loads * (row_bytes % _SECTOR_BYTES > 0)
        if hasattr(self.c, "width_gain"):
            elements = np.gcd(np.gcd(self.n.astype(int), self.k.astype(int)), 4)
            cost = 1 / elements**self.c.width_gain
        return cost

    @cached_property
    def step_s(self) -> Array:
        c, shrink = self.c, self.weight_bytes / self.machine.dtype.size_bytes
        moved = (self.plans.rows + shrink * self.plans.columns) * _STEP_BYTES * self.load_cost
        load_s = (moved / c.load_bytes_per_clock + c.step_clocks) / self.machine.clock_hz
        return queued(self.compute_s, load_s, c.load_queue)

    @cached_property
    def stores_s(self) -> Array:
        """Part of each tile's store hides behind the next tile, but not the last one's."""
        c, size = self.c, _output_bytes(self.machine.dtype)
        cost = 1 + c.off_sector_stores * (self.n * size % _SECTOR_BYTES > 0)
        clocks = self.plans.rows * self.plans.columns * size * cost / c.store_bytes_per_clock
        found: Array = clocks * (1 + c.exposed_stores * (self.waves - 1)) / self.machine.clock_hz
        return found

    @cached_property
    def l2_s(self) -> Array:
        c, (rows, across, _), machine = self.c, self.plans, self.machine
        size = machine.dtype.size_bytes
        per_k = (
            self.m * ceil_div(self.n, across) * size
            + self.n * ceil_div(self.m, rows) * self.weight_bytes
        )
        cost = 1 + c.off_fetch_l2 * (self.k * size % _FETCH_BYTES > 0)
        found: Array = (
            per_k * self.k * cost / (c.l2_bytes_per_clock * machine.sms * machine.clock_hz)
        )
        return found

    @cached_property
    def read_bytes(self) -> Array:
        return (self.m * self.machine.dtype.size_bytes + self.n * self.weight_bytes) * self.k

    @cached_property
    def dram_s(self) -> Array:
        """Rows that straddle cache lines are partly fetched twice, the more so by several tiles."""
        row_bytes, is_shared = self.k * self.machine.dtype.size_bytes, self.m > self.plans.rows
        cost = 1 + self.c.off_line_dram * (row_bytes % _STEP_BYTES > 0)
        cost = cost + self.c.off_sector_dram * (row_bytes % _SECTOR_BYTES > 0) * is_shared
        moved = cost * self.read_bytes + self.m * self.n * _output_bytes(self.machine.dtype)
        found: Array = moved / (self.c.dram_share * self.machine.read_bytes_per_s)
        return found

    def _heated(self, busy_s: Array) -> Array:
        """The longer the tensor cores run, the nearer the clock falls to what the probe held."""
        lost = self.machine.peak_flops_per_s / self.machine.matmul_flops_per_s - 1
        warm = busy_s / (busy_s + self.c.heating_us * 1e-6)
        found: Array = busy_s * (1 + self.c.heat_share * lost * warm)
        return found

    @cached_property
    def times_s(self) -> dict[str, Array]:
        """From the waves on; the costs before them need no search."""
        c, machine, splits = self.c, self.machine, self.plans.splits
        fed_s = np.maximum(self.waves * self.steps * self.step_s + self.stores_s, self.l2_s)
        waiting_s = queued(self._heated(fed_s), self.dram_s, c.dram_queue)
        # The first loads of a large kernel queue behind one another, and miss the TLB.
        crowd = self.read_bytes / (self.read_bytes + c.crowd_kib * 1024)
        filled_s = waiting_s + (c.fill_latencies + c.crowd_latencies * crowd) * machine.latency_s
        sum_clocks = splits * self.m * self.n * _SUM_BYTES / (c.sum_bytes_per_clock * machine.sms)
        merge_s = c.merge_launches * machine.launch_s + sum_clocks / machine.clock_hz
        return {
            "feeding the SMs": waiting_s,
            "pipeline fill": filled_s,
            "merging splits": filled_s + (splits > 1) * merge_s,
        }

    def early_times_s(self) -> dict[str, Array]:
        """At the rate of the library's best matmul."""
        rate = self.machine.matmul_flops_per_s
        block_s = self.steps * self.compute_s * self.cool_flops_per_s / rate
        busy_s = {
            "reachable rates": 2 * self.m * self.n * self.k / rate,
            "padding": self.tiles / self.machine.sms * block_s,
            "waves": self.waves * block_s,
        }
        return {cause: np.maximum(s, self.dram_s) for cause, s in busy_s.items()}


def walk(ops: list[Matmul], machine: Machine, c: Constants, weight_bytes: float = 0) -> Walk:
    """The ops are all aligned, or all not."""
    m, n, k = (size[:, None] for size in columns(ops, "m", "n", "k"))
    dtype = machine.dtype
    if machine.has_tma and dtype.bits <= 16 and is_aligned(ops[0], dtype):
        sets_of_sums = 1 if dtype.bits == 16 else 2  # fp8 adds up in two stages
        steps = k * dtype.size_bytes / _STEP_BYTES
        plans = _fitted_plans(m, n, steps, machine.sms, _MOST_OUTPUTS // sets_of_sums)
    else:
        plans = _fixed_plans(len(ops))
    every = _Tiled(m, n, k, plans, machine, c, weight_bytes or dtype.size_bytes)
    best = every.times_s["merging splits"].argmin(axis=1)[:, None]
    own = replace(every, plans=_Plans(*(np.take_along_axis(each, best, 1) for each in plans)))
    facts = dict(zip(("tile_m", "tile_n", "splits"), own.plans, strict=True))
    facts |= {"blocks": own.tiles, "waves": own.waves}
    return Walk(
        {cause: times_s[:, 0] for cause, times_s in (own.early_times_s() | own.times_s).items()},
        {name: values[:, 0] for name, values in facts.items()},
    )
