"""What every probe works with, and what it gives back."""

import statistics
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import torch

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.common.toolchain import CannotRunError, GpuLimits, gpu_of, need_triton
from perfcalc.kernels.probes.micro import WORD_BYTES, Micro, checked_opcode
from perfcalc.measure.device import Device
from perfcalc.measure.timing.bursts import BurstTimer
from perfcalc.measure.timing.ceiling import Ceilings
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.measure.timings import TimingMode

_BUFFER_BYTES = 2**32
_REST_S = 5e-3


class Reading(NamedTuple):
    value: float
    """The value is in the unit of its trial's key."""
    instruction: str | None = None
    """The instruction that the kernel's SASS holds, or the library call that ran."""
    clock_hz: float | None = None
    power_w: float | None = None
    samples_s: Sequence[float] = ()


class Trial(NamedTuple):
    """One figure to measure."""

    name: str
    key: str
    """The figure's key in the report, which names the unit."""
    take: Callable[[], Reading]
    dtype: str | None = None
    size: int | None = None
    """The trial's place in a sweep: bytes of a working set, ways or a stride."""


class ProbeRunner:
    def __init__(self, device: Device) -> None:
        self.device, self.stopwatch = device, Stopwatch(device)
        self.ceilings = Ceilings(self.stopwatch)
        self._readings: dict[Hashable, Reading] = {}

    @property
    def gpu(self) -> GpuLimits:
        if not self.device.is_nvidia:
            raise CannotRunError("it needs an NVIDIA GPU")
        need_triton(self.device.handle)
        return gpu_of(self.device.handle)

    @cached_property
    def buffer(self) -> torch.Tensor:
        """A buffer of random words, many times the size of the L2."""
        size_bytes = min(_BUFFER_BYTES, self.device.free_bytes() // 4 // 2**20 * 2**20)
        if size_bytes < 4 * self.gpu.l2_bytes:
            raise CannotRunError("too little memory is free to get past the L2")
        shape = (size_bytes // WORD_BYTES,)
        return torch.randint(-(2**31), 2**31, shape, dtype=torch.int32, device=self.device.handle)

    def part(self, size_bytes: int, place: int = 0) -> torch.Tensor:
        """Each `place` is other memory, as far as the buffer goes."""
        if size_bytes > self.buffer.nbytes:
            raise CannotRunError("too little memory is free")
        start = place % (self.buffer.nbytes // size_bytes) * size_bytes
        return self.buffer[start // WORD_BYTES : (start + size_bytes) // WORD_BYTES]

    def target(self, dtype_name: str) -> Target:
        return Target(DTYPES[dtype_name], self.device.handle)

    def once(self, take: Callable[..., Reading], *arguments: Hashable) -> Reading:
        """Calls `take(runner, *arguments)` once, for a figure that several probes use."""
        if (key := (take, *arguments)) not in self._readings:
            self._readings[key] = take(self, *arguments)
        return self._readings[key]

    def burst(self, micro: Micro, *, cold: bool = False, bursts: int = 7) -> Reading:
        """Measures work a second, in short runs with rests that keep under the power limit."""
        instruction, times_s, clocks_hz = checked_opcode(micro), [], []
        timer = BurstTimer(self.stopwatch, mode=TimingMode(warm=not cold), rest_s=_REST_S)
        for _ in range(bursts):
            times_s.append(timer.burst_s(micro.run))
            clocks_hz.append(held_clock_hz(micro) or 0)
        rate = micro.work / statistics.median(times_s)
        return Reading(rate, instruction, statistics.median(clocks_hz) or None, None, times_s)


def held_clock_hz(micro: Micro) -> float | None:
    """Returns the clock that a microbenchmark held in its last run."""
    nanoseconds, clocks = (0, 0) if micro.stamps is None else micro.stamps.tolist()
    return clocks / nanoseconds * 1e9 if nanoseconds else None
