"""Why a GPU idled: each gap is followed to the next launch, and to what the host was doing."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from perfcalc.hardware.fitted import ProfilerCost
from perfcalc.models.step.host_clock import HostClock
from perfcalc.models.totals import largest_first
from perfcalc.workloads.timeline import Frame, Place, Rank, RuntimeCall, SpanKind
from perfcalc.workloads.workload import KernelRun, OpCall

HOST_WORK, SYNC, ALLOCATION, LAUNCHES, DEVICE = (
    "host_work",
    "sync",
    "allocation",
    "launches",
    "device",
)
_FUNCTION_US, _LONG_US, _LAUNCHING_US = 250, 1500, 5000
"""With no launch for so long, the host is doing something else: in a whole call of a user's
function, anywhere else, and in PyTorch's own autograd, optimizer or compiled code."""
_FEW_CALLS = 10
_LAUNCH_LATENCY_US = 30
"""A kernel that starts within this of its launch was waiting for it."""
_BLOCKED_US = 100
"""A launch or an allocation that takes longer is waiting for the GPU."""


class Gap(NamedTuple):
    """A stretch of idle time with one cause. That is None where the launch was not recorded."""

    idle_s: float
    cause: str | None
    place: Place
    next_call: OpCall | None
    start_us: float


class HostStretch(NamedTuple):
    """A stretch of the host's time, and the cause that it would be of any idling."""

    start_us: float
    end_us: float
    cause: str | None
    place: Place
    owner: str | None = None
    """The outermost function, or else the innermost range, of host work."""


class Turn(NamedTuple):
    """The host's way up to and through one runtime call, in times with no profiler."""

    call: RuntimeCall
    launching_us: float
    work_us: dict[str | None, float]
    """Host work before the call, by its owner."""
    own_us: float
    waits_for: int | None
    """The last turn whose kernels had to end before the call returned."""
    gpu_us: float = 0


class IdleAnalysis:
    def __init__(self, rank: Rank, cost: ProfilerCost | None) -> None:
        self.rank, self.host, self.kernels = rank, rank.host, rank.timeline.kernels
        self._cost = cost if rank.timeline.is_pytorchs else None
        self._reached_us = list(accumulate((kernel.end_us for kernel in self.kernels), max))
        self._change_times_us = [time_us for time_us, _ in self.host.changes]

    @cached_property
    def window_us(self) -> tuple[float, float]:
        """The time from the first step's mark to the last one's end, or else of all the work."""
        first_us, last_us, steps = self.kernels[0].start_us, self._reached_us[-1], self.host.steps
        if steps:
            own = (
                k.end_us for c in self.rank.calls if c.step == steps[-1].number for k in c.kernels
            )
            return steps[0].start_us, max(steps[-1].end_us, *own)
        # Functions that were running when the profile began have no start or end of their own.
        work = [s for s in self.host.spans if s.kind in (SpanKind.OP, SpanKind.RANGE)]
        frames = {id(p.frame): p.frame for _, p in self.host.changes if p.frame}.values()
        functions = [s for s in self.host.spans if s.kind is SpanKind.FUNCTION]
        began_us = min((s.end_us for s in functions if "profiler" in s.name), default=math.inf)
        ended_us = max((s.start_us for s in functions if "profiler" in s.name), default=-math.inf)
        whole_us = [span[:2] for span in work]
        whole_us += [f[1:3] for f in frames if began_us < f.start_us and f.end_us < ended_us]
        starts_us, ends_us = zip((first_us, last_us), *whole_us, strict=True)
        return min(starts_us), max(ends_us)

    @cached_property
    def clock(self) -> HostClock:
        return HostClock(self.host, self._cost, *self.window_us)

    @cached_property
    def calls(self) -> list[RuntimeCall]:
        """The calls in the window, and one that stands for its end."""
        first_us, last_us = self.window_us
        inside = [call for call in self.host.calls if first_us <= call.start_us <= last_us]
        ends_us = (
            self.host.steps[-1].end_us if self.host.steps else last_us,
            *(c.end_us for c in inside[-1:]),
        )
        if not self.host.steps:  # the host may have left the last kernels to run on
            ends_us = (
                *(s.end_us for s in self.host.spans if s.end_us <= last_us),
                first_us,
                *ends_us[1:],
            )
        return [*inside, RuntimeCall(max(ends_us), max(ends_us), "", self._place_at(max(ends_us)))]

    @cached_property
    def closing_syncs(self) -> set[int]:
        """A step that ends by waiting for the whole device is most often only being timed."""
        found, launching_step = set[int](), object()
        for index, call in reversed(list(enumerate(self.calls))):
            if call.kernels:
                launching_step = call.place.step
            elif call.waits and call.place.op is None and call.place.step != launching_step:
                found.add(index)
        return found

    @cached_property
    def _stretches_us(self) -> tuple[list[float], list[float]]:
        """The starts and ends of the host's time between calls, which may overlap in threads."""
        reached_us = list(accumulate([self.window_us[0], *(c.end_us for c in self.calls)], max))
        return reached_us[:-1], [
            max(a, c.start_us) for a, c in zip(reached_us, self.calls, strict=False)
        ]

    @cached_property
    def reading_calls(self) -> dict[int, Place]:
        """The calls that wait for the GPU, and the few that work out each value in a row."""
        calls, found, earlier = self.calls, dict[int, Place](), -_FEW_CALLS
        products = {id(c.main_kernel) for c in self.rank.calls if c.op.unit == "matrix"}
        for index in (
            i for i, call in enumerate(calls) if call.waits and i not in self.closing_syncs
        ):
            place = calls[index].place
            own = [
                i
                for i in (index - 1, index)
                if i >= 0 and calls[i].place.op is place.op is not None
            ]
            if index - earlier < _FEW_CALLS and not any(
                call.place[:2] != place[:2] or products & {*map(id, call.kernels)}
                for call in calls[max(0, earlier) : index]
            ):
                own = list(range(max(0, earlier + 1), index))
            found |= dict.fromkeys([*own, index], place)
            earlier = index
        return found

    @cached_property
    def pieces(self) -> list[list[HostStretch]]:
        """The pieces of the stretch before each call, followed by the call itself."""
        found, reading = [], self.reading_calls
        stretches = zip(
            self.calls, *self._stretches_us, self.clock.real_us(*self._stretches_us), strict=True
        )
        for index, (call, start_us, end_us, real_us) in enumerate(stretches):
            # The queue is empty until the first launch after a wait.
            synced = reading.get(index) or (
                reading.get(index - 1) if self.calls[index - 1].waits else None
            )
            usual = (SYNC, synced) if synced else (LAUNCHES, call.place)
            before = [HostStretch(start_us, end_us, *usual)]
            if real_us > _FUNCTION_US:
                before = list(self._with_host_work(before[0]))
            own = (ALLOCATION, call.place) if call.allocates else usual
            found.append([*before, HostStretch(end_us, max(end_us, call.end_us), *own)])
        return found

    def _place_at(self, time_us: float) -> Place:
        return self.host.changes[bisect_right(self._change_times_us, time_us) - 1][1]

    def _places_in(self, start_us: float, end_us: float) -> Iterator[tuple[float, float, Place]]:
        times_us = self._change_times_us
        inside = times_us[bisect_right(times_us, start_us) : bisect_left(times_us, end_us)]
        for early_us, late_us in pairwise([start_us, *inside, end_us]):
            yield early_us, late_us, self._place_at(early_us)

    def _with_host_work(self, stretch: HostStretch) -> Iterator[HostStretch]:
        parts = list(self._places_in(*stretch[:2]))
        starts_us, ends_us, places = zip(*parts, strict=True)
        callees = [_outermost(place.frame, *stretch[:2]) for place in places]
        groups = [
            callee or place.is_launching for callee, place in zip(callees, places, strict=True)
        ]
        real_us = largest_first(zip(groups, self.clock.real_us(starts_us, ends_us), strict=True))
        for (early_us, late_us, place), callee, group in zip(parts, callees, groups, strict=True):
            least_us = _FUNCTION_US if callee else _LAUNCHING_US if place.is_launching else _LONG_US
            if real_us[group] > least_us:
                owner = callee or place.source or place.innermost_range
                yield HostStretch(early_us, late_us, HOST_WORK, place, owner)
            else:
                yield stretch._replace(start_us=early_us, end_us=late_us)

    @cached_property
    def turns(self) -> list[Turn]:
        calls, (starts_us, ends_us) = self.calls, self._stretches_us
        returns_us = [max(end_us, call.end_us) for end_us, call in zip(ends_us, calls, strict=True)]
        before_us, own_us = (
            self.clock.real_us(starts_us, ends_us),
            self.clock.real_us(ends_us, returns_us),
        )
        blocked_us = (self._busy_us(returns_us) - self._busy_us(ends_us)).tolist()
        done_us = list(
            accumulate((max((k.end_us for k in c.kernels), default=-math.inf) for c in calls), max)
        )
        found = []
        for index, (call, pieces) in enumerate(zip(calls, self.pieces, strict=True)):
            work = (each for each in pieces if each.cause == HOST_WORK)
            work_us = largest_first((x.owner, self.clock.real_us(*x[:2])) for x in work)
            waits = call.waits or blocked_us[index] > _BLOCKED_US
            last = min(
                index, bisect_right(done_us, call.end_us + _LAUNCH_LATENCY_US * call.waits) - 1
            )
            own = max(0, own_us[index] - blocked_us[index] * waits)
            launching_us = before_us[index] - sum(work_us.values())
            found.append(
                Turn(call, launching_us, work_us, own, last if waits and last >= 0 else None)
            )
        return found

    @cached_property
    def added_us(self) -> list[float]:
        """The time that each kernel adds to the GPU's busy time."""
        earlier_us = [-math.inf, *self._reached_us]
        return [
            max(0, k.end_us - max(k.start_us, e))
            for k, e in zip(self.kernels, earlier_us, strict=False)
        ]

    def _busy_us(self, times_us: list[float]) -> Any:
        added_us, reached_us = np.array(self.added_us), np.array(self._reached_us)
        edges_us = np.c_[reached_us - added_us, reached_us].ravel()
        return np.interp(times_us, edges_us, np.c_[0 * added_us, added_us].ravel().cumsum())

    @cached_property
    def launched_us(self) -> dict[int, float]:
        """The time at which the GPU could have had each kernel, by the kernel's id."""
        return {
            id(kernel): min(call.end_us, call.kernels[0].start_us)
            for call in self.host.calls
            for kernel in call.kernels
        }

    def waits_us(self) -> Iterator[tuple[KernelRun | None, float, float, float]]:
        """Yields each gap's next kernel, its start, the end of the host's part, and its end."""
        first_us, last_us = self.window_us
        starts_us = [first_us, *(max(first_us, each) for each in self._reached_us)]
        for kernel, start_us in zip([*self.kernels, None], starts_us, strict=True):
            end_us = min(last_us, kernel.start_us) if kernel else last_us
            if end_us > start_us:
                launch_us = self.launched_us.get(id(kernel), start_us) if kernel else end_us
                is_prompt = start_us < launch_us and end_us - launch_us < _LAUNCH_LATENCY_US
                yield (
                    kernel,
                    start_us,
                    end_us if is_prompt else min(end_us, max(start_us, launch_us)),
                    end_us,
                )

    def gaps(self) -> Iterator[Gap]:
        call_of = {id(kernel): call for call in self.rank.calls for kernel in call.kernels}
        pieces = [piece for own in self.pieces for piece in own]
        ends_us = [piece.end_us for piece in pieces]
        for kernel, start_us, launch_us, end_us in self.waits_us():
            call = call_of.get(id(kernel))
            own = pieces[bisect_right(ends_us, start_us) : bisect_left(ends_us, launch_us) + 1]
            parts = [(max(start_us, x.start_us), min(launch_us, x.end_us), *x[2:4]) for x in own]
            # The device's own wait counts for the kernel's source, and for the ranges it falls in.
            cause, source = DEVICE if id(kernel) in self.launched_us else None, call and call.source
            for early_us, late_us, place in self._places_in(launch_us, end_us):
                parts.append((early_us, late_us, cause, Place(source, place.ranges)))
            if not self.host.steps and (kernel is None or kernel is self.kernels[0]):
                # With no marks, nothing says that launching was part of a step.
                parts = [part for part in parts if part[2] in (HOST_WORK, ALLOCATION)]
            for early_us, late_us, cause, place in parts:
                for step, from_us, idle_us in self._in_steps(early_us, late_us):
                    yield Gap(idle_us / 1e6, cause, Place(*place[:4], step), call, from_us)

    def _in_steps(
        self, start_us: float, end_us: float
    ) -> Iterator[tuple[int | None, float, float]]:
        steps = self.host.steps
        if not steps and end_us > start_us:
            yield None, start_us, end_us - start_us
        for step in steps[
            max(0, bisect_right(steps, (start_us, math.inf)) - 1) : bisect_left(steps, (end_us,))
        ]:
            # The last step's kernels may run on after its mark.
            late_us = end_us if step is steps[-1] else min(end_us, step.end_us)
            if (inside_us := late_us - max(start_us, step.start_us)) > 0:
                yield step.number, late_us - inside_us, inside_us


def _outermost(frame: Frame | None, start_us: float, end_us: float) -> str | None:
    """The outermost function that was called and returned within that time."""
    found = None
    while frame and start_us <= frame.start_us and frame.end_us <= end_us:
        found, frame = frame.source, frame.caller
    return found
