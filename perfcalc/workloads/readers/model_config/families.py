"""Lists the known families of decoders, and finds the one that a config belongs to."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import yaml

from perfcalc.errors import InputError, quoted
from perfcalc.files import data_path
from perfcalc.workloads.readers.model_config.sections import Section


@dataclass(frozen=True)
class Family:
    """A family is one entry of specs/reference/families.yaml. The defaults are Llama's traits."""

    name: str
    class_name: str
    defaults: dict[str, Any]
    aliases: dict[str, list[str]] = field(default_factory=dict)
    biases: dict[str, list[str]] = field(default_factory=dict)
    modules: dict[str, str] = field(default_factory=dict)
    layers: dict[str, Any] = field(default_factory=dict)
    own_keys: dict[str, dict[str, str]] = field(default_factory=dict)
    more_kv_heads: dict[str, int] = field(default_factory=dict)
    ignores: list[str] = field(default_factory=list)  # in its real configs, with no effect
    one_part: bool = False  # a layer is a mixer or a feed-forward, and not both
    attention: str = "heads"  # or latent, or compressed
    recurrent: str = "delta"  # or mamba2
    plain_heads: bool = False  # neither grouped KV heads nor a head_dim of its own
    rounds_head_dim: bool = False
    qk_norm: str = ""  # its gains span a `head`, or the `whole` of q and k
    output_gate: bool = False
    sinks: list[str] = field(default_factory=list)  # the kinds of layer that have them
    rotary: bool = True
    learned_positions: bool = False
    mlp: str = "intermediate_size"
    gated: bool = True
    experts: str | None = None
    shared: str | None = None
    shared_gate: bool = False
    router_scales: bool = False
    mlp_beside_experts: bool = False
    norm: str = "rmsnorm"
    norms_per_layer: int = 2
    norms_with_experts: int = 0  # more of them, in a layer that has experts


@cache
def _document() -> Any:
    text = data_path("reference", "families.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def families() -> dict[str, Family]:
    return {
        name: Family(name, entry["class"], **{k: v for k, v in entry.items() if k != "class"})
        for name, entry in _document()["families"].items()
    }


class UnknownFamilyError(InputError):
    """The family has no entry here, though transformers may still know it."""


def find_family(config: Section) -> tuple[Family, Section]:
    """Gives the family, and the section that holds the decoder's keys, with its defaults."""
    name = _type_of(config)
    implied = _document()["wrappers"].get(name)
    if config.get("text_config") is not None and (
        name not in families() or not config.has("hidden_size")
    ):
        text = config.section("text_config")
        if inner := _type_of(text) or implied:
            config, name = text, inner
    elif implied:
        raise config.wrong("text_config", "an object that holds the language model's sizes")
    if not name:
        raise InputError(f"{config.path}: no model_type, so not a model's config.json")
    if name not in families():
        key = "model_type" if config.text("model_type") else "architectures"
        raise UnknownFamilyError(
            str(config.error(key, f"names an unknown architecture, {quoted(name)}"))
        )
    family = families()[name]
    return family, replace(config, defaults=family.defaults, aliases=family.aliases)


def _type_of(config: Section) -> str:
    """Some models have a type of their own, and another's architecture."""
    if (name := config.text("model_type").lower()) in families() or name in _document()["wrappers"]:
        return name
    classes = config.items("architectures", str)
    for family in families().values():
        if {f"{family.class_name}ForCausalLM", f"{family.class_name}LMHeadModel"} & set(classes):
            return family.name
    return name or (str(classes[0]) if classes else "")
