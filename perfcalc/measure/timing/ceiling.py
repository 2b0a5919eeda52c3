"""Ceilings: the best rates that this device really reaches, and what a launch costs on it."""

import statistics
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial

import torch

from perfcalc.dtypes import DType
from perfcalc.kernels.common.kernel import Function, Target, declared_inputs
from perfcalc.kernels.common.toolchain import CannotRunError, library_precision, need_triton
from perfcalc.kernels.copy import copy
from perfcalc.kernels.matmul import library_matmul
from perfcalc.measure.tensors import Inputs
from perfcalc.measure.timing.bursts import BurstTimer
from perfcalc.measure.timing.sampling import BURST, interleave
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.measure.timings import Ceiling
from perfcalc.workloads.ops.matmul import Matmul

_GPU_COPY_BYTES = 2**30
_CPU_COPY_BYTES = 2**26
_TRITON_COPIES = ((2048, 4), (4096, 8), (8192, 8))  # bytes a program, and warps
_LONGEST_MATMUL_S = 1e-3  # the search stops at the first that takes longer
_REST_S = 25e-3


class Ceilings:
    """Measures each ceiling once, in bursts from cold caches, when it is first needed."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self._stopwatch, self._device = stopwatch, stopwatch.device
        self.matmuls: dict[DType, Ceiling | None] = {}

    @cached_property
    def bandwidth(self) -> Ceiling:
        """The bandwidth of the best of several copies, counting bytes read and written.

        No single one will do: inside a CUDA graph, `copy_` is a fifth slower than a plain kernel.
        """
        device = self._device
        wanted = _CPU_COPY_BYTES if device.kind == "cpu" else _GPU_COPY_BYTES
        x = torch.randn(min(wanted, device.free_bytes() // 8) // 4096 * 1024, device=device.handle)
        copies: dict[str, Function] = {
            "torch copy_": lambda x, y: y.copy_(x),
            "torch neg": lambda x, y: torch.neg(x, out=y),
        }
        if device.kind == "cpu":
            copies["torch copy_ on one thread"] = _on_one_thread(copies["torch copy_"])
        with suppress(CannotRunError):
            need_triton(device.handle)
            for block_bytes, warps in _TRITON_COPIES:
                copies[f"Triton copy, {block_bytes} B a program"] = partial(
                    _copy, block_bytes, warps
                )
        times_s = self.times_s(copies, (x, torch.zeros_like(x)), 2 * x.nbytes)
        return max(Ceiling(2 * x.nbytes / time_s, name) for name, time_s in times_s.items())

    @cached_property
    def launch_s(self) -> float:
        """The cost of one more kernel that has nothing to do."""
        x = torch.ones(1, device=self._device.handle)
        return self.times_s({"neg": torch.neg}, (x,), x.nbytes)["neg"]

    def measure_matmul(self, dtype: DType) -> None:
        """Measures the library's best rate on square matrices, if it has this type."""
        if dtype in self.matmuls:
            return
        target, found = Target(dtype, self._device.handle), list[Ceiling]()
        with suppress(RuntimeError, AttributeError), library_precision(dtype):
            for side in (256, 512, 1024) if self._device.kind == "cpu" else (2048, 4096, 8192):
                op, library = Matmul(side, side, side), {"torch": library_matmul(target)}
                inputs, moved = declared_inputs(op, target), op.bytes_moved(dtype)
                if self._device.kind == "cpu" and not found:
                    library["one thread"] = _on_one_thread(library["torch"])
                time_s = min(self.times_s(library, inputs, moved, _REST_S).values())
                found.append(Ceiling(op.flops / time_s, f"torch, {side}³"))
                if time_s > _LONGEST_MATMUL_S * (10 if self._device.kind == "cpu" else 1):
                    break
        self.matmuls[dtype] = max(found, default=None)

    def times_s(
        self, functions: Mapping[str, Function], inputs: Inputs, moved_bytes: int, rest_s: float = 0
    ) -> dict[str, float]:
        timer, samplers = BurstTimer(self._stopwatch, inputs, moved_bytes, rest_s=rest_s), {}
        for name, function in functions.items():
            function(*inputs)
            samplers[name] = timer.bursts(function).sample
        return {
            name: statistics.median(taken) for name, taken in interleave(samplers, BURST).items()
        }


def _on_one_thread(function: Function) -> Function:
    """On a busy CPU threads wait for each other, and one alone can be many times faster."""

    def run(*inputs: torch.Tensor) -> object:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return function(*inputs)
        finally:
            torch.set_num_threads(threads)

    return run


def _copy(block_bytes: int, warps: int, x: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
    return copy(x, block_bytes, warps)
