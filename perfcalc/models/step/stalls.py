"""A cure for each cause of idling. Its gain is what a replay of the step saves with it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from heapq import nlargest

import numpy as np

from perfcalc import display
from perfcalc.models.links import has_link
from perfcalc.models.step.advice import Advice, graph_advice
from perfcalc.models.step.costs import Pricer, total_s
from perfcalc.models.step.idle import HOST_WORK, HostStretch, IdleAnalysis, Turn
from perfcalc.models.step.replay import Cure, Replay
from perfcalc.models.totals import largest_first
from perfcalc.workloads.ops.custom import HostCopy
from perfcalc.workloads.timeline import Place, Span, SpanKind
from perfcalc.workloads.workload import OpCall

_MOST_TRIED = 4
_LEAST_SHARE, _LEAST_GRAPH_SHARE = 0.03, 0.1
"""The host's time with no profiler is only estimated, so a smaller gain could be an error."""
_PINNED_BYTES_PER_S = 25e9
"""Assumed for a card whose spec has no link to its host: what PCIe 4 reaches."""
_LONG_US, _START_UP_US = 250, 200_000
"""No call into the driver takes as long as the second, once its libraries have been loaded."""
_SIZED_BY_DATA = re.compile(r"aten::_?(nonzero|masked_select|unique)")
_WARM_UP = "Profile after a warm-up step"
_PLANNING = (
    "Keep shapes fixed, or use another backend: {} works on the host for long before it launches, "
    "as a library does when it plans for a new shape"
)
_KNOWN_STALLS = {
    r"_dynamo/convert_frame|_inductor/(compile_fx|codecache)|triton/compiler/|autotuner.*bench|"
    r"\(dynamo_timed\)$": (
        "Profile after compiling, or keep shapes fixed so that nothing recompiles: the GPU waits "
        "for the compiler"
    ),
    r"torch/serialization.*save|distributed/checkpoint|safetensors.*save": (
        "Save checkpoints less often, or in the background: the GPU waits for one to be written"
    ),
    r"utils/data/dataloader.*: (_get_iterator|_shutdown_workers)": (
        "Give the DataLoader persistent_workers=True: the GPU waits while it starts or stops them"
    ),
    r"built-in function collect>": (
        "Collect garbage less often, or call gc.freeze() first: the GPU waits for the collector"
    ),
    r"distributed_c10d.*(barrier|_object)": (
        "Drop the barrier or the exchange of objects, or find the late rank: the host waits for "
        "the other ranks"
    ),
}


Remedy = tuple[str, str, Place, Cure]
"""The kind of advice, its text, where it applies, and what it changes in a replay."""


def on_stalls(analysis: IdleAnalysis, replay: Replay, pricer: Pricer | None) -> Iterator[Advice]:
    """Each gain is that of its cure alone. Only a CUDA graph comes after the others, as it must."""
    before_s, cures = replay.uncured_s, list[Cure]()
    remedies = [*_host_work(analysis), *_allocation(analysis), *_syncs(analysis)]
    for kind, text, place, cure in (*remedies, *_pageable_copies(analysis, replay, pricer)):
        if (after_s := replay.total_s([cure])) < (1 - _LEAST_SHARE) * before_s:
            cures.append(cure)
            yield Advice(kind, text, before_s, after_s, place)
    cured_s, graphed_s = replay.total_s(cures), replay.total_s([*cures, _in_a_graph])
    if cured_s - graphed_s > _LEAST_GRAPH_SHARE * before_s:
        place = _commonest((x.call.place, x.launching_us + x.own_us) for x in analysis.turns)
        advice = graph_advice(cured_s, graphed_s, place)
        caveat = ". A graph cannot hold a wait for the GPU, so remove those first"
        yield advice._replace(advice=advice.advice + caveat * bool(analysis.reading_calls))


def _commonest(weighted: Iterable[tuple[Place, float]]) -> Place:
    pairs = list(weighted)
    heaviest, *_ = largest_first((_key(place), weight) for place, weight in pairs)
    own = [(place, weight) for place, weight in pairs if _key(place) == heaviest]
    ranges, *_ = largest_first((place.ranges, weight) for place, weight in own)
    return next(place for place, _ in own if place.ranges == ranges)


def _key(place: Place) -> object:
    return place.source or place.ranges[-1:] or place.modules


def _host_work(analysis: IdleAnalysis) -> Iterator[Remedy]:
    owned = defaultdict(list)
    for piece in (each for own in analysis.pieces for each in own if each.cause == HOST_WORK):
        owned[piece.owner].append(piece)
    long = [span for span in analysis.host.spans if span.end_us - span.start_us > _LONG_US]
    spent_us = {owner: sum(x.end_us - x.start_us for x in own) for owner, own in owned.items()}
    for owner in nlargest(_MOST_TRIED, owned, key=spent_us.__getitem__):
        own, steps = owned[owner], analysis.host.steps
        place = _commonest((each.place, each.end_us - each.start_us) for each in own)
        if not (text := _filling(own, _known_stalls(analysis, long))):
            op = _filling(own, ((s.name, s) for s in long if s.name.startswith("aten::")))
            text = _on_host_work(owner, place) + f", most of it in {op} on the CPU" * bool(op)
        hit = sum(any(s.start_us <= each.start_us < s.end_us for each in own) for s in steps)
        text += f", in {hit} of {len(steps)} steps" * (0 < hit < len(steps))
        yield "host_work", text, place, partial(_without_work, owner)


def _known_stalls(analysis: IdleAnalysis, spans: list[Span]) -> Iterator[tuple[str, Span]]:
    """Yields the libraries' calls that have a cure of their own, the outer kinds first."""
    launching = {id(call.place.op) for call in analysis.calls if call.kernels}
    for span in sorted(spans, key=lambda span: span.kind):
        known = (text for name, text in _KNOWN_STALLS.items() if re.search(name, span.name))
        if text := next(known, None):
            yield text, span
        elif span.kind is SpanKind.RUNTIME and span.end_us - span.start_us > _START_UP_US:
            yield f"{_WARM_UP}: the host is held up in {span.name}", span
        elif id(span) in launching:
            yield _PLANNING.format(span.name), span


def _filling(stretches: list[HostStretch], named: Iterable[tuple[str, Span]]) -> str | None:
    """Returns the first name whose spans fill most of these stretches."""
    starts_us, ends_us = np.array([each[:2] for each in stretches]).T
    spans = defaultdict(list)
    for name, span in named:
        spans[name].append(span[:2])
    for name, own in spans.items():
        inside_us, reached_us = 0.0, -math.inf
        for start_us, end_us in sorted(own):
            start_us, reached_us = max(start_us, reached_us), max(end_us, reached_us)
            inside_us += (
                (np.minimum(ends_us, reached_us) - np.maximum(starts_us, start_us)).clip(0).sum()
            )
        if inside_us > (ends_us - starts_us).sum() / 2:
            return name
    return None


def _on_host_work(owner: str | None, place: Place) -> str:
    what = owner.partition(" ")[2] if owner and place.source else "the host"
    load = what if place.source and owner != place.source else "each batch"
    if any("_SingleProcessDataLoaderIter" in each for each in place.ranges):
        return f"Load data in workers, with the DataLoader's num_workers: the GPU waits for {load}"
    if any("_MultiProcessingDataLoaderIter" in each for each in place.ranges):
        return f"Load data in more workers, or load less: the GPU waits for {load}"
    if place.phase != "forward":
        return f"Cut the host's own work in the {place.phase} phase: it launches nothing for long"
    if not place.source:
        return (
            "Find what else the host does, and if it loads data, do that in workers: it launches "
            "nothing for long"
        )
    return (
        f"Cut the host's work in {what}, or if it prepares data, move it to a DataLoader's "
        "workers: it launches nothing for long"
    )


def _without_work(owner: str | None, _: int, turn: Turn) -> Turn:
    if owner not in turn.work_us:
        return turn
    return turn._replace(work_us={key: us for key, us in turn.work_us.items() if key != owner})


def _allocation(analysis: IdleAnalysis) -> Iterator[Remedy]:
    """What is freed is allocated again elsewhere, so the advice points to what frees it."""
    turns = [turn for turn in analysis.turns if turn.call.allocates]
    freeing = [turn for turn in turns if "Free" in turn.call.name or "Unmap" in turn.call.name]
    text = (
        "Profile after the allocator has warmed up, or keep shapes fixed: it asks the driver for "
        "memory"
    )
    if 2 * sum(x.own_us for x in turns if x.own_us > _START_UP_US) > sum(x.own_us for x in turns):
        text = f"{_WARM_UP}: a few calls into the driver take as long as loading a library does"
    elif freeing and all(turn.call.place.op for turn in freeing):
        text = (
            "Use less memory, or set expandable_segments: the allocator frees its cache to make "
            "room"
        )
    elif freeing:
        text = "Stop freeing the cache, as empty_cache() does: the memory must be allocated again"
    if turns:
        place = _commonest((turn.call.place, turn.own_us) for turn in freeing or turns)
        yield (
            "allocation",
            text,
            place,
            lambda _, turn: _skipped(turn) if turn.call.allocates else turn,
        )


def _skipped(turn: Turn) -> Turn:
    return turn._replace(own_us=0, waits_for=None)


def _syncs(analysis: IdleAnalysis) -> Iterator[Remedy]:
    by_place = defaultdict(list)
    for index, place in analysis.reading_calls.items():
        by_place[_key(place)].append(index)
    for own in sorted(by_place.values(), key=len, reverse=True)[: 2 * _MOST_TRIED]:
        calls, steps = [analysis.calls[index] for index in own], len(analysis.host.steps) or 1
        waits = [call for call in calls if call.waits]
        uploads = sum("HtoD" in kernel.name for call in calls for kernel in call.kernels)
        ops, remedy = [x.place.op for x in waits], "Stop reading values back, or do it seldom"
        if 2 * uploads > len(waits):
            remedy = "Copy from pinned memory with non_blocking=True, or make the tensor on the GPU"
        elif 2 * sum(bool(op and _SIZED_BY_DATA.match(op.name)) for op in ops) > len(waits):
            remedy = "Use torch.where, not a mask as an index or any op whose size the data sets"
        elif not any(ops):
            remedy = "Stop waiting for the GPU inside the step"
        times = display.counted(max(1, round(len(waits) / steps)), "time")
        text = f"{remedy}: the host waits for the GPU {times} a step, which empties its queue"
        yield "sync", text, waits[0].place, partial(_without_reads, set(own))


def _without_reads(gone: set[int], index: int, turn: Turn) -> Turn:
    """An upload must still be made, but what only works out a value to read goes with it."""
    if index not in gone:
        return turn
    is_upload = any("HtoD" in kernel.name for kernel in turn.call.kernels)
    return _skipped(turn)._replace(launching_us=0, gpu_us=turn.gpu_us * is_upload)


def _pageable_copies(
    analysis: IdleAnalysis, replay: Replay, pricer: Pricer | None
) -> Iterator[Remedy]:
    by_place = defaultdict[object, dict[int, OpCall]](dict)
    for call in (c for c in analysis.rank.calls if isinstance(c.op, HostCopy) and c.op.is_pageable):
        if call.time_s and (index := replay.turn_of.get(id(call.main_kernel))) is not None:
            by_place[_key(analysis.calls[index].place)][index] = call
    for own in by_place.values():
        rate = sum(c.bytes for c in own.values()) / sum(c.time_s or 0 for c in own.values())
        saved_us = {i: max(0, (c.time_s or 0) - _pinned_s(c, pricer)) * 1e6 for i, c in own.items()}
        text = (
            "Pin the host's memory, with pin_memory: a pageable copy runs at "
            f"{display.bandwidth(rate)}"
        )
        if sum(saved_us.values()):
            yield "copy", text, analysis.calls[min(own)].place, partial(_shortened, saved_us)


def _shortened(saved_us: dict[int, float], index: int, turn: Turn) -> Turn:
    return (
        turn._replace(gpu_us=turn.gpu_us - saved_us[index], own_us=0) if index in saved_us else turn
    )


def _pinned_s(call: OpCall, pricer: Pricer | None) -> float:
    assert isinstance(call.op, HostCopy)
    if not (pricer and has_link(pricer.chip, call.op)):
        return call.bytes / _PINNED_BYTES_PER_S
    return total_s(pricer.costs([call._replace(op=replace(call.op, is_pageable=False))]))


def _in_a_graph(_: int, turn: Turn) -> Turn:
    """A call that waits, allocates or already launches a graph stays as it is."""
    is_capturable = not (turn.call.waits or turn.call.allocates or "GraphLaunch" in turn.call.name)
    return turn._replace(launching_us=0, own_us=0) if turn.call.kernels and is_capturable else turn
