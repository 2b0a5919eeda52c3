"""Matches a checkpoint's lists of modules: names, globs, and regular expressions."""

import fnmatch
import re
from collections.abc import Iterable

from perfcalc.workloads.llm.decoder import HEAD_LAYER
from perfcalc.workloads.llm.parts.base import Module

MAX_PATTERNS = 2000
"""So many globs and expressions are followed. Plain names cost nothing."""
_STACKS = (
    *("model.layers", "model.language_model.layers", "language_model.model.layers"),
    *("backbone.layers", "transformer.h"),
)
_OUTSIDE = re.compile(r"^(?:(?:model|language_model|backbone|transformer)\.)*(h\b)?")
_WORD_END = r"(?![^.](?<!\..))"
"""`transformers` wants a match to end beside a dot, or at the end of the name."""
_FUSED = re.compile(r"gate_up|(?<!in_proj_)qkv")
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
    """`patterns` are names, globs, or expressions after `re:`. `expressions` need no such mark."""

    def __init__(self, patterns: Iterable[str], expressions: Iterable[str] = ()) -> None:
        self.unfollowed: list[str] = []
        self._names: set[str] = set()
        self._experts: dict[str, set[int]] = {}
        """Plain names pick out these experts, under the name that expert 0 would have."""
        self._picks_experts = False
        self._expressions: list[re.Pattern[str]] = []
        globs: list[str] = []
        listed = [(x, False) for x in patterns] + [(x, _is_an_expression(x)) for x in expressions]
        for pattern, is_bare in listed:
            is_expression = is_bare or pattern.startswith("re:")
            if not (is_expression or any(sign in pattern for sign in "*?[")):
                self._add_name(_plain(pattern))
                continue
            self._picks_experts |= bool(_SOME_EXPERTS.search(pattern))
            if len(globs) + len(self._expressions) >= MAX_PATTERNS or len(pattern) > 2000:
                self.unfollowed.append(pattern)
            elif is_expression:
                self._add(pattern, _WORD_END * is_bare)
            else:
                globs += [fnmatch.translate(pattern + tail) for tail in ("", ".*")]
        if globs:
            self._expressions.append(re.compile("|".join(globs)))

    def _add_name(self, name: str) -> None:
        if one := _ONE_EXPERT.search(name):
            self._experts.setdefault(_ONE_EXPERT.sub("experts.0", name), set()).add(int(one[1]))
        else:
            self._names.add(name)

    def _add(self, pattern: str, end: str) -> None:
        try:
            if _is_quick(body := pattern.removeprefix("re:")):
                self._expressions.append(re.compile(f"(?:{body}){end}" if end else body))
                return
        except (re.error, OverflowError):
            pass
        self.unfollowed.append(pattern)

    def count(self, layer: int, module: Module, copies: int = 1) -> int:
        """Counts a module's copies in the list. A plain name may be any run of dotted words."""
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
        # `.*v_proj` does not mean the queries, though their fused name ends so too.
        apart = [whole for whole in wholes if not _FUSED.search(whole)] or wholes
        return any(
            each.match(whole)
            for each in self._expressions
            for whole in (wholes if _FUSED.search(each.pattern) else apart)
        )


def _is_an_expression(entry: str) -> bool:
    """One that starts with `*` is not valid as an expression, so it can only be a glob."""
    return not entry.startswith(("re:", "*")) and any(sign in entry for sign in "*?+[(|\\^$")


def _spellings(module: Module, expert: int) -> set[str]:
    """Experts are stored stacked, or each under its number."""
    return {*module.names, *(_EXPERT.sub(f"experts.{expert}.", name) for name in module.names)}


def _plain(name: str) -> str:
    """Keeps a name from its layer on, whatever the model around it calls itself."""
    return _OUTSIDE.sub(lambda found: "layers" * bool(found[1]), name.strip(".")).removesuffix(
        ".weight"
    )
