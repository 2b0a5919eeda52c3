"""What a cuBLAS matmul takes, once it is cut into tiles."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.cublas_tiles import (
    STEP_BYTES,
    SUM_BYTES,
    Plans,
    chosen_plans,
    fixed_plans,
)
from perfcalc.models.predict.tiled import Products, fastest_tiling
from perfcalc.models.predict.walk import (
    Array,
    Constants,
    KernelModel,
    Walk,
    ceil_div,
    columns,
    estimates,
    evened,
    queued,
)
from perfcalc.workloads.ops.matmul import Matmul

_VECTOR_BYTES, _SECTOR_BYTES, _FETCH_BYTES = 16, 32, 64
_LONGEST_ODD, _LONGEST_K, _MOST_OUTPUTS_TO_SPLIT = 8192, 16384, 2**21
_USUAL_SIDE, _MOST_GEMV_ROWS = 128, 8
_KERNELS = {"bf16": "matmul", "fp16": "matmul", "fp32": "matmul_fp32"}


def _output_bytes(op: Matmul, dtype: DType) -> float:
    """PyTorch leaves an integer product in int32, where the bound takes it to be narrowed."""
    return (
        4 if dtype.name.startswith("int") and not op.out else (op.out or dtype.product).size_bytes
    )


@estimates("matmul", "matmul_bias_gelu")
def choose(op: Matmul, dtype: DType) -> KernelModel:
    is_usual = op.name != "matmul_bias_gelu" and not op.out
    if not is_aligned(op, dtype) and dtype.bits <= 16 and not op.has_padded_rows:
        if max(op.n, op.k, op.m) > _LONGEST_ODD or op.layout != "nt":
            return KernelModel("matmul_vocabulary", unaligned_walk, is_usual)
        return KernelModel("matmul_unaligned", walk, is_usual)
    if dtype.bits == 16 and (op.is_older_kernel or op.has_padded_rows):
        return KernelModel("matmul_older", split_walk, is_usual)
    if dtype.bits == 16 and op.k > _LONGEST_K and op.m * op.n < _MOST_OUTPUTS_TO_SPLIT:
        return KernelModel("matmul_long", long_walk, is_usual)
    if dtype.bits == 16 and (op.bias or op.name == "matmul_bias_gelu"):
        return KernelModel("matmul_bias", walk, is_usual)
    other = "matmul_fp8" if dtype.bits < 16 else "matmul_tf32"
    return KernelModel(_KERNELS.get(dtype.name, other), walk, is_usual)


def row_lengths(op: Matmul) -> tuple[int, int, int]:
    """The lengths of the rows of `x`, `w` and `y`, as they lie in memory."""
    m, n, k = op.gemm
    return k if op.layout[0] == "n" else m, k if op.layout[1] == "t" else n, n


def is_aligned(op: Matmul, dtype: DType) -> bool:
    """Whether every row starts on a 16-byte boundary, as wide loads and TMA need."""
    x, w, y = row_lengths(op)
    row_bytes = (x * dtype.size_bytes, w * dtype.size_bytes, y * _output_bytes(op, dtype))
    return not any(each % _VECTOR_BYTES for each in row_bytes)


@dataclass(frozen=True)
class _Tiled:
    m: Array
    n: Array
    k: Array
    plans: Plans
    gpu: Gpu
    c: Constants
    weight_bytes: Array
    """The size of one element of `w`, which is less than the data type's if it is quantized."""
    output_bytes: Array
    row_elements: Array
    """The greatest common divisor of the lengths of both operands' rows."""

    @cached_property
    def tiles(self) -> Array:
        rows, across, splits, *_ = self.plans
        return ceil_div(self.m, rows) * ceil_div(self.n, across) * splits

    @cached_property
    def waves(self) -> Array:
        return self.plans.waves(self.m, self.n, self.gpu.sms)

    @cached_property
    def steps(self) -> Array:
        return ceil_div(self.k * self.gpu.dtype.size_bytes, STEP_BYTES * self.plans.splits)

    @cached_property
    def cool_flops_per_s(self) -> float:
        return float(self.c.cool_share * self.gpu.peak.flops_per_s)

    @cached_property
    def compute_s(self) -> Array:
        """The time of one step's arithmetic on one SM."""
        rows = self.plans.rows
        if self.gpu.dtype.name == "fp32" and not self.gpu.has_tma:  # a few rows get a GEMV kernel
            rows = np.where(self.m <= _MOST_GEMV_ROWS, self.m, rows)
        flops = 2 * rows * self.plans.columns * STEP_BYTES / self.gpu.dtype.size_bytes
        return flops * self.gpu.sms / self.cool_flops_per_s

    @cached_property
    def load_cost(self) -> Array:
        """Rows that start off a boundary touch more of the cache, or need narrower loads."""
        row_bytes = self.row_elements * self.gpu.dtype.size_bytes
        cost = 1 + self.c.off_sector_loads * (row_bytes % _SECTOR_BYTES > 0)
        cost = cost + self.c.off_line_loads * (row_bytes % STEP_BYTES > 0)
        if hasattr(self.c, "width_gain"):
            elements = np.gcd(np.gcd(self.n.astype(int), self.k.astype(int)), 4)
            cost = 1 / elements**self.c.width_gain
        return np.asarray(cost)

    @cached_property
    def step_s(self) -> Array:
        c, shrink = self.c, self.weight_bytes / self.gpu.dtype.size_bytes
        moved = (self.plans.rows + shrink * self.plans.columns) * STEP_BYTES * self.load_cost
        load_s = (moved / c.load_bytes_per_clock + c.step_clocks) / self.gpu.clock_hz
        return queued(self.compute_s, load_s, c.load_queue)

    @cached_property
    def stores_s(self) -> Array:
        """Part of each tile's store hides behind the next tile, but not the last one's."""
        c, size = self.c, self.output_bytes
        cost = 1 + c.off_sector_stores * (self.n * size % _SECTOR_BYTES > 0)
        clocks = self.plans.rows * self.plans.columns * size * cost / c.store_bytes_per_clock
        found: Array = clocks * (1 + c.exposed_stores * (self.waves - 1)) / self.gpu.clock_hz
        return found

    @cached_property
    def l2_s(self) -> Array:
        c, gpu, (x_rows, w_rows) = self.c, self.gpu, self.plans.l2_rows(self.m, self.n)
        size = gpu.dtype.size_bytes
        per_k = x_rows * size + w_rows * self.weight_bytes
        cost = 1 + c.off_fetch_l2 * (self.row_elements * size % _FETCH_BYTES > 0)
        cost = cost + c.off_sector_l2 * (self.row_elements * size % _SECTOR_BYTES > 0)
        found: Array = per_k * self.k * cost / (c.l2_bytes_per_clock * gpu.sms * gpu.clock_hz)
        return found

    @cached_property
    def read_bytes(self) -> Array:
        return (self.m * self.gpu.dtype.size_bytes + self.n * self.weight_bytes) * self.k

    @cached_property
    def reread_bytes(self) -> Array:
        """Tiles run row by row, so each wave reads `w` again, unless the L2 has kept it."""
        gpu, at_once = self.gpu, self.gpu.sms * self.c.tiles_per_sm
        w_bytes = self.n * self.k * self.weight_bytes
        rows_a_wave = _USUAL_SIDE * np.maximum(1, at_once / ceil_div(self.n, _USUAL_SIDE))
        missed = 1 / (1 + (self.c.kept_share * gpu.l2_bytes / w_bytes) ** 2)
        return np.asarray(np.maximum(0, self.m / rows_a_wave - 1) * w_bytes * missed)

    @cached_property
    def dram_s(self) -> Array:
        """Rows that straddle cache lines are partly fetched twice, the more so by several tiles."""
        row_bytes, is_shared = (
            self.row_elements * self.gpu.dtype.size_bytes,
            self.m > self.plans.rows,
        )
        cost = 1 + self.c.off_line_dram * (row_bytes % STEP_BYTES > 0)
        cost = cost + self.c.off_sector_dram * (row_bytes % _SECTOR_BYTES > 0) * is_shared
        moved = cost * self.read_bytes + self.m * self.n * self.output_bytes
        moved = moved + self.c.reread_share * self.reread_bytes
        found: Array = moved / (self.c.dram_share * self.gpu.dram.ceiling_bytes_per_s)
        return found

    def _heated(self, busy_s: Array) -> Array:
        """The longer the tensor cores run, the nearer the clock falls to what the probe held."""
        lost = self.gpu.peak.flops_per_s / self.gpu.reachable.flops_per_s - 1
        warm = busy_s / (busy_s + self.c.heating_us * 1e-6)
        found: Array = busy_s * (1 + self.c.heat_share * lost * warm)
        return found

    @cached_property
    def times_s(self) -> dict[str, Array]:
        """The time after each cost from the waves on. The earlier costs need no search."""
        c, gpu, splits = self.c, self.gpu, self.plans.splits
        rounds = evened(self.waves, self.tiles / gpu.sms, c.evened_odds)
        fed_s = np.maximum(rounds * self.steps * self.step_s + self.stores_s, self.l2_s)
        waiting_s = queued(self._heated(fed_s), self.dram_s, c.dram_queue)
        # The first loads of a large kernel queue behind one another, and miss the TLB.
        crowd = self.read_bytes / (self.read_bytes + c.crowd_kib * 1024)
        filled_s = (
            waiting_s + (c.fill_latencies + c.crowd_latencies * crowd) * gpu.dram.idle_latency_s
        )
        sum_clocks = splits * self.m * self.n * SUM_BYTES / (c.sum_bytes_per_clock * gpu.sms)
        merge_s = c.merge_launches * gpu.launch_s + sum_clocks / gpu.clock_hz
        return {
            "feeding the SMs": waiting_s,
            "pipeline fill": filled_s,
            "merging splits": filled_s + (splits > 1) * merge_s,
        }

    def early_times_s(self) -> dict[str, Array]:
        """The times before the waves are counted, at the rate of the library's best matmul."""
        rate = self.gpu.reachable.flops_per_s
        block_s = self.steps * self.compute_s * self.cool_flops_per_s / rate
        busy_s = {
            "reachable rates": 2 * self.m * self.n * self.k / rate,
            "padding": self.tiles / self.gpu.sms * block_s,
            "waves": self.waves * block_s,
        }
        return {cause: np.maximum(s, self.dram_s) for cause, s in busy_s.items()}


@lru_cache(2**15)  # a fit asks a thousand times
def _storage(op: Matmul, dtype: DType) -> tuple[float, float, float]:
    """The `weight_bytes`, `output_bytes` and `row_elements` that `_Tiled` takes."""
    weight_bytes = op.inputs(dtype)[1].dtype.size_bytes
    return weight_bytes, _output_bytes(op, dtype), float(math.gcd(*row_lengths(op)[:2]))


def walk(ops: list[Matmul], gpu: Gpu, c: Constants) -> Walk:
    """The ops are all aligned, or all not."""
    dtype, gemms = gpu.dtype, tuple(op.gemm for op in ops)
    m, n, k = np.array(gemms, float).T[:, :, None]
    storage = np.array([_storage(op, dtype) for op in ops])
    weight_bytes, output_bytes, row_elements = storage.T[:, :, None]
    tiled = partial(
        _Tiled,
        m,
        n,
        k,
        gpu=gpu,
        c=c,
        weight_bytes=weight_bytes,
        output_bytes=output_bytes,
        row_elements=row_elements,
    )
    if gpu.has_tma and dtype.bits <= 16 and is_aligned(ops[0], dtype):
        own = tiled(chosen_plans(gemms, dtype, gpu.sms))
    else:  # of its few other kernels, it is taken to find the fastest
        every = fixed_plans(len(ops))
        own = tiled(every.at(tiled(every).times_s["merging splits"].argmin(axis=1)))
    facts = dict(zip(("tile_m", "tile_n", "splits"), own.plans, strict=False))
    facts |= {"blocks": own.tiles, "waves": own.waves}
    return Walk(
        {cause: times_s[:, 0] for cause, times_s in (own.early_times_s() | own.times_s).items()},
        {name: values[:, 0] for name, values in facts.items()},
    )


def split_walk(ops: list[Matmul], gpu: Gpu, c: Constants, *costs: Any) -> Walk:
    groups, moved = columns(ops, "groups", dtype=gpu.dtype)
    m, n, k = np.array([op.gemm for op in ops], float).T
    return fastest_tiling(Products(groups, m, n, k, moved), gpu, c, *costs)


def long_walk(ops: list[Matmul], gpu: Gpu, c: Constants) -> Walk:
    """Rows that start off a sector are assumed to load at half speed, as they do with a short k."""
    row_bytes = np.array([math.gcd(*row_lengths(op)[:2]) for op in ops]) * gpu.dtype.size_bytes
    return split_walk(ops, gpu, c, 1 + (row_bytes % _SECTOR_BYTES > 0))


def unaligned_walk(ops: list[Matmul], gpu: Gpu, c: Constants) -> Walk:
    """An older kernel runs these, whose loads are as narrow as the alignment."""
    widths = np.array([min(4, math.gcd(*row_lengths(op), 8)) for op in ops])
    is_odd_nt = (widths == 1) & np.array([op.layout == "nt" for op in ops])
    store_cost = c.off_sector_stores * np.array([op.n % 8 > 0 for op in ops])
    return split_walk(
        ops, gpu, c, (1 + c.odd_nt_cost * is_odd_nt) / widths**c.width_gain, store_cost
    )
