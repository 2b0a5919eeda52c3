"""NCCL's collectives. A small message takes a protocol that starts sooner and streams slower."""

import numpy as np

from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.links import route
from perfcalc.models.predict.walk import Constants, KernelModel, Walk
from perfcalc.workloads.ops.collectives import (
    AllReduce,
    AllToAll,
    Collective,
    SendRecv,
)

PAYLOAD_SHARE = 0.8
"""The share of a link's rate that headers leave. Only adding in a switch gets past it."""
NETWORK_HOP_S = 15e-6
"""The time that crossing between nodes adds to a small message, in Vidur's published times."""


def choose(op: Collective, chip: Chip) -> KernelModel:
    way, name = route(chip, op.gpus, op.nodes), op.name
    if isinstance(op, AllReduce) and op.is_served and way.nodes == 1:
        name += "_server"
    if isinstance(op, SendRecv):  # NCCL makes an all-to-all of sends
        name = AllToAll.name
    # The times are from switches and from PCIe, within one node.
    is_usual = way.nodes == 1 and way.kind == chip.get("link.kind") in ("switch", "pcie")
    return KernelModel(name + "_pcie" * (way.kind == "pcie"), walk, is_usual, is_on_a_link=True)


def _sizes(op: Collective, chip: Chip) -> tuple[float, ...]:
    way = route(chip, op.gpus, op.nodes)
    local, inner_s, outer_s = way.local_gpus, 0.0, 0.0
    if local > 1:
        sent = (
            op.bytes * (local - 1) / op.gpus if isinstance(op, AllToAll) else op.crossing_bytes(1)
        )
        inner_s = sent / way.bytes_per_s
    if way.nodes > 1:
        outer_s = op.crossing_bytes(local) / (local * way.network_bytes_per_s)
    hops = op.passes * np.ceil(np.log2(way.nodes))
    is_summed = way.adds(op) and way.nodes == 1
    return (
        local,
        inner_s,
        outer_s,
        hops,
        np.inf if is_summed or way.kind == "pcie" else PAYLOAD_SHARE,
    )


def walk(ops: list[Collective], gpu: Gpu, c: Constants) -> Walk:
    sizes = np.array([_sizes(op, gpu.chip) for op in ops], float)
    local, inner_s, outer_s, hops, most_share = sizes.T
    share = np.interp(np.log2(local), (1, 2, 3), (c.share_of_2, c.share_of_4, c.share_of_8))
    streaming_s, further = inner_s / np.minimum(share, most_share), np.maximum(0, local - 2)
    bulk_s = streaming_s + (c.bulk_us + c.bulk_hop_us * further) * 1e-6
    inside_s = np.minimum(streaming_s / min(1, c.quick_share), bulk_s)
    sent_s = np.maximum(inside_s, outer_s / PAYLOAD_SHARE)
    # Past eight cards, a switch is used as a tree and no longer as a ring.
    further = np.minimum(further, 2 * np.log2(local))
    started_s = sent_s + (c.start_us + c.hop_us * further) * 1e-6 + hops * NETWORK_HOP_S
    return Walk({"the link": sent_s, "latency": started_s})
