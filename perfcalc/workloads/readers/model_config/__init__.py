"""Reads a Hugging Face config.json, or the folder that holds one. It runs no code from either."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import quoted
from perfcalc.files import FilePath
from perfcalc.workloads.llm.decoder import Decoder, Latent
from perfcalc.workloads.readers.model_config.families import Family, find_family
from perfcalc.workloads.readers.model_config.layers import MAX_LAYERS, read_experts, read_window
from perfcalc.workloads.readers.model_config.quantization import read_quantization
from perfcalc.workloads.readers.model_config.sections import Section, read_config
from perfcalc.workloads.readers.model_config.unread import unread_keys

_MAIN_SIZES = (
    *("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers"),
    *("num_attention_heads", "num_key_value_heads", "kv_lora_rank"),
    *("num_experts", "num_experts_per_tok", "moe_intermediate_size"),
)
_QUANTIZATION_FILES = ("hf_quant_config.json", "quantize_config.json", "quant_config.json")


def read_decoder(path: FilePath) -> Decoder:
    file = _config_in(path)
    outer = read_config(file)
    family, config = find_family(outer)
    layers = config.size("num_hidden_layers", most=MAX_LAYERS)
    hidden, heads = config.size("hidden_size"), config.size("num_attention_heads")
    latent = _latent(config) if family.latent else None
    kv_heads, head_dim = _head_sizes(config, family, latent)
    window, windowed_layers = read_window(config, family, layers)
    is_inner_implied = not family.gated and config.get("intermediate_size") is None
    context = config.optional_size if family.rotary else config.size
    for key in ("add_cross_attention", "use_bidirectional_attention"):
        if config.flag(key):
            raise config.error(key, "is true, and only causal decoders are modelled")

    def holder(key: str) -> Section:
        """A wrapper may state for the whole model what its text_config leaves out."""
        return outer if config.values.get(key) is None and outer.has(key) else config

    decoder = Decoder(
        name=_name_of(file),
        family=family.name,
        layers=layers,
        hidden=hidden,
        vocabulary=config.size("vocab_size"),
        max_context=context("max_position_embeddings"),
        heads=heads,
        kv_heads=kv_heads,
        head_dim=head_dim,
        latent=latent,
        window=window,
        windowed_layers=windowed_layers,
        inner=4 * hidden if is_inner_implied else config.size("intermediate_size"),
        gated=family.gated,
        activation=_activation(config),
        experts=read_experts(config, family, layers),
        norm=family.norm,
        norms_per_layer=family.norms_per_layer,
        qk_norm=family.qk_norm,
        sinks=family.sinks,
        rotary=family.rotary,
        tied=holder("tie_word_embeddings").flag("tie_word_embeddings"),
        biased=_biased(config, family),
        dtype=_dtype(config) or _dtype(outer),
    )
    quantization = read_quantization(holder("quantization_config"), decoder)
    remarks = [*_remarks(outer, config, family), *unread_keys(config)]
    return replace(
        decoder, quantization=quantization, remarks=tuple(f"{file}: {r}." for r in remarks)
    )


def _config_in(path: FilePath) -> FilePath:
    try:
        is_folder = bool(os.fspath(path)) and Path(path).expanduser().is_dir()
    except (OSError, ValueError, RuntimeError):  # reading it will say what is wrong
        return path
    return Path(path, "config.json") if is_folder else path


def _name_of(file: FilePath) -> str:
    # Not resolved: in a download cache, config.json is a link to a file named by its hash.
    whole = Path(os.path.normpath(Path(file).expanduser().absolute()))
    if whole.name != "config.json":
        return whole.stem
    if whole.parent.parent.name == "snapshots":  # models--OWNER--NAME/snapshots/COMMIT
        return whole.parents[2].name.rpartition("--")[2] or whole.parent.name
    return whole.parent.name or whole.stem


def _latent(config: Section) -> Latent:
    return Latent(
        q_rank=config.optional_size("q_lora_rank"),
        kv_rank=config.size("kv_lora_rank"),
        nope_dim=config.size("qk_nope_head_dim"),
        rope_dim=config.size("qk_rope_head_dim"),
        v_dim=config.size("v_head_dim"),
    )


def _head_sizes(config: Section, family: Family, latent: Latent | None) -> tuple[int, int]:
    """The KV heads and the size of a head."""
    hidden, heads = config.size("hidden_size"), config.size("num_attention_heads")
    if latent:  # every head's keys and values unfold from the one cached vector
        config.asked.update(("num_key_value_heads", "head_dim"))
        return heads, latent.nope_dim + latent.rope_dim
    kv_heads = head_dim = None
    if not family.plain_heads:
        kv_heads, head_dim = map(config.optional_size, ("num_key_value_heads", "head_dim"))
    if kv_heads and heads % kv_heads:
        raise config.wrong("num_key_value_heads", f"a divisor of the {heads} attention heads")
    if not head_dim and hidden % heads:
        unless = "" if family.plain_heads else ", unless head_dim is given"
        raise config.wrong("num_attention_heads", f"a divisor of the hidden size {hidden}{unless}")
    return kv_heads or heads, head_dim or hidden // heads


def _activation(config: Section) -> str:
    key = "hidden_activation" if "hidden_activation" in config.defaults else "hidden_act"
    name = (config.text(key) or config.defaults[key]).lower()
    if "gelu" not in name and name not in ("silu", "swish"):
        raise config.wrong(key, "silu or a form of gelu")
    return "gelu" if "gelu" in name else "silu"


def _biased(config: Section, family: Family) -> frozenset[str]:
    chosen = (names for key, names in family.biases.items() if key == "always" or config.flag(key))
    return frozenset(name for names in chosen for name in names)


def _dtype(config: Section) -> DType | None:
    for key in ("dtype", "torch_dtype"):
        if (name := config.text(key)) not in ("", "auto"):
            return parse_dtype(name, f"{config.path}: {config.prefix}{key}")
    return None


def _quantized_elsewhere(outer: Section) -> str | None:
    """Older tools keep the scheme under another key, or in a file beside config.json."""
    file = Path(outer.path).expanduser()
    names = [key for key in ("compression_config", "quantization") if outer.get(key)]
    if file.name == "config.json":
        names += [name for name in _QUANTIZATION_FILES if file.with_name(name).is_file()]
    return names[0] if names else None


def _remarks(outer: Section, config: Section, family: Family) -> Iterator[str]:
    if config.prefix:
        yield "only the language model in text_config is counted, and no vision or audio tower"
    if omitted := [key for key in _MAIN_SIZES if key in family.defaults and not config.has(key)]:
        taken = ", ".join(f"{config.spelling(key)} {config.get(key)}" for key in omitted)
        yield f"omitted, so taken from the defaults of {family.name}: {taken}"
    if config.optional_size("num_nextn_predict_layers", least=0):
        yield "the multi-token prediction layers in its checkpoint are not counted"
    if not outer.get("quantization_config") and (elsewhere := _quantized_elsewhere(outer)):
        yield f"{elsewhere} says that it is quantized, but is not read; pass --weight-dtype"
    classes = outer.items("architectures", str)
    is_generative = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")
    if classes and not any(name.endswith(is_generative) for name in classes):
        yield f"{quoted(classes[0])} is counted as a text generator, with an output head"
    if outer.get("auto_map") and not family.latent:  # DeepSeek's own code has the same shapes
        yield f"its own code (auto_map) is not run, so it is counted as a standard {family.name}"
