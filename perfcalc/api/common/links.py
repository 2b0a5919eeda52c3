"""How the cards are joined: the flags that override a spec, and what a report says of it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from perfcalc import display
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure
from perfcalc.models.links import Route, node_gpus, route
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.workload import OpCall

_LINKS = {
    "switch": "a switch",
    "mesh": "a mesh",
    "torus": "a torus",
    "bridge": "a bridge",
    "pcie": "PCIe",
}


class LinkFlags(NamedTuple):
    link: object
    link_gpus: object
    link_bandwidth: object
    network: object

    def applied(self, chip: Chip) -> Chip:
        own = chip.with_figure("link.kind", self.link, "--link")
        kept = dict(own.figures)
        if own.get("link.kind") != chip.get("link.kind") or self.link_bandwidth or self.link_gpus:
            kept.pop("link.to_peer", None)
        if own.get("link.kind") == "pcie" != chip.get("link.kind"):  # its NVLink is not used
            kept.pop("link_bandwidth", None)
            kept.pop("link.gpus", None)
            if pcie := chip.figures.get("link.pcie"):
                kept["link_bandwidth"] = pcie._replace(value=2 * pcie.value)
            if math.isfinite(gpus := node_gpus(chip)):
                kept["link.gpus"] = Figure(int(gpus))
        return (
            replace(own, figures=kept)
            .with_figure("link.gpus", self.link_gpus, "--link-gpus")
            .with_figure("link_bandwidth", self.link_bandwidth, "--link-bandwidth")
            .with_figure("link.network", self.network, "--network")
        )


def described(chip: Chip, op: Collective) -> str:
    """Describes a collective's route, and the division that gives its bound."""
    way = route(chip, op.gpus, op.nodes)
    parts = [f"{way.local_gpus} cards on {_LINKS[way.kind]}"] * (way.local_gpus > 1)
    parts += [f"{way.nodes:,} nodes"] * (way.nodes > 1)
    sent_bytes, bytes_per_s = way.narrowest(op)
    adds = ", which adds" * (way.adds(op) and way.nodes == 1)
    return (
        f"{' in each of '.join(parts)}{adds}: "
        f"{display.size(sent_bytes)} / {display.bandwidth(bytes_per_s)}"
    )


def routes_of(chip: Chip, calls: Iterable[OpCall]) -> set[Route]:
    ops = {call.op for call in calls if isinstance(call.op, Collective)}
    return {route(chip, op.gpus, op.nodes) for op in ops}


def link_warnings(chip: Chip, calls: Iterable[OpCall]) -> Iterator[str]:
    routes = routes_of(chip, calls)
    if routes:
        yield from chip.caveats(["link_bandwidth"])
    if routes and not chip.get("sm.warp_size"):
        yield f"{chip.name}'s collectives take NCCL's latencies, which its own links may well beat."
    if any(way.nodes > 1 for way in routes):
        rate = display.bandwidth(chip.need("link.network"))
        yield (
            f"{chip.name}: this crosses between nodes, at {rate} a card; pass --network if "
            "yours differs."
        )
    if any(way.kind == "pcie" and way.local_gpus > 2 for way in routes):
        yield "Past two cards, times over PCIe differ several-fold from one server to another."
    if any(way.kind == "bridge" for way in routes):
        yield f"{chip.name} is taken to have its bridge; pass --link pcie if it has none."
