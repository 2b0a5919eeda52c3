"""The way that a collective takes among cards, and the least time that its links allow."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.errors import InputError
from perfcalc.hardware.chip import Chip
from perfcalc.models.roofline import Roof
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.collectives import Collective
from perfcalc.workloads.ops.custom import HostCopy

BRIDGED_NODE_GPUS = 8
"""A server is assumed to hold this many cards, where bridges join only some of them."""


class Route(NamedTuple):
    """Rates are for one card, in one direction."""

    kind: str
    """The kind is that of the slowest link within a node."""
    local_gpus: int
    bytes_per_s: float
    nodes: int
    network_bytes_per_s: float
    """The network's rate is 0 within one node."""
    sums: bool
    pooled_gpus: int = 1
    """So many cards are under one bridge, and can share out their traffic over PCIe."""
    bisection_bytes_per_s: float = 0
    """In a torus, the links that join its two halves have this rate together."""

    def adds(self, op: Collective) -> bool:
        return self.sums and op.passes > 1

    def narrowest(self, op: Collective) -> tuple[float, float]:
        """Returns the bytes that must leave a card or a node, and the rate of its links."""
        edges = [(self.pooled_gpus, self.bytes_per_s + self.network_bytes_per_s)]
        edges += [(self.local_gpus, self.network_bytes_per_s)] * (self.nodes > 1)
        if self.bisection_bytes_per_s and self.nodes == 1:
            edges.append((half := self.local_gpus // 2, self.bisection_bytes_per_s / half))
        # A switch that adds takes each card's buffer once, and returns the sum.
        most_bytes = op.bytes if self.adds(op) else math.inf
        cuts = ((min(op.crossing_bytes(n), most_bytes), n * rate) for n, rate in edges)
        return max(cuts, key=lambda cut: cut[0] / cut[1])

    def bound_s(self, op: Collective) -> float:
        sent_bytes, bytes_per_s = self.narrowest(op)
        return sent_bytes / bytes_per_s


def node_gpus(chip: Chip) -> float:
    """A spec that gives only `link_bandwidth` joins any number of cards at that rate."""
    shared = float(chip.get("link.gpus", math.inf))
    return max(shared, BRIDGED_NODE_GPUS) if chip.get("link.kind") == "bridge" else shared


def route(chip: Chip, gpus: int, nodes: int = 1) -> Route:
    kind, shared = chip.get("link.kind", "switch"), chip.get("link.gpus", gpus)
    rate = chip.need("link_bandwidth", "--link-bandwidth") / 2
    nodes = max(nodes, math.ceil(gpus / node_gpus(chip)))
    local, pooled, bisection = math.ceil(gpus / nodes), 1, 0.0
    if kind == "mesh":
        rate = min(rate, (local - 1) * chip.get("link.to_peer", rate / max(1, shared - 1)))
    elif kind == "torus" and local > 1:
        rate, bisection = _torus_rates(chip, local, rate)
    elif kind == "bridge" and local > shared:
        kind, rate, pooled = "pcie", chip.need("link.pcie"), shared
    network = chip.need("link.network", "--network") if nodes > 1 else 0
    sums = kind == "switch" and chip.get("link.sums", False)
    return Route(kind, local, rate * (local > 1), nodes, network, sums, pooled, bisection)


def _torus_rates(chip: Chip, gpus: int, bytes_per_s: float) -> tuple[float, float]:
    """Returns the rates of a corner chip and of the bisection, in the most cubic slice.

    A chip has two links on each axis, but one at the end of an axis that does not wrap around.
    """
    axes, ring = chip.get("link.axes", 2), chip.get("link.ring", 1)
    sides, left = list[int](), gpus
    for remaining in range(axes, 0, -1):
        even = range(1, math.floor(left ** (1 / remaining) + 1e-9) + 1)
        sides.append(max(side for side in even if left % side == 0))
        left //= sides[-1]
    # Past two dimensions, the switches that close the rings join only whole cubes.
    can_wrap = axes < 3 or all(side % ring == 0 for side in sides)
    ways = {side: 1 + (can_wrap and side > 2 and side % ring == 0) for side in sides}
    link = bytes_per_s / (2 * axes)
    narrowest = min(gpus / side * ways[side] for side in sides if side > 1)
    return link * sum(ways[side] for side in sides if side > 1), link * narrowest


@dataclass(frozen=True)
class LinkRoof(Roof):
    """A link's roof has the best rate at which a collective's buffer can be exchanged."""

    def limit(self, flops_per_byte: float) -> str:
        return "link"


def has_link(chip: Chip, op: Op) -> bool:
    """Checks that the spec has the rate of every link that an op crosses."""
    if isinstance(op, Collective):
        try:
            route(chip, op.gpus, op.nodes)
        except InputError:
            return False
    return not isinstance(op, HostCopy) or bool(chip.get("link.pcie"))
