"""Reads how a checkpoint is stored and run: its quantization_config, or hf_quant_config.json."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from perfcalc.dtypes import DTYPES, DType
from perfcalc.errors import InputError, quoted
from perfcalc.workloads.llm.decoder import Decoder, Quantization, Scheme
from perfcalc.workloads.llm.parts.base import LINEAR_KINDS, QUANTIZED_KINDS
from perfcalc.workloads.llm.weights import BITSANDBYTES_EXPERTS
from perfcalc.workloads.readers.model_config.module_names import ModuleList
from perfcalc.workloads.readers.model_config.sections import Section, read_config
from perfcalc.workloads.weight_formats import FORMATS, WeightFormat, codebook, grouped, scaled

MAX_SKIPPED = 100_000

_SKIP_KEYS = ("ignore", "ignored_layers", "exclude_modules")
_EXPRESSION_KEYS = ("modules_to_not_convert", "llm_int8_skip_modules")
"""`transformers` takes the entries of these lists for regular expressions."""
_OLDER_AWQ_KEYS = {"bits": ["w_bit"], "group_size": ["q_group_size"]}
_UNFOLLOWED_KEYS = ("dynamic", "modules_in_block_to_quantize", "sparsity_config")
_FP8, _FP4 = DTYPES["fp8"], DTYPES["fp4"]
_MODELOPT = {
    "FP8": Scheme(FORMATS["fp8-tensor"], _FP8),
    "FP8_PER_CHANNEL_PER_TOKEN": Scheme(FORMATS["fp8"], _FP8),
    "FP8_PB_WO": Scheme(FORMATS["fp8-block"]),
    "FP8_BLOCK_SCALES": Scheme(FORMATS["fp8-block"], _FP8),
    "MXFP8": Scheme(FORMATS["mxfp8"], _FP8),
    **dict.fromkeys(("NVFP4", "NVFP4_AWQ"), Scheme(FORMATS["nvfp4"], _FP4)),
    "W4A16_NVFP4": Scheme(FORMATS["nvfp4"]),
    "W4A16_AWQ": Scheme(FORMATS["awq"]),
    "W4A8_AWQ": Scheme(FORMATS["awq"], _FP8),
    "W8A16": Scheme(FORMATS["int8"]),
    "W8A8_SQ_PER_CHANNEL": Scheme(FORMATS["int8"], DTYPES["int8"]),
}


class Rule(NamedTuple):
    """The first rule that applies to a module holds."""

    scheme: Scheme
    named: ModuleList | None = None
    kinds: tuple[str, ...] = QUANTIZED_KINDS
    """The rule applies to these kinds of matrix, if it names no modules."""


def read_quantization(config: Section, decoder: Decoder) -> Quantization | None:
    """A fault is kept for later: it does not matter to someone who names a format themselves."""
    beside = Path(config.path).expanduser().with_name("hf_quant_config.json")
    try:
        if Path(config.path).name == "config.json" and beside.is_file():
            whole = read_config(beside)
            scheme = whole.section("quantization") if whole.has("quantization") else whole
            return _read(scheme, "modelopt", config, decoder)
        if config.get("quantization_config") in (None, {}):
            return None
        scheme = config.section("quantization_config")
        method = scheme.text("quant_method").lower()
        if not method and (scheme.has("load_in_4bit") or scheme.has("load_in_8bit")):
            method = "bitsandbytes"  # saved before that key existed
        return _read(scheme, method, config, decoder)
    except InputError as error:
        return Quantization(refusal=str(error))


def _read(scheme: Section, method: str, config: Section, decoder: Decoder) -> Quantization:
    if method not in _READERS:
        raise scheme.wrong("quant_method", f"one of {', '.join(_READERS)}")
    rules, where = _READERS[method](scheme), f"{scheme.path}: {scheme.prefix[:-1]}".strip()
    if "fp4" in (config.get("expert_dtype"), scheme.get("expert_dtype")):
        rules.insert(0, Rule(Scheme(FORMATS["mxfp4"]), kinds=("expert",)))
    names = [name for key in _SKIP_KEYS for name in scheme.items(key, str)]
    expressions = [name for key in _EXPRESSION_KEYS for name in scheme.items(key, str)]
    if len(names) + len(expressions) > MAX_SKIPPED:
        raise InputError(f"{where} skips more than the limit of {MAX_SKIPPED:,} modules")
    skipped, schemes, spared = ModuleList(names, expressions), {}, {}
    for layer, part in decoder.placed_parts:
        matrices = (
            ()
            if part is decoder.head and decoder.tied and method == "bitsandbytes"
            else part.matrices
        )
        for matrix, module in ((m, each) for m in matrices for each in m.modules):
            place = layer, module, matrix.copies
            fitting = (
                r for r in rules if (r.named.count(*place) if r.named else matrix.kind in r.kinds)
            )
            if (rule := next(fitting, None)) and (left := skipped.count(*place)) < matrix.copies:
                schemes[layer, module], spared[layer, module] = rule.scheme, left
    kv_dtype = _kv_dtype(scheme)
    if not schemes and (rules or not kv_dtype):
        raise InputError(f"{where} leaves no matrix quantized")
    lists = [skipped, *(rule.named for rule in rules if rule.named)]
    remarks = [
        f"names {quoted(x.unfollowed[0])}, which is not followed" for x in lists if x.unfollowed
    ]
    if method == "bitsandbytes" and decoder.expert_count:
        remarks.append(f"does not apply to the experts: {BITSANDBYTES_EXPERTS}")
    remarks += [f"has {key}, which is not followed" for key in _UNFOLLOWED_KEYS if scheme.get(key)]
    return Quantization(
        schemes, kv_dtype, tuple(f"{where} {remark}." for remark in remarks), spared=spared
    )


def _kv_dtype(scheme: Section) -> DType | None:
    for key in ("kv_cache_quant_algo", "kv_cache_scheme"):
        if isinstance(scheme.get(key), dict):
            return _element(scheme.section(key))
        if (name := scheme.text(key).lower().removeprefix("nv")) not in ("", "none"):
            if name not in ("fp8", "int8", "fp4"):
                raise scheme.wrong(key, "FP8, INT8 or NVFP4")
            return DTYPES[name]
    return None


def _element(values: Section) -> DType:
    kind, bits = values.text("type") or "int", values.size("num_bits")
    if kind not in ("int", "float"):
        raise values.wrong("type", "int or float")
    if bits not in (4, 8):
        raise values.wrong("num_bits", "4 or 8")
    return DTYPES[f"{'int' if kind == 'int' else 'fp'}{bits}"]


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
    """AWQ and GPTQ both store zero points, even for symmetric weights."""
    scheme = replace(scheme, defaults={"bits": 4, "group_size": 128}, aliases=_OLDER_AWQ_KEYS)
    if scheme.get("bits") not in (4, 8):
        raise scheme.wrong("bits", "4 or 8")
    group = None if scheme.get("group_size") == -1 else scheme.size("group_size")
    return grouped(scheme.text("quant_method").lower(), f"int{scheme.size('bits')}", group)


def _awq_or_gptq(scheme: Section) -> list[Rule]:
    kinds = (*QUANTIZED_KINDS, *["head"] * scheme.flag("lm_head"))
    return [Rule(Scheme(_integers(scheme)), kinds=kinds)]


def _bitsandbytes(scheme: Section) -> list[Rule]:
    """A list of modules to skip takes the place of the default one, which has the head."""
    is_listed = scheme.get("llm_int8_skip_modules") is not None
    return [
        Rule(Scheme(_bitsandbytes_format(scheme)), kinds=(*LINEAR_KINDS, *["head"] * is_listed))
    ]


def _bitsandbytes_format(scheme: Section) -> WeightFormat:
    if scheme.flag("load_in_4bit") or scheme.flag("_load_in_4bit"):
        double = scheme.flag("bnb_4bit_use_double_quant")
        name = "nf4" if scheme.text("bnb_4bit_quant_type") == "nf4" else "bnb-fp4"
        return codebook(name + "-double" * double, double)
    if scheme.flag("load_in_8bit") or scheme.flag("_load_in_8bit"):
        return scaled("int8", "int8", (1, None), 32)
    raise scheme.wrong("load_in_4bit", "true, unless load_in_8bit is")


def _compressed_tensors(scheme: Section) -> list[Rule]:
    """A group that names its modules goes before one for every Linear."""
    groups, rules = scheme.section("config_groups"), []
    for group in map(groups.section, groups.values):
        if group.get("weights") is None:  # it narrows only activations, such as attention's
            continue
        inputs, targets = group.section("input_activations"), group.items("targets", str)
        is_narrow = inputs.values and inputs.get("num_bits") != 16
        found = Scheme(_group_format(group), _element(inputs) if is_narrow else None)
        rules.append(
            Rule(found, None if not targets or "Linear" in targets else ModuleList(targets))
        )
    return sorted(rules, key=lambda rule: rule.named is None)


def _group_format(group: Section) -> WeightFormat:
    weights = replace(group.section("weights"), defaults={"symmetric": True})
    element = _element(weights).name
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


def _modelopt(scheme: Section) -> list[Rule]:
    def algorithm(section: Section) -> Scheme:
        if (name := section.text("quant_algo").upper()) not in _MODELOPT:
            raise section.wrong("quant_algo", f"one of {', '.join(_MODELOPT)}")
        found, group = _MODELOPT[name], section.optional_size("group_size")
        if group and found.format == FORMATS["awq"]:
            return found._replace(format=grouped("awq", "int4", group))
        return found

    if (listed := scheme.section("quantized_layers")).values:
        modules = defaultdict(list)
        for name in listed.values:
            modules[algorithm(listed.section(name))].append(name)
        return [Rule(found, ModuleList(names)) for found, names in modules.items()]
    if scheme.text("quant_algo").upper() in ("", "MIXED_PRECISION"):
        return _compressed_tensors(scheme)
    return [Rule(algorithm(scheme))]


_READERS: dict[str, Callable[[Section], list[Rule]]] = {
    "fp8": lambda scheme: [Rule(Scheme(_fp8(scheme), _FP8))],
    "fbgemm_fp8": lambda _: [Rule(Scheme(FORMATS["fp8"], _FP8))],
    "mxfp8": lambda _: [Rule(_MODELOPT["MXFP8"])],
    "nvfp4": lambda _: [Rule(_MODELOPT["NVFP4"])],
    "mxfp4": lambda _: [Rule(Scheme(FORMATS["mxfp4"]), kinds=("expert",))],
    **dict.fromkeys(("awq", "gptq"), _awq_or_gptq),
    "bitsandbytes": _bitsandbytes,
    "compressed-tensors": _compressed_tensors,
    "modelopt": _modelopt,
}
