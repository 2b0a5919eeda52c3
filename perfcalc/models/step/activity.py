"""When the GPU of a trace was busy. Kernels on several streams can run at once."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from perfcalc.workloads.workload import OpCall, Role


class Activity(NamedTuple):
    kernels: int
    total_time_s: float
    busy_s: float
    idle_s: float
    communication_s: float
    exposed_communication_s: float
    """The time in collectives while nothing else ran."""

    @property
    def span_s(self) -> float:
        return self.busy_s + self.idle_s


def summed(activities: Iterable[Activity]) -> Activity:
    return Activity(*map(sum, zip(*activities, strict=True)))


def _covered_s(entries: Iterable[OpCall]) -> tuple[float, float]:
    """The time that at least one kernel runs, and the gaps between."""
    spans = sorted(kernel[:2] for entry in entries for kernel in entry.kernels)
    covered_us, gaps_us, reached_us = 0.0, 0.0, -math.inf
    for start_us, duration_us in spans:
        start_us -= spans[0][0]  # timestamps are so large that a sum would lose its fraction
        gaps_us += max(0, start_us - max(0, reached_us))
        covered_us += max(0, duration_us - max(0, reached_us - start_us))
        reached_us = max(reached_us, start_us + duration_us)
    return covered_us / 1e6, gaps_us / 1e6


def activity_of(entries: Sequence[OpCall]) -> Activity:
    busy_s, idle_s = _covered_s(entries)
    sending_s, _ = _covered_s(entry for entry in entries if entry.role == Role.EXCHANGE)
    others = (entry for entry in entries if entry.role != Role.EXCHANGE)
    return Activity(
        sum(len(entry.kernels) for entry in entries),
        math.fsum(entry.time_s or 0 for entry in entries),
        busy_s,
        idle_s,
        sending_s,
        max(0, busy_s - _covered_s(others)[0]) if sending_s else 0.0,
    )
