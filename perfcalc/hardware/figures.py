"""Reads a tree of figures, each with its source, against a table of allowed keys."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, choose, quoted, suggest
from perfcalc.files import FilePath
from perfcalc.hardware.calibration import RENAMED
from perfcalc.hardware.yaml_tree import Node

MARKS = ("derived", "second-hand", "unverified", "assumed", "measured", "nominal")
ANY_DTYPE = "<dtype>"


class Figure(NamedTuple):
    value: Any
    """The value is in base units. In a file that extends another, None removes the figure."""
    source: str | None = None
    mark: str | None = None


class Field(NamedTuple):
    meaning: str
    read: Callable[[object, str], Any]
    show: Callable[[Any], str]


def field_of(key: str, fields: Mapping[str, Field]) -> Field:
    if field := fields.get(key) or fields.get(f"{key.rpartition('.')[0]}.{ANY_DTYPE}"):
        return field
    raise InputError(f"unknown key {quoted(key)}; {suggest(key, fields)}")


def read_figures(
    tree: Mapping[str, Node], fields: Mapping[str, Field], path: FilePath, line: int = 1
) -> dict[str, Figure]:
    """Reads figures by dotted key. A `source` or `mark` covers all that is beside and below it."""
    figures: dict[str, Figure] = {}
    lines: dict[str, int] = {}
    root = Node(dict(tree), line)
    for key, figure, at in _walk(root, "", Figure(None, str(path)), fields, path):
        if key in figures:
            raise InputError(
                f"{path}, line {at}: duplicate key {key}, also on line {lines[key]}; remove one"
            )
        figures[key], lines[key] = figure, at
    return figures


def text_of(node: Node, where: str) -> str:
    if not isinstance(node.value, str) or not node.value:
        raise InputError(f"{where}: expected one word or line of text")
    return node.value


def _walk(
    node: Node, key: str, origin: Figure, fields: Mapping[str, Field], path: FilePath
) -> Iterator[tuple[str, Figure, int]]:
    where = f"{path}, line {node.line}: {key}"
    if node.value is None:
        if not node.is_blank or _is_figure(key, fields):  # an empty section changes nothing
            yield key, origin, node.line
    elif isinstance(node.value, dict):
        children = dict(node.value)
        origin = _origin(children.pop("source", None), children.pop("mark", None), origin, path)
        if _is_figure(key, fields):
            if set(children) != {"value"} or isinstance(children["value"].value, dict):
                raise InputError(f"{where}: write a value, or {{value: ..., source: ...}}")
            yield from _walk(children["value"], key, origin, fields, path)
            return
        for name, child in children.items():
            child_key = known_key(key, name, fields, f"{path}, line {child.line}")
            yield from _walk(child, child_key, origin, fields, path)
    elif _is_figure(key, fields):
        raw = node.value if isinstance(node.value, str) else [text_of(n, where) for n in node.value]
        yield key, origin._replace(value=field_of(key, fields).read(raw, where)), node.line
    else:
        example = _names_under(key, fields)[0].replace(ANY_DTYPE, "bf16")
        raise InputError(f"{where}: expected keys under it, like `{example}: ...`")


def _origin(source: Node | None, mark: Node | None, outer: Figure, path: FilePath) -> Figure:
    if source is None and mark is None:
        return outer
    marked = mark and choose(mark.value, MARKS, f"{path}, line {mark.line}: mark")
    if source is None:
        return Figure(None, None if marked in ("assumed", "unverified") else outer.source, marked)
    return Figure(None, text_of(source, f"{path}, line {source.line}: source"), marked)


def _is_figure(key: str, fields: Mapping[str, Field]) -> bool:
    return key in fields or f"{key.rpartition('.')[0]}.{ANY_DTYPE}" in fields


def _names_under(section: str, fields: Mapping[str, Field]) -> list[str]:
    return _sections(tuple(fields)).get(section, [])


@cache
def _sections(keys: tuple[str, ...]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for parts in (key.split(".") for key in keys):
        for depth, name in enumerate(parts):
            names.setdefault(".".join(parts[:depth]), []).append(name)
    return names


def known_key(section: str, name: str, fields: Mapping[str, Field], where: str) -> str:
    """Returns the dotted key for `name` under `section`. `name` may itself be dotted."""
    if f"{section}.{name}" in fields:
        return f"{section}.{name}"
    for part in (RENAMED.get(part, part) for part in name.split(".")):
        prefix = f"{section}." if section else ""
        known = _names_under(section, fields)
        if ANY_DTYPE in known:
            part = parse_dtype(part, f"{where}: {section}").name
        elif part not in known:
            elsewhere = [key for key in fields if key.endswith(f".{part}")]
            headers = [] if section else ["name", "title", "aliases", "extends", "schema"]
            fix = suggest(part, [*known, "source", "mark", *headers])
            if "." in name and "did you mean" in fix:  # a dotted key gets a dotted one back
                fix = suggest(prefix + part, [prefix + each for each in known])
            fix = f"did you mean {' or '.join(elsewhere)}?" if elsewhere else fix
            raise InputError(f"{where}: unknown key {quoted(prefix + part)}; {fix}")
        section = prefix + part
    return section
