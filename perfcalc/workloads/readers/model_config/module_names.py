"""Matches a checkpoint's lists of modules: names, globs, and regular expressions after `re:`."""

import fnmatch
import re
from collections.abc import Iterable

from perfcalc.workloads.llm.decoder import HEAD_LAYER
from perfcalc.workloads.llm.parts.base import Module

MAX_PATTERNS = 2000
"""Of globs and expressions. Plain names cost nothing."""
_STACKS = (
    *("model.layers", "model.language_model.layers", "language_model.model.layers"),
    *("backbone.layers", "transformer.h"),
)
_OUTSIDE = re.compile(r"^(?:(?:model|language_model|backbone|transformer)\.)*(h\b)?")
_EXPERT = re.compile(r"\bexperts\.")


def _is_quick(expression: str) -> bool:
    """A pattern from a file could take for ever, so those that can backtrack much are not run."""
    repeats = len(re.findall(r"[*+{]", expression))
    branches = expression.count("(") + expression.count("?")
    is_nested = re.search(r"\)[*+{]", expression)
    return not is_nested and repeats <= 4 and branches <= 8 and len(expression) <= 2000


class ModuleList:
    def __init__(self, patterns: Iterable[str]) -> None:
        self.unfollowed: list[str] = []
        self._names: set[str] = set()
        self._expressions: list[re.Pattern[str]] = []
        globs: list[str] = []
        for pattern in patterns:
            is_glob = not pattern.startswith("re:") and any(sign in pattern for sign in "*?[")
            if not (is_glob or pattern.startswith("re:")):
                self._names.add(_plain(pattern))
            elif len(globs) + len(self._expressions) >= MAX_PATTERNS or len(pattern) > 2000:
                self.unfollowed.append(pattern)
            elif is_glob:
                globs += [fnmatch.translate(pattern + tail) for tail in ("", ".*")]
            else:
                self._add(pattern)
        if globs:
            self._expressions.append(re.compile("|".join(globs)))

    def _add(self, pattern: str) -> None:
        try:
            if _is_quick(pattern[3:]):
                self._expressions.append(re.compile(pattern[3:]))
                return
        except (re.error, OverflowError):
            pass
        self.unfollowed.append(pattern)

    def holds(self, layer: int, module: Module) -> bool:
        """A plain name may be any run of a module's dotted words. Expert 0 stands for all."""
        if not (self._names or self._expressions):
            return False
        names = {each for name in module.names for each in (name, _EXPERT.sub("experts.0.", name))}
        for name in names:
            words = (name if layer == HEAD_LAYER else f"layers.{layer}.{name}").split(".")
            runs = (words[i:j] for i in range(len(words)) for j in range(i + 1, len(words) + 1))
            if any(".".join(run) in self._names for run in runs):
                return True
        stacks = [""] if layer == HEAD_LAYER else [f"{stack}.{layer}." for stack in _STACKS]
        wholes = [stack + name for stack in stacks for name in names]
        return any(each.match(whole) for each in self._expressions for whole in wholes)


def _plain(name: str) -> str:
    """From the layer on, whatever the model around it calls itself."""
    return _OUTSIDE.sub(lambda found: "layers" * bool(found[1]), name.strip(".")).removesuffix(
        ".weight"
    )
