"""What it costs when a warp's lanes disagree: on a branch, a memory sector or a bank."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from perfcalc import display
from perfcalc.kernels.probes import lanes
from perfcalc.kernels.probes.micro import WARP_SIZE
from perfcalc.kernels.probes.streams import Reads
from perfcalc.measure.probes.memory import streaming
from perfcalc.measure.probes.runner import ProbeRunner, Reading, Trial

_DOUBLINGS = (1, 2, 4, 8, 16, 32)
_PADDED = 33
_ROUNDS = 8192


def _slowdown(
    runner: ProbeRunner, rate: Callable[[ProbeRunner, int], Reading], size: int
) -> Reading:
    best, own = (runner.once(rate, each) for each in (1, size))
    return own._replace(value=best.value / own.value)


def divergence(runner: ProbeRunner) -> Iterator[Trial]:
    for ways in _DOUBLINGS:
        take = partial(_slowdown, runner, _branching, ways)
        yield Trial(display.counted(ways, "way"), "slowdown", take, size=ways)


def stride(runner: ProbeRunner) -> Iterator[Trial]:
    for words in _DOUBLINGS:
        take = partial(_slowdown, runner, _striding, words)
        yield Trial(f"stride {words}", "slowdown", take, size=words)


def banks(runner: ProbeRunner) -> Iterator[Trial]:
    for words in (*_DOUBLINGS, _PADDED):
        take = partial(_slowdown, runner, _conflicting, words)
        yield Trial(f"stride {words}", "slowdown", take, size=words)


def _branching(runner: ProbeRunner, ways: int) -> Reading:
    return runner.burst(lanes.branches(runner.device.handle, runner.gpu.sms, ways, _ROUNDS // ways))


def _striding(runner: ProbeRunner, words: int) -> Reading:
    reads = Reads(warps=8, width_bytes=4, loads=8, stride=words)
    return runner.burst(streaming(runner, reads, runner.gpu.warps_per_sm // reads.warps), cold=True)


def _conflicting(runner: ProbeRunner, words: int) -> Reading:
    rounds = _ROUNDS // 2 // math.gcd(words, WARP_SIZE)
    return runner.burst(lanes.shared_loads(runner.device.handle, runner.gpu.sms, 4, words, rounds))
