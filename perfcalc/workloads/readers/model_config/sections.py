"""Parses a config.json once, and checks each key as it is taken."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath, read_text

MAX_BYTES = 8 * 2**20  # a quantized mixture of experts may list every module that it skips
MAX_DEPTH = 32
MAX_SIZE = 2**31


@dataclass(frozen=True)
class Section:
    """A section is one JSON object. An omitted key takes the default, and a null stays null."""

    path: FilePath
    values: Mapping[str, Any]
    prefix: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    aliases: Mapping[str, list[str]] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)
    """These keys have been looked for so far."""

    def spelling(self, key: str) -> str:
        """Gives the name under which the file has a key, or else the name that is usual for it."""
        names = [*self.aliases.get(key, ()), key]
        self.asked.update(names)
        given = [name for name in dict.fromkeys(names) if name in self.values]
        for other in given[1:]:
            if self.values[other] != self.values[given[0]]:
                raise InputError(
                    f"{self.path}: {self.prefix}{given[0]} and {other} name the same thing but "
                    "differ; remove one"
                )
        return (given or names)[0]

    def has(self, key: str) -> bool:
        return self.spelling(key) in self.values

    def get(self, key: str) -> Any:
        return self.values.get(self.spelling(key), self.defaults.get(key))

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.path}: {self.prefix}{self.spelling(key)} {problem}")

    def wrong(self, key: str, wanted: str) -> InputError:
        value = self.get(key)
        shown = quoted(value) if isinstance(value, str) else quoted(json.dumps(value))[1:-1]
        found = shown if self.has(key) else "missing" if value is None else f"{shown} by default"
        return self.error(key, f"is {found}; it must be {wanted}")

    def size(self, key: str, least: int = 1, most: int = MAX_SIZE) -> int:
        value = self.get(key)
        if type(value) not in (int, float) or not least <= value <= most or value % 1:
            unquoted = ", without quotes" if isinstance(value, str) else ""
            raise self.wrong(key, f"a whole number from {least} to {most:,}{unquoted}")
        return int(value)

    def optional_size(self, key: str, least: int = 1) -> int | None:
        return None if self.get(key) is None else self.size(key, least)

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.get(key), bool | None):
            raise self.wrong(key, "true or false")
        return bool(value)

    def text(self, key: str) -> str:
        if not isinstance(value := self.get(key), str | None):
            raise self.wrong(key, "a name in quotes")
        return (value or "").strip()

    def items(self, key: str, kind: type[str] | type[int]) -> list[Any]:
        if (value := self.get(key)) is None:
            return []
        if not isinstance(value, list) or any(type(item) is not kind for item in value):
            raise self.wrong(key, f"a list of {'names' if kind is str else 'whole numbers'}")
        return value

    def section(self, key: str) -> "Section":
        if not isinstance(value := self.get(key), dict | None):
            raise self.wrong(key, "an object in braces")
        label = key if key.isidentifier() and len(key) < 40 else quoted(key)
        return Section(self.path, value or {}, f"{self.prefix}{label}.")


def read_config(path: FilePath) -> Section:
    text = read_text(path, MAX_BYTES)
    too_deep = InputError(f"{path}: nested more than {MAX_DEPTH} deep, so no model's config.json")

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f"{path}: the key {quoted(key)} is there twice; remove one")
            found[key] = value
        return found

    try:
        document = json.loads(text, object_pairs_hook=unique, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {_syntax_fault(error)}") from None
    except RecursionError:
        raise too_deep from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: not a model's config.json, which is one object in braces")
    if _is_too_deep(document):
        raise too_deep
    return Section(path, document)


def _integer(digits: str) -> int | float:
    """Python refuses very long integers. As floats they reach the check that names their key."""
    return int(digits) if len(digits) < 100 else float(digits)


def _syntax_fault(error: json.JSONDecodeError) -> str:
    start = error.doc.lstrip()
    if not start:
        return "the file is empty; download the model's config.json again"
    if start.startswith(("<", "version https://git-lfs")):
        return "a web page or a Git LFS pointer, not JSON; download the raw config.json"
    return (
        f"cut short, or not JSON ({error.msg}, column {error.colno}); JSON takes double quotes, "
        "and no comments or trailing commas"
    )


def _is_too_deep(document: dict[str, Any]) -> bool:
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, dict | list)
        ]
    return bool(level)
