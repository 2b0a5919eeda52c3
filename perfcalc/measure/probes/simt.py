"""What it costs when a warp's lanes disagree: on a branch, a memory sector or a bank."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from perfcalc import display
from perfcalc.kernels.probes import lanes
from perfcalc.kernels.probes.micro import WARP_SIZE
from perfcalc.kernels.probes.streams import Reads
from perfcalc.measure.probes.lab import Lab, Reading, Trial
from perfcalc.measure.probes.memory import streaming

_DOUBLINGS = (1, 2, 4, 8, 16, 32)
_PADDED = 33
_ROUNDS = 8192


def _slowdown(lab: Lab, rate: Callable[[Lab, int], Reading], size: int) -> Reading:
    best, own = (lab.once(rate, each) for each in (1, size))
    return own._replace(value=best.value / own.value)


def divergence(lab: Lab) -> Iterator[Trial]:
    for ways in _DOUBLINGS:
        take = partial(_slowdown, lab, _branching, ways)
        yield Trial(display.counted(ways, "way"), "slowdown", take, size=ways)


def stride(lab: Lab) -> Iterator[Trial]:
    for words in _DOUBLINGS:
        take = partial(_slowdown, lab, _striding, words)
        yield Trial(f"stride {words}", "slowdown", take, size=words)


def banks(lab: Lab) -> Iterator[Trial]:
    for words in (*_DOUBLINGS, _PADDED):
        take = partial(_slowdown, lab, _conflicting, words)
        yield Trial(f"stride {words}", "slowdown", take, size=words)


def _branching(lab: Lab, ways: int) -> Reading:
    return lab.burst(lanes.branches(lab.device.handle, lab.gpu.sms, ways, _ROUNDS // ways))


def _striding(lab: Lab, words: int) -> Reading:
    reads = Reads(warps=8, width_bytes=4, loads=8, stride=words)
    return lab.burst(streaming(lab, reads, lab.gpu.warps_per_sm // reads.warps), cold=True)


def _conflicting(lab: Lab, words: int) -> Reading:
    rounds = _ROUNDS // 2 // math.gcd(words, WARP_SIZE)
    return lab.burst(lanes.shared_loads(lab.device.handle, lab.gpu.sms, 4, words, rounds))
