"""Says what to change in a kernel. A gain is what the estimate falls by without the fault."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from perfcalc import display
from perfcalc.models.inspection.records import SLOT_BITS, Binary, CompileTarget, KernelLine
from perfcalc.models.inspection.traffic import LINE_BYTES
from perfcalc.models.inspection.work import AccessSummary, FollowedLaunch, KernelWork
from perfcalc.models.warp import SECTOR_BYTES

_WIDEST_BYTES, _LEAST_EFFICIENCY, _LEAST_SHARE = 16, 0.55, 0.05
_SETUP_INSTRUCTIONS = 20  # about what a warp spends to find its addresses
_LEAST_GAIN_S = 1e-6
_GOOD_BYTES_A_THREAD, _MOST_SPLITS = 32, 16


class KernelAdvice(NamedTuple):
    kind: str
    source: KernelLine
    text: str
    gain_s: float


class AdviceInputs(NamedTuple):
    launch: FollowedLaunch
    binary: Binary
    target: CompileTarget
    stages: int
    definition: KernelLine


_Proposal = tuple[str, KernelLine, str, KernelWork]


def advice_for(given: AdviceInputs, time_s: Callable[[KernelWork], float]) -> list[KernelAdvice]:
    """Returns the changes that are worth making, the largest gain first. Spills always are."""
    now_s = time_s(given.launch.work)
    rules = (_narrow, _scattered, _spills, _shallow, _few, _uneven if _lag(given) > 2 else _tiny)
    found = [
        KernelAdvice(kind, source, text, max(0, now_s - time_s(mended)))
        for rule in rules
        for kind, source, text, mended in rule(given)
    ]
    worthwhile = (
        x
        for x in found
        if x.gain_s >= max(_LEAST_GAIN_S, _LEAST_SHARE * now_s) or x.kind == "spills"
    )
    return sorted(worthwhile, key=lambda each: -each.gain_s)


def _efficiency(access: AccessSummary) -> float:
    return access.useful_bytes / (SECTOR_BYTES * access.distinct_sectors)


def _named(accesses: list[AccessSummary]) -> str:
    names = dict.fromkeys(f"the {each.kind} at {each.source}" for each in accesses)
    return display.listing(names).replace("the", "The", 1)


def _with_whole_sectors(work: KernelWork, accesses: list[AccessSummary]) -> KernelWork:
    """Returns the work if these accesses asked for their useful bytes in whole lines."""
    totals: dict[str, float] = defaultdict(float, work._asdict())
    for each in (each for each in accesses if each.kind != "atomic"):
        wasted = each.sectors - each.useful_bytes / SECTOR_BYTES
        totals[f"{each.kind}_sectors"] -= wasted
        totals[f"{each.kind}_lines"] -= max(0, each.lines - each.useful_bytes / LINE_BYTES)
        if each.kind == "store":
            totals["partial_sectors"] -= wasted
            totals["narrow_sectors"] -= wasted
    totals["l2_read_bytes"] = min(work.l2_read_bytes, SECTOR_BYTES * totals["load_sectors"])
    totals["l2_read_lines"] = min(work.l2_read_lines, totals["load_lines"])
    return KernelWork._make(max(0, totals[key]) for key in KernelWork._fields)


def _narrow(given: AdviceInputs) -> Iterator[_Proposal]:
    by_cause = defaultdict(list)
    for each in given.launch.accesses:
        possible_bytes = min(_WIDEST_BYTES, each.elements_per_thread * each.element_bytes)
        is_dense = _efficiency(each) >= _LEAST_EFFICIENCY
        if each.kind != "atomic" and each.width_bytes < possible_bytes and is_dense:
            by_cause[_why_narrow(each)].append(each)
    for cause, accesses in by_cause.items():
        width_bytes = min(each.width_bytes for each in accesses)
        mended = _with_whole_sectors(work := given.launch.work, accesses)
        # Each access that is saved also saves its address and its predicate.
        saved = sum(x.useful_bytes / 32 * (1 / x.width_bytes - 1 / _WIDEST_BYTES) for x in accesses)
        mended = mended._replace(
            instructions=max(work.instructions / 4, work.instructions - 2 * saved)
        )
        verb = "goes" if len({(x.kind, x.source) for x in accesses}) == 1 else "go"
        text = f"{_named(accesses)} {verb} {width_bytes} bytes at a time, not 16: {cause}"
        yield "not vectorized", accesses[0].source, text, mended


def _why_narrow(access: AccessSummary) -> str:
    def listed(arguments: dict[str, int]) -> str:
        return display.listing(f"{name}={number}" for name, number in arguments.items())

    pointers = [name for name, at in access.unaligned_in_address.items() if at >> SLOT_BITS > 0]
    if pointers:
        return f"{display.listing(pointers)} is not aligned to 16 bytes. Pass an aligned tensor"
    if access.unaligned_in_address:
        return (
            f"with {listed(access.unaligned_in_address)}, Triton cannot tell that the addresses "
            "are aligned and contiguous. Pad the rows to a multiple of 16"
        )
    if access.unaligned_in_mask:
        return (
            f"with {listed(access.unaligned_in_mask)}, Triton cannot tell that the mask is the "
            "same for 16 elements. Pad to a multiple of 16, or mask only the last block"
        )
    return (
        "Triton cannot tell that the addresses are aligned and contiguous. If they are, say so "
        "with tl.multiple_of and tl.max_contiguous"
    )


def _scattered(given: AdviceInputs) -> Iterator[_Proposal]:
    for kind in ("load", "store"):
        accesses = [
            each
            for each in given.launch.accesses
            if each.kind == kind
            and each.elements_per_thread
            and _efficiency(each) < _LEAST_EFFICIENCY
        ]
        if not accesses:
            continue
        worst = max(accesses, key=lambda each: each.sectors * (1 - _efficiency(each)))
        mended = _with_whole_sectors(given.launch.work, accesses)
        key = "dram_read_bytes" if kind == "load" else "dram_write_bytes"
        useful_bytes = sum(each.useful_bytes for each in given.launch.accesses if each.kind == kind)
        mended = mended._replace(
            scattered_bytes=0, **{key: min(useful_bytes, getattr(mended, key))}
        )
        remedy = (
            "Sort the indices, or pick wider rows"
            if worst.is_indirect
            else "Make each tile cover 32 contiguous bytes or more, or change the tensor's layout"
        )
        used_bytes = display.number(SECTOR_BYTES * _efficiency(worst), 2)
        text = (
            f"{_named([worst])} is not coalesced: it uses {used_bytes} of each 32 bytes. {remedy}"
        )
        yield "not coalesced", worst.source, text, mended


def _scaled_clocks(work: KernelWork, factor: float) -> KernelWork:
    return work._replace(
        fast_clocks=work.fast_clocks * factor,
        middle_clocks=work.middle_clocks * factor,
        slow_clocks=work.slow_clocks * factor,
    )


def _spills(given: AdviceInputs) -> Iterator[_Proposal]:
    work, binary = given.launch.work, given.binary
    if not work.spill_bytes:
        return
    remedy = "smaller tiles"
    if 2 * binary.threads <= given.target.sm.max_threads_per_block:
        remedy = f"more warps (num_warps={2 * work.warps} or more), or smaller tiles"
    mended = work._replace(
        spill_bytes=0, spill_l2_bytes=0, spill_dram_bytes=0, warps=2 * work.warps
    )
    text = f"Each thread spills {binary.spilled_bytes:,} bytes of registers to memory. Use {remedy}"
    yield "spills", given.definition, text, _scaled_clocks(mended, 0.5)


def _shallow(given: AdviceInputs) -> Iterator[_Proposal]:
    """One more buffer, or a tile twice as large, is taken to halve the waits for memory."""
    work, trips = given.launch.work, given.launch.trips
    if max(trips.values(), default=0) < 4 or work.spill_bytes:
        return
    if not work.mma_clocks + work.wgmma_clocks:
        remedy = "Load a larger tile in each iteration, or use tl.range(..., num_stages=3)"
    elif given.binary.smem_bytes * (1 + 1 / given.stages) <= given.target.sm.smem_per_block:
        remedy = f"Try num_stages={max(3, given.stages + 1)}"
    else:
        remedy = (
            "Another stage does not fit in shared memory, so try a smaller tile with more stages"
        )
    mended = work._replace(
        middle_clocks=(work.middle_clocks + work.fast_clocks) / 2,
        slow_clocks=(work.slow_clocks + work.fast_clocks) / 2,
    )
    loop = max(trips, key=trips.__getitem__)
    yield "shallow pipeline", loop, f"The loop at {loop} waits for its loads. {remedy}", mended


def _few(given: AdviceInputs) -> Iterator[_Proposal]:
    work, sms = given.launch.work, given.target.sms
    splits = min(_MOST_SPLITS, sms * work.blocks_per_sm // work.programs)
    if splits < 2 or not given.launch.trips:
        splits = min(_MOST_SPLITS, sms // work.programs)
    if splits >= 2:
        programs = work.programs * splits
        mended = work._replace(programs=programs, programs_per_sm=math.ceil(programs / sms))
        text = (
            f"The grid has {display.counted(work.programs, 'program')}, and the GPU has room for "
            f"{sms * work.blocks_per_sm:,}. Split the work {splits} ways, with smaller tiles or a "
            "split loop"
        )
        yield "small grid", given.definition, text, _scaled_clocks(mended, 1 / splits)


def _lag(given: AdviceInputs) -> float:
    """Returns how much longer the programs take than they would if they were all alike."""
    work = given.launch.work
    return work.rounds / math.ceil(work.programs / (given.target.sms * work.blocks_per_sm))


def _uneven(given: AdviceInputs) -> Iterator[_Proposal]:
    work = given.launch.work
    on_sm = math.ceil(work.programs / given.target.sms)
    text = (
        f"The GPU waits for a few programs, which run up to {work.rounds:,.0f} times as long as "
        "the mean one. Split their loops over more programs"
    )
    mended = work._replace(rounds=work.rounds / _lag(given), programs_per_sm=on_sm)
    yield "uneven programs", given.definition, text, mended


def _tiny(given: AdviceInputs) -> Iterator[_Proposal]:
    work = given.launch.work
    moved_bytes = (
        max((each.useful_bytes for each in given.launch.accesses), default=0) / work.programs
    )
    wanted_bytes = _GOOD_BYTES_A_THREAD * max(128, given.binary.threads)
    factor = min(wanted_bytes / max(1, moved_bytes), work.rounds / 2)
    if factor >= 2:
        factor = 2 ** int(math.log2(factor))
        idle = min(1, moved_bytes / given.binary.threads / 4)  # such threads repeat others' work
        saved = _SETUP_INSTRUCTIONS * work.warps * work.programs * (1 - 1 / factor)
        kept = idle * max(0.25, 1 - saved / work.instructions)
        added_clocks = work.fast_clocks * max(0, factor * kept - 1)
        mended = work._replace(
            programs=work.programs // factor,
            programs_per_sm=work.programs_per_sm / factor,
            rounds=work.rounds / factor,
            fast_clocks=work.fast_clocks + added_clocks,
            middle_clocks=work.middle_clocks + added_clocks,
            slow_clocks=work.slow_clocks + added_clocks,
            instructions=work.instructions * kept,
            integer_instructions=work.integer_instructions * kept,
            multiply_instructions=work.multiply_instructions * kept,
        )
        text = (
            f"Each of the {work.programs:,} programs moves only {display.size(moved_bytes)} a "
            f"tensor, with {given.binary.threads} threads. Give each {factor} times the elements"
        )
        yield "tiny programs", given.definition, text, mended
