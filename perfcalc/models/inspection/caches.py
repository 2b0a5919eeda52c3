"""Works out how much of a launch's traffic the L1 and the L2 keep from the level below.

Within a program, a sector that is touched again hits if little was moved in between. Between
programs, those that start at the same address share their data while they run close together.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.inspection.arithmetic import Certainty
from perfcalc.models.inspection.records import SLOT_BITS, Buffer
from perfcalc.models.inspection.traffic import SampledTraffic, SectorTouches, SiteTraffic
from perfcalc.models.inspection.ttgir import IrOp
from perfcalc.models.warp import FETCH_BYTES, SECTOR_BYTES

KEPT_L2_SHARE = 0.6
"""Assumed: the share of the L2 that keeps data for a reuse, as each half copies the other's."""
_ALL_KEPT, _ALL_LOST = 0.7, 1.5  # assumed: distances, in capacities, between which reuses fade
_WINDOWS = 4


class Residency(NamedTuple):
    """What runs at one time, and the caches that it shares."""

    programs: int
    sms: int
    l1_bytes: float
    l2_bytes: float


class BufferTraffic(NamedTuple):
    slot: int
    is_written: bool
    l2_bytes: float
    footprint_bytes: float
    dram_bytes: float
    lines_per_byte: float
    is_scattered: bool
    """It is read an element here and an element there."""
    span: tuple[float, float]
    """The addresses between which it lies."""

    def shared_bytes(self, other: "BufferTraffic") -> float:
        """Returns the most data that both can have touched."""
        overlap = min(self.span[1], other.span[1]) - max(self.span[0], other.span[0])
        most_bytes = min(self.footprint_bytes, other.footprint_bytes, max(0, overlap))
        return most_bytes * (self.slot == other.slot)


def hit_share(distance_bytes: Any, capacity_bytes: float) -> Any:
    """Returns the share of reuses at this distance that a cache still holds."""
    return np.clip((_ALL_LOST - distance_bytes / capacity_bytes) / (_ALL_LOST - _ALL_KEPT), 0, 1)


def buffer_traffic(
    traffic: SampledTraffic, buffers: Mapping[int, Buffer], residency: Residency
) -> list[BufferTraffic]:
    """Returns a record for the reads of each buffer, and one for its writes."""
    groups: dict[tuple[int, bool], dict[IrOp, SiteTraffic]] = defaultdict(dict)
    for op, own in traffic.sites.items():
        if own.sectors:
            groups[own.slot, own.site.kind != "load"][op] = own
    uses = [
        _BufferUse(traffic, sites, buffers[slot].size_bytes if slot in buffers else math.inf)
        for (slot, _), sites in groups.items()
    ]
    kept_bytes, total = KEPT_L2_SHARE * residency.l2_bytes, traffic.programs.size
    window = wave = min(residency.programs, total)
    while window < total and sum(use.window_bytes(2 * window) for use in uses) < kept_bytes:
        window *= 2
    alone_bytes = sum(use.first_bytes for use in uses) * wave / traffic.total
    unshared = sum(use.window_bytes(wave) for use in uses) / alone_bytes if uses else 1
    l1_room = residency.l1_bytes / math.ceil(wave / residency.sms)
    return [
        BufferTraffic(
            slot,
            is_written,
            use.l2_bytes(l1_room, residency),
            use.footprint_bytes,
            use.dram_bytes(window, kept_bytes / wave / unshared, kept_bytes),
            use.lines_per_byte,
            use.is_scattered,
            use.span,
        )
        for (slot, is_written), use in zip(groups, uses, strict=True)
    ]


class _BufferUse:
    """The reads of one buffer, or its writes."""

    def __init__(
        self, traffic: SampledTraffic, sites: dict[IrOp, SiteTraffic], size_bytes: float
    ) -> None:
        self._traffic, self._sites, self._size_bytes = traffic, sites, size_bytes
        is_read = next(iter(sites.values())).site.kind == "load"
        self._unit_bytes = FETCH_BYTES if is_read else SECTOR_BYTES
        self._traces = {p: [x for x in own if x.op in sites] for p, own in traffic.traces.items()}
        traces = list(self._traces.values())
        self._asked_bytes = SECTOR_BYTES * sum(own.distinct_sectors for own in sites.values())
        self.is_indirect = any(own.certainty > Certainty.EXACT for own in sites.values())
        lines, sectors = np.sum([(own.lines, own.sectors) for own in sites.values()], 0)
        self.lines_per_byte = float(lines / sectors / SECTOR_BYTES)
        self._by_sector = _reuses(traces, SECTOR_BYTES)
        self._by_fetch = _reuses(traces, self._unit_bytes) if is_read else self._by_sector
        self._starts = {
            op: _telling_addresses(own, traffic.executions[op]) // self._unit_bytes
            for op, own in sites.items()
        }
        self._sharing: dict[int, float] = {}
        self.first_bytes = self._missed_bytes(self._by_fetch, math.inf)
        """What the programs would fetch if each had an endless cache of its own."""
        everything = self._unshared(traffic.programs.size)
        self.footprint_bytes = min(size_bytes, self.first_bytes * everything)
        used = sum(own.useful_bytes for own in sites.values()) / self._asked_bytes
        used_bytes = used * self._missed_bytes(self._by_sector, math.inf)
        self._visits = used_bytes * everything / self.footprint_bytes
        """How often the buffer is covered by programs that start in different places."""

    def _missed_bytes(self, reuses: tuple[Any, Any], capacity_bytes: float) -> float:
        distances, shares = reuses
        is_reuse = np.isfinite(distances)
        hits = hit_share(distances[is_reuse], capacity_bytes) @ shares[is_reuse]
        return self._asked_bytes * float(shares.sum() - hits)

    def _unshared(self, window: int) -> float:
        """Returns the share of distinct data among so many consecutive programs."""
        if window not in self._sharing:
            shares = [
                _distinct_share(starts, op, self._traffic, window)
                for op, starts in self._starts.items()
            ]
            weights = [own.sectors for own in self._sites.values()]
            self._sharing[window] = float(np.average(shares, weights=weights))
        return self._sharing[window]

    @property
    def is_scattered(self) -> bool:
        is_sparse = self.is_indirect or self.footprint_bytes > self._asked_bytes
        return is_sparse and self.lines_per_byte > 1 / FETCH_BYTES

    @property
    def span(self) -> tuple[float, float]:
        starts = np.concatenate([own.first_addresses for own in self._sites.values()])
        if self.is_indirect or not (starts := starts[starts >= 0]).size:
            return 0, math.inf
        return int(starts.min()), max(int(starts.max()), int(starts.min()) + self.footprint_bytes)

    def window_bytes(self, window: int) -> float:
        unshared = self._unshared(window) / self._unshared(self._traffic.programs.size)
        return self.footprint_bytes * min(1, unshared * window / self._traffic.total)

    def l2_bytes(self, l1_room: float, residency: Residency) -> float:
        sites = self._sites.values()
        if not all(own.site.uses_l1 for own in sites):
            return SECTOR_BYTES * sum(own.sectors for own in sites)
        missed_bytes = self._missed_bytes(self._by_sector, l1_room)
        # A small buffer stays in each SM's L1 from one program to the next.
        kept = hit_share(self.footprint_bytes, residency.l1_bytes / 2)
        return float(
            missed_bytes - kept * max(0, missed_bytes - residency.sms * self.footprint_bytes)
        )

    def _overlaps_neighbours(self, window: int) -> bool:
        """Says whether programs touch where others near them start, as a stencil's do."""
        programs, found = self._traffic.programs.ravel(), []
        starts = np.array([own.first_addresses for own in self._sites.values()]) // self._unit_bytes
        for program, trace in self._traces.items():
            if trace and program in programs:
                near = starts[:, abs(programs - program) <= window]
                units = (
                    np.concatenate([x.sectors for x in trace]) * SECTOR_BYTES // self._unit_bytes
                )
                found.append(
                    np.isin(np.setdiff1d(near, starts[:, programs == program]), units).any()
                )
        return bool(2 * sum(found) >= len(found))

    def dram_bytes(self, window: int, l2_room: float, kept_bytes: float) -> float:
        """`l2_room` is what a program may move between two touches of a sector in the L2."""
        if self.is_indirect:
            # Random picks hit as often as the share of their table that the L2 keeps.
            picked_bytes = self.first_bytes * self._unshared(window)
            return max(self.footprint_bytes, picked_bytes * (1 - kept_bytes / self._size_bytes))
        passes = self._unshared(window) / self._unshared(self._traffic.programs.size)
        passes *= self._missed_bytes(self._by_fetch, l2_room) / self.first_bytes
        passes *= self._visits if self._visits > 1 and not self._overlaps_neighbours(window) else 1
        kept = hit_share(self.footprint_bytes, kept_bytes / 2)
        return float(self.footprint_bytes * (1 + (max(1, passes) - 1) * (1 - kept)))


def _reuses(traces: list[list[SectorTouches]], unit_bytes: int) -> tuple[Any, Any]:
    """Returns the distances back to each unit's last touch, which are infinite for a first one.

    With each comes its bytes, as a share of the bytes of all the sectors that were asked for.
    """
    distances, moved, asked = [], [], 0.0
    for trace in (trace for trace in traces if trace):
        touched = [np.unique(each.sectors * SECTOR_BYTES // unit_bytes) for each in trace]
        order = np.argsort(units := np.concatenate(touched), kind="stable")
        clocks, weights = (
            np.repeat(values, [len(each) for each in touched])[order]
            for values in ([each.clock_bytes for each in trace], [each.weight for each in trace])
        )
        is_again = np.diff(units[order], prepend=-1) == 0
        distances.append(np.where(is_again, np.diff(clocks, prepend=0), np.inf))
        moved.append(weights * unit_bytes)
        asked += SECTOR_BYTES * sum(len(each.sectors) * each.weight for each in trace)
    if not asked or not any(m[np.isinf(d)].any() for d, m in zip(distances, moved, strict=True)):
        return np.array([np.inf]), np.ones(1)
    return np.concatenate(distances), np.concatenate(moved) / asked


def _telling_addresses(own: SiteTraffic, executions: Any) -> Any:
    """Programs that follow indices may start alike and then part, as in a search.

    Their ends show that, if most of those that start alike and run as long end elsewhere.
    """
    if own.certainty == Certainty.EXACT or executions.max() <= 1:
        return own.first_addresses
    starts, ends = (
        len(np.unique(addresses + 1j * executions))
        for addresses in (own.first_addresses % 2**SLOT_BITS, own.last_addresses % 2**SLOT_BITS)
    )
    return own.last_addresses if ends > 2 * starts else own.first_addresses


def _distinct_share(starts: Any, op: IrOp, traffic: SampledTraffic, window: int) -> float:
    """Of the programs that start at one address, only the one that goes furthest counts."""
    places = np.arange(traffic.programs.size).reshape(traffic.programs.shape)
    windows = [places.ravel()]
    if window < places.size:
        width = min(window, places.shape[1])
        whole = places[:, : places.shape[1] // width * width].reshape(-1, width)
        windows = list(whole[:: -(-len(whole) // _WINDOWS)])
    distinct = total = 0.0
    for own in (each[starts[each] >= 0] for each in windows):
        own = own[np.argsort(-traffic.executions[op][own], kind="stable")]
        lengths = traffic.executions[op][own]
        distinct += lengths[np.unique(starts[own], return_index=True)[1]].sum()
        total += lengths.sum()
    return distinct / total if total else 1
