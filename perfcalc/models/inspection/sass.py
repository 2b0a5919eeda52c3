"""Reads NVIDIA's machine code into basic blocks and loops.

Since Volta each instruction carries its own scheduling: the clocks to stall after it, the
scoreboard that its result will set, and the scoreboards that it waits for. The bits are given in
Jia et al., "Dissecting the NVIDIA Volta GPU Architecture via Microbenchmarking" (2018).
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from perfcalc.models.inspection.records import KernelLine

_ITEM = re.compile(
    r'//## File "([^"]*)", line (\d+)|^(\.L_x_\d+):'
    r"|/\*[0-9a-f]{4,}\*/\s+(@\S+ +)?([A-Z][\w.]*)([^;&?]*)[^\n]*\n\s*/\* (0x\w+)",
    re.MULTILINE,
)
NO_SCOREBOARD = 7


class SassInstruction(NamedTuple):
    opcode: str
    """The opcode with its modifiers, such as `LDG.E.128`."""
    operands: str
    predicate: str
    source: KernelLine
    stall_clocks: int
    sets: int
    waits: int

    @property
    def family(self) -> str:
        return self.opcode.partition(".")[0]


@dataclass(eq=False)
class BasicBlock:
    place: int
    instructions: list[SassInstruction] = field(default_factory=list)
    successors: list["BasicBlock"] = field(default_factory=list)


class SassLoop(NamedTuple):
    header: BasicBlock
    blocks: frozenset[BasicBlock]

    @property
    def branches(self) -> list[SassInstruction]:
        """The branches that repeat the loop or leave it."""
        return [
            block.instructions[-1]
            for block in sorted(self.blocks, key=lambda block: -block.place)
            if any(to is self.header or to not in self.blocks for to in block.successors)
        ]


def read_sass(text: str) -> tuple[list[BasicBlock], list[SassLoop]]:
    """Returns the blocks that can be reached, in the order of their addresses, and the loops."""
    blocks, labelled, source = [BasicBlock(0)], {}, KernelLine("", 0)
    for file, line, label, predicate, opcode, operands, high in _ITEM.findall(text):
        if file:
            source = KernelLine(file, int(line))
            continue
        last = blocks[-1].instructions
        if last and (label or last[-1].family in ("BRA", "EXIT", "CALL", "RET")):
            blocks.append(BasicBlock(len(blocks)))
        if label:
            labelled[label] = blocks[-1]
        else:
            control = int(high, 16) >> 41
            fields = control & 15, control >> 5 & 7, control >> 11 & 63
            blocks[-1].instructions.append(
                SassInstruction(opcode, operands, predicate, source, *fields)
            )
    for block, following in pairwise(blocks):
        end = block.instructions[-1]
        targets = re.findall(r"\.L_x_\d+", end.operands) if end.family in ("BRA", "CALL") else []
        is_final = bool(targets) or end.family in ("EXIT", "RET")
        goes_on = not is_final or bool(end.predicate) or "," in end.operands
        block.successors = [labelled[name] for name in targets] + [following] * goes_on
    return _reachable_and_loops(blocks[0])


def _reachable_and_loops(entry: BasicBlock) -> tuple[list[BasicBlock], list[SassLoop]]:
    """An edge to a block on the path that led here closes a loop."""
    before: dict[BasicBlock, list[BasicBlock]] = {entry: []}
    latches: dict[BasicBlock, list[BasicBlock]] = {}
    path = {entry: iter(entry.successors)}
    while path:
        block = next(reversed(path))
        if (to := next(path[block], None)) is None:
            del path[block]
            continue
        if to in path:
            latches.setdefault(to, []).append(block)
        elif to not in before:
            path[to] = iter(to.successors)
        before.setdefault(to, []).append(block)
    loops = []
    for header, pending in latches.items():
        inside = {header}
        while pending:
            if (block := pending.pop()) not in inside:
                inside.add(block)
                pending += before[block]
        loops.append(SassLoop(header, frozenset(inside)))
    return sorted(before, key=lambda block: block.place), loops
