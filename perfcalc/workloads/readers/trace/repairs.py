"""Mends the faults that profilers leave in a timeline, and warns of each."""

import math
from collections import defaultdict
from itertools import pairwise

from perfcalc import display
from perfcalc.workloads.timeline import SpanKind, Timeline
from perfcalc.workloads.workload import KernelRun

_REAL_OVERLAP_US = 20
"""A kernel may start before the one ahead of it has ended, and a short one may even end first."""
_LONGEST_US, _LOST_US = 1e15, 1e7


def repair(timeline: Timeline) -> None:
    for kernel in timeline.kernels:
        if not (0 <= kernel.duration_us < _LONGEST_US and math.isfinite(kernel.start_us)):
            raise ValueError(f"a kernel starts at {kernel.start_us} and lasts {kernel.duration_us}")
    _restore_lost_starts(timeline)
    _drop_lost_spans(timeline)
    timeline.kernels.sort(key=lambda kernel: kernel.start_us)
    _align_clocks(timeline)
    _shorten_overruns(timeline)


def _restore_lost_starts(timeline: Timeline) -> None:
    """A start of 0 is real only where the profiler's clock began with the trace."""
    kernels = timeline.kernels
    known = [kernel for kernel in kernels if kernel.start_us > 0]
    first_us = min((kernel.start_us for kernel in known), default=0)
    span_us = max((kernel.end_us for kernel in known), default=0) - first_us
    lost = [place for place, kernel in enumerate(kernels) if kernel.start_us <= 0]
    if first_us <= span_us + sum(kernels[place].duration_us for place in lost):
        return
    for place in lost:  # a profiler writes kernels in about the order that they ran
        earlier = (kernels[each] for each in range(place - 1, -1, -1))
        before = next((each for each in earlier if each.stream == kernels[place].stream), None)
        start_us = before.end_us if before else first_us - kernels[place].duration_us
        kernels[place] = kernels[place]._replace(start_us=start_us)
    if lost:
        timeline.warnings.append(
            f"the start time of {display.counted(len(lost), 'kernel')} is lost, with a timestamp "
            "of 0; each is taken to follow the one before it"
        )


def _drop_lost_spans(timeline: Timeline) -> None:
    own = [span for spans in timeline.threads.values() for span in spans]
    if any(span.start_us <= 0 for span in own):
        first_us = min((span.start_us for span in own if span.start_us > 0), default=0)
        if first_us > max(span.end_us for span in own) - first_us > 0 and first_us > _LOST_US:
            kept = {
                t: [s for s in spans if s.start_us > 0] for t, spans in timeline.threads.items()
            }
            timeline.threads = kept
            timeline.warnings.append("host events with a timestamp of 0 are left out")


def _align_clocks(timeline: Timeline) -> None:
    """No kernel starts before its launch, and at least one starts soon after."""
    calls = (s for spans in timeline.threads.values() for s in spans if s.kind is SpanKind.RUNTIME)
    launched_us = {call.number: call.start_us for call in calls if call.number is not None}
    own = (kernel for kernel in timeline.kernels if kernel.correlation in launched_us)
    delays_us = sorted(kernel.start_us - launched_us[kernel.correlation] for kernel in own)
    if delays_us and not 0 <= (offset_us := delays_us[len(delays_us) // 200]) < _LOST_US:
        timeline.kernels = [k._replace(start_us=k.start_us - offset_us) for k in timeline.kernels]


def _shorten_overruns(timeline: Timeline) -> None:
    kernels, streams, cut = timeline.kernels, defaultdict(list), list[KernelRun]()
    for place, kernel in enumerate(kernels):
        if kernel.stream is not None:
            streams[kernel.stream].append(place)
    for place, following in (pair for places in streams.values() for pair in pairwise(places)):
        kernel, later = kernels[place], kernels[following]
        # The branches of one CUDA graph run side by side, whichever stream they are shown on.
        is_branch = kernel.correlation is not None and kernel.correlation == later.correlation
        if kernel.end_us > later.end_us + _REAL_OVERLAP_US and not is_branch:
            kernels[place] = kernel._replace(duration_us=later.start_us - kernel.start_us)
            cut.append(kernel)
    if cut:
        longest = display.seconds(max(kernel.duration_us for kernel in cut) / 1e6)
        timeline.warnings.append(
            f"the duration of {display.counted(len(cut), 'kernel')}, up to {longest}, runs past "
            "the end of a later kernel on its stream; each is cut to end where the next starts"
        )
