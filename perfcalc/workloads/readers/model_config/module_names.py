"""Maps the module names that a checkpoint leaves unquantized to a decoder's matrices.

A name may be a glob or a regular expression. Only its words are read: a pattern from a file is
never run, as one can take for ever.
"""

import re
from collections.abc import Iterable

from perfcalc.errors import quoted
from perfcalc.workloads.llm.decoder import Decoder, Matrix

_FEED_FORWARD = ("mlp", "expert", "shared")
_PARTS = {  # the narrowest first
    "shared_experts": ("shared",),
    "shared_expert": ("shared",),
    "experts": ("expert",),
    **dict.fromkeys(("mlp", "block_sparse_moe"), _FEED_FORWARD),
    **dict.fromkeys(("self_attn", "attn"), ("attention",)),
}
_UP = ("up", "gate and up", "expert gate and up", "shared gate and up")
_DOWN = ("down", "expert down", "shared down")
_LEAVES = {
    **dict.fromkeys(("q_proj", "k_proj", "v_proj", "qkv_proj", "c_attn"), ("qkv", "q")),
    **dict.fromkeys(("gate_proj", "up_proj", "gate_up_proj", "w1", "w3", "c_fc"), _UP),
    **dict.fromkeys(("down_proj", "w2"), _DOWN),
    "q_a_proj": ("q down",),
    "q_b_proj": ("q up",),
    "kv_a_proj_with_mqa": ("kv down",),
    "kv_b_proj": ("kv up",),
    "o_proj": ("attention out",),
    "c_proj": ("attention out", "down"),
}
_NEVER_QUANTIZED = re.compile(
    r"vis[iu]|audio|multi_modal|projector|mtp|norm|ln_|embed|lm_head|router|gate\b|\bw[tp]e\b"
)
_LAYER = re.compile(r"\b(?:layers|h)\\?\.([0-9]{1,9})(?![0-9])")
_SOME_LAYERS = re.compile(r"\b(?:layers|h)\\?\.[(\[](?!0-9\][+*]|\\d[+*])")


def select_matrices(
    decoder: Decoder, parts: Iterable[str], skipped: list[str]
) -> tuple[frozenset[str], list[str]]:
    """The matrices of `parts` that are quantized, and remarks on names followed only roughly.

    A matrix has one format in all its layers: the one that it has in most.
    """
    matrices = [matrix for matrix in decoder.matrices if matrix.part in parts]
    everywhere: set[str] = set()
    in_layers: dict[str, set[int]] = {matrix.name: set() for matrix in matrices}
    unclear = []
    for pattern in skipped:
        if _NEVER_QUANTIZED.search(pattern):
            continue
        layer = _LAYER.search(pattern)
        names = _named_by(pattern, matrices, is_in_a_layer=bool(layer))
        if names is None or _SOME_LAYERS.search(pattern):
            unclear.append(pattern)
        elif not layer:
            everywhere.update(names)
        elif int(layer[1]) < decoder.layers:
            for name in names:
                in_layers[name].add(int(layer[1]))

    quantized, mixed = set(), []
    for matrix in matrices:
        kept = matrix.layers if matrix.name in everywhere else len(in_layers[matrix.name])
        if 2 * kept < matrix.layers:
            quantized.add(matrix.name)
        if 0 < kept < matrix.layers:
            mixed.append(matrix.name)
    remarks = []
    if mixed:
        remarks.append(f"skips some layers of {', '.join(mixed)}; all count as most layers do")
    if unclear:
        remarks.append(f"skips {quoted(unclear[0])}, which is not understood and has no effect")
    return frozenset(quantized), remarks


def _named_by(pattern: str, matrices: list[Matrix], is_in_a_layer: bool) -> list[str] | None:
    words = re.findall(r"[a-z_][a-z0-9_]*", pattern)
    parts = next((parts for word, parts in _PARTS.items() if word in words), None)
    leaves = {name for word in words for name in _LEAVES.get(word, ())}
    ends_well = bool(words) and (
        words[-1] in _PARTS or (is_in_a_layer and words[-1] in ("layers", "h"))
    )
    if not leaves and not ends_well:
        return None
    return [
        matrix.name
        for matrix in matrices
        if (not parts or matrix.part in parts) and (not leaves or matrix.name in leaves)
    ]
