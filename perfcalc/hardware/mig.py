"""A MIG slice: some of a card's SMs, with some eighths of its memory and its L2."""

import math
import re
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

import yaml

from perfcalc.errors import InputError
from perfcalc.files import data_path
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.inherit import still_measured
from perfcalc.hardware.yaml_tree import SafeLoader

# As in `NVIDIA A100-SXM4-40GB MIG 3g.20gb`. A leading `1c.` takes one of the slice's groups.
NAME = re.compile(
    r"(?P<card>.{1,80}?)[\s_-]+mig[\s_-]*"
    r"(?P<profile>(?:(?P<own>\d)c\.)?(?P<groups>\d)g\.(?P<gb>\d{1,3})gb)(?:[+-][\w.]{1,12})?",
    re.IGNORECASE,
)
# For each count of groups of SMs, the eighths of the memory that can go with it.
_OF_SEVEN, _OF_FOUR = {1: (1, 2), 2: (2,), 3: (4,), 4: (4,), 7: (8,)}, {1: (2,), 2: (4,), 4: (8,)}
_PROFILES = dict.fromkeys(("8.0", "9.0", "10.0", "10.3"), _OF_SEVEN) | {"12.0": _OF_FOUR}
_MEMORY_PARTS = 8


class _Listed(NamedTuple):
    """The driver lists a slice under this name, with these sizes."""

    profile: str
    sms: int
    memory_bytes: float


@cache
def _cards() -> dict[str, dict[str, Any]]:
    return dict(yaml.load(data_path("reference", "mig.yaml").read_text("utf-8"), SafeLoader))


def _listed(card_name: str) -> dict[tuple[int, int], _Listed]:
    """Returns a card's known slices, by their groups of SMs and their eighths of the memory."""
    card = _cards().get(card_name, {})
    return {
        (int(profile[0]), eighths): _Listed(profile, sms, gib * 2**30)
        for profile, (eighths, sms, gib) in card.get("slices", {}).items()
    }


def slice_of(card: Chip, name: re.Match[str], sms: int | None = None) -> Chip:
    """`sms` is the driver's own count on the slice, which also proves that the card has MIG."""
    profile, groups = name["profile"].lower(), int(name["groups"])
    profiles = _PROFILES.get(card.get("compute_capability"))
    if not profiles or not (sms or card.family in _cards()):
        raise InputError(f"--chip: {card.name} has no MIG slices")
    own_groups, listed = int(name["own"] or groups), _listed(card.family)
    part_bytes = card.need("memory.size") / _MEMORY_PARTS
    parts = round(int(name["gb"]) * 2**30 / part_bytes)
    if not 1 <= own_groups <= groups or parts not in profiles.get(groups, ()):
        known = (
            listed[g, n].profile
            if (g, n) in listed
            else f"{g}g.{math.ceil(n * part_bytes / 2**30)}gb"
            for g, each in profiles.items()
            for n in each
        )
        raise InputError(
            f"--chip: {card.name} has no MIG slice {profile}; it has {', '.join(known)}"
        )
    alike = _listed(_cards().get(card.family, {}).get("sms_like", "")).get((groups, parts))
    even = card.need("cores") * groups // max(profiles) // 2 * 2
    cores = Figure(alike.sms if alike else even, None, "assumed")
    size = Figure(parts * part_bytes, None, "assumed")
    if found := listed.get((groups, parts)):
        cores, size = (Figure(value, "device-reports") for value in found[1:])
    if own_groups < groups:
        cores = Figure(cores.value * own_groups // groups // 2 * 2, None, "assumed")
    changes = {"cores": Figure(sms, "the driver") if sms else cores, "memory.size": size}
    shares = dict.fromkeys(("memory.bandwidth", "l2.size"), parts / _MEMORY_PARTS)
    direct = [key for key in card.figures if ".peak." in key]
    shares |= dict.fromkeys([*direct, "power"], changes["cores"].value / card.need("cores"))
    for key, share in shares.items():
        if whole := card.figures.get(key):
            changes[key] = Figure(type(whole.value)(whole.value * share), whole.source, "derived")
    figures = {
        key: figure
        for key, figure in (still_measured(card.figures, changes) | changes).items()
        if ".datasheet." not in key and not key.startswith("link")
    }
    title = f"{card.title}, MIG slice {profile}"
    return Chip(f"{card.name} MIG {profile}", title, (), MappingProxyType(figures))
