"""Fuses one graph's loops into kernels, in Inductor's two stages.

First a pointwise op is inlined into the ops that read it, unless it has grown too large. Then
loops of matching sizes that share memory become one kernel, where nothing has to run between them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from perfcalc.hardware.fitted import constants_in
from perfcalc.workloads.readers.aten.inductor import fused
from perfcalc.workloads.readers.aten.operands import row_major
from perfcalc.workloads.readers.module.flow import FlowNode, Loop, LoopKind, TensorUse, Version

# Inductor's defaults: `realize_reads_threshold`, `realize_acc_reads_threshold`, a third of
# `realize_opcount_threshold`, which counts loads and casts too, and `max_fusion_size`.
_MOST_SHARED_READS, _MOST_READS, _MOST_SHARED_OPS, _MOST_LOOPS = 4, 8, 10, 64
_FEWEST_MIXED_ROWS = 4096
"""From so many rows on, one kernel sums along the rows and down the columns."""
_UNNAMED, _MOST_NAMED = ("to_copy", "clone", "copy"), 3


@dataclass(eq=False)
class _Body:
    """The loops of one kernel, or an op that runs kernels of its own."""

    nodes: list[FlowNode]
    loop: Loop | None
    loads: dict[Version, TensorUse]
    ops: dict[FlowNode, None]
    """All that it computes, in order, the inlined ops included."""
    position: int = 0
    after: set[Version] = field(default_factory=set)
    """What has to be complete in memory before it starts."""

    @property
    def stores(self) -> list[TensorUse]:
        return [each for node in self.nodes for each in node.writes]


def fused_kernels(
    graph: list[FlowNode], outputs: set[Version], *, is_channels_last: bool
) -> list[FlowNode]:
    bodies = _merged(_inlined(graph, outputs))
    readers = Counter(v for body in bodies for v in body.loads.keys() - _written(body))
    return [
        _kernel(body, stores, is_channels_last) if body.loop else body.nodes[0]
        for body in bodies
        for stores in [[x for x in body.stores if x.version in outputs or readers[x.version]]]
        if stores or not body.loop
    ]


def _written(body: _Body) -> set[Version]:
    return {each.version for each in body.stores}


def _load(loads: dict[Version, TensorUse], accesses: Iterable[TensorUse], share: float = 1) -> None:
    """Slices of one tensor add up, as far as its size."""
    for each in accesses:
        size_bytes = each.bytes * share
        if old := loads.get(each.version):
            is_same = (old.offset, old.operand.shape) == (each.offset, each.operand.shape)
            size_bytes = (
                max(old.bytes, size_bytes) if is_same and share == 1 else old.bytes + size_bytes
            )
        size_bytes = min(size_bytes, each.version.allocation.bytes)
        loads[each.version] = (old or each)._replace(bytes=size_bytes)


def _inlined(graph: list[FlowNode], outputs: set[Version]) -> Iterator[_Body]:
    users, stored, inlined = Counter[Version](), set(outputs), dict[Version, _Body]()
    for node in graph:
        users.update({each.version for each in node.reads})
        stored.update(x.version for x in node.reads if not node.loop or not x.bytes)
    for node in graph:
        body = _Body(
            [node], node.loop, {}, {}, after={x.version for x in node.reads if not x.bytes}
        )
        for each in node.reads:
            if inner := inlined.get(each.version):
                _load(body.loads, inner.loads.values(), min(1, each.bytes / inner.stores[0].bytes))
                body.ops |= inner.ops
            else:
                _load(body.loads, [each])
        body.ops[node] = None
        if node.loop and node.loop.kind is LoopKind.POINTWISE and len(node.writes) == 1:
            version = node.writes[0].version
            is_large = len(body.loads) > _MOST_SHARED_READS or len(body.ops) > _MOST_SHARED_OPS
            is_kept = version in stored or len(body.loads) > _MOST_READS
            if not (is_kept or (is_large and users[version] > 1)):
                inlined[version] = body
                continue
        yield body


def _common_loop(first: _Body, second: _Body) -> Loop | None:
    """Returns the loop of a kernel that does both, if there is one."""
    if not (first.loop and second.loop) or len(first.nodes) + len(second.nodes) > _MOST_LOOPS:
        return None
    passed = _written(first) & second.loads.keys()
    makers = [n.loop for n in first.nodes if n.loop and any(x.version in passed for x in n.writes)]
    if passed & second.after or any(loop.kind is LoopKind.SCATTER for loop in makers):
        return None
    one, other = sorted((first.loop, second.loop), key=lambda loop: loop.kind.value)
    is_after_columns = any(loop.kind is LoopKind.COLUMNS for loop in makers)
    if one.kind in (LoopKind.POINTWISE, LoopKind.SCATTER):
        if other.kind is LoopKind.ROWS:
            return (
                other if one.kept in (other.kept, other.elements) and not is_after_columns else None
            )
        is_epilogue = other.kind is not LoopKind.COLUMNS or other is first.loop
        return other if one.kept == other.kept and is_epilogue else None
    is_mixed = one.kind is not other.kind and one[1:] == other[:0:-1]
    is_mixed &= one.kept >= max(_FEWEST_MIXED_ROWS, 2 * one.reduced)
    return one if (one == other or is_mixed) and not is_after_columns else None


def _merged(loops: Iterable[_Body]) -> list[_Body]:
    """Each loop joins those before it that it shares the most bytes with."""
    bodies, writers = set[_Body](), dict[Version, _Body]()
    readers = defaultdict[Version, set[_Body]](set)

    def place(early: _Body, late: _Body) -> int | None:
        """Either one may move to the other, unless that passes an op that it depends on."""
        needed = (writers.get(version) for version in late.loads)
        if all(x in (early, late) or x.position < early.position for x in needed if x):
            return early.position
        waiting = (x for version in _written(early) for x in readers[version])
        is_free = all(x in (early, late) or x.position > late.position for x in waiting)
        return late.position if is_free else None

    def register(body: _Body) -> None:
        bodies.add(body)
        writers.update(dict.fromkeys(_written(body), body))
        for version in body.loads:
            readers[version].add(body)

    for position, body in enumerate(loops):
        body.position, shared = position, Counter[_Body]()
        for version, each in body.loads.items() if body.loop else ():
            near = [x for x in readers[version] if position - x.position <= _MOST_LOOPS]
            for other in filter(None, (*near, writers.get(version))):
                shared[other] += round(each.bytes)
        register(body)
        for other in sorted(shared, key=lambda x: (-shared[x], -x.position)):
            early, late = sorted((other, body), key=lambda x: x.position)
            if (loop := _common_loop(early, late)) and (joint := place(early, late)) is not None:
                bodies.remove(other)
                for version in other.loads:
                    readers[version].remove(other)
                _load(body.loads, other.loads.values())
                body.nodes, body.ops = early.nodes + late.nodes, early.ops | late.ops
                body.loop, body.position, body.after = loop, joint, body.after | other.after
                register(body)
    return sorted(bodies, key=lambda body: body.position)


def _kernel(body: _Body, stores: list[TensorUse], is_channels_last: bool) -> FlowNode:
    assert body.loop
    written, names = _written(body), dict.fromkeys(node.name for node in body.ops)
    loads = [each for version, each in body.loads.items() if version not in written]
    scatters = [node for node in body.nodes if node.loop and node.loop.kind is LoopKind.SCATTER]
    scatters.sort(key=lambda node: node.loop.elements if node.loop else 0)
    targets = [node.writes[0] for node in scatters]
    blocks = {each.version.allocation for each in targets}
    others = [each for each in (*loads, *stores) if each.version.allocation not in blocks]
    operands = [each.operand for each in (*others, *targets)]
    if is_channels_last and body.loop.kind is not LoopKind.ROWS:  # the compiler chooses strides
        operands = [x._replace(strides=row_major(x.shape)) for x in operands]
    is_sliced = any(
        0 < x.bytes < x.version.allocation.bytes / 1.5 and len(x.operand.shape) > 1
        for n in body.ops
        for x in n.reads
    )
    main = (n.name for n in body.ops if n.loop and 2 * n.loop.elements > body.loop.elements)
    named = [x.removeprefix("native_") for x in dict.fromkeys(main) if x not in _UNNAMED] or [
        "copy"
    ]
    op, dtype = fused(
        f"fused {'+'.join(named[:_MOST_NAMED])}" + "…" * (len(named) > _MOST_NAMED),
        f"_{'_'.join([*names, *['slice'] * is_sliced])}_",
        operands,
        sum(each.bytes for each in (*loads, *stores)),
        body.loop.elements,
        is_reduction=body.loop.reduced > 1,
        atomics=scatters[-1].loop.elements if scatters and scatters[-1].loop else 0,
    )
    last = body.nodes[-1]
    op = replace(op, **constants_in("compiler", "outline"))
    calls = [last.calls[0]._replace(op=op, dtype=dtype)]
    return replace(last, calls=calls, reads=loads, writes=stores, loop=body.loop)
