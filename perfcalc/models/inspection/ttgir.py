"""Reads Triton's GPU IR, in which every tensor has the layout that the compiler chose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from perfcalc.models.inspection.records import CannotFollowError, KernelLine

_VALUE = re.compile(r"%[\w.$-]+(?:#\d+)?")
_RESULTS = re.compile(r"((?:%[\w.$-]+(?::\d+)?(?:, )?)+) = ")
_LOCATION = re.compile(r" loc\((#loc\d*|\"[^\"]*\":\d+:\d+)\)$")
_TYPED_ARGUMENT = re.compile(r"(%[\w.$-]+): (\S+?)[,) ]")
_NOWHERE = (KernelLine("", 0), 0)


@dataclass(eq=False)
class IrOp:
    """One operation, or the label of a block. Values are numbered, since their names recur."""

    name: str
    text: str
    results: list[int] = field(default_factory=list)
    operands: list[int] = field(default_factory=list)
    arguments: list[int] = field(default_factory=list)
    """The values that a loop or a block defines for its body."""
    regions: list[list["IrOp"]] = field(default_factory=list)
    source: KernelLine = _NOWHERE[0]
    column: int = 0

    def attribute(self, name: str) -> int:
        return int(re.findall(rf"\b{name} = (-?\d+)", self.text)[0])

    @cached_property
    def result_shape(self) -> tuple[int, ...]:
        return shape_in(self.text.rpartition(" : ")[2].rpartition(" -> ")[2])


class IrParameter(NamedTuple):
    value: int
    name: str
    kind: str
    """The start of its type."""


@dataclass
class IrKernel:
    parameters: list[IrParameter]
    body: list[IrOp]
    layouts: dict[str, str]
    warps: int

    @cached_property
    def ops(self) -> list[IrOp]:
        return list(nested_ops(self.body))


def nested_ops(region: list[IrOp]) -> Iterator[IrOp]:
    for op in region:
        yield op
        for inner in op.regions:
            yield from nested_ops(inner)


def shape_in(text: str) -> tuple[int, ...]:
    """Returns the shape of the first type in the text, which is empty for a scalar."""
    found = re.search(r"<((?:\d+x)+)", text)
    return tuple(map(int, found[1].split("x")[:-1])) if found else ()


def type_bytes(name: str) -> int:
    return 8 if "ptr" in name else max(1, int(re.findall(r"\d+", name)[0]) // 8)


def read_ttgir(text: str) -> IrKernel:
    aliases = dict(re.findall(r"^(#\w+) = (.*)$", text, re.MULTILINE))
    lines = [line.strip() for line in text.splitlines() if line.startswith("  ")]
    start = next(i for i, line in enumerate(lines) if line.startswith("tt.func public"))
    reader = _IrReader(iter(lines[start + 1 :]), aliases)
    declared = _TYPED_ARGUMENT.findall(lines[start])
    parameters = [IrParameter(reader.define(name), name[1:], kind) for name, kind in declared]
    body, _ = reader.region()
    if not re.search(r'"ttg.num-ctas" = 1\b', text):
        raise CannotFollowError("its programs span several SMs (num_ctas)")
    return IrKernel(parameters, body, aliases, int(re.findall(r'"ttg.num-warps" = (\d+)', text)[0]))


class _IrReader:
    def __init__(self, lines: Iterator[str], aliases: dict[str, str]) -> None:
        self._lines, self._aliases = lines, aliases
        self._numbers: dict[str, int] = {}
        self._count = 0

    def define(self, name: str) -> int:
        self._count += 1
        self._numbers[name] = self._count
        return self._count

    def region(self) -> tuple[list[IrOp], str]:
        """Returns the ops up to the closing brace, and the line that holds it."""
        ops = []
        while not (line := next(self._lines)).startswith("}"):
            ops.append(self._op(line))
        return ops, line

    def _op(self, line: str) -> IrOp:
        if line.startswith("^"):
            arguments = [self.define(name) for name, _ in _TYPED_ARGUMENT.findall(line)]
            return IrOp(re.findall(r"\^\w+", line)[0], line, arguments=arguments)
        assigned = _RESULTS.match(line)
        line = line[assigned.end() :] if assigned else line
        op = IrOp(re.findall(r"[\w.]+", line)[0], _LOCATION.sub("", line))
        if op.name in ("ttg.warp_specialize", "tt.call"):
            what = "calls a function that is not inlined" * (op.name == "tt.call")
            raise CannotFollowError(f"it {what or 'gives its warps different jobs'}")
        defined = re.findall(r"(%[\w.$-]+) = ", line) if op.name.startswith("scf.") else []
        named = _VALUE.findall(re.sub(r'"[^"]*"', "", line))  # assembly and messages may hold a %
        op.operands = [self._numbers[name] for name in named if name not in defined]
        op.arguments = [self.define(name) for name in defined]
        while line.endswith("{"):
            region, line = self.region()
            op.regions.append(region)
        if found := _LOCATION.search(line):
            op.source, op.column = self._position(found[1])
        for name, count in re.findall(r"(%[\w.$-]+)(?::(\d+))?", assigned[1] if assigned else ""):
            names = [f"{name}#{index}" for index in range(int(count))] if count else [name]
            op.results += map(self.define, names)
        return op

    def _position(self, location: str) -> tuple[KernelLine, int]:
        """Returns the innermost line and column of a location, which may name others."""
        found = re.search(r'"([^"]*)":(\d+):(\d+)|(#loc\d*)', location)
        if found and found[4]:
            return self._position(self._aliases[found[4]])
        return (KernelLine(found[1], int(found[2])), int(found[3])) if found else _NOWHERE
