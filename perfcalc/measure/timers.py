"""Times one call of a function on cold inputs.

A sample is a short burst of calls, each with its own inputs and outputs, after a large read has
emptied the caches. On NVIDIA GPUs the burst is a CUDA graph, so the host's cost stays out.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from perfcalc.kernels.kernel import Function
from perfcalc.measure.device import Device

BURST_S = 1.5e-3
MAX_CALLS = 200
_GPU_EVICTION_BYTES = 512 * 2**20
_CPU_EVICTION_BYTES = 128 * 2**20

Inputs = tuple[Any, ...]


class Sampler(NamedTuple):
    sample: Callable[[], float]
    """Seconds a call."""
    method: str
    calls: int


class Stopwatch:
    """Times work on one device, from cold caches."""

    def __init__(self, device: Device) -> None:
        self.device = device
        wanted = _CPU_EVICTION_BYTES if device.kind == "cpu" else _GPU_EVICTION_BYTES
        self.eviction_bytes = min(wanted, device.free_bytes() // 8)
        self._junk = torch.ones(self.eviction_bytes // 4, device=device.handle)

    def time_s(self, work: Callable[[], object]) -> float:
        # Reading leaves clean lines. Writing would leave the timed kernel a write-back to pay.
        self._junk.sum()
        if self.device.is_nvidia:
            start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
            start.record()
            work()
            end.record()
            end.synchronize()
            return float(start.elapsed_time(end)) / 1e3
        self.device.synchronize()
        started_s = time.perf_counter()
        work()
        self.device.synchronize()
        return time.perf_counter() - started_s


class Rig:
    """The buffers that one case's contenders share while they are timed."""

    def __init__(self, stopwatch: Stopwatch, inputs: Inputs, bytes_per_call: float) -> None:
        self._stopwatch = stopwatch
        self._input_sets = [inputs]
        self._most_calls = int(stopwatch.device.free_bytes() / 4 / max(1, bytes_per_call))
        self._pool = torch.cuda.graph_pool_handle() if stopwatch.device.is_nvidia else None

    def sampler(self, function: Function) -> Sampler:
        once_s = self._stopwatch.time_s(lambda: function(*self._input_sets[0]))
        calls = max(1, min(round(BURST_S / once_s), MAX_CALLS, self._most_calls))
        while len(self._input_sets) < calls:
            self._input_sets.append(tuple(x.clone() for x in self._input_sets[0]))
        input_sets = self._input_sets[:calls]

        def burst() -> object:
            return [function(*inputs) for inputs in input_sets]  # kept, so none is overwritten

        work, method = (self._captured(burst), "graph") if self._pool else (burst, "wall clock")
        self._stopwatch.time_s(work)
        return Sampler(lambda: self._stopwatch.time_s(work) / calls, method, calls)

    def _captured(self, burst: Callable[[], object]) -> Callable[[], object]:
        # `torch.cuda.graph` would also collect garbage and empty the allocator: 0.1 s or more.
        graph = torch.cuda.CUDAGraph()
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            graph.capture_begin(pool=self._pool)
            try:
                burst()
            finally:
                graph.capture_end()
        return graph.replay
