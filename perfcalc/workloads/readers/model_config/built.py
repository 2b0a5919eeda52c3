"""For a family with no entry, transformers builds the model with no weights, and we read it.

Parameters are exact. Caches and states follow from the shapes of each layer's modules, and a module
that is of no known kind counts as its matrices alone.
"""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from perfcalc.errors import InputError, quoted
from perfcalc.workloads.llm.decoder import Decoder, DecoderLayer
from perfcalc.workloads.llm.parts.attention import Heads, Indexer
from perfcalc.workloads.llm.parts.base import Matrix, Module, Part
from perfcalc.workloads.llm.parts.feed_forward import Experts, Mlp
from perfcalc.workloads.llm.parts.recurrent import Recurrent
from perfcalc.workloads.readers.model_config.families import families
from perfcalc.workloads.readers.model_config.layers import MAX_LAYERS
from perfcalc.workloads.readers.model_config.sections import Section

_KEYS, _VALUES = ("k_proj", "key", "wk"), ("v_proj", "value", "wv")
_QKV = ("qkv_proj", "query_key_value", "c_attn", "Wqkv", "W_pack", "qkv")
_CLOSING = (
    *("o_proj", "out_proj", "dense", "c_proj", "wo", "down_proj", "w2", "fc2", "fc_out"),
    *("dense_4h_to_h", "output_linear"),
)
_RUNS_CODE = ("auto_map", "quantization_config", "_attn_implementation", "attn_implementation")
_MOST_UNREAD = 0.1
_CHOSEN = ("num_experts_per_tok", "top_k_experts", "moe_topk", "moe_top_k", "moe_k", "top_k")


def built_by_transformers(config: Section, unknown: str) -> Decoder:
    if not (find_spec("transformers") and find_spec("torch")):
        raise InputError(
            f"{unknown}; with `pip install transformers torch`, any family that it has is read. "
            f"Known without it are {', '.join(families())}"
        )
    torch, transformers = import_module("torch"), import_module("transformers")
    values, version = _plain_values(config.values), f"transformers {transformers.__version__}"
    if (name := str(values.pop("model_type", ""))) not in transformers.CONFIG_MAPPING:
        around = f", in a {quoted(name)}" * bool(name and quoted(name) not in unknown)
        raise InputError(f"{unknown}{around}, which {version} lacks too; its own code is never run")
    transformers.logging.set_verbosity_error()
    stage = f"which {version} could not build"
    try:
        with warnings.catch_warnings(action="ignore"), torch.device("meta"):
            whole = transformers.CONFIG_MAPPING[name](**values)
            model, body = _built(transformers, whole, text := whole.get_text_config())
            stage = f"whose layers {version} built, but perfcalc could not read"
            decoder = _decoder(model, body, text, transformers.DynamicCache(config=text).layers)
    except Exception as error:  # each family fails in its own way
        cause = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
        raise InputError(f"{unknown}, {stage} ({cause})") from None
    if not (decoder.caches or decoder.state_elements):
        raise InputError(f"{unknown}; {version} built it, but its cache was not recognized")
    remark = (
        f"{text.model_type} has no entry in perfcalc, so {version} built it with no weights, and "
        "its parts and cache were read from the modules"
    )
    unread = decoder.outer.vectors / decoder.parameters
    doubt = f"{unread:.0%} of its parameters are in no known part, and its times leave them out"
    return replace(decoder, remarks=(remark, *[doubt] * (unread > _MOST_UNREAD)))


def _plain_values(values: Mapping[str, Any]) -> Any:
    """Drops the keys that can make transformers fetch or run other code."""
    if set(values) == {"__float__"}:  # how it saves an infinity
        return float(values["__float__"])

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(plain, value))
        return _plain_values(value) if isinstance(value, dict) else value

    return {key: plain(value) for key, value in values.items() if key not in _RUNS_CODE}


def _built(transformers: Any, whole: Any, text: Any) -> tuple[Any, Any]:
    """Builds a model with a head, and finds its decoder layers, with no tower for images."""
    if text.is_encoder_decoder:
        raise ValueError("it has an encoder, and only decoders are modelled")
    if not 0 < text.num_hidden_layers <= MAX_LAYERS:
        raise ValueError(f"only decoders of up to {MAX_LAYERS:,} layers are modelled")
    safely = {"trust_remote_code": False, "attn_implementation": "eager"}
    if type(text) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        model = transformers.AutoModelForCausalLM.from_config(text, **safely)
        return model, model
    model = transformers.AutoModelForImageTextToText.from_config(whole, **safely)
    return model, model.get_decoder()


def _count(module: Any) -> int:
    return sum(weight.numel() for weight in module.parameters())


def _decoder(model: Any, body: Any, config: Any, caches: list[Any]) -> Decoder:
    stack = max(
        (each for each in body.modules() if type(each).__name__ == "ModuleList"), key=_count
    )
    table, head = model.get_input_embeddings().weight, model.get_output_embeddings()
    vocabulary, hidden = table.shape
    layers, kinds = [], list(getattr(config, "layer_types", None) or ())
    for index, block in enumerate(stack):
        cache: Any = caches[index] if index < len(caches) else None
        window = cache.sliding_window if getattr(cache, "is_sliding", False) else None
        parts = tuple(_parts("", block, config, window, hidden))
        if kinds[index : index + 1] == ["linear_attention"]:
            parts = tuple(map(_as_linear_attention, parts))
        norms = sum("norm" in type(each).__name__.lower() for each in block.children())
        layers.append(DecoderLayer(parts, norms, min(2, len(parts))))
    decoder = Decoder(
        name="",
        family=config.model_type,
        layers=tuple(layers),
        hidden=hidden,
        vocabulary=vocabulary,
        max_context=_first(config, ("max_position_embeddings",)),
        tied=head is None or head.weight is table,
    )
    # Whatever is left over: gains, biases, tables, and weights that layers share.
    weights = {id(x): x.numel() for each in (body, head) if each for x in each.parameters()}
    return replace(decoder, outer=Part(vectors=sum(weights.values()) - decoder.parameters))


def _as_linear_attention(part: Part) -> Part:
    """With the usual projections, each head keeps a matrix of its key's size by its value's."""
    if not isinstance(part, Heads):
        return part
    return Recurrent(
        matrices=part.matrices,
        heads=part.heads,
        channels=0,
        taps=0,
        width=part.heads * part.v_dim,
        state_size=part.head_dim,
    )


def _first(owner: Any, names: tuple[str, ...]) -> int | None:
    found = (getattr(owner, name, None) for name in names)
    values = (max(value) if isinstance(value, list) and value else value for value in found)
    return next((value for value in values if type(value) is int and value > 0), None)


def _matrices(path: str, module: Any, kind: str) -> Iterator[Matrix]:
    for name, weight in module.named_parameters():
        owner = module.get_submodule(name.rpartition(".")[0])
        if (
            weight.ndim == 2
            and hasattr(owner, "weight")
            and "Embedding" not in type(owner).__name__
        ):
            n, k = weight.shape[:: -1 if type(owner).__name__ == "Conv1D" else 1]
            whole = f"{path}.{name}".removesuffix(".weight").strip(".")
            leaf = whole.rpartition(".")[2]
            yield Matrix(leaf, (Module((whole,), n),), k, kind, "k" if leaf in _CLOSING else "n")


def _parts(path: str, module: Any, config: Any, window: int | None, hidden: int) -> Iterator[Part]:
    children = dict(module.named_children())
    stacked = [x for x in module.parameters(recurse=False) if x.ndim == 3]
    convolution = next((x for x in children.values() if type(x).__name__ == "Conv1d"), None)
    is_whole = stacked or "0" in children or not any(_matrices(path, module, ""))
    if path.endswith("experts") and "shared" not in path and is_whole:
        yield _experts(path, module, stacked, config, hidden)
    elif convolution is not None:
        yield _recurrent(path, module, convolution, config)
    elif "cross_attn" not in path and children.keys() & {*_KEYS, *_QKV, "kv_a_proj_with_mqa"}:
        yield _heads(path, module, config, window)
    elif path and any(hasattr(x, "weight") and name in _CLOSING for name, x in children.items()):
        matrices = tuple(_matrices(path, module, "shared" if "shared" in path else "mlp"))
        inner = max(m.k for m in matrices if m.split == "k")
        is_gated = sum(m.n for m in matrices if m.split == "n") >= 2 * inner
        yield Mlp(matrices=matrices, inner=inner, gated=is_gated)
    elif children and not hasattr(module, "weight"):
        for name, child in children.items():
            yield from _parts(f"{path}.{name}".strip("."), child, config, window, hidden)
    elif matrices := tuple(
        _matrices(path, module, "router" if "gate" in path or "rout" in path else "mlp")
    ):
        yield Part(matrices=matrices)


def _heads(path: str, module: Any, config: Any, window: int | None) -> Heads:
    matrices = tuple(_matrices(path, module, "attention"))
    n = {matrix.name: matrix.n for matrix in reversed(matrices)}
    heads = _first(module, ("num_heads", "num_attention_heads")) or config.num_attention_heads
    output = next((m.k for m in matrices if m.split == "k"), config.hidden_size)
    head_dim = _first(module, ("qk_head_dim", "head_dim", "head_size")) or max(1, output // heads)
    found = Heads(
        matrices=matrices,
        heads=heads,
        kv_heads=heads,
        head_dim=head_dim,
        v_dim=max(1, output // heads),
        window=window,
    )
    if width := n.get("kv_a_proj_with_mqa"):
        indexer = Indexer(config.index_n_heads, config.index_head_dim) if "wk" in n else None
        top_k = _first(config, ("index_topk",))
        return replace(
            found,
            latent_width=width,
            latent_v_dim=_first(module, ("kv_lora_rank",)) or config.kv_lora_rank,
            indexer=indexer,
            top_k=top_k,
        )
    keys, values, fused = (
        next((n[x] for x in names if x in n), 0) for names in (_KEYS, _VALUES, _QKV)
    )
    keys = keys or (fused - heads * head_dim) // 2
    kv_heads = max(1, keys // head_dim)
    shared = (
        m._replace(modules=(m.modules[0]._replace(kv_heads=kv_heads),))
        if m.name in _KEYS + _VALUES
        else m
        for m in matrices
    )
    return replace(
        found, matrices=tuple(shared), kv_heads=kv_heads, v_dim=(values or keys) // kv_heads
    )


def _recurrent(path: str, module: Any, convolution: Any, config: Any) -> Recurrent:
    matrices = tuple(_matrices(path, module, "attention"))
    convolutions = [x for x in module.children() if type(x) is type(convolution)]
    has_state = any(name.endswith("A_log") for name, _ in module.named_parameters())
    sizes = ("ssm_state_size", "state_size", "head_k_dim", "head_dim")
    return Recurrent(
        matrices=matrices,
        heads=_first(module, ("num_k_heads", "num_heads")) or convolution.out_channels,
        channels=sum(x.out_channels for x in convolutions),
        taps=convolution.kernel_size[0],
        width=next((m.k for m in matrices if m.split == "k"), config.hidden_size),
        state_size=(has_state and _first(module, sizes)) or 0,
    )


def _experts(path: str, module: Any, stacked: list[Any], config: Any, hidden: int) -> Experts:
    settings = getattr(config, "ffn_config", config)
    if stacked or next(module.named_children())[0] == "0":
        weights = stacked or [x for x in module[0].parameters() if x.ndim == 2]
        count = len(stacked[0]) if stacked else len(module)
        widths = sorted(x.shape[-2:].numel() // hidden for x in weights)
    else:  # each matrix has all the experts' rows, one under another
        count = module.num_experts
        widths = sorted(x.numel() // (count * hidden) for x in module.parameters())
    inner, ups = widths[0], sum(widths[1:])
    if not (chosen := _first(settings, _CHOSEN)):
        raise ValueError("it does not say how many experts a token chooses")
    up = Matrix("expert up", (Module((f"{path}.up_proj",), ups),), hidden, "expert", "n", count)
    down = Matrix(
        "expert down", (Module((f"{path}.down_proj",), hidden),), inner, "expert", "k", count
    )
    return Experts(
        matrices=(up, down),
        count=count,
        chosen=min(chosen, count),
        width=hidden,
        inner=inner,
        gated=ups > inner,
    )
