"""Times the plain Triton matmul, one tile a program, in many configurations."""

import os
import statistics
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import torch

from perfcalc.errors import first_line
from perfcalc.kernels.gemm import run_portable
from perfcalc.kernels.gemm_tiles import Config
from perfcalc.kernels.kernel import Target
from perfcalc.kernels.toolchain import CannotRunError, triton
from perfcalc.measure.check import TOLERANCES, compare
from perfcalc.measure.graphs import capture
from perfcalc.measure.tensors import poison
from perfcalc.measure.timers import Stopwatch
from perfcalc.workloads.ops import Gemm

_BURST_S, _MOST_CALLS = 5e-4, 24
_CHECKED_ROWS = 64
_REST_PER_BURST = 1.5


class TileRun(NamedTuple):
    time_s: float | None
    reason: str | None = None
    """Why there is no time."""
    registers: int | None = None
    smem_bytes: int | None = None
    spilled_bytes: int | None = None
    is_wrong: bool = False
    samples_s: Sequence[float] = ()


class TileRig:
    """One matmul's operands. Like `bench`, it times bursts in a CUDA graph from a cold L2."""

    def __init__(self, stopwatch: Stopwatch, gemm: Gemm, target: Target) -> None:
        self._stopwatch, self._target, self._gemm = stopwatch, target, gemm
        set_bytes = target.dtype.bytes_of(gemm.operands + 2 * gemm.m * gemm.n)
        if not (room := stopwatch.device.free_bytes() // 3 // set_bytes):
            raise CannotRunError("this matmul does not fit in the memory that is free")
        self._most_calls = min(_MOST_CALLS, room)
        self._sets = [self._new_set()]
        x, w, _ = self._sets[0]
        self._rows = torch.linspace(0, gemm.m - 1, _CHECKED_ROWS, device=target.device).long()
        self._expected = x.to(target.output_dtype)[self._rows].double() @ w.double().T

    def _new_set(self) -> tuple[torch.Tensor, ...]:
        (m, n, k), target = self._gemm, self._target
        y = torch.empty(m, n, dtype=target.output_dtype, device=target.device)
        return target.random(m, k), target.random(n, k), y

    def _launch(self, config: Config, index: int = 0, **options: bool) -> Any:
        (x, w, y), is_tf32 = self._sets[index], self._target.dtype.name == "tf32"
        return run_portable(x, w, y, None, None, config, is_tf32, **options)

    def compile(self, configs: Iterable[Config]) -> None:
        """On every core. One that fails does so again, with its reason, when it is run."""
        with (
            ThreadPoolExecutor(os.cpu_count()) as pool,
            triton.AsyncCompileMode(pool, ignore_errors=True),
        ):
            for config in configs:
                with suppress(Exception):
                    self._launch(config, only_compile=True)

    def run(self, config: Config, bursts: int = 5, give_up_s: float = float("inf")) -> TileRun:
        """Checks it first. One that takes longer than `give_up_s` is timed only once."""
        y = self._sets[0][2]
        poison(y)
        try:
            kernel = self._launch(config)
        except Exception as error:  # most often, too much shared memory
            return TileRun(None, first_line(error))
        used = (kernel.n_regs, kernel.metadata.shared, 4 * kernel.n_spills)
        stopwatch, tolerance = self._stopwatch, TOLERANCES[self._target.dtype.name]
        once_s = stopwatch.burst_time_s(stopwatch.evict, partial(self._launch, config))
        if fault := compare([(y[self._rows], self._expected)], tolerance, 1.0).fault:
            return TileRun(None, f"wrong: {fault}", *used, is_wrong=True)
        if once_s > give_up_s:
            return TileRun(once_s, None, *used)
        calls = max(1, min(round(_BURST_S / once_s), self._most_calls))
        self._sets += [self._new_set() for _ in range(calls - len(self._sets))]
        graph, _ = capture(lambda: [self._launch(config, index) for index in range(calls)], None)
        rest = partial(stopwatch.rest, _REST_PER_BURST * once_s * calls)
        samples_s = [stopwatch.burst_time_s(rest, graph.replay) / calls for _ in range(bursts)]
        return TileRun(statistics.median(samples_s), None, *used, samples_s=samples_s)
