"""Reads a checkpoint's quantization_config: its format, and the matrices that have it."""

from collections.abc import Callable
from dataclasses import replace

from perfcalc.errors import InputError, quoted
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.weight_formats import (
    FORMATS,
    QUANTIZED_PARTS,
    Quantization,
    WeightFormat,
    codebook,
    grouped,
    scaled,
)
from perfcalc.workloads.readers.model_config.module_names import select_matrices
from perfcalc.workloads.readers.model_config.sections import Section

MAX_SKIPPED = 100_000

_SKIP_KEYS = (
    *("modules_to_not_convert", "ignore", "ignored_layers"),
    *("exclude_modules", "llm_int8_skip_modules"),
)
_UNFOLLOWED_KEYS = ("dynamic", "modules_in_block_to_quantize", "sparsity_config")
_MODELOPT = {
    "FP8": "fp8-tensor",
    "FP8_PER_CHANNEL_PER_TOKEN": "fp8",
    "FP8_PB_WO": "fp8-block",
    "MXFP8": "mxfp8",
    "NVFP4": "nvfp4",
    "NVFP4_AWQ": "nvfp4",
}


def read_quantization(config: Section, decoder: Decoder) -> Quantization | None:
    """A fault is kept for later: it does not matter to someone who names a format themselves."""
    if config.get("quantization_config") in (None, {}):
        return None
    try:
        return _read(config.section("quantization_config"), decoder)
    except InputError as error:
        return Quantization(None, refusal=str(error))


def _read(scheme: Section, decoder: Decoder) -> Quantization:
    method = scheme.text("quant_method").lower()
    if not method and (scheme.has("load_in_4bit") or scheme.has("load_in_8bit")):
        method = "bitsandbytes"  # saved before that key existed
    if method not in _READERS:
        raise scheme.wrong("quant_method", f"one of {', '.join(_READERS)}")
    stored, where = _READERS[method](scheme), f"{scheme.path}: {scheme.prefix[:-1]}"
    parts = ("expert",) if method == "mxfp4" else QUANTIZED_PARTS
    skipped = [name for key in _SKIP_KEYS for name in scheme.items(key, str)]
    if len(skipped) > MAX_SKIPPED:
        raise InputError(f"{where} skips more than the limit of {MAX_SKIPPED:,} modules")
    matrices, remarks = select_matrices(decoder, parts, skipped)
    if not matrices:
        raise InputError(f"{where} leaves no matrix in {stored.name}")
    remarks += [f"has {key}, which is not followed" for key in _UNFOLLOWED_KEYS if scheme.get(key)]
    return Quantization(stored, matrices, tuple(f"{where} {remark}." for remark in remarks))


def _block(scheme: Section, key: str) -> tuple[int, int]:
    sizes = scheme.items(key, int)
    if len(sizes) != 2 or min(sizes) < 1:
        raise scheme.wrong(key, "two sizes, such as [128, 128]")
    return sizes[0], sizes[1]


def _fp8(scheme: Section) -> WeightFormat:
    if scheme.get("weight_block_size") is None:
        return FORMATS["fp8-tensor"]
    return scaled("fp8-block", "fp8", _block(scheme, "weight_block_size"), 32)


def _integers(scheme: Section) -> WeightFormat:
    """AWQ and GPTQ. Both store zero points, even for symmetric weights."""
    scheme = replace(scheme, defaults={"bits": 4, "group_size": 128})
    if scheme.get("bits") not in (4, 8):
        raise scheme.wrong("bits", "4 or 8")
    group = None if scheme.get("group_size") == -1 else scheme.size("group_size")
    return grouped(scheme.text("quant_method").lower(), f"int{scheme.size('bits')}", group)


def _bitsandbytes(scheme: Section) -> WeightFormat:
    if scheme.flag("load_in_4bit") or scheme.flag("_load_in_4bit"):
        double = scheme.flag("bnb_4bit_use_double_quant")
        name = "nf4" if scheme.text("bnb_4bit_quant_type") == "nf4" else "bnb-fp4"
        return codebook(name + "-double" * double, double)
    if scheme.flag("load_in_8bit") or scheme.flag("_load_in_8bit"):
        return scaled("int8", "int8", (1, None), 32)
    raise scheme.wrong("load_in_4bit", "true, unless load_in_8bit is")


def _compressed_tensors(scheme: Section) -> WeightFormat:
    groups = scheme.section("config_groups")
    found = {_group_format(groups.section(name)) for name in groups.values}
    if len(found) != 1:
        raise scheme.error("config_groups", f"holds {len(found)} weight formats, and not one")
    return found.pop()


def _group_format(group: Section) -> WeightFormat:
    if (targets := group.items("targets", str)) and "Linear" not in targets:
        raise group.error("targets", f"picks {quoted(targets[0])}, and not every Linear")
    weights = replace(group.section("weights"), defaults={"type": "int", "symmetric": True})
    kind, bits = weights.text("type"), weights.size("num_bits")
    if kind not in ("int", "float"):
        raise weights.wrong("type", "int or float")
    if bits not in (4, 8):
        raise weights.wrong("num_bits", "4 or 8")
    element = f"{'int' if kind == 'int' else 'fp'}{bits}"
    zero_point = not weights.flag("symmetric")
    size = None if weights.get("group_size") == -1 else weights.optional_size("group_size")
    strategy = weights.text("strategy") or ("group" if size else "tensor")
    if strategy in ("group", "tensor_group") and size:
        named = {("fp4", 16): "nvfp4", ("fp4", 32): "mxfp4", ("fp8", 32): "mxfp8"}
        if name := named.get((element, size)):
            return FORMATS[name]
        return grouped(f"{element}-g{size}", element, size, zero_point)
    if strategy == "block":
        return scaled(f"{element}-block", element, _block(weights, "block_structure"), 16)
    if strategy == "channel":
        return scaled(element, element, (1, None), 16, zero_point)
    if strategy == "tensor":
        return scaled(f"{element}-tensor", element, (None, None), 16, zero_point)
    raise weights.wrong("strategy", "tensor, channel, block, or group with a group_size")


def _modelopt(scheme: Section) -> WeightFormat:
    if not (algorithm := scheme.text("quant_algo").upper()) and scheme.has("config_groups"):
        return _compressed_tensors(scheme)
    if algorithm not in _MODELOPT:
        raise scheme.wrong("quant_algo", f"one of {', '.join(_MODELOPT)}")
    return FORMATS[_MODELOPT[algorithm]]


_READERS: dict[str, Callable[[Section], WeightFormat]] = {
    "fp8": _fp8,
    "fbgemm_fp8": lambda scheme: FORMATS["fp8"],
    "mxfp4": lambda scheme: FORMATS["mxfp4"],
    "awq": _integers,
    "gptq": _integers,
    "bitsandbytes": _bitsandbytes,
    "compressed-tensors": _compressed_tensors,
    "modelopt": _modelopt,
}
