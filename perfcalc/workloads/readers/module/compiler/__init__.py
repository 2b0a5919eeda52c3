"""Turns the recorded ops of compiled code into the kernels that `torch.compile` would run.

It follows AOTAutograd and Inductor in outline. Running them would take as long as compiling does,
and Inductor schedules for a GPU only where there is one.
"""

from collections import Counter
from itertools import groupby

from perfcalc.dtypes import DType
from perfcalc.workloads.readers.module.compiler.fusion import fused_kernels
from perfcalc.workloads.readers.module.compiler.library import (
    narrowed,
    padded,
    prefers_channels_last,
    turned,
)
from perfcalc.workloads.readers.module.compiler.partition import with_recomputation
from perfcalc.workloads.readers.module.flow import FlowNode, Version


def as_compiled(
    nodes: list[FlowNode], live: set[Version], autocast: DType | None
) -> list[FlowNode]:
    """`live` is what outlasts the step. Ops outside compiled code stay as they are."""
    if not any(node.dispatch.is_compiled for node in nodes):
        return nodes
    nodes = _without_dead_code(with_recomputation(_without_dead_code(nodes, live), live), live)
    readers, result = Counter(each.version for node in nodes for each in node.reads), []
    is_channels_last = prefers_channels_last(nodes)
    for (is_compiled, phase), run in groupby(nodes, lambda n: (n.dispatch.is_compiled, n.phase)):
        graph = list(run)
        if is_compiled:
            own = Counter(each.version for node in graph for each in node.reads)
            written = (each.version for node in graph for each in node.writes)
            outputs = {v for v in written if v in live or readers[v] > own[v]}
            last = max(node.index for node in graph)
            graph = fused_kernels(graph, outputs, is_channels_last=is_channels_last)
            for node in graph:
                node.index = last
                node.workspace_bytes *= not is_channels_last
                if autocast and phase == "backward":
                    node.calls = narrowed(node.calls, autocast)
                node.calls = padded(turned(node.calls) if is_channels_last else node.calls)
        result += graph
    return result


def _without_dead_code(nodes: list[FlowNode], live: set[Version]) -> list[FlowNode]:
    needed, kept = set(live), []
    for node in reversed(nodes):
        is_used = not node.writes or any(each.version in needed for each in node.writes)
        if is_used or not node.dispatch.is_compiled:
            needed.update(each.version for each in node.reads)
            kept.append(node)
    return kept[::-1]
