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
from perfcalc.kernels.common.kernel import Target, declared_inputs
from perfcalc.kernels.common.toolchain import CannotRunError, triton
from perfcalc.kernels.matmul.plain import run_portable
from perfcalc.measure.checking.tolerance import TOLERANCES, compare
from perfcalc.measure.tensors import poison
from perfcalc.measure.timing.bursts import BurstTimer
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.models.tile.hopper_choice import Config
from perfcalc.workloads.ops.matmul import Gemm, Matmul

_CHECKED_ROWS = 64


class TileRun(NamedTuple):
    time_s: float | None
    reason: str | None = None
    """The reason that there is no time."""
    registers: int | None = None
    smem_bytes: int | None = None
    spilled_bytes: int | None = None
    is_wrong: bool = False
    samples_s: Sequence[float] = ()


class TileTimer:
    """Checks and times one matmul in one configuration after another."""

    def __init__(self, stopwatch: Stopwatch, gemm: Gemm, target: Target) -> None:
        op, self._target = Matmul(*gemm), target
        if 3 * (moved := op.bytes_moved(target.dtype)) > stopwatch.device.free_bytes():
            raise CannotRunError("this matmul does not fit in the memory that is free")
        self._inputs = x, w = declared_inputs(op, target)
        self._timer = BurstTimer(stopwatch, self._inputs, moved, is_hot=True)
        self._y = x.new_empty(gemm[:2], dtype=target.output_dtype)
        self._rows = torch.linspace(0, gemm.m - 1, _CHECKED_ROWS, device=target.device).long()
        self._expected = x.to(target.output_dtype)[self._rows].double() @ w.double().T

    def _launch(self, config: Config, *tensors: torch.Tensor, **options: bool) -> Any:
        x, w, y = tensors or (*self._inputs, self._y)
        return run_portable(
            x, w, y, None, None, config, self._target.dtype.name == "tf32", **options
        )

    def compile(self, configs: Iterable[Config]) -> None:
        """Compiles configs on every core.

        One that fails does so again, with its reason, when run.
        """
        with (
            ThreadPoolExecutor(os.cpu_count()) as pool,
            triton.AsyncCompileMode(pool, ignore_errors=True),
        ):
            for config in configs:
                with suppress(Exception):
                    self._launch(config, only_compile=True)

    def run(self, config: Config, bursts: int = 5, give_up_s: float = float("inf")) -> TileRun:
        """Checks a config and times it.

        One that takes longer than `give_up_s` is timed only once.
        """
        poison(y := self._y)
        try:
            kernel = self._launch(config)
        except Exception as error:  # most often, too much shared memory
            return TileRun(None, first_line(error))
        used = (kernel.n_regs, kernel.metadata.shared, 4 * kernel.n_spills)
        once_s = self._timer.burst_s(partial(self._launch, config))
        tolerance = TOLERANCES[self._target.dtype.name]
        if fault := compare([(y[self._rows], self._expected)], tolerance, 1.0).fault:
            return TileRun(None, f"wrong: {fault}", *used, is_wrong=True)
        if once_s > give_up_s:
            return TileRun(once_s, None, *used)

        def multiply(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
            self._launch(config, x, w, product := torch.empty_like(y))
            return product

        timed = self._timer.bursts(multiply)
        samples_s = [timed.sample() for _ in range(bursts)]
        return TileRun(statistics.median(samples_s), None, *used, samples_s=samples_s)
