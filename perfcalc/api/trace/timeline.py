"""The timeline of a profiled job. What is too small to see is merged with its neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from perfcalc import display
from perfcalc.models.step.idle import ALLOCATION, HOST_WORK, LAUNCHES, SYNC
from perfcalc.models.step.job import ProfiledJob, RankProfile
from perfcalc.models.totals import largest_first
from perfcalc.report.chart import (
    BLUE,
    DARK,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    Chart,
    LaneBlock,
    Series,
)
from perfcalc.workloads.kinds import kind_of_name
from perfcalc.workloads.workload import Role

_COLOURS = {"host": GREY, "communication": GREEN, "copies": ORANGE, "compute": BLUE, "idle": DARK}
_CAUSES = {HOST_WORK: RED, SYNC: PURPLE, ALLOCATION: ORANGE, LAUNCHES: SKY}
_LANE_BLOCKS, _ALL_RANKS_BLOCKS = 800, 2400
"""A lane is cut into about this many blocks, and the other ranks' lanes share the second number."""
_SHORT_BLOCKS, _DEEPEST_RANGE = 8, 3
_LABELLED_SHARE = 0.01


class _Event(NamedTuple):
    start_us: float
    end_us: float
    name: str
    source: str | None = None


def timeline(job: ProfiledJob) -> Chart:
    """The rank that the advice is for has a lane for each kind of work, and the others one each."""
    ranks = [job.shown, *(rank for rank in job.ranks if rank is not job.shown)]
    events = [_events(rank) for rank in ranks]
    windows_us = [_window_us(own) for own in events]
    span_us = max(end_us - start_us for start_us, end_us in windows_us)
    first_us = min(start_us for start_us, _ in windows_us)
    # Ranks on different hosts may have different clocks, and each then starts from zero.
    has_one_clock = max(start_us for start_us, _ in windows_us) - first_us < span_us
    lanes, blocks = dict[str, int](), defaultdict(list)
    for rank, own, (start_us, end_us) in zip(ranks, events, windows_us, strict=True):
        is_shown, prefix = rank is job.shown, f"rank {rank.number}" * (len(ranks) > 1)
        parts = [(kind, kind, own[kind]) for kind in _COLOURS if own[kind]]
        if is_shown:
            ranges = _by_depth(rank, start_us, end_us)
            parts[:0] = [
                ("host", f"ranges {n}".removesuffix(" 1"), x) for n, x in enumerate(ranges, 1)
            ]
        count = _LANE_BLOCKS if is_shown else min(_LANE_BLOCKS, _ALL_RANKS_BLOCKS / len(ranks))
        for kind, name, spans in parts:
            lane = lanes.setdefault(f"{prefix} {name * is_shown}".strip(), len(lanes))
            origin_us = first_us if has_one_clock else start_us
            for group in _merged(spans, span_us / count):
                block, longest = _block(group, kind, lane, origin_us, span_us, prefix)
                blocks[kind, longest * (kind == "idle")].append(block)
    series = [
        Series(
            f"{kind}: {cause}".rstrip(": "), colour=_CAUSES.get(cause, _COLOURS[kind]), blocks=own
        )
        for (kind, cause), own in blocks.items()
    ]
    return Chart("ms", "", series, lanes=list(lanes), title="When the GPU works, and why it waits")


def _events(rank: RankProfile) -> dict[str, list[_Event]]:
    found = defaultdict(list)
    labels: dict[object, str] = {}
    for call in rank.calls:
        if (label := labels.get(key := call.name or id(call.op))) is None:
            label = labels[key] = call.label
        for kernel in call.kernels:
            kind = "copies" if kind_of_name(kernel.name) == "copy" and kernel.bytes else "compute"
            kind = "communication" if call.role == Role.EXCHANGE else kind
            found[kind].append(_Event(kernel.start_us, kernel.end_us, label, call.source))
    for gap in rank.gaps:
        place = gap.place.source or gap.place.innermost_range
        end_us = gap.start_us + gap.idle_s * 1e6
        found["idle"].append(_Event(gap.start_us, end_us, gap.cause or "no launch seen", place))
    return found


def _window_us(events: dict[str, list[_Event]]) -> tuple[float, float]:
    everything = [event for own in events.values() for event in own]
    return min(each.start_us for each in everything), max(each.end_us for each in everything)


def _by_depth(rank: RankProfile, start_us: float, end_us: float) -> list[list[_Event]]:
    lanes, open_until_us = defaultdict(list), list[float]()
    for span in (s for s in rank.ranges if s.end_us > start_us and s.start_us < end_us):
        open_until_us = [each for each in open_until_us if each > span.start_us] + [span.end_us]
        event = _Event(max(start_us, span.start_us), min(end_us, span.end_us), span.name)
        lanes[len(open_until_us)].append(event)
    return list(lanes.values())[:_DEEPEST_RANGE]


def _merged(events: Iterable[_Event], least_us: float) -> Iterator[list[_Event]]:
    """Small events share a block while it is small. A run of one name is one block too."""
    group, end_us = list[_Event](), 0.0
    for event in sorted(events, key=lambda each: each.start_us):
        if group:
            last, is_small = group[-1], event.end_us - group[0].start_us < 2 * least_us
            shorter_us = min(each.end_us - each.start_us for each in (event, last))
            is_alike = event.name == last.name and shorter_us < _SHORT_BLOCKS * least_us
            if not (is_small or (is_alike and event.start_us - end_us < least_us)):
                yield group
                group = []
        end_us = max(end_us, event.end_us) if group else event.end_us
        group.append(event)
    yield group


def _block(
    group: list[_Event], kind: str, lane: int, origin_us: float, span_us: float, rank: str
) -> tuple[LaneBlock, str]:
    """Returns the block, and the name of what takes most of the block's time."""
    start_us, width_us = group[0].start_us, max(each.end_us for each in group) - group[0].start_us
    spent_us = largest_first(((x.name, x.source), x.end_us - x.start_us) for x in group)
    (name, source), total_us = next(iter(spent_us)), sum(spent_us.values())
    took = display.seconds(total_us / 1e6)
    took += f" in {len(group):,} parts" * (len(group) > 1) + ", mostly this" * (len(spent_us) > 1)
    place = source and source.rpartition(" ")[2]
    label = f"{name}: {place}" if kind == "idle" and place else display.op_sizes(name)
    block = LaneBlock(
        lane,
        round((start_us - origin_us) / 1e3, 5),
        round(width_us / 1e3, 5),
        label * (width_us > _LABELLED_SHARE * span_us),
        "\n".join(filter(None, (f"{kind}: {name}", source, took, rank))),
        min(1, total_us / (width_us or 1)),
    )
    return block, name
