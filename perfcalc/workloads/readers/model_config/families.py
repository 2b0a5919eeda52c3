"""The known families of decoders, and which of them a config belongs to."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import yaml

from perfcalc.errors import InputError, quoted
from perfcalc.files import data_path
from perfcalc.workloads.readers.model_config.sections import Section


@dataclass(frozen=True)
class Family:
    """One entry of specs/reference/families.yaml. The defaults are Llama's traits."""

    name: str
    class_name: str
    defaults: dict[str, Any]
    aliases: dict[str, list[str]] = field(default_factory=dict)
    biases: dict[str, list[str]] = field(default_factory=dict)
    windows: str | None = None
    experts: str | None = None
    latent: bool = False
    plain_heads: bool = False  # neither grouped KV heads nor a head_dim of its own
    norm: str = "rmsnorm"
    norms_per_layer: int = 2
    qk_norm: bool = False
    sinks: bool = False
    gated: bool = True
    rotary: bool = True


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


def find_family(config: Section) -> tuple[Family, Section]:
    """The family, and the section that holds the decoder's keys, with that family's defaults."""
    name = _type_of(config)
    implied = _document()["wrappers"].get(name)
    if name not in families() and config.get("text_config") is not None:
        text = config.section("text_config")
        if inner := _type_of(text) or implied:
            config, name = text, inner
    elif implied:
        raise config.wrong("text_config", "an object that holds the language model's sizes")
    if name not in families():
        known = f"the known families are {', '.join(families())}"
        if not name:
            raise InputError(f"{config.path}: no model_type, so not a model's config.json; {known}")
        key = "model_type" if config.text("model_type") else "architectures"
        raise config.error(key, f"names an unknown architecture, {quoted(name)}; {known}")
    family = families()[name]
    return family, replace(config, defaults=family.defaults, aliases=family.aliases)


def _type_of(config: Section) -> str:
    if name := config.text("model_type"):
        return name.lower()
    classes = config.items("architectures", str)
    for family in families().values():
        if {f"{family.class_name}ForCausalLM", f"{family.class_name}LMHeadModel"} & set(classes):
            return family.name
    return str(classes[0]) if classes else ""
