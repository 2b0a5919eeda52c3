"""Long runs: the rate and the power once the card has settled."""

import statistics
import time
from itertools import pairwise

import torch

from perfcalc.kernels.probes.micro import Micro, checked_opcode
from perfcalc.measure.probes.runner import ProbeRunner, Reading, held_clock_hz

_SETTLE_S, _WINDOW_S = 1.0, 1.5
_BATCH_S = 0.02

Tick = tuple[float, float | None]
"""A tick is a time, and what the energy counter read then."""


def _tick(runner: ProbeRunner) -> Tick:
    return time.perf_counter(), runner.device.monitor.energy_j()


def mean_power_w(ticks: list[Tick]) -> float | None:
    """The counter moves in steps, so only the span from its first step to its last is used."""
    steps = [(s, j) for (_, before), (s, j) in pairwise(ticks) if j and before and j != before]
    if len(steps) < 3:
        return None
    return statistics.linear_regression(*zip(*steps, strict=True)).slope


def idle_power_w(runner: ProbeRunner) -> float | None:
    time.sleep(_SETTLE_S)
    ticks = [_tick(runner)]
    while ticks[-1][0] < ticks[0][0] + _WINDOW_S:
        time.sleep(_BATCH_S / 4)
        ticks.append(_tick(runner))
    return mean_power_w(ticks)


def sustain(runner: ProbeRunner, micro: Micro) -> Reading:
    instruction = checked_opcode(micro)
    launches = max(
        1, round(_BATCH_S / min(runner.stopwatch.stream_times_s(micro.run, micro.run, 2)))
    )
    ticks: list[Tick] = []
    ends, started_s = [], time.perf_counter()
    while (elapsed_s := time.perf_counter() - started_s) < _SETTLE_S + _WINDOW_S or len(ticks) < 2:
        for _ in range(launches):
            micro.run()
        ends.append(torch.cuda.Event(enable_timing=True))
        ends[-1].record()
        ends[max(0, len(ends) - 2)].synchronize()  # one batch is always queued behind another
        if elapsed_s > _SETTLE_S:
            ticks.append(_tick(runner))
    torch.cuda.synchronize()
    time_s = ends[-len(ticks)].elapsed_time(ends[-1]) / 1e3 / (len(ticks) - 1) / launches
    return Reading(micro.work / time_s, instruction, held_clock_hz(micro), mean_power_w(ticks))
