"""YAML as a tree of text, with line numbers and limits.

PyYAML's loaders read `no` as false, take duplicate keys silently and expand aliases without
limit. So the tree is built from the parser's events, and the schema decides what a scalar means.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath, read_text

MAX_BYTES = 256 * 1024
MAX_DEPTH = 8
MAX_VALUES = 10_000

_NULLS = ("", "~", "null", "Null", "NULL")
SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    values: int = 1
    """The node holds this many values once its aliases are expanded."""
    is_blank: bool = False
    """Nothing was written after its key, not even `null`."""


def read_tree(path: FilePath) -> dict[str, Node]:
    """Reads the top-level mapping. Keys become lower case, with `_` for spaces and hyphens."""
    try:
        text = read_text(path, MAX_BYTES).replace("\N{NO-BREAK SPACE}", " ")  # from web pages
        events = iter(yaml.parse(text, Loader=SafeLoader))
        builder = _Builder(path, events)
        documents = [
            builder.node(next(events), depth=0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "check the indentation, quotes and brackets"
        if re.search(r"^ *\t", text, re.MULTILINE):
            hint = "indent with spaces, and not with tabs"
        raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}); {hint}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: holds control characters; save it as plain text") from None
    documents = [document for document in documents if document.value is not None]
    if len(documents) > 1:
        raise InputError(f"{path}, line {documents[1].line}: a second document; keep one per file")
    if not documents or not isinstance(documents[0].value, dict):
        raise InputError(f"{path}: expected lines of `key: value`")
    return documents[0].value


class _Builder:
    def __init__(self, path: FilePath, events: Iterator[yaml.Event]) -> None:
        self._path = path
        self._events = events
        self._anchors: dict[str, Node] = {}
        self._values = 0

    def node(self, event: yaml.Event, depth: int) -> Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if depth > MAX_DEPTH:
            raise self._error(line, f"nested past the limit of {MAX_DEPTH} levels; flatten it")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(line, f"unknown alias {quoted(event.anchor)}; define it above")
            self._count(self._anchors[event.anchor].values, line)
            return self._anchors[event.anchor]
        before = self._values
        self._count(1, line)
        value: str | list[Node] | dict[str, Node] | None
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.value in _NULLS and not event.style else event.value.strip()
        elif isinstance(event, yaml.SequenceStartEvent):
            value = list(self._children(depth))
        else:
            value = self._mapping(depth)
        node = Node(
            value, line, self._values - before, value is None and not getattr(event, "value", "")
        )
        if anchor := getattr(event, "anchor", None):
            self._anchors[anchor] = node
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self.node(event, depth + 1)

    def _mapping(self, depth: int) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        children = self._children(depth)
        for key_node, value in zip(children, children, strict=True):
            if not isinstance(key_node.value, str):
                raise self._error(key_node.line, "a key must be a word")
            key = "_".join(key_node.value.lower().replace("-", " ").split())
            if key == "<<":
                for part in value.value if isinstance(value.value, list) else [value]:
                    if not isinstance(part.value, dict):
                        raise self._error(key_node.line, "`<<` takes an alias of a mapping")
                    merged = part.value | merged
            elif key in own:
                raise self._error(
                    key_node.line,
                    f"duplicate key {quoted(key)}, also on line {own[key].line}; remove one",
                )
            else:
                own[key] = value._replace(line=key_node.line)
        return merged | own

    def _count(self, values: int, line: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise self._error(
                line, f"past the limit of {MAX_VALUES:,} values with aliases expanded; use fewer"
            )

    def _error(self, line: int, message: str) -> InputError:
        return InputError(f"{self._path}, line {line}: {message}")
