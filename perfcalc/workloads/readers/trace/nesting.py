"""Joins each kernel to the call that launched it, and each call to where the host was."""

import math
import re
import statistics
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from perfcalc import display
from perfcalc.workloads.sources import source_of
from perfcalc.workloads.timeline import (
    Frame,
    HostActivity,
    Place,
    RuntimeCall,
    Span,
    SpanKind,
    Timeline,
)
from perfcalc.workloads.workload import KernelRun

_BACKWARD = "autograd::engine::evaluate_function"
_LAUNCHING = (
    *("torch/autograd/", "torch/optim/", "torch/_dynamo/", "torch/_functorch/", "torch/_inductor/"),
    *("torch/nn/parallel/", "torch/distributed/fsdp/"),
)
_FUNCTION = re.compile(r"(.+)\((\d+)\): (.+)")
_WAITS = re.compile(r"Synchronize")
_ALLOCATES = re.compile(
    r"Malloc|Free|Alloc|MemCreate|MemMap|MemUnmap|MemRelease|MemSetAccess|HostRegister"
)
_TICK_US = 1e-4  # a span that starts as another ends lies beside it, and not inside
_DEEPEST = 64
_WHOLE_SHARE = 0.9
_STUB_SHARE = 0.05
"""A step with fewer kernels than this share of the others' was cut short by the profile's end."""


class Launch(NamedTuple):
    """The kernels of one host op, or one kernel whose op is not known."""

    kernels: list[KernelRun]
    place: Place | None = None
    gradients: int = 0
    """The elements of the weights that the last backward pass reached."""


def joined(timeline: Timeline) -> tuple[list[Launch], HostActivity]:
    """The launches come in the order that they ran."""
    walk, threads = _Walk(timeline.kernels), _driving_threads(timeline)
    changes = [walk.through(spans) for spans in threads]
    calls = sorted(walk.calls, key=lambda call: call.start_us)
    marks = sorted(
        s for spans in timeline.threads.values() for s in spans if s.kind is SpanKind.STEP
    )
    marks = list({mark.number: mark for mark in marks}.values())
    starts_us = [mark.start_us for mark in marks]
    launches = list(walk.launches.values())
    # A kernel that runs before any launched one is left over from before the first step.
    first_us = min((launch.kernels[0].start_us for launch in launches), default=-math.inf)
    for kernel in (kernel for kernels in walk.unlaunched.values() for kernel in kernels):
        mark = marks[index - 1] if (index := bisect_right(starts_us, kernel.start_us)) else None
        is_inside = mark and first_us <= kernel.start_us <= mark.end_us
        launches.append(Launch([kernel], Place(step=mark.number) if mark and is_inside else None))
    launches.sort(key=lambda launch: launch.kernels[0].start_us)
    steps = _real_steps(marks, launches, timeline)
    return launches, HostActivity(calls, changes[0], threads[0], steps)


def _driving_threads(timeline: Timeline) -> list[list[Span]]:
    """The spans of each thread that launched kernels on this device, the busiest first.

    The backward pass has a thread of its own, for which the main one waits. Its spans join those.
    """
    own, launched = {kernel.correlation for kernel in timeline.kernels} - {None}, Counter[object]()
    for thread, spans in timeline.threads.items():
        launched[thread] = sum(s.kind is SpanKind.RUNTIME and s.number in own for s in spans)
    threads = [timeline.threads[thread] for thread, count in launched.most_common() if count]
    # A thread that calls backward() itself, as for a CPU's tensors, has forward ops too.
    is_backward = [
        next((s.name.startswith(_BACKWARD) for s in sorted(ops, key=_outer_first)[:1]), False)
        for ops in ([s for s in spans if s.kind is SpanKind.OP] for spans in threads)
    ]
    main, *others = [spans for spans, x in zip(threads, is_backward, strict=True) if not x] or [[]]
    joining = [s for spans, x in zip(threads, is_backward, strict=True) if x for s in spans]
    # Steps and the profiler's own work may be marked on a thread that launches nothing.
    for spans in (timeline.threads[thread] for thread, count in launched.items() if not count):
        joining += (s for s in spans if s.kind in (SpanKind.STEP, SpanKind.OVERHEAD))
    return [sorted(spans, key=_outer_first) for spans in (main + joining, *others)]


def _outer_first(span: Span) -> tuple[float, float, int]:
    return span.start_us, -span.end_us, span.kind


def _has_moved(old: Place, new: Place) -> bool:
    return old.frame is not new.frame or old[:2] != new[:2] or old.is_launching != new.is_launching


@cache
def _source(name: str) -> str | None:
    return source_of(*found.groups()) if (found := _FUNCTION.fullmatch(name)) else None


@lru_cache(2**14)
def _nested(outer: tuple[str, ...], inner: str) -> tuple[str, ...]:
    """The cache lets all calls from one place share a tuple."""
    return (*outer[:_DEEPEST], inner)


@cache
def _purpose(name: str) -> tuple[bool, bool]:
    return bool(_WAITS.search(name)), bool(_ALLOCATES.search(name))


class _Walk:
    def __init__(self, kernels: Sequence[KernelRun]) -> None:
        self.unlaunched: dict[object, list[KernelRun]] = defaultdict(list)
        for kernel in kernels:
            self.unlaunched[kernel.correlation].append(kernel)
        self.calls: list[RuntimeCall] = []
        self.launches: dict[int, Launch] = {}
        self._forward: dict[object, Place] = {}
        self._gradients, self._was_updated = 0, False

    def through(self, spans: list[Span]) -> list[tuple[float, Place]]:
        """Notes a thread's calls, and returns the times at which its function or range changed."""
        stack = [(math.inf, Place(), False)]
        changes, step = [(-math.inf, Place())], Span(0, -math.inf, SpanKind.STEP, "")

        def leave(now_us: float) -> None:
            while stack[-1][0] < now_us:
                end_us, _, has_moved = stack.pop()
                if has_moved:
                    changes.append((max(end_us, changes[-1][0]), stack[-1][1]))

        for span in spans:
            start_us, end_us, kind, name, *_ = span
            if kind is SpanKind.FUNCTION and not (_source(name) or name.startswith(_LAUNCHING)):
                continue
            leave(start_us + _TICK_US * (kind is not SpanKind.RUNTIME or end_us > start_us))
            outer = stack[-1][1]
            # A step's mark starts and ends inside a function, so it nests in none.
            if kind is SpanKind.STEP:
                step = span
            elif kind is SpanKind.RUNTIME:
                self._note(
                    span, outer._replace(step=step.number) if start_us <= step.end_us else outer
                )
            elif kind is not SpanKind.OVERHEAD:
                place = self._inside(span, outer)
                stack.append((end_us, place, has_moved := _has_moved(outer, place)))
                if has_moved:
                    changes.append((start_us, place))
        leave(math.inf)
        return changes

    def _inside(self, span: Span, outer: Place) -> Place:
        kind, name = span.kind, span.name
        if (
            span.number is None and kind is SpanKind.OP and name.startswith("aten::")
        ):  # most spans are these
            return Place._make((*outer[:-1], span))
        if kind is SpanKind.FUNCTION:
            if not (source := _source(name)):  # a DataLoader's range starts in autograd's profiler
                return outer if "profiler" in name else outer._replace(is_launching=True)
            frame = Frame(source, span.start_us, span.end_us, outer.frame)
            sources = _nested(outer.sources, source)
            return outer._replace(source=source, sources=sources, frame=frame, is_launching=False)
        if kind is SpanKind.MODULE:
            return outer._replace(modules=_nested(outer.modules, re.sub(r"_\d+$", "", name)))
        if kind is SpanKind.RANGE:
            place = outer._replace(ranges=tuple(dict.fromkeys((*outer.ranges, name))))
            self._was_updated |= (is_update := name.startswith("Optimizer."))
            if is_update:
                return place._replace(phase="optimizer", modules=(), is_launching=True)
            return place
        if name.startswith(_BACKWARD):
            # A weight's gradient is added up by an op with no number, after the one that made it.
            mirrored = self._forward[None] = self._forward.get(span.number, outer)
            place = outer._replace(source=mirrored.source or outer.source, modules=mirrored.modules)
            sources = mirrored.sources or outer.sources
            return place._replace(phase="backward", is_launching=True, sources=sources, op=span)
        if name == "torch::autograd::AccumulateGrad":
            shapes = (span.recorded or {}).get("Input Dims") or [[0]]
            earlier, self._was_updated = self._gradients * (not self._was_updated), False
            self._gradients = earlier + math.prod(map(int, shapes[0]))
        elif span.number is not None and outer.phase == "forward":
            self._forward[span.number] = outer
        if name.startswith(("Torch-Compiled", "TorchDynamo")):
            return outer._replace(is_launching=True)
        return Place._make((*outer[:-1], span))

    def _note(self, span: Span, place: Place) -> None:
        kernels = self.unlaunched.pop(span.number, []) if span.number is not None else []
        if kernels or any(_purpose(span.name)):
            self.calls.append(
                RuntimeCall(*span[:2], span.name, place, (*kernels,), *_purpose(span.name))
            )
        if place.op is None or "GraphLaunch" in span.name:
            self.launches |= {id(k): Launch([k], place._replace(op=None)) for k in kernels}
        elif kernels:
            launch = self.launches.setdefault(id(place.op), Launch([], place, self._gradients))
            launch.kernels.extend(kernels)


def _ends_short(marks: list[Span], sizes: list[int], timeline: Timeline) -> bool:
    """Whether the last step is a stub, has less work than equal steps before, or lost kernels."""
    *earlier, last = sizes
    is_regular = len(earlier) > 1 and earlier[-1] == earlier[-2]
    if last < (
        _WHOLE_SHARE * earlier[-1] if is_regular else _STUB_SHARE * statistics.median(earlier)
    ):
        return True
    spans = (span for own in timeline.threads.values() for span in own)
    calls_us = sorted(
        s.start_us for s in spans if s.kind is SpanKind.RUNTIME and "Launch" in s.name
    )
    before, now = (
        bisect_right(calls_us, m.end_us) - bisect_right(calls_us, m.start_us) for m in marks[-2:]
    )
    return last < _WHOLE_SHARE * earlier[-1] and now >= before > 0


def _real_steps(marks: list[Span], launches: list[Launch], timeline: Timeline) -> list[Span]:
    counts = Counter(launch.place.step for launch in launches if launch.place)
    if not (sizes := [counts[mark.number] for mark in marks if counts[mark.number]]):
        return []
    real = [mark for mark in marks if counts[mark.number]]
    if len(real) > 1 and _ends_short(real, sizes, timeline):
        real.pop()
    if empty := [str(mark.number) for mark in marks if mark not in real]:
        timeline.warnings.append(
            f"{'steps' if empty[1:] else 'step'} {display.listing(empty[:5])} "
            f"{'are' if empty[1:] else 'is'} empty or cut short, and not counted among the steps"
        )
    return real
