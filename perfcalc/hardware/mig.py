"""A MIG slice: some of a card's SMs, with some eighths of its memory and its L2."""

import math
import re
from types import MappingProxyType

from perfcalc.errors import InputError
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.inherit import still_measured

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


def slice_of(card: Chip, name: re.Match[str], sms: int | None = None) -> Chip:
    """Only the driver knows its `sms`. Otherwise it is taken to have an even share of them."""
    profile, groups = name["profile"].lower(), int(name["own"] or name["groups"])
    if not (profiles := _PROFILES.get(card.get("compute_capability"))):
        raise InputError(f"--chip: {card.name} has no MIG slices")
    all_groups, part_gb = max(profiles), card.need("memory.size") / _MEMORY_PARTS / 2**30
    parts = round(int(name["gb"]) / part_gb)
    if not 1 <= groups <= int(name["groups"]) or parts not in profiles.get(int(name["groups"]), ()):
        known = (f"{g}g.{math.ceil(n * part_gb)}gb" for g, each in profiles.items() for n in each)
        raise InputError(
            f"--chip: {card.name} has no MIG slice {profile}; it has {', '.join(known)}"
        )
    cores = Figure(card.need("cores") * groups // all_groups // 2 * 2, None, "assumed")
    changes = {"cores": Figure(sms, "the driver") if sms else cores}
    shares = dict.fromkeys(("memory.size", "memory.bandwidth", "l2.size"), parts / _MEMORY_PARTS)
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
