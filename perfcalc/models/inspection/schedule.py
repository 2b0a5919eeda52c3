"""Works out how often each block of machine code runs, from how often the IR's ops do.

The two are matched by their lines of source. The assembler may unroll a loop, and add loops for
the remainder; then the loop that does most of the work stands for them all.
"""

import re
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from perfcalc.models.inspection.followed import FollowedKernel
from perfcalc.models.inspection.records import CannotFollowError, KernelLine
from perfcalc.models.inspection.sass import BasicBlock, SassInstruction, SassLoop, read_sass
from perfcalc.models.inspection.sites import LOOPS
from perfcalc.models.inspection.ttgir import IrOp, nested_ops

_GLOBAL_ACCESSES = ("LDG", "LDGSTS", "STG", "ATOMG", "REDG", "RED")
_ALIKE = 0.4  # the share of their lines that two loops must have in common
_FLOAT_OP = re.compile(r"arith\.\w+f$|math\.|tt\.(dot|reduce|scan|extern)|ttng\.warp_group")
_UNROLLINGS = (1, 2, 4, 8, 16, 32, 64)


@dataclass(eq=False)
class CodeRegion:
    """A kernel's outermost code, or the body of a loop."""

    executions: Any
    """How often each program runs it."""
    items: list["tuple[BasicBlock, float] | CodeRegion"] = field(default_factory=list)
    """Its inner loops, and its blocks with the share of its executions that run each."""


def scheduled_code(kernel: FollowedKernel, executions: dict[IrOp, Any], sass: str) -> CodeRegion:
    blocks, loops = read_sass(sass)
    by_line: dict[KernelLine, list[IrOp]] = defaultdict(list)
    for op in (op for op in kernel.ir.ops if op.name in LOOPS and op.regions[-1]):
        by_line[op.source].append(op)
    lines = _matched_lines(loops, by_line)
    innermost = sorted(lines, key=lambda loop: len(loop.blocks))
    owners = {block: next((x for x in innermost if block in x.blocks), None) for block in blocks}
    slow, entries = _slow_paths(blocks, loops, owners), executions[kernel.ir.body[0]]
    regions = {None: CodeRegion(entries)} | {loop: CodeRegion(0 * entries) for loop in lines}
    remainders: dict[KernelLine, KernelLine] = {}
    for line, ops in by_line.items():
        accesses = statistics.mean(
            _accesses(op, kernel, executions, {*lines.values()}) for op in ops
        )
        unrolled = {
            loop: _unrolling(
                [b for b in blocks if owners[b] is loop and b not in slow], accesses, ops[0], kernel
            )
            for loop in lines
            if lines[loop] == line
        }
        for chosen, passes in _passes(unrolled, ops, executions).items():
            regions[chosen].executions = passes
        if max(unrolled.values(), default=1) > 1:
            remainders |= dict.fromkeys(_lines_only_in(ops, kernel), line)
    shares = _line_shares(kernel, executions)
    for block, loop in owners.items():
        if loop and not regions[loop].items:
            outer = next((x for x in innermost if x.blocks > loop.blocks), None)
            regions[outer].items.append(regions[loop])
        here = lines[loop] if loop else None
        share = statistics.median_high(
            shares.get(each.source, 1) * (remainders.get(each.source, here) == here)
            for each in block.instructions
        )
        regions[loop].items.append((block, share * (block not in slow)))
    return regions[None]


def _passes(
    unrolled: dict[SassLoop, int], ops: list[IrOp], executions: dict[IrOp, Any]
) -> dict[SassLoop, Any]:
    """Gives all the iterations to the most unrolled loops that are short enough to run."""
    iterations = sum(executions[op.regions[-1][-1]] for op in ops)
    trips = np.sum(iterations) / max(1, sum(executions[op].sum() for op in ops))
    least = min(unrolled.values(), default=1)
    most = max((count for count in unrolled.values() if count <= trips), default=least)
    chosen = [loop for loop, count in unrolled.items() if count == most]
    return {loop: iterations / most / len(chosen) for loop in chosen}


def _lines_only_in(loops: list[IrOp], kernel: FollowedKernel) -> set[KernelLine]:
    """Returns the lines whose work is all in these loops. Such code outside is for a remainder."""
    inside = set(_own_ops(loops))
    working = (op for op in kernel.ir.ops if op in kernel.sites or _FLOAT_OP.match(op.name))
    outside = {op.source for op in working if op not in inside}
    own = {op.source for op in inside if op in kernel.sites or _FLOAT_OP.match(op.name)}
    return own - outside


def _own_ops(loops: list[IrOp]) -> list[IrOp]:
    """Returns the ops of these loops that lie in no inner loop."""
    inner = [op for loop in loops for region in loop.regions for op in nested_ops(region)]
    deeper = {op for each in inner if each.name in LOOPS for op in nested_ops([each])}
    return [*loops, *(op for op in inner if op not in deeper)]


def _matched_lines(
    loops: list[SassLoop], by_line: dict[KernelLine, list[IrOp]]
) -> dict[SassLoop, KernelLine]:
    """Returns the line of each loop's `for`. A loop that the compiler made up has none."""
    code = {loop: [each for b in loop.blocks for each in b.instructions] for loop in loops}
    waits = {x for x in loops if len(code[x]) < 8 and any(i.family == "SYNCS" for i in code[x])}
    lines = {
        loop: named
        for loop in loops
        if (named := next((each.source for each in loop.branches if each.source in by_line), None))
        and loop not in waits
    }
    for line in (line for line in by_line if line not in lines.values()):
        own = {op.source for op in nested_ops(by_line[line])}
        likeness = {
            loop: len(own & seen) / len(own | seen)
            for loop in loops
            if len(seen := {each.source for each in code[loop]}) > 1
            and loop not in {*lines, *waits}
        }
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] > _ALIKE:
            lines[best] = line
        elif any(share > _ALIKE / 4 for share in likeness.values()):
            raise CannotFollowError(f"the loop at {line} cannot be found in its machine code")
    return lines


def _accesses(
    loop: IrOp, kernel: FollowedKernel, executions: dict[IrOp, Any], kept: set[KernelLine]
) -> float:
    """Returns the global accesses in one iteration, with those of inner loops that are unrolled."""
    count = 0.0
    for op in _own_ops([loop])[1:]:
        count += kernel.sites[op].instructions if op in kernel.sites else 0
    for op in (op for region in loop.regions for op in region):
        if op.name in LOOPS and op.source not in kept and op.regions[-1] and executions[op].any():
            trips = executions[op.regions[-1][-1]].sum() / executions[op].sum()
            count += trips * _accesses(op, kernel, executions, kept)
    return count


def _unrolling(blocks: list[BasicBlock], accesses: float, op: IrOp, kernel: FollowedKernel) -> int:
    """Returns the iterations in one pass, by its accesses or else by the step of its counter."""
    instructions = [each for block in blocks for each in block.instructions]
    if accesses:
        ratio = sum(each.family in _GLOBAL_ACCESSES for each in instructions) / accesses
        return max(1, round(ratio))
    makers = [kernel.makers.get(x) for x in op.operands[:3] if op.name == "scf.for"] or [None]
    bounds = [int(x.text.split()[1]) if x and x.name == "arith.constant" else None for x in makers]
    step = bounds[-1] or 1
    for added in _counter_steps(instructions):
        is_in_steps = added % step == 0 and (added > 0 or None in bounds)
        count = abs(added // step if is_in_steps else added)
        # A loop of a constant length may be unrolled any number of times.
        if count in _UNROLLINGS or None not in bounds:
            return count
    return 1


def _counter_steps(instructions: list[SassInstruction]) -> list[int]:
    """Returns what is added to each register that the loop both steps and compares."""
    compared = {
        name
        for each in instructions
        if each.family in ("ISETP", "UISETP")
        for name in re.findall(r"U?R\d+", each.operands)
    }
    pattern = re.compile(r"\s*(U?R\d+), (?:U?P\w+, )*\1(?:\.reuse)?, (-?0x\w+)")
    adds = (pattern.match(each.operands) for each in instructions if "IADD" in each.family)
    return [int(found[2], 16) for found in adds if found and found[1] in compared]


def _line_shares(kernel: FollowedKernel, executions: dict[IrOp, Any]) -> dict[KernelLine, float]:
    """Returns the share of its loop's iterations, or of the programs, that runs each line."""
    passes = dict.fromkeys(kernel.ir.ops, executions[kernel.ir.body[0]].sum())
    for loop in (op for op in kernel.ir.ops if op.name in LOOPS and op.regions[-1]):
        passes |= dict.fromkeys(_own_ops([loop])[1:], executions[loop.regions[-1][-1]].sum())
    combining = (op for op in kernel.ir.ops if not op.name.startswith("scf."))
    skipped = {inner for op in combining for region in op.regions for inner in region}
    shares: dict[KernelLine, float] = defaultdict(float)
    for op in (op for op in kernel.ir.ops if op not in skipped and op.source.line):
        share = min(1, executions[op].sum() / passes[op]) if passes[op] else 0
        shares[op.source] = max(shares[op.source], share)
    return dict(shares)


def _slow_paths(
    blocks: list[BasicBlock], loops: list[SassLoop], owners: dict[BasicBlock, SassLoop | None]
) -> set[BasicBlock]:
    """Returns the code for rare values, as in a sine or a division: it has a loop or a call."""
    rare = {block for loop in loops if loop not in owners.values() for block in loop.blocks}
    ends = ((block, block.instructions[-1]) for block in blocks)
    slow = set(rare)  # a block that calls may have done common work before
    rare |= {block for block, end in ends if end.family == "CALL" and "$" in end.operands}
    for place, block in enumerate(blocks):
        last = max(to.place for to in (block, *block.successors))
        skipped = [
            each for each in blocks[place + 1 : place + last - block.place] if each.place < last
        ]
        own_lines = {each.source for inner in skipped for each in inner.instructions}
        is_plain = all(owners[each] is owners[block] for each in skipped)
        if is_plain and len(own_lines) <= 2 and not rare.isdisjoint(skipped):
            slow.update(skipped)
    return slow
