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
_ONE_EXPERT = re.compile(r"\bexperts\.([0-9]{1,9})\b")
_SOME_EXPERTS = re.compile(r"experts\\?\.(?!\[0-9\][+*])[(\[0-9]")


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
        self._experts: dict[str, set[int]] = {}
        """Those that plain names pick out, under the name that expert 0 would have."""
        self._picks_experts = False
        self._expressions: list[re.Pattern[str]] = []
        globs: list[str] = []
        for pattern in patterns:
            is_glob = not pattern.startswith("re:") and any(sign in pattern for sign in "*?[")
            if not (is_glob or pattern.startswith("re:")):
                self._add_name(_plain(pattern))
                continue
            self._picks_experts |= bool(_SOME_EXPERTS.search(pattern))
            if len(globs) + len(self._expressions) >= MAX_PATTERNS or len(pattern) > 2000:
                self.unfollowed.append(pattern)
            elif is_glob:
                globs += [fnmatch.translate(pattern + tail) for tail in ("", ".*")]
            else:
                self._add(pattern)
        if globs:
            self._expressions.append(re.compile("|".join(globs)))

    def _add_name(self, name: str) -> None:
        if one := _ONE_EXPERT.search(name):
            self._experts.setdefault(_ONE_EXPERT.sub("experts.0", name), set()).add(int(one[1]))
        else:
            self._names.add(name)

    def _add(self, pattern: str) -> None:
        try:
            if _is_quick(pattern[3:]):
                self._expressions.append(re.compile(pattern[3:]))
                return
        except (re.error, OverflowError):
            pass
        self.unfollowed.append(pattern)

    def count(self, layer: int, module: Module, copies: int = 1) -> int:
        """How many of a module's copies it holds. A plain name may be any run of dotted words."""
        if not (self._names or self._experts or self._expressions):
            return 0
        held, prefix = set[int](), "" if layer == HEAD_LAYER else f"layers.{layer}."
        for words in ((prefix + name).split(".") for name in _spellings(module, 0)):
            ends = range(1, len(words) + 1)
            for run in (".".join(words[start:end]) for end in ends for start in range(end)):
                if run in self._names:
                    return copies
                held |= self._experts.get(run, set())
        if not self._picks_experts and self._matches(layer, module, 0):
            return copies
        return sum(
            index in held or (self._picks_experts and self._matches(layer, module, index))
            for index in range(copies if held or self._picks_experts else 0)
        )

    def _matches(self, layer: int, module: Module, expert: int) -> bool:
        stacks = [""] if layer == HEAD_LAYER else [f"{stack}.{layer}." for stack in _STACKS]
        wholes = [stack + name for stack in stacks for name in _spellings(module, expert)]
        return any(each.match(whole) for each in self._expressions for whole in wholes)


def _spellings(module: Module, expert: int) -> set[str]:
    """Experts are stored stacked, or each under its number."""
    return {*module.names, *(_EXPERT.sub(f"experts.{expert}.", name) for name in module.names)}


def _plain(name: str) -> str:
    """From the layer on, whatever the model around it calls itself."""
    return _OUTSIDE.sub(lambda found: "layers" * bool(found[1]), name.strip(".")).removesuffix(
        ".weight"
    )
