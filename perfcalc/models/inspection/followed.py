"""What a launch's IR tells before any program is walked: which values matter, and where."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from perfcalc.models.inspection import sites
from perfcalc.models.inspection.arithmetic import IrValue
from perfcalc.models.inspection.records import (
    KernelLine,
    LaunchArguments,
    TensorMap,
)
from perfcalc.models.inspection.ttgir import IrKernel, IrOp, nested_ops

ACROSS_LANES = ("tt.reduce", "tt.scan")
_MASK_PARTS = re.compile(r"arith\.(andi|ori)|tt\.(splat|broadcast|expand_dims)|ttg\.convert_layout")
_CONTROL = ("scf.if", *sites.LOOPS)


class FollowedKernel:
    """What is worked out once for a launch, however many programs are then walked."""

    def __init__(self, kernel: IrKernel, ptx: str, arguments: LaunchArguments) -> None:
        self.ir, self.arguments = kernel, arguments
        self.sites = sites.access_sites(kernel, ptx)
        self.sources = sites.value_sources(kernel)
        steering = sites.steering_values(kernel, self.sites.values())
        self.needed = sites.upstream(steering, self.sources)
        across = [
            op for op in kernel.ops if op.name in ACROSS_LANES and self.needed & {*op.results}
        ]
        self.kept_whole = sites.upstream((x for op in across for x in op.operands), self.sources)
        self.makers = {result: op for op in kernel.ops for result in op.results}
        joined = {x: op.operands for x, op in self.makers.items() if _MASK_PARTS.match(op.name)}
        self.masks = sites.upstream((x.mask for x in self.sites.values() if x.mask), joined)
        self.parameters, self.blocks = _parameters(self), _blocks(kernel.body)
        regions = [*self.blocks.values(), *(inner for op in kernel.ops for inner in op.regions)]
        self.region_of = {op: region for region in regions for op in region}
        self.overflows: set[KernelLine] = set()
        self.strays: set[KernelLine] = set()
        """The accesses that leave their tensor."""
        self.guessed_tests: set[KernelLine] = set()
        """The masks and branches that depend on unknown data."""
        self.slots: dict[IrOp, set[int]] = defaultdict(set)
        """The buffers that each access was seen in. A table of pointers leads to several."""

    def unaligned_arguments(self, values: list[int]) -> dict[str, int]:
        """Returns the arguments behind these values that are no multiple of 16, by name."""
        behind = sites.upstream(values, self.sources)
        given = {
            name: self.parameters[value].array.item()
            for value, name, kind in self.ir.parameters
            if value in behind and ("ptr" in kind or kind in ("i32", "i64"))
        }
        return {name: number for name, number in given.items() if number % 16}

    def steps_evenly(self, loop: IrOp) -> bool:
        """Says whether each value that the loop carries grows by the same amount each time."""
        carried, body = loop.arguments[1:], loop.regions[0]
        varying = {*loop.arguments, *(x for op in nested_ops(body) for x in op.results)}

        def is_even(value: int, start: int) -> bool:
            op = self.makers.get(value)
            if not op or op.name not in ("arith.addi", "arith.subi", "tt.addptr"):
                return value == start
            moving = [x for x in op.operands if self._depends_on(x, loop, varying)]
            return len(moving) == 1 and is_even(moving[0], start)

        pairs = zip(body[-1].operands if carried else (), carried, strict=True)
        return all(is_even(end, start) for end, start in pairs if start in self.needed)

    @property
    def has_loaded_lengths(self) -> bool:
        """Says whether the length of a loop is read from a tensor."""
        tests = (op for op in self.ir.ops if op.name in ("scf.for", "scf.condition"))
        bounds = (x for op in tests for x in op.operands[: 3 if op.regions else 1])
        behind = sites.upstream(bounds, self.sources)
        return any(behind.intersection(op.results) for op in self.sites)

    def beside_branches(self, loop: IrOp) -> set[IrOp]:
        """Returns the ops of a loop that neither its branches nor its next iteration need."""
        *body, end = loop.regions[0]
        control = [op for op in body if op.name in _CONTROL]
        used = {x for op in nested_ops([*control, end]) for x in op.operands}
        kept = sites.upstream(used & self.needed, self.sources)
        return {op for op in body if op not in control and kept.isdisjoint(op.results)}

    def accesses_in(self, ops: Iterable[IrOp]) -> int:
        return sum(op in self.sites for op in nested_ops(list(ops)))

    def _depends_on(self, value: int, loop: IrOp, varying: set[int]) -> bool:
        if value not in varying or value in loop.arguments:
            return value in varying
        return any(self._depends_on(x, loop, varying) for x in self.sources.get(value, ())) or bool(
            value in self.makers and self.makers[value].regions
        )


def _blocks(body: list[IrOp]) -> dict[str, list[IrOp]]:
    blocks: dict[str, list[IrOp]] = {"": []}
    for op in body:
        if op.name.startswith("^"):
            blocks[op.name] = []
        blocks[next(reversed(blocks))].append(op)
    return blocks


def _parameters(kernel: FollowedKernel) -> dict[int, Any]:
    """A tensor map comes with its shape and strides. With no TMA it is a pointer, and flags."""
    given: list[Any] = []
    kinds = [each.kind for each in kernel.ir.parameters]
    for value in kernel.arguments.values:
        if not isinstance(value, TensorMap):
            given.append(value)
        elif "tensordesc" in kinds[len(given)]:
            given += [value, *value.shape, *value.strides]
        else:
            given += [value.address, *value.shape, *value.strides]
            while kinds[len(given)] == "i1":
                given.append(False)
            given += [*value.shape, *value.strides]
    return {
        number: value if isinstance(value, TensorMap) else IrValue(np.array([value]))
        for (number, *_), value in zip(kernel.ir.parameters, given, strict=False)
    }
