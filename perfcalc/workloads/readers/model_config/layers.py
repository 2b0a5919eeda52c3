"""Which layers of a config slide a window, and which hold experts."""

from perfcalc.errors import quoted
from perfcalc.workloads.llm.decoder import Experts
from perfcalc.workloads.readers.model_config.families import Family
from perfcalc.workloads.readers.model_config.sections import Section

MAX_LAYERS = 10_000

_SLIDING, _FULL = "sliding_attention", "full_attention"


def read_window(config: Section, family: Family, layers: int) -> tuple[int | None, int]:
    """The window, and the number of layers that have it."""
    is_off = "use_sliding_window" in family.defaults and not config.flag("use_sliding_window")
    if not family.windows or is_off or not (window := config.optional_size("sliding_window")):
        return None, 0
    if config.get("layer_types") is not None:
        windowed = _listed_as_sliding(config, layers)
    elif family.windows == "late":
        windowed = max(0, layers - config.size("max_window_layers", least=0))
    elif family.windows == "pattern":
        windowed = layers - layers // _own_size(config, "sliding_window_pattern", otherwise=2)
    else:
        windowed = layers
    return (window, windowed) if windowed else (None, 0)


def _listed_as_sliding(config: Section, layers: int) -> int:
    kinds = config.items("layer_types", str)
    if len(kinds) != layers:
        raise config.error("layer_types", f"lists {len(kinds)} layers, but there are {layers}")
    if unknown := [kind for kind in kinds if kind not in (_SLIDING, _FULL)]:
        raise config.error("layer_types", f"holds {quoted(unknown[0])}; use {_SLIDING} or {_FULL}")
    return kinds.count(_SLIDING)


def read_experts(config: Section, family: Family, layers: int) -> Experts | None:
    if not family.experts:
        return None
    first = _own_size(config, "first_k_dense_replace", otherwise=0, least=0)
    step = _own_size(config, "decoder_sparse_step", otherwise=1)
    dense = set(
        config.items("mlp_only_layers", int) if "mlp_only_layers" in config.defaults else ()
    )
    if not all(0 <= index < layers for index in dense):
        raise config.wrong("mlp_only_layers", f"a list of layers from 0 to {layers - 1}")
    if _own_size(config, "moe_layer_freq", otherwise=1) != 1:
        raise config.wrong("moe_layer_freq", "1, as libraries disagree on what others mean")
    sparse = sum((i + 1) % step == 0 and i not in dense for i in range(first, layers))
    if not sparse:
        return None
    count, chosen = config.size("num_experts"), config.size("num_experts_per_tok")
    if chosen > count:
        raise config.wrong("num_experts_per_tok", f"at most the {count} experts that there are")
    inner = config.size(family.experts)
    has_shared = "n_shared_experts" in config.defaults
    shared = config.optional_size("n_shared_experts", least=0) if has_shared else None
    return Experts(count, chosen, inner, (shared or 0) * inner, sparse)


def _own_size(config: Section, key: str, otherwise: int, least: int = 1) -> int:
    """A key that only some families have. The others ignore it, as their code does."""
    return config.size(key, least) if key in config.defaults else otherwise
