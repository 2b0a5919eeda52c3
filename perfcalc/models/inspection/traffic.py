"""Counts what a launch asks of the L1, the L2 and DRAM, from a sample of its programs."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.inspection.arithmetic import Certainty
from perfcalc.models.inspection.records import SLOT_BITS
from perfcalc.models.inspection.sampling import consecutive_programs, spread_programs
from perfcalc.models.inspection.sites import LOOPS, AccessSite
from perfcalc.models.inspection.ttgir import IrOp
from perfcalc.models.inspection.walker import Execution, FollowedKernel, Walker
from perfcalc.models.warp import SECTOR_BYTES, count_distinct

LINE_BYTES = 128
_SAMPLED_ELEMENTS, _TRACED_PROGRAMS = 2**16, 3
_MOST_PROGRAMS = 2**17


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
    slot: int = 0
    executions: float = 0
    sectors: float = 0
    lines: float = 0
    """A request takes one turn of the L1 for each cache line that it touches."""
    distinct_sectors: float = 0
    """Each execution's sectors, counted once however many of its requests touch them."""
    useful_bytes: float = 0
    certainty: Certainty = Certainty.EXACT


class SampledTraffic(NamedTuple):
    sites: dict[IrOp, SiteTraffic]
    traces: list[list[SectorTouches]]
    """What a few typical programs touch, in order."""
    total: int
    programs: Any
    """The programs that `first_addresses` and `executions` are of, in runs."""
    executions: dict[IrOp, Any]
    """How often each of those programs executes each op."""


def sample_traffic(kernel: FollowedKernel) -> SampledTraffic:
    """Walks a few programs in full, and the first element of each tile in very many."""
    total = math.prod(kernel.arguments.grid)
    largest = max((math.prod(site.shape) for site in kernel.sites.values()), default=1)
    loops = sum(op.name in LOOPS for op in kernel.ir.ops)
    most = _MOST_PROGRAMS // (4 if loops else 1) // (64 if kernel.kept_whole else 1)
    programs = consecutive_programs(total, most)
    sites = {op: SiteTraffic(site, np.full(programs.size, -1)) for op, site in kernel.sites.items()}
    walker = Walker(kernel, programs.ravel(), 1, lambda each: _note_start(sites[each.op], each))
    regions = [*walker.blocks.values(), *(inner for op in kernel.ir.ops for inner in op.regions)]
    executions = {op: walker.executions[id(region)] for region in regions for op in region}

    count = int(np.clip(_SAMPLED_ELEMENTS // largest, 4, 24) * (1 if loops else 2))
    sample, weights = spread_programs(kernel.arguments.grid, count)
    counter = _SectorCounter(sites, weights)
    Walker(kernel, sample, int(np.clip(_SAMPLED_ELEMENTS // 4 // largest, 2, 32)), counter.count)
    for op, own in sites.items():  # the larger sample knows better how often each site runs
        scale = executions[op].mean() * total / own.executions if own.executions else 0
        for key in ("executions", "sectors", "lines", "distinct_sectors", "useful_bytes"):
            setattr(own, key, getattr(own, key) * (scale or 1))
    return SampledTraffic(sites, counter.traces(), total, programs, executions)


def _note_start(own: SiteTraffic, execution: Execution) -> None:
    addresses, mask = (x.reshape(len(x), -1)[:, 0] for x in (execution.addresses, execution.mask))
    own.first_addresses = np.where(mask & (own.first_addresses < 0), addresses, own.first_addresses)


class _SectorCounter:
    def __init__(self, sites: dict[IrOp, SiteTraffic], weights: Any) -> None:
        self._sites, self._weights = sites, weights
        self._touched: list[tuple[Execution, Any]] = []
        self._moved = np.zeros(len(weights))

    def count(self, execution: Execution) -> None:
        own, weights = self._sites[execution.op], execution.weights * self._weights
        own.executions += weights.sum()
        own.certainty = max(own.certainty, execution.certainty)
        starts = _request_addresses(own.site, execution)
        if (last := int(starts.max())) < 0:
            return
        own.slot = last >> SLOT_BITS
        starts.sort()
        whole = np.sort(starts.reshape(len(starts), -1))
        distinct = count_distinct(whole // SECTOR_BYTES)
        own.sectors += weights @ count_distinct(starts // SECTOR_BYTES).sum(1)
        own.lines += weights @ count_distinct(starts // LINE_BYTES).sum(1)
        own.distinct_sectors += weights @ distinct
        own.useful_bytes += weights @ count_distinct(whole) * _width_bytes(own.site)
        self._moved += weights * distinct
        self._touched.append((execution._replace(addresses=None, mask=None), whole // SECTOR_BYTES))

    def traces(self) -> list[list[SectorTouches]]:
        traces = defaultdict(list)
        for program in np.argsort(-self._moved, kind="stable")[:_TRACED_PROGRAMS]:
            for execution, sectors in self._touched:
                own, weight = sectors[program], execution.weights[program]
                own = own[(own >= 0) & (np.diff(own, prepend=-1) > 0)]
                traces[program].append(
                    SectorTouches(execution.op, own, weight, execution.clock_bytes)
                )
        return list(traces.values())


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
