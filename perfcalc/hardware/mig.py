"""A MIG slice: some of a card's SMs, with some eighths of its memory and its L2."""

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
_GROUPS = {"8.0": 7, "9.0": 7, "10.0": 7, "10.3": 7, "12.0": 4}
_MEMORY_PARTS = 8


def slice_of(card: Chip, name: re.Match[str], sms: int | None = None) -> Chip:
    """Only the driver knows its `sms`. Otherwise it is taken to have an even share of them."""
    profile, groups = name["profile"].lower(), int(name["own"] or name["groups"])
    all_groups = _GROUPS.get(card.get("compute_capability"), 0)
    parts = round(_MEMORY_PARTS * int(name["gb"]) * 2**30 / card.need("memory.size"))
    if not (1 <= groups <= int(name["groups"]) <= all_groups and 1 <= parts <= _MEMORY_PARTS):
        raise InputError(f"--chip: {card.name} has no MIG slice {profile}; write it like 3g.20gb")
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
        if ".datasheet." not in key and key != "link_bandwidth"
    }
    title = f"{card.title}, MIG slice {profile}"
    return Chip(f"{card.name} MIG {profile}", title, (), MappingProxyType(figures))
