"""The flow of data through a step: which op writes each tensor, which read it, and when it goes."""

import math
import weakref
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from torch import Tensor

from perfcalc.workloads.dry_run import Allocation, Dispatch, Holder
from perfcalc.workloads.readers.aten.operands import Operand
from perfcalc.workloads.readers.module.tensors import operand_of, rounded
from perfcalc.workloads.workload import OpCall


@dataclass(eq=False)
class Version:
    """What a block of memory holds from one write to the next."""

    allocation: Allocation
    is_planned: bool = False
    """The compiler decides whether it is ever stored, and for how long."""


class TensorUse(NamedTuple):
    version: Version
    operand: Operand
    bytes: float
    offset: int = 0


class LoopKind(Enum):
    POINTWISE = auto()
    SCATTER = auto()
    ROWS = auto()
    """A reduction over the last axes, whose blocks each see whole rows."""
    COLUMNS = auto()
    """This stands for any other reduction."""


class Loop(NamedTuple):
    """How a generated kernel walks through an op."""

    kind: LoopKind
    kept: int
    reduced: int = 1

    @property
    def elements(self) -> int:
        return self.kept * self.reduced


@dataclass(eq=False)
class FlowNode:
    name: str
    calls: list[OpCall]
    """The op's kernels. An op that will be fused has one, which only says where it came from."""
    dispatch: Dispatch
    reads: list[TensorUse]
    writes: list[TensorUse]
    loop: Loop | None = None
    """An op that runs kernels of its own has no loop."""
    workspace_bytes: int = 0
    index: int = 0
    """The op's place among the ops as they were recorded."""

    @property
    def phase(self) -> str | None:
        return self.calls[0].phase


class DataFlow:
    """Until `close`, an allocation's `born` and `died` are places among the recorded nodes."""

    def __init__(self) -> None:
        self.nodes: list[FlowNode] = []
        self._versions: dict[int, Version] = {}
        self._watched: dict[int, weakref.ref[object]] = {}
        self._allocations: list[Allocation] = []

    def add(self, node: FlowNode) -> None:
        node.index = len(self.nodes)
        self.nodes.append(node)

    @property
    def live(self) -> set[Version]:
        return set(self._versions.values())

    def hold(self, size_bytes: int, holder: Holder, module: str | None = None) -> Allocation:
        """Adds memory that is held through the whole step."""
        self._allocations.append(Allocation(rounded(size_bytes), holder, module))
        return self._allocations[-1]

    def read(self, x: Tensor) -> TensorUse:
        """A tensor that no op has written was there before the step."""
        if id(x.untyped_storage()) not in self._versions:
            self.assign(x, Version(self.hold(x.untyped_storage().nbytes(), Holder.ACTIVATIONS)))
        operand, version = operand_of(x), self._versions[id(x.untyped_storage())]
        return TensorUse(version, operand, operand.bytes, int(x.storage_offset()))

    def write(self, x: Tensor, module: str | None, *, is_planned: bool) -> TensorUse:
        """The compiler gives a tensor of its own a new block each time that it is overwritten."""
        size_bytes, old = x.untyped_storage().nbytes(), self._versions.get(id(x.untyped_storage()))
        if old and not (is_planned and old.is_planned and x.nbytes == size_bytes):
            self.assign(x, Version(old.allocation, old.is_planned))
        else:
            new = Allocation(rounded(size_bytes), module=module, elements=x.numel())
            new.born = len(self.nodes)
            self.assign(x, Version(new, is_planned))
            self._allocations += [] if is_planned else [new]
        return self.read(x)

    def assign(self, x: Tensor, version: Version) -> None:
        """A block lives until the last view of it, or the graph that saved it, is gone."""
        storage = x.untyped_storage()
        if (key := id(storage)) not in self._watched:

            def free(_: object) -> None:
                self._versions.pop(key).allocation.died = len(self.nodes)
                del self._watched[key]

            self._watched[key] = weakref.ref(storage, free)
        self._versions[key] = version

    def close(self, nodes: Sequence[FlowNode], live: set[Version]) -> list[Allocation]:
        """Returns the allocations with their lives in calls, given the nodes that really run."""
        self._watched.clear()
        starts = [0, *accumulate(len(node.calls) for node in nodes)]
        indices = [node.index for node in nodes]
        for each in self._allocations:
            each.born, each.died = (starts[bisect_left(indices, i)] for i in (each.born, each.died))
        planned = dict[Allocation, None]()
        for node, start, end in zip(nodes, starts, starts[1:], strict=False):
            for version, *_ in (*node.reads, *node.writes):
                if version.is_planned and version.allocation not in planned:
                    planned[version.allocation] = None
                    version.allocation.born, version.allocation.died = start, end
                version.allocation.died = max(version.allocation.died, end)
            if node.workspace_bytes:
                planned[Allocation(node.workspace_bytes, born=end - 1, died=end)] = None
        for version in live:
            version.allocation.died = math.inf
        for node, start, end in zip(nodes, starts, starts[1:], strict=False):
            for reused in _overwritten_inputs(node, end) if node.loop else ():
                reused.died = start
        return [*self._allocations, *planned]


def _overwritten_inputs(node: FlowNode, end: int) -> Iterator[Allocation]:
    """A generated kernel writes a result over an input of its size that nothing else reads."""
    sizes = [each.version.allocation.bytes for each in node.writes]
    written = {each.version.allocation for each in node.writes}
    for version, *_ in node.reads:
        block = version.allocation
        if (
            version.is_planned
            and block.died == end
            and block.bytes in sizes
            and block not in written
        ):
            sizes.remove(block.bytes)
            yield block
