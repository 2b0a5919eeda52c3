"""Plays a profile's launches against the GPU's queue again: with no profiler, and with a cure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile

from perfcalc.models.step.idle import IdleAnalysis, Turn

_LAUNCH_LATENCY_US, QUEUED_GAP_US = 4.0, 1.0
"""An H100's profiles show these gaps after a launch on an idle GPU, and between queued kernels."""
_BUSY_SHARE = 0.9
"""A host that keeps the GPU so busy may itself be waiting, in calls that were not recorded."""
Cure = Callable[[int, Turn], Turn]


def played_s(turns: Iterable[tuple[float, float, int | None, float]]) -> float:
    """Returns the time until the host and the GPU are both done.

    In each turn the host works, launches kernels, waits for those of some turn, and works again.
    """
    host_us, gpu_us, ended_us = 0.0, 0.0, []
    for before_us, kernels_us, waits_for, after_us in turns:
        host_us += before_us
        if kernels_us > 0:
            gpu_us = max(gpu_us, host_us + _LAUNCH_LATENCY_US) + kernels_us
        ended_us.append(gpu_us)
        if waits_for is not None:
            host_us = max(host_us, ended_us[waits_for])
        host_us += after_us
    return max(host_us, gpu_us) / 1e6


class Replay:
    def __init__(self, analysis: IdleAnalysis) -> None:
        added_us = dict(zip(map(id, analysis.kernels), analysis.added_us, strict=True))
        for kernel, start_us, launch_us, end_us in analysis.waits_us():
            # The wait of a kernel that was launched already is the device's own, and stays.
            if kernel and (analysis.host.steps or kernel is not analysis.kernels[0]):
                added_us[id(kernel)] += end_us - launch_us or min(QUEUED_GAP_US, end_us - start_us)
        turns, (first_us, last_us) = analysis.turns, analysis.window_us
        self.turn_of = {id(k): index for index, turn in enumerate(turns) for k in turn.call.kernels}
        gpu_us, index = [0.0] * len(turns), 0
        # Kernels before the first launched one are left over from an earlier step.
        for kernel in dropwhile(lambda each: id(each) not in self.turn_of, analysis.kernels):
            if id(kernel) in self.turn_of or first_us <= kernel.start_us < last_us:
                # A kernel whose launch was not recorded runs with the one before it.
                index = self.turn_of.get(id(kernel), index)
                gpu_us[index] += added_us[id(kernel)]
        self._turns = [Turn(*turn[:-1], us) for turn, us in zip(turns, gpu_us, strict=True)]
        self.uncured_s = self.total_s(())

    @classmethod
    def of(cls, analysis: IdleAnalysis) -> "Replay | None":
        """There is none if the profiler recorded no launch."""
        return cls(analysis) if any(call.kernels for call in analysis.calls) else None

    def total_s(self, cures: Sequence[Cure]) -> float:
        return played_s(self._cured(cures))

    def kernels_part_s(self) -> float:
        """Returns how much shorter the steps would be if their kernels took no time."""
        if sum(turn.gpu_us for turn in self._turns) / 1e6 > _BUSY_SHARE * self.uncured_s:
            return self.uncured_s
        return self.uncured_s - self.total_s([lambda _, turn: turn._replace(gpu_us=0)])

    def _cured(self, cures: Sequence[Cure]) -> Iterator[tuple[float, float, int | None, float]]:
        for index, turn in enumerate(self._turns):
            for cure in cures:
                turn = cure(index, turn)
            # A call does its own work before its launch, or else after its wait.
            early_us = turn.own_us * bool(turn.call.kernels)
            before_us = turn.launching_us + sum(turn.work_us.values()) + early_us
            yield before_us, turn.gpu_us, turn.waits_for, turn.own_us - early_us
