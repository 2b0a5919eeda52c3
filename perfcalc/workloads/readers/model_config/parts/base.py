"""The builders of parts share this: a config's keys and modules, as its family spells them."""

from dataclasses import dataclass
from functools import cached_property

from perfcalc.workloads.llm.parts.base import Axis, Matrix, Module
from perfcalc.workloads.readers.model_config.families import Family
from perfcalc.workloads.readers.model_config.sections import Section

_FUSED = {
    **dict.fromkeys(("q_proj", "k_proj", "v_proj"), "qkv_proj"),
    **dict.fromkeys(("gate_proj", "up_proj"), "gate_up_proj"),
    **dict.fromkeys(("in_proj_qkv", "in_proj_z"), "in_proj_qkvz"),
    **dict.fromkeys(("in_proj_b", "in_proj_a"), "in_proj_ba"),
}


@dataclass(frozen=True)
class PartBuilder:
    config: Section
    family: Family

    @cached_property
    def hidden(self) -> int:
        return self.config.size("hidden_size")

    def own_size(self, key: str) -> int:
        """Reads a key that only some families have. The others ignore it, as their code does."""
        return (self.config.optional_size(key, 0) or 0) if key in self.config.defaults else 0

    def own_flag(self, key: str) -> bool:
        return key in self.config.defaults and self.config.flag(key)

    @cached_property
    def _biased(self) -> set[str]:
        biases = self.family.biases.items()
        return {
            name for k, names in biases if k == "always" or self.config.flag(k) for name in names
        }

    def module(self, path: str, n: int, kv_heads: int = 0) -> Module:
        """A module has its usual name, the family's own, and that of the fused one around it."""
        *folders, leaf = path.split(".")
        usual = [[*folders, each] for each in (leaf, _FUSED.get(leaf, leaf))]
        own = [[self.family.modules.get(word, word) for word in words] for words in usual]
        names = (".".join(filter(None, words)) for words in own + usual)
        return Module(tuple(dict.fromkeys(names)), n, kv_heads)

    def matrix(
        self, name: str, kind: str, k: int, *modules: Module, split: Axis = "n", copies: int = 1
    ) -> Matrix:
        kept = tuple(module for module in modules if module.n)
        return Matrix(name, kept, k, kind, split, copies, name in self._biased)

    def single(self, name: str, kind: str, path: str, n: int, k: int, split: Axis = "n") -> Matrix:
        return self.matrix(name, kind, k, self.module(path, n), split=split)
