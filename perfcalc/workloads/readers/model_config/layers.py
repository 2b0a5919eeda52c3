"""Works out which parts each layer of a config has."""

from dataclasses import replace
from functools import cache
from typing import Any

from perfcalc.errors import quoted
from perfcalc.workloads.llm.decoder import DecoderLayer
from perfcalc.workloads.llm.parts.base import Part
from perfcalc.workloads.readers.model_config.families import Family
from perfcalc.workloads.readers.model_config.parts.attention import AttentionBuilder
from perfcalc.workloads.readers.model_config.parts.base import PartBuilder
from perfcalc.workloads.readers.model_config.parts.extras import ExtrasBuilder
from perfcalc.workloads.readers.model_config.parts.feed_forward import FeedForwardBuilder
from perfcalc.workloads.readers.model_config.parts.recurrent import RecurrentBuilder
from perfcalc.workloads.readers.model_config.sections import Section

MAX_LAYERS = 10_000

_SLIDING, _FULL, _LINEAR = "sliding_attention", "full_attention", "linear_attention"
_OLDER_KINDS = {"mamba": _LINEAR, "attention": _FULL}
_WINDOW_KEYS = {_SLIDING: "sliding_window", "chunked_attention": "attention_chunk_size"}


def read_layers(config: Section, family: Family) -> tuple[DecoderLayer, ...]:
    kinds, own = _kinds(config, family), PartBuilder(config, family)
    count = len(kinds)
    is_sparse = [False] * count if family.one_part else _sparse_layers(own, count)
    has_indexer, first_sharing = (
        _indexed_layers(own, count),
        count - own.own_size("num_kv_shared_layers"),
    )

    @cache
    def layer(kind: str, is_sparse: bool, has_indexer: bool, has_own_cache: bool) -> DecoderLayer:
        builder = ExtrasBuilder(_for_kind(config, family, kind, kinds.index(kind)), family)
        if kind in ("mlp", "moe"):
            return DecoderLayer(tuple(_feed_forward(builder, kind == "moe", False)), 1, 1)
        parts = [_mixer(builder, kind, has_indexer, has_own_cache)]
        if family.one_part:
            return DecoderLayer(tuple(parts), 1, 1)
        parts += _feed_forward(builder, is_sparse, not has_own_cache)
        if size := builder.own_size("hidden_size_per_layer_input"):
            parts.append(builder.layer_input(size))
        if builder.own_size("hc_mult"):
            parts += [builder.hyper_connections()] * 2
        return DecoderLayer(
            tuple(parts), family.norms_per_layer + family.norms_with_experts * is_sparse
        )

    return tuple(
        layer(kind, is_sparse[index], has_indexer[index], index < max(1, first_sharing))
        for index, kind in enumerate(kinds)
    )


def _mixer(builder: PartBuilder, kind: str, has_indexer: bool, has_own_cache: bool) -> Part:
    family, config = builder.family, builder.config
    attention, recurrent = AttentionBuilder(config, family), RecurrentBuilder(config, family)
    if kind == _LINEAR:
        return recurrent.mamba2() if family.recurrent == "mamba2" else recurrent.delta()
    if family.attention != "heads":
        is_latent = family.attention == "latent"
        return attention.latent(has_indexer) if is_latent else attention.compressed(kind)
    is_off = "use_sliding_window" in family.defaults and not config.flag("use_sliding_window")
    window = (
        config.optional_size(_WINDOW_KEYS[kind]) if kind in _WINDOW_KEYS and not is_off else None
    )
    return attention.heads(kind, window, has_own_cache)


def _feed_forward(builder: PartBuilder, is_sparse: bool, shares_a_cache: bool) -> list[Part]:
    config, family = builder.config, builder.family
    builder = FeedForwardBuilder(config, family)
    experts = builder.experts() if is_sparse else []
    if experts and not family.mlp_beside_experts:
        config.spelling(family.mlp)  # so that it counts as known
        return experts
    is_implied = not family.gated and config.get(family.mlp) is None
    inner = 4 * builder.hidden if is_implied else config.size(family.mlp)
    is_doubled = builder.own_flag("use_double_wide_mlp") and shares_a_cache
    return [builder.mlp(inner * (1 + is_doubled)), *experts]


def _for_kind(config: Section, family: Family, kind: str, first: int) -> Section:
    """Adds the sizes that layers of this kind have to themselves."""
    own: dict[str, Any] = {}
    for key, theirs in family.own_keys.get(kind, {}).items():
        name, _, only_if = theirs.partition(" if ")
        if config.get(name) is not None and (not only_if or config.flag(only_if)):
            own[key] = config.size(name)
    if (factor := family.more_kv_heads.get(kind)) and "num_key_value_heads" not in own:
        own["num_key_value_heads"] = factor * config.size("num_key_value_heads")
    if family.own_keys and config.get("per_layer_config") is not None:
        listed = config.section("per_layer_config")
        place = next((k for k in listed.values if k.lstrip("0") == str(first).lstrip("0")), None)
        own = dict(listed.section(place).values) if place else {}
    return replace(config, values={**config.values, **own})


def _kinds(config: Section, family: Family) -> list[str]:
    """The layers' kinds come from `layer_types`, or the family's own list, or its rule."""
    rule = family.layers
    allowed = dict.fromkeys([*rule.get("cycle", [_FULL]), *rule.get("codes", {}).values(), _FULL])
    count = config.size("num_hidden_layers", most=MAX_LAYERS)
    if rule and config.get("layer_types") is not None:
        key, kinds = (
            "layer_types",
            [_OLDER_KINDS.get(k, k) for k in config.items("layer_types", str)],
        )
    elif (key := rule.get("list", "")) and (codes := config.get(key)):
        codes = codes if isinstance(codes, str) else config.items(key, int)
        kinds = [rule["codes"].get(code, str(code)) for code in codes]
    else:
        return _ended(_by_rule(config, rule, count), rule)
    # DeepSeek V4 lists its extra prediction layer too, and Nemotron-H goes by the list alone.
    count = len(kinds) if family.one_part else count
    if not 0 < count <= min(len(kinds), MAX_LAYERS) or (
        len(kinds) > count and key == "layer_types"
    ):
        raise config.error(
            key, f"lists {len(kinds)} layers, but there are {min(count, MAX_LAYERS)}"
        )
    if unknown := [kind for kind in kinds if kind not in allowed]:
        raise config.error(key, f"holds {quoted(unknown[0])}; use {' or '.join(allowed)}")
    return _ended(kinds[:count], rule)


def _ended(kinds: list[str], rule: dict[str, Any]) -> list[str]:
    return [*kinds[:-1], rule.get("last", kinds[-1])]


def _by_rule(config: Section, rule: dict[str, Any], count: int) -> list[str]:
    cycle, start = rule.get("cycle", [_FULL]), rule.get("start", [])
    if key := rule.get("full_until"):
        start = [_FULL] * min(count, config.size(key, least=0))
    if every := rule.get("full_every"):
        period = config.size(every) if isinstance(every, str) else every
        cycle = cycle * min(count, period - 1) + [_FULL]
    count = len(cycle) if rule.get("once") else count
    return [start[i] if i < len(start) else cycle[i % len(cycle)] for i in range(count)]


def _per_layer(config: Section, key: str, kind: type[str] | type[int], count: int) -> list[Any]:
    if len(values := config.items(key, kind)) < count:
        raise config.error(key, f"lists {len(values)} layers, but there are {count}")
    return values[:count]


def _sparse_layers(builder: PartBuilder, count: int) -> list[bool]:
    """Finds the layers whose feed-forward is experts."""
    config, defaults = builder.config, builder.config.defaults
    if not builder.family.experts or (
        "enable_moe_block" in defaults and not config.flag("enable_moe_block")
    ):
        return [False] * count
    first, freq = builder.own_size("first_k_dense_replace"), config.get("moe_layer_freq")
    if "mlp_layer_types" in defaults and config.get("mlp_layer_types") is not None:
        return [kind != "dense" for kind in _per_layer(config, "mlp_layer_types", str, count)]
    if "moe_layer_freq" in defaults and isinstance(freq, list):
        return list(map(bool, _per_layer(config, "moe_layer_freq", int, count)))
    if builder.own_size("moe_layer_freq") > 1:
        raise config.wrong("moe_layer_freq", "1, as libraries disagree on what others mean")
    listed = {
        k: set(config.items(k, int)) for k in ("mlp_only_layers", "moe_layers") if k in defaults
    }
    for key, layers in listed.items():
        if not all(0 <= index < count for index in layers):
            raise config.wrong(key, f"a list of layers from 0 to {count - 1}")
    if "moe_layers" in listed and config.get("moe_layers") is not None:
        return [index in listed["moe_layers"] for index in range(count)]
    step = config.size("decoder_sparse_step") if "decoder_sparse_step" in defaults else 1
    dense = listed.get("mlp_only_layers", ())
    return [i >= first and (i + 1) % step == 0 and i not in dense for i in range(count)]


def _indexed_layers(builder: PartBuilder, count: int) -> list[bool]:
    """Finds the layers that choose entries themselves. The others reuse an earlier choice."""
    config = builder.config
    if "index_topk_freq" not in config.defaults:
        return [True] * count
    period, offset = (
        max(1, builder.own_size("index_topk_freq")),
        builder.own_size("index_skip_topk_offset"),
    )
    for key in ("indexer_types", "index_topk_pattern"):
        if isinstance(pattern := config.get(key), str) and len(pattern) == count:
            return [letter == "F" for letter in pattern]
        if pattern is not None:
            return [kind == "full" for kind in _per_layer(config, key, str, count)]
    return [max(index - offset + 1, 0) % period == 0 for index in range(count)]
