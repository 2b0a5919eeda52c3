"""Counts what a launch asks of the L1, the L2 and DRAM, from a sample of its programs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.inspection.arithmetic import Certainty
from perfcalc.models.inspection.followed import FollowedKernel
from perfcalc.models.inspection.records import SLOT_BITS, CannotFollowError
from perfcalc.models.inspection.sampling import consecutive_programs, spread_programs
from perfcalc.models.inspection.sites import LOOPS, AccessSite
from perfcalc.models.inspection.ttgir import IrOp
from perfcalc.models.inspection.walker import Execution, Walker
from perfcalc.models.warp import SECTOR_BYTES, count_distinct

LINE_BYTES = 128
_SAMPLED_ELEMENTS, _TRACED_PROGRAMS = 2**16, 3
_MORE_IF_RAGGED = 32  # one long row among a million can decide the time
_MOST_PROGRAMS, _LEAST_COUNTED, _CENSUS_ERROR = 2**17, 2**11, 0.005


class SectorTouches(NamedTuple):
    """The distinct sectors of one execution, in one program."""

    op: IrOp
    sectors: Any
    weight: float
    clock_bytes: float


@dataclass
class SiteTraffic:
    """The totals of one access site, over the whole launch."""

    site: AccessSite
    first_addresses: Any
    """Where each program's first execution starts, which shows the programs that share data."""
    last_addresses: Any = -1
    slot: int = 0
    sectors: float = 0
    lines: float = 0
    """A request takes one turn of the L1 for each cache line that it touches."""
    distinct_sectors: float = 0
    """Each execution's sectors, counted once however many of its requests touch them."""
    useful_bytes: float = 0
    certainty: Certainty = Certainty.EXACT


class SampledTraffic(NamedTuple):
    sites: dict[IrOp, SiteTraffic]
    traces: dict[int, list[SectorTouches]]
    """What a few typical programs touch, in order."""
    total: int
    programs: Any
    """The programs that `first_addresses` and `executions` are of, in runs."""
    executions: dict[IrOp, Any]
    """How often each of those programs executes each op."""
    longest: dict[IrOp, Any] | None
    """The same for the program that runs the most ops, if some programs were left out."""


def sample_traffic(kernel: FollowedKernel) -> SampledTraffic:
    """Walks a few programs in full, and the first element of each tile in very many.

    The few show what one execution touches, and the many how often it is live or masked off.
    """
    grid, total = kernel.arguments.grid, math.prod(kernel.arguments.grid)
    largest = max((math.prod(site.shape) for site in kernel.sites.values()), default=1)
    loops = sum(op.name in LOOPS for op in kernel.ir.ops)
    most = _MOST_PROGRAMS // (4 if loops else 1) // (64 if kernel.kept_whole else 1)
    programs = consecutive_programs(total, most)
    sites = {op: SiteTraffic(site, np.full(programs.size, -1)) for op, site in kernel.sites.items()}
    walker = Walker(kernel, programs.ravel(), 1, lambda each: _note_ends(sites[each.op], each))
    counted = most * (_MORE_IF_RAGGED if kernel.has_loaded_lengths else 1)
    census = _Census(kernel, counted, min(most, _LEAST_COUNTED) if loops else 1)
    executions = {}
    for op, count in census.executions.items():
        own = walker.executions_of(op)
        if not math.isclose(own.mean() * total, count, rel_tol=_CENSUS_ERROR):
            own = (own / own.mean() if own.any() else own + 1) * count / total
        executions[op] = own

    count = int(np.clip(_SAMPLED_ELEMENTS // largest, 4, 24) * (1 if loops else 2))
    sample, weights = spread_programs(grid, count)
    run = int(np.clip(_SAMPLED_ELEMENTS // 4 // largest, 2, 32))
    counter = _SectorCounter(sites, weights)
    Walker(kernel, sample, run, counter.count)
    if missed := {census.seen_in[key] for key in census.seen_in if key not in counter.totals}:
        added, their_turns = zip(*sorted(missed), strict=True)
        sample, all_turns = np.append(sample, added), np.append(0 * sample, their_turns)
        counter = _SectorCounter(sites, np.append(weights, np.ones(len(added))))
        Walker(kernel, sample, run, counter.count, all_turns)
    for op, own in sites.items():
        shares, totals = census.shares(op), np.zeros(4)
        for is_live, share in shares.items():
            if (op, is_live) in counter.totals:
                sampled, *counts = counter.totals[op, is_live]
                totals += np.array(counts) * (executions[op].mean() * total * share / sampled)
            elif is_live:
                raise CannotFollowError(f"the {own.site.kind} at {op.source} runs too rarely")
        own.sectors, own.lines, own.distinct_sectors, own.useful_bytes = totals
    longest = None
    if loops and programs.size < total:
        turns = np.arange(_LEAST_COUNTED)
        walker = Walker(kernel, 0 * turns + census.longest, 1, lambda _: None, turns)
        longest = {op: walker.executions_of(op) for op in kernel.ir.ops}
    return SampledTraffic(sites, counter.traces(sample), total, programs, executions, longest)


def _first(array: Any) -> Any:
    return array.reshape(len(array), -1)[:, 0]


def _note_ends(own: SiteTraffic, execution: Execution) -> None:
    is_live, addresses = _first(execution.mask), _first(execution.addresses)
    is_new = is_live & (own.first_addresses < 0)
    own.first_addresses = np.where(is_new, addresses, own.first_addresses)
    own.last_addresses = np.where(is_live, addresses, own.last_addresses)


def _by_mask(execution: Execution, weights: Any) -> Iterator[tuple[tuple[IrOp, bool], Any]]:
    """Splits the programs' weights by whether the mask lets the tile's first element through."""
    for is_live in (True, False):
        if (own := execution.weights * weights * (_first(execution.mask) == is_live)).any():
            yield (execution.op, is_live), own


class _Census:
    """Counts executions all over the grid, in other iterations for each program.

    A small grid is repeated until it has `least` programs, so that rare iterations are found.
    """

    def __init__(self, kernel: FollowedKernel, most: int, least: int) -> None:
        programs, weights = spread_programs(kernel.arguments.grid, most)
        repeats = math.ceil(least / len(programs))
        self._programs, self._weights = programs.repeat(repeats), weights.repeat(repeats) / repeats
        self._counts: dict[tuple[IrOp, bool], float] = defaultdict(float)
        self.seen_in: dict[tuple[IrOp, bool], tuple[int, int]] = {}
        """A program and a turn that show each access, live and masked off."""
        walker = Walker(kernel, self._programs, 1, self._count, np.arange(len(self._programs)))
        self.executions = {op: walker.executions_of(op) @ self._weights for op in kernel.ir.ops}
        self.longest = self._programs[np.argmax(sum(map(walker.executions_of, kernel.ir.ops)))]

    def _count(self, execution: Execution) -> None:
        for key, weights in _by_mask(execution, self._weights):
            self._counts[key] += weights.sum()
            self.seen_in.setdefault(key, (self._programs[turn := weights.argmax()], turn))

    def shares(self, op: IrOp) -> dict[bool, float]:
        counts = {live: count for (own, live), count in self._counts.items() if own is op}
        return {live: count / sum(counts.values()) for live, count in counts.items()}


class _SectorCounter:
    def __init__(self, sites: dict[IrOp, SiteTraffic], weights: Any) -> None:
        self._sites, self._weights = sites, weights
        self._touched: list[tuple[Execution, Any]] = []
        self._moved = np.zeros(len(weights))
        self.totals: dict[tuple[IrOp, bool], Any] = defaultdict(float)
        """The executions, sectors, lines, distinct sectors and useful bytes."""

    def count(self, execution: Execution) -> None:
        own = self._sites[execution.op]
        own.certainty = max(own.certainty, execution.certainty)
        starts = _request_addresses(own.site, execution)
        starts.sort()
        whole = np.sort(starts.reshape(len(starts), -1))
        counts = [
            np.ones(len(starts)),
            count_distinct(starts // SECTOR_BYTES).sum(1),
            count_distinct(starts // LINE_BYTES).sum(1),
            distinct := count_distinct(whole // SECTOR_BYTES),
            count_distinct(whole) * _width_bytes(own.site),
        ]
        for key, weights in _by_mask(execution, self._weights):
            self.totals[key] += np.array(counts) @ weights
        if distinct.any():
            own.slot = int(whole.max()) >> SLOT_BITS
            self._moved += execution.weights * self._weights * distinct
            bare = execution._replace(addresses=None, mask=None)
            self._touched.append((bare, whole // SECTOR_BYTES))

    def traces(self, programs: Any) -> dict[int, list[SectorTouches]]:
        traces = defaultdict(list)
        for program in np.argsort(-self._moved, kind="stable")[:_TRACED_PROGRAMS]:
            for execution, sectors in self._touched:
                own, weight = sectors[program], execution.weights[program]
                own = own[(own >= 0) & (np.diff(own, prepend=-1) > 0)]
                traces[program].append(
                    SectorTouches(execution.op, own, weight, execution.clock_bytes)
                )
        return {int(programs[place]): trace for place, trace in traces.items()}


def _width_bytes(site: AccessSite) -> int:
    return site.width_bytes or min(SECTOR_BYTES, site.shape[-1] * site.element_bytes)


def _request_addresses(site: AccessSite, execution: Execution) -> Any:
    """Returns the address of each lane of each request in each program, or -1 for an idle lane."""
    step, programs = _width_bytes(site) // site.element_bytes, len(execution.mask)
    if site.layout is None:  # the TMA asks for a row of the tile at a time
        held = np.arange(0, math.prod(site.shape), step).reshape(-1, site.shape[-1] // step)
        takes_part = True
    else:
        held = site.layout.elements[:, ::step]
        takes_part = True if site.kind == "load" and site.uses_l1 else site.layout.is_owner
    places = np.unravel_index(held, site.shape or (1,))

    def picked(array: Any) -> Any:
        array = array.reshape(len(array), *(array.shape[1:] or (1,)))
        return array[
            (slice(None), *(p * (n > 1) for p, n in zip(places, array.shape[1:], strict=True)))
        ]

    starts = np.where(picked(execution.mask) & takes_part, picked(execution.addresses), -1)
    return starts.reshape(programs, -1, held.shape[-1])
