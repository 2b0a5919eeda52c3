"""The clocks: CUDA events around queued work, or the wall clock."""

import time
from collections.abc import Callable
from typing import Any

import torch

from perfcalc.measure.device import Device

_GPU_EVICTION_BYTES = 512 * 2**20
_CPU_EVICTION_BYTES = 128 * 2**20
_SPINS_CLOCKS = (1_000_000, 4_000_000, 16_000_000)

Work = Callable[[], Any]


def _new_events() -> tuple[torch.cuda.Event, torch.cuda.Event]:
    return torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)


def _between_s(start: torch.cuda.Event, end: torch.cuda.Event) -> float:
    return float(start.elapsed_time(end)) / 1e3


class Stopwatch:
    """Times work on one device."""

    def __init__(self, device: Device) -> None:
        self.device = device
        wanted = _CPU_EVICTION_BYTES if device.kind == "cpu" else _GPU_EVICTION_BYTES
        self.eviction_bytes = min(wanted, device.free_bytes() // 8)
        self._junk = torch.ones(self.eviction_bytes // 4, device=device.handle)

    def evict(self) -> None:
        # Reading leaves clean lines. Writing would leave the timed kernel a write-back to pay.
        self._junk.sum()

    def burst_time_s(self, prepare: Work, work: Work) -> float:
        """Times work by CUDA events, once it is all queued.

        The GPU spins while the host queues. If the spin ends first, the GPU may have waited for
        the host on the clock, so the burst is taken again behind a longer one.
        """
        for spin_clocks in _SPINS_CLOCKS:
            start, end = _new_events()
            prepare()
            torch.cuda._sleep(spin_clocks)
            start.record()
            work()
            end.record()
            host_was_late = start.query()
            torch.cuda.synchronize()
            if not host_was_late:
                break
        return _between_s(start, end)

    def stream_times_s(self, prepare: Work, work: Work, repeats: int) -> list[float]:
        """Times work by CUDA events. While the GPU does `prepare`, the host queues `work`."""
        events = [_new_events() for _ in range(repeats)]
        for start, end in events:
            prepare()
            start.record()
            work()
            end.record()
        torch.cuda.synchronize()
        return [_between_s(start, end) for start, end in events]

    def wall_times_s(self, prepare: Work, work: Work, repeats: int) -> list[float]:
        """Times work until the whole device is idle, so that every stream counts."""
        times_s = []
        for _ in range(repeats):
            prepare()
            self.device.synchronize()
            started_s = time.perf_counter()
            work()
            self.device.synchronize()
            times_s.append(time.perf_counter() - started_s)
        return times_s
