"""Reads a Hugging Face config.json: a file, its folder or a model's name. It runs no code."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import quoted
from perfcalc.files import FilePath
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.readers.model_config.checkpoint import stored_bytes
from perfcalc.workloads.readers.model_config.families import Family, UnknownFamilyError, find_family
from perfcalc.workloads.readers.model_config.hub import fetched, is_a_name
from perfcalc.workloads.readers.model_config.layers import read_layers
from perfcalc.workloads.readers.model_config.parts.extras import ExtrasBuilder
from perfcalc.workloads.readers.model_config.quantization import read_quantization
from perfcalc.workloads.readers.model_config.sections import Section, read_config
from perfcalc.workloads.readers.model_config.unread import unread_keys

_MAIN_SIZES = (
    *("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers"),
    *("num_attention_heads", "num_key_value_heads", "kv_lora_rank"),
)
_EXPERT_SIZES = ("num_experts", "num_experts_per_tok", "moe_intermediate_size")
_EXTRA_LAYERS = (
    "num_nextn_predict_layers",
    "num_mtp_layers",
    "mtp_num_hidden_layers",
    "num_mtp_modules",
)
_QUANTIZATION_FILES = ("quantize_config.json", "quant_config.json")


def read_decoder(path: FilePath) -> Decoder:
    file = fetched(str(path)) if is_a_name(path) else _config_in(path)
    outer = read_config(file)
    try:
        family, config = find_family(outer)
    except UnknownFamilyError as unknown:
        from perfcalc.workloads.readers.model_config.built import built_by_transformers

        config = outer.section("text_config") if outer.get("text_config") else outer
        decoder = built_by_transformers(outer, str(unknown))
    else:
        decoder = _of_a_family(outer, config, family)
    quantization = read_quantization(_holder(outer, config, "quantization_config"), decoder)
    stored, doubts = stored_bytes(file, decoder)
    remarks = [*decoder.remarks, *_remarks(outer, config), *doubts]
    if not quantization and (elsewhere := _quantized_elsewhere(outer, _name_of(file))):
        remarks.append(f"{elsewhere} says that it is quantized, but not how; pass --weight-dtype")
    return replace(
        decoder,
        name=_name_of(file),
        dtype=_dtype(config) or _dtype(outer),
        quantization=quantization,
        checkpoint_bytes=stored,
        has_prediction_layers=any(config.get(key) for key in _EXTRA_LAYERS),
        remarks=tuple(f"{path if is_a_name(path) else file}: {remark}." for remark in remarks),
    )


def _holder(outer: Section, config: Section, key: str) -> Section:
    """A wrapper may state for the whole model what its text_config leaves out."""
    return outer if config.values.get(key) is None and outer.has(key) else config


def _of_a_family(outer: Section, config: Section, family: Family) -> Decoder:
    layers, builder = read_layers(config, family), ExtrasBuilder(config, family)
    for key in ("add_cross_attention", "use_bidirectional_attention"):
        if config.get(key) not in (None, False, "vision"):
            raise config.error(key, "is set, and only causal decoders are modelled")
    decoder = Decoder(
        name="",
        family=family.name,
        layers=layers,
        hidden=builder.hidden,
        vocabulary=config.size("vocab_size"),
        outer=builder.outer(len(layers)),
        max_context=config.optional_size("max_position_embeddings"),
        norm=family.norm,
        tied=_holder(outer, config, "tie_word_embeddings").flag("tie_word_embeddings"),
    )
    remarks = []
    needed = _MAIN_SIZES + _EXPERT_SIZES * bool(decoder.usual(Experts))
    if omitted := [key for key in needed if family.defaults.get(key) and not config.has(key)]:
        taken = ", ".join(f"{config.spelling(key)} {config.get(key)}" for key in omitted)
        remarks.append(f"omitted, so taken from the defaults of {family.name}: {taken}")
    if outer.get("auto_map") and not family.experts and not family.one_part:
        # The later families came with code of their own, which has the same shapes.
        remarks.append(
            f"its own code (auto_map) is not run, so it is counted as a standard {family.name}"
        )
    config.asked.update(
        ("dtype", "torch_dtype", "quantization_config", "expert_dtype", *_EXTRA_LAYERS)
    )
    config.asked.update(family.ignores)
    config.asked.update(("architectures", "compression_config", "quantization", *family.biases))
    return replace(decoder, remarks=(*remarks, *unread_keys(config)))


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


def _dtype(config: Section) -> DType | None:
    for key in ("dtype", "torch_dtype"):
        if (name := config.text(key)) not in ("", "auto"):
            return parse_dtype(name, f"{config.path}: {config.prefix}{key}")
    return None


def _quantized_elsewhere(outer: Section, name: str) -> str | None:
    """Older tools keep the scheme under another key, or in a file beside config.json."""
    file = Path(outer.path).expanduser()
    places = [key for key in ("compression_config", "quantization") if outer.get(key)]
    if file.name == "config.json":
        places += [each for each in _QUANTIZATION_FILES if file.with_name(each).is_file()]
        places += ["its name"] * bool(re.search(r"(?i)[-_](fp8|(nv|mx)?fp4|awq|gptq)\b", name))
    return places[0] if places else None


def _remarks(outer: Section, config: Section) -> Iterator[str]:
    if config.prefix:
        yield "only the language model in text_config is counted, and no vision or audio tower"
    if any(config.get(key) for key in _EXTRA_LAYERS):
        yield "its multi-token prediction layers are not counted, unless --draft self runs them"
    classes = outer.items("architectures", str)
    is_generative = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")
    if classes and not any(name.endswith(is_generative) for name in classes):
        yield f"{quoted(classes[0])} is counted as a text generator, with an output head"
