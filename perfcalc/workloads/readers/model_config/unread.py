"""Finds the keys of a config that nothing read, but that look as if they were meant to count.

A misspelt key would otherwise give way to a default in silence.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from perfcalc.errors import quoted
from perfcalc.workloads.readers.model_config.sections import Section

_MOST_KEYS_CHECKED, _MOST_NAMED, _LONGEST_KEY = 200, 8, 40
_ABOUT_SIZE = re.compile(
    r"head|layer|expert|dim|hidden|size|window|vocab|tie|rank|bias|emb|d_model|d_ff|ffn|mlp|moe|kv"
    r"|quant|dtype|precision|seq_?len|position"
)
_NO_COST = re.compile(
    r"^_|eps|drop|token_id|rope|rotary|init|loss|scal|cap|^output_|^original_|^problem"
    r"|^(ep_size|layer_types|hidden_act|experts_per_token|qk_head_dim|sliding_window_size)$"
    r"|^(chunk_size|mamba_hidden_act|time_step_rank|attention_head_dim|num_hash_layers)$"
    r"|^(moe_router_dtype|use_routing_bias|mtp_transformer_layers|add_\w+_sink_bias)$"
)
"""These keys cost nothing, or stand in real configs beside the key that does count."""


def unread_keys(config: Section) -> Iterator[str]:
    known = config.asked | config.defaults.keys()
    absent = [key for key in sorted(known) if key not in config.values]
    strangers = [key for key in config.values if key not in known and len(key) < _LONGEST_KEY]
    named = []
    for key in strangers[:_MOST_KEYS_CHECKED]:
        plain = key.lower().replace("kv_", "key_value_")
        is_set = config.values[key] not in (None, False, [], {}, "")
        counts = is_set and _ABOUT_SIZE.search(plain) and not _NO_COST.search(plain)
        if counts or (key[:1] != "_" and get_close_matches(plain, absent, 1, 0.88)):
            near = get_close_matches(plain, absent, 1, 0.7)
            named.append(quoted(key) + (f" (did you mean {near[0]}?)" if near else ""))
    if named:
        more = f" and {len(named) - _MOST_NAMED} more" * (len(named) > _MOST_NAMED)
        yield f"keys not used: {', '.join(named[:_MOST_NAMED])}{more}"
