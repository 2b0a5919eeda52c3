"""Chooses what a compiled forward pass saves. The backward pass works out the rest again.

As in AOTAutograd, the saved tensors are a minimum cut between the ops that may not run twice and
the backward pass, where cutting a tensor costs the bytes that saving it would move.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import networkx  # type: ignore[import-untyped]  # torch depends on it

from perfcalc.workloads.dry_run import Holder
from perfcalc.workloads.readers.module.flow import FlowNode, LoopKind, TensorUse, Version

_RUN_ONCE = re.compile(r"dropout|rand|bernoulli|uniform|normal|^cat|stack|pool|pad|embedding|bias")
"""These ops are never run again. A bias is one, as it is still inside its convolution then."""
_COST_PER_OP = 1.1
"""A tensor costs this much more for each op between it and the backward pass."""
_MOST_OPS = 100


def with_recomputation(nodes: list[FlowNode], live: set[Version]) -> list[FlowNode]:
    compiled = [node for node in nodes if node.dispatch.is_compiled]
    forward = [node for node in compiled if node.phase == "forward"]
    makers = {each.version: node for node in forward for each in node.writes}
    readers = defaultdict[Version, list[FlowNode]](list)
    for node in nodes:
        for each in node.reads:
            readers[each.version].append(node)
    repeatable = set(_repeatable(forward, readers))
    dropped = _behind_the_cut(forward, repeatable, readers, live)
    copies: dict[Version, Version] = {}
    result: list[FlowNode] = []

    def in_backward(access: TensorUse, reader: FlowNode) -> TensorUse:
        if access.version in dropped and access.version not in copies:
            maker = makers[access.version]
            reads = [in_backward(each, reader) for each in maker.reads]
            version = copies[access.version] = Version(replace(access.version.allocation), True)
            writes = [maker.writes[0]._replace(version=version)]
            result.append(
                replace(reader, name=maker.name, reads=reads, writes=writes, loop=maker.loop)
            )
        return access._replace(version=copies.get(access.version, access.version))

    for node in nodes:
        if node.dispatch.is_compiled and node.phase == "backward":
            node.reads = [in_backward(each, node) for each in node.reads]
        result.append(node)
    return result


def _repeatable(
    forward: list[FlowNode], readers: dict[Version, list[FlowNode]]
) -> Iterator[FlowNode]:
    """Yields the pointwise ops that would fuse into whatever needs them in the backward pass."""
    libraries = dict(zip(forward, accumulate(not node.loop for node in forward), strict=True))
    made = {each.version for node in forward for each in node.writes}
    depths = defaultdict[Version, int](int)
    for node in forward:
        if not node.loop or node.loop.kind is not LoopKind.POINTWISE or len(node.writes) > 1:
            continue
        version, inputs = node.writes[0].version, [each.version for each in node.reads]
        is_stored = any(r.phase == "backward" and not r.loop for r in readers[version])
        # An input that was last used before a matmul, like a residual stream, is not kept waiting.
        is_late = any(
            libraries.get(readers[each][0], libraries[node]) < libraries[node]
            for each in inputs
            if each in made and each.allocation.elements >= node.loop.elements
        )
        depth = 1 + max((depths[each] for each in inputs), default=0)
        is_partial = not all(each.bytes for each in node.reads)
        if not (
            is_stored or is_late or is_partial or depth > _MOST_OPS or _RUN_ONCE.search(node.name)
        ):
            depths[version] = depth
            yield node


def _behind_the_cut(
    forward: list[FlowNode],
    repeatable: set[FlowNode],
    readers: dict[Version, list[FlowNode]],
    live: set[Version],
) -> set[Version]:
    """Returns the tensors that the backward pass makes again."""
    graph, distances = networkx.DiGraph(), dict[Version, int]()

    def is_wanted(version: Version) -> bool:
        return any(r.dispatch.is_compiled and r.phase == "backward" for r in readers[version])

    for node in reversed(forward):
        version = node.writes[0].version if node in repeatable else None
        if version and is_wanted(version):
            distances[version] = 1
            graph.add_edge((version, "saved"), "backward")
        if version in distances:
            for each in (each.version for each in node.reads):
                graph.add_edge((each, "saved"), (version, "made"))
                distances[each] = min(distances.get(each, _MOST_OPS), distances[version] + 1)
    made_again = {node.writes[0].version for node in repeatable}
    for version, distance in distances.items():
        if version not in made_again:
            graph.add_edge("forward", (version, "made"))
            distance = 1 if is_wanted(version) else distance
            graph.add_edges_from([((version, "saved"), "backward")] * is_wanted(version))
        # A tensor that is stored anyway only has to be read; any other is written for it too.
        is_stored = version not in made_again or version in live
        passes = 1 if is_stored or any(not r.loop for r in readers[version]) else 2
        block = version.allocation
        cost = block.bytes * passes * _COST_PER_OP**distance * (block.holder != Holder.WEIGHTS)
        graph.add_edge((version, "made"), (version, "saved"), capacity=round(cost))
    graph.add_nodes_from(("forward", "backward"))
    _, (_, behind) = networkx.minimum_cut(graph, "forward", "backward")
    return {version for version in made_again if (version, "made") in behind}
