"""Follows one compiled launch, and sums up all that it asks of each part of the GPU."""

import heapq
import math
import re
from collections import defaultdict
from typing import Any, NamedTuple

from perfcalc.models.inspection.arithmetic import Certainty
from perfcalc.models.inspection.banks import bank_conflicts
from perfcalc.models.inspection.caches import (
    KEPT_L2_SHARE,
    BufferTraffic,
    Residency,
    buffer_traffic,
    hit_share,
)
from perfcalc.models.inspection.followed import FollowedKernel
from perfcalc.models.inspection.records import (
    Binary,
    Buffer,
    CompileTarget,
    KernelLine,
    LaunchArguments,
)
from perfcalc.models.inspection.schedule import scheduled_code
from perfcalc.models.inspection.sites import LOOPS
from perfcalc.models.inspection.traffic import LINE_BYTES, sample_traffic
from perfcalc.models.inspection.ttgir import IrOp, read_ttgir, shape_in, type_bytes
from perfcalc.models.inspection.warp import CostTable, LoneWarp, unit_turns
from perfcalc.models.warp import SECTOR_BYTES

LATENCIES_CLOCKS = (32, 512, 2048)
"""A lone warp is timed with each of these latencies of memory, and interpolated between them."""
_L1_BEYOND_SMEM = 28 * 1024  # an SM's array is this much larger than its shared memory may be
_ATOMIC_UNIT_BYTES = 256  # atomics this close together were measured to wait for each other
_MOST_SCHEDULED = 2**14


class KernelWork(NamedTuple):
    """The totals of one launch. Instructions are counted once for each warp."""

    programs: int
    warps: int
    blocks_per_sm: int
    rounds: float
    """The mean programs that the busiest place on an SM runs one after another."""
    programs_per_sm: float
    """The mean programs that the busiest SM runs."""
    fast_clocks: float
    """A lone warp's clocks for the mean program, at the first of `LATENCIES_CLOCKS`."""
    middle_clocks: float
    slow_clocks: float
    instructions: float
    integer_instructions: float
    multiply_instructions: float
    fp32_instructions: float
    fp64_instructions: float
    special_instructions: float
    mma_clocks: float
    """The clocks of an SM's tensor cores for synchronous instructions."""
    wgmma_clocks: float
    smem_clocks: float
    load_sectors: float
    load_lines: float
    store_sectors: float
    store_lines: float
    partial_sectors: float
    """Stores that fill only part of a sector."""
    narrow_sectors: float
    """The partly filled sectors whose threads each write less than four bytes."""
    atomic_sectors: float
    atomic_queue: float
    """The atomics that wait for each other, in the most contended buffer."""
    spill_bytes: float
    spill_l2_bytes: float
    spill_dram_bytes: float
    l2_read_bytes: float
    l2_read_lines: float
    scattered_bytes: float
    """What is fetched from DRAM for single elements that lie far apart."""
    dram_read_bytes: float
    dram_write_bytes: float


class AccessSummary(NamedTuple):
    """All the executions of one load or store in the source."""

    kind: str
    source: KernelLine
    element_bytes: int
    width_bytes: int
    elements_per_thread: int
    sectors: float
    lines: float
    distinct_sectors: float
    useful_bytes: float
    is_indirect: bool
    is_tma: bool
    unaligned_in_mask: dict[str, int]
    """The arguments of the kernel that its mask depends on, and that are no multiple of 16."""
    unaligned_in_address: dict[str, int]

    @property
    def efficiency(self) -> float:
        """The share of the sectors that its requests touch that is used."""
        return self.useful_bytes / (SECTOR_BYTES * self.sectors)

    @property
    def width(self) -> str:
        return "by the TMA" if self.is_tma else f"{self.width_bytes} B a thread"


class FollowedLaunch(NamedTuple):
    work: KernelWork
    accesses: list[AccessSummary]
    trips: dict[KernelLine, float]
    """The mean trips of each loop."""
    buffers: list[BufferTraffic]
    overflows: list[KernelLine]
    strays: list[KernelLine]
    guessed_tests: list[KernelLine]


def follow(binary: Binary, arguments: LaunchArguments, target: CompileTarget) -> FollowedLaunch:
    kernel = FollowedKernel(read_ttgir(binary.ttgir), binary.ptx, arguments)
    traffic, blocks_per_sm = sample_traffic(kernel), binary.blocks_per_sm(target.sm)
    programs, warps = traffic.total, kernel.ir.warps
    resident = min(programs, blocks_per_sm * target.sms)
    on_sm = math.ceil(resident / target.sms)
    l1_bytes = target.sm.smem + _L1_BEYOND_SMEM - blocks_per_sm * binary.smem_bytes
    residency = Residency(resident, target.sms, l1_bytes, target.l2_bytes)
    buffers = buffer_traffic(traffic, _reachable(kernel, traffic.sites), residency)

    stack_bytes = binary.spilled_bytes * binary.threads
    l1_misses = 1 - hit_share(stack_bytes * on_sm, l1_bytes)
    l2_misses = 1 - hit_share(stack_bytes * resident, target.l2_bytes)
    code = scheduled_code(kernel, traffic.executions, binary.sass)
    costs = CostTable(target.macs_per_clock, bank_conflicts(binary.ptx))
    turns = defaultdict(
        float, {k: n * programs * warps for k, n in unit_turns(code, costs).items()}
    )
    clocks = [
        LoneWarp(latency, l1_misses > 0.5, costs).program_clocks(code)
        for latency in LATENCIES_CLOCKS
    ]
    longest = 0.0  # in mean programs
    if traffic.longest:
        warp = LoneWarp(LATENCIES_CLOCKS[1], l1_misses > 0.5, costs)
        slowest = warp.program_clocks(scheduled_code(kernel, traffic.longest, binary.sass))
        longest = float(slowest.mean() / clocks[1].mean())
    spill_bytes = turns["local"] * LINE_BYTES
    accesses = _summaries(kernel, traffic.sites)
    loads, stores, atomics = (
        [each for each in accesses if each.kind == kind] for kind in ("load", "store", "atomic")
    )
    footprints = {each.slot: each.footprint_bytes for each in buffers if each.is_written}
    queues = [
        own.sectors / math.ceil(footprints[own.slot] / _ATOMIC_UNIT_BYTES)
        for own in traffic.sites.values()
        if own.site.kind == "atomic" and own.sectors
    ]
    updated = {own.slot for own in traffic.sites.values() if own.site.kind == "atomic"}
    work = KernelWork(
        programs=programs,
        warps=warps,
        blocks_per_sm=blocks_per_sm,
        rounds=max(longest, _busiest(clocks[1], programs, resident)),
        programs_per_sm=max(longest, _busiest(clocks[1], programs, target.sms)),
        fast_clocks=float(clocks[0].mean()),
        middle_clocks=float(clocks[1].mean()),
        slow_clocks=float(clocks[2].mean()),
        instructions=turns["issue"],
        integer_instructions=turns["integer"],
        multiply_instructions=turns["multiply"],
        fp32_instructions=turns["fp32"],
        fp64_instructions=turns["fp64"],
        special_instructions=turns["special"],
        mma_clocks=turns["mma"],
        wgmma_clocks=turns["wgmma"] + programs * _tcgen05_clocks(traffic.executions, target),
        smem_clocks=turns["smem"],
        load_sectors=sum(each.sectors for each in loads if not each.is_tma),
        load_lines=sum(each.lines for each in loads if not each.is_tma),
        store_sectors=sum(each.sectors for each in stores if not each.is_tma),
        store_lines=sum(each.lines for each in stores),
        partial_sectors=sum(_partial_sectors(each) for each in stores),
        narrow_sectors=sum(_partial_sectors(each) for each in stores if 0 < each.width_bytes < 4),
        atomic_sectors=sum(each.sectors for each in atomics),
        atomic_queue=max(queues, default=0),
        spill_bytes=spill_bytes,
        spill_l2_bytes=spill_bytes * (1 + l1_misses) / 2,  # every store is written through
        spill_dram_bytes=spill_bytes * l2_misses,
        l2_read_bytes=sum(each.l2_bytes for each in buffers if not each.is_written),
        l2_read_lines=sum(x.l2_bytes * x.lines_per_byte for x in buffers if not x.is_written),
        scattered_bytes=sum(each.dram_bytes for each in buffers if each.is_scattered),
        dram_read_bytes=sum(x.dram_bytes for x in buffers if not x.is_written or x.slot in updated),
        dram_write_bytes=sum(each.dram_bytes for each in buffers if each.is_written),
    )
    is_large = any(each.size_bytes > 2**31 for each in arguments.buffers.values())
    return FollowedLaunch(
        work,
        accesses,
        _trips(traffic.executions),
        buffers,
        sorted(kernel.overflows) * is_large,
        sorted(kernel.strays),
        sorted(kernel.guessed_tests),
    )


def after(earlier: FollowedLaunch, launch: FollowedLaunch, l2_bytes: float) -> FollowedLaunch:
    """Returns the launch less the reads that find the earlier one's data in the L2."""
    kept = hit_share(
        sum(each.footprint_bytes for each in earlier.buffers), KEPT_L2_SHARE * l2_bytes
    )
    reads = (each for each in launch.buffers if not each.is_written)
    found_bytes = kept * sum(max(map(x.shared_bytes, earlier.buffers), default=0) for x in reads)
    read_bytes = max(0, launch.work.dram_read_bytes - found_bytes)
    return launch._replace(work=launch.work._replace(dram_read_bytes=read_bytes))


def _reachable(kernel: FollowedKernel, sites: dict[IrOp, Any]) -> dict[int, Buffer]:
    """An access that goes from buffer to buffer is limited only by the size of them all."""
    buffers = dict(kernel.arguments.buffers)
    total_bytes = sum(each.size_bytes for each in buffers.values())
    for op, own in sites.items():
        if len(kernel.slots[op]) > 1 and own.slot in buffers:
            buffers[own.slot] = buffers[own.slot]._replace(size_bytes=total_bytes)
    return buffers


def _partial_sectors(store: AccessSummary) -> float:
    return max(0, store.sectors - store.useful_bytes / SECTOR_BYTES)


def _summaries(kernel: FollowedKernel, sites: dict[IrOp, Any]) -> list[AccessSummary]:
    """Merges the copies of an access that pipelining and unrolling make."""
    copies: dict[object, list[Any]] = {}
    for op, own in sites.items():
        if own.sectors:
            copies.setdefault((own.site.kind, op.source, op.column), []).append(own)
    return [
        AccessSummary(
            kind=site.kind,
            source=site.source,
            element_bytes=site.element_bytes,
            width_bytes=site.width_bytes,
            elements_per_thread=site.layout.elements.shape[1] if site.layout else 0,
            sectors=float(sum(own.sectors for own in same)),
            lines=float(sum(own.lines for own in same)),
            distinct_sectors=float(sum(own.distinct_sectors for own in same)),
            useful_bytes=float(sum(own.useful_bytes for own in same)),
            is_indirect=any(own.certainty > Certainty.EXACT for own in same),
            is_tma=site.layout is None,
            unaligned_in_mask=kernel.unaligned_arguments([site.mask or 0]),
            unaligned_in_address=kernel.unaligned_arguments(site.addressing),
        )
        for same in copies.values()
        for site in [same[-1].site]
    ]


def _trips(executions: dict[IrOp, Any]) -> dict[KernelLine, float]:
    trips = [
        (float(executions[op.regions[-1][-1]].sum() / entries.sum()), op.source)
        for op, entries in executions.items()
        if op.name in LOOPS and op.regions[-1] and entries.any()
    ]
    return {source: count for count, source in sorted(trips)}  # of inlined copies, the longest


def _tcgen05_clocks(executions: dict[IrOp, Any], target: CompileTarget) -> float:
    """Blackwell's instruction does not name its shape, so its work is counted in the IR."""
    clocks = 0.0
    for op in (op for op in executions if op.name.startswith("ttng.tc_gen5_mma")):
        left, right = re.findall(r"memdesc(<[\dx]+)([a-z]\w*)", op.text)[:2]
        macs = math.prod(shape_in(left[0])) * shape_in(right[0])[-1]
        clocks += (
            executions[op].mean() * macs * type_bytes(left[1]) / 2 / target.macs_per_clock["fp16"]
        )
    return float(clocks)


def _busiest(clocks: Any, programs: int, places: int) -> float:
    """Returns the mean programs that the last place to finish runs, as each takes the next."""
    shares = clocks / clocks.mean()
    if shares.max() < 1.01:
        return float(math.ceil(programs / places))
    if len(shares) < programs or programs > _MOST_SCHEDULED:
        return float(programs / places + shares.max() / 2)
    ends = [0.0] * places
    for share in shares.tolist():
        heapq.heapreplace(ends, ends[0] + share)
    return max(ends)
