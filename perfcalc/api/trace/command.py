"""`perfcalc trace`: where the time of a profiled run went, and what would gain it back."""

import os
from collections.abc import Iterable, Iterator

from perfcalc import display
from perfcalc.api.common import inputs
from perfcalc.api.common.inputs import Chips
from perfcalc.api.trace.report import GROUPS, build_report
from perfcalc.errors import InputError, choose, quoted
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import calibration_of, find_alike, find_chip
from perfcalc.hardware.chip import Chip
from perfcalc.models.step.costs import Pricer
from perfcalc.models.step.job import ProfiledJob, RankProfile
from perfcalc.report.report import Report
from perfcalc.workloads.readers.trace import read_ranks
from perfcalc.workloads.timeline import Card


def trace(
    file: FilePath | Iterable[FilePath], *more: FilePath, chip: Chips = None, by: str | None = None
) -> Report:
    """A row per op and shape of a profile, the one that loses most time first.

    Give files or a folder, from PyTorch's profiler, Nsight Systems, rocprofv3 or JAX.
    """
    by, named = choose(by or "shape", GROUPS, "--by"), inputs.one_chip(chip) if chip else None
    if not (files := [*([file] if isinstance(file, str | os.PathLike) else file), *more]):
        raise InputError("file: name a trace, or a folder of them")
    ranks, cards, world_size, pricer = list[RankProfile](), list[Card](), 0, None
    warnings: dict[str, list[str]] = {}
    unnamed: dict[int, str] = {}
    for rank in read_ranks(*files):
        timeline = rank.timeline
        if not cards and (spec := named or find_chip(timeline.card.name or "")):
            pricer = Pricer(calibration_of(spec))
        cards.append(timeline.card)
        if timeline.rank is None:
            unnamed[rank.number] = rank.calls[0].origin
        world_size = max(world_size, timeline.world_size or 0)
        for text in timeline.warnings:
            warnings.setdefault(text.removeprefix(rank.calls[0].origin), []).append(text)
        ranks.append(RankProfile.of(rank, pricer))
    own = find_chip(cards[0].name or "")
    job = ProfiledJob(ranks, pricer, not (named and own) or named == own)
    found = [*_chip_warnings(cards, own, named), *map(_once, warnings.values())]
    if len(ranks) < world_size and (len(ranks) > 1 or job.activity.communication_s):
        found.append(
            f"The job has {world_size:,} ranks, and these traces hold {len(ranks):,}; a rank that "
            "is missing may be the straggler, and a collective's time includes the wait for it."
        )
    if len(set(unnamed.values())) > 1:
        number = job.straggler if job.straggler in unnamed else min(unnamed)
        found.append(
            "These traces name no rank, so they are numbered in the order of their names, and "
            f"rank {number} is {unnamed[number]}. If they are cycles of one process, give only "
            "one."
        )
    name = str(files[0]) + f" and {len(files) - 1:,} more" * (len(files) > 1)
    return build_report(job, by, name, cards[0].name, found)


def _once(same: list[str]) -> str:
    others = display.counted(len(set(same)) - 1, "more trace")
    return same[0] + f" So it is in {others}." * (len(set(same)) > 1)


def _chip_warnings(cards: list[Card], own: Chip | None, named: Chip | None) -> Iterator[str]:
    card = cards[0]
    if not (named or own):
        cause = f"No spec is named {quoted(card.name)}" if card.name else "No GPU is named"
        alike = find_alike(card.sms, card.memory_bytes)
        fix = f"{alike.name}, which has its size" if alike else "with a name, or a spec of your own"
        yield f"{cause}, so there are no bounds; pass --chip {fix}."
    elif named and own and named.name != own.name and named.own_keys is None:
        yield (
            f"The times are of {own.name}, and the bounds of {named.name}; "
            f"`perfcalc predict --chip {named.name} --ops FILE` says what that chip would take."
        )
    if len(names := dict.fromkeys(each.name for each in cards if each.name)) > 1:
        yield f"The ranks ran on {display.listing(names)}, and all have the first one's bounds."
