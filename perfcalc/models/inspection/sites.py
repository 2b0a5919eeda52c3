"""Finds the places where a kernel touches global memory, and the values that those depend on."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from perfcalc.models.inspection.layouts import ThreadLayout, scalar_layout, thread_layout
from perfcalc.models.inspection.records import CannotFollowError, KernelLine
from perfcalc.models.inspection.ttgir import IrKernel, IrOp, shape_in, type_bytes

# Each op's kind, and the place of its mask among its operands.
_POINTER_OPS = {
    "tt.load": ("load", 1),
    "tt.store": ("store", 2),
    "tt.atomic_rmw": ("atomic", 2),
    "tt.atomic_cas": ("atomic", 3),
    "ttg.async_copy_global_to_local": ("load", 2),
}
_TMA_OPS = {
    "ttng.async_tma_copy_global_to_local": "load",
    "ttng.async_tma_copy_local_to_global": "store",
    "ttng.async_tma_reduce": "atomic",
}
_PTX_ACCESS = re.compile(r"(ld|st|atom|red)\.[\w.:]*global|cp\.async\.c[ag]")
_PTX_INSTRUCTION = re.compile(r"\s*(?:@(\S+)\s+)?([a-z][\w.:]+)\s+([^;]*);")
_WIDEST_BYTES = 16
LOOPS = ("scf.for", "scf.while")


class AccessSite(NamedTuple):
    kind: str
    """The kind is `load`, `store` or `atomic`."""
    source: KernelLine
    shape: tuple[int, ...]
    element_bytes: int
    addressing: list[int]
    """The values that give its addresses: pointers, or a tensor map and its coordinates."""
    mask: int | None
    layout: ThreadLayout | None = None
    """The layout is None for a copy by the TMA."""
    width_bytes: int = 0
    """What one thread moves with one instruction."""
    uses_l1: bool = False

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * self.element_bytes

    @property
    def instructions(self) -> int:
        """How many instructions a warp takes for it."""
        held_bytes = self.layout.elements.shape[1] * self.element_bytes if self.layout else 0
        return held_bytes // max(1, self.width_bytes)


def access_sites(kernel: IrKernel, ptx: str) -> dict[IrOp, AccessSite]:
    instructions, sites = defaultdict(list), {}
    for each in ptx_instructions(ptx):
        if _PTX_ACCESS.match(each.opcode):
            instructions[each.position].append(each)
    for op in kernel.ops:
        if op.name in _TMA_OPS:
            sites[op] = _tma_site(op)
        elif op.name in _POINTER_OPS:
            sites[op] = _pointer_site(op, kernel, instructions[op.source, op.column])
        elif re.search("tma_(gather|scatter)|descriptor_|global_to|_to_global", op.name):
            raise CannotFollowError(f"it moves data with {op.name}, which is not known here")
    return sites


def _tma_site(op: IrOp) -> AccessSite:
    block, element = re.findall(r"tensordesc<(?:tensor<)?((?:\d+x)+)(\w+)", op.text)[0]
    shape, kind = shape_in(f"<{block}"), _TMA_OPS[op.name]
    mask = op.operands[-1] if kind == "load" else None
    addressing = op.operands[: 1 + len(shape)]
    return AccessSite(kind, op.source, shape, type_bytes(element), addressing, mask)


def _pointer_site(op: IrOp, kernel: IrKernel, ptx: list["PtxInstruction"]) -> AccessSite:
    kind, mask_place = _POINTER_OPS[op.name]
    element_bytes = type_bytes(re.findall(r"!tt\.ptr<([^,>]+)", op.text)[0])
    tensor = re.search(r"tensor(<[\dx]+)!tt\.ptr<[^>]*>, (#\w+(?:\.\w+<{.*?}>(?=>))?)", op.text)
    shape = shape_in(tensor[1]) if tensor else ()
    layout = (
        thread_layout(tensor[2], shape, kernel.layouts) if tensor else scalar_layout(kernel.warps)
    )
    held_bytes = layout.elements.shape[1] * element_bytes
    # The IR does not say how wide an access is, but the PTX of the same line and column does.
    widths = list(map(ptx_width_bytes, ptx)) or [element_bytes]
    return AccessSite(
        *(kind, op.source, shape, element_bytes, op.operands[:1]),
        op.operands[mask_place] if mask_place < len(op.operands) else None,
        layout,
        max(element_bytes, min(*widths, held_bytes, _WIDEST_BYTES)),
        kind == "load" and not any(re.search(r"\.(cg|cv|volatile)\.", each.opcode) for each in ptx),
    )


class PtxInstruction(NamedTuple):
    predicate: str | None
    opcode: str
    operands: str
    source: KernelLine
    """The line that the machine code will name."""
    position: tuple[KernelLine, int]
    """The line and column of the IR's op. Inline assembly counts its own lines on from there."""


def ptx_instructions(ptx: str) -> Iterator[PtxInstruction]:
    files = dict(re.findall(r'\.file\s+(\d+)\s+"([^"]*)"', ptx))
    position, is_inline = (source := KernelLine("", 0), 0), False
    for line in ptx.partition(".section")[0].splitlines():
        if "inline asm" in line:
            is_inline = "begin" in line
        elif line.startswith("\t.loc\t"):
            file, number, column = re.findall(r"\d+", line)[:3]
            source = KernelLine(files[file], int(number))
            position = position if is_inline else (source, int(column))
        elif found := _PTX_INSTRUCTION.match(line):
            yield PtxInstruction(found[1], found[2], found[3], source, position)


def ptx_width_bytes(access: PtxInstruction) -> int:
    if access.opcode.startswith("cp."):
        return int(re.findall(r"\], (\w+)", access.operands)[-1], 0)
    counts = re.findall(r"(?:\.v|f16x)(\d)\b", access.opcode)
    return type_bytes(access.opcode.rpartition(".")[2]) * math.prod(map(int, counts))


def value_sources(kernel: IrKernel) -> dict[int, list[int]]:
    """Returns the values that each value is computed from."""
    sources: dict[int, list[int]] = defaultdict(list)
    blocks = {op.name: op for op in kernel.body if op.name.startswith("^")}
    for op in kernel.ops:
        for value, source in _handed_on(op, blocks):
            sources[value].append(source)
        for result in op.results if not op.name.startswith("scf.") else ():
            sources[result] += op.operands
    return sources


def _handed_on(op: IrOp, blocks: dict[str, IrOp]) -> Iterator[tuple[int, int]]:
    ends = [region[-1].operands if region else [] for region in op.regions]
    pairs: list[tuple[list[int], list[int]]] = []
    if op.name == "scf.for":
        carried = op.arguments[1:]
        pairs = [(carried, op.operands[3:]), (carried, ends[0]), (op.results, carried)]
    elif op.name == "scf.while":
        pairs = [(op.arguments, op.operands), (op.arguments, ends[1])]
        pairs += [(op.results, ends[0][1:]), (op.regions[1][0].arguments, ends[0][1:])]
    elif op.name == "scf.if":
        pairs = [(op.results, end) for end in ends]
    elif op.name.startswith("cf."):
        pairs = [(blocks[label].arguments, given) for label, given in branch_targets(op)]
    for values, sources in pairs:
        yield from zip(values, sources, strict=False)


def branch_targets(op: IrOp) -> Iterator[tuple[str, list[int]]]:
    given = op.operands[op.name == "cf.cond_br" :]
    for label, text in re.findall(r"(\^\w+)([^^]*)", op.text):
        yield label, given[: text.count("%")]
        given = given[text.count("%") :]


def steering_values(kernel: IrKernel, sites: Iterable[AccessSite]) -> Iterator[int]:
    """Yields the values that decide addresses, masks, branches and trip counts."""
    for site in sites:
        yield from site.addressing
        yield from [site.mask] if site.mask else []
    counts = {"scf.for": 3, "scf.if": 1, "scf.condition": 1, "cf.cond_br": 1}
    for op in kernel.ops:
        yield from op.operands[
            : 99 if op.name == "ttng.tensormap_create" else counts.get(op.name, 0)
        ]


def upstream(values: Iterable[int], sources: dict[int, list[int]]) -> set[int]:
    found, pending = set(), list(values)
    while pending:
        if (value := pending.pop()) not in found:
            found.add(value)
            pending += sources.get(value, ())
    return found
