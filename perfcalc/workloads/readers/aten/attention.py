"""Counts PyTorch's fused attention, unless it has a mask that the arguments do not spell out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.readers.aten.operands import Arguments, Counted, Operand, argument, rule

_LAST_QUERY_SEES_ALL = 2
"""This is a mask's code in the memory-efficient kernel, whose code 1 lines up the first query."""


class _Places(NamedTuple):
    """Each field is the position of that setting among an op's arguments."""

    mask: int | None
    dropout: int
    causal: int
    offsets: int | None = None
    """The starts of packed queries come here, then those of the keys, then the longest lengths."""
    window: int | None = None
    used_keys: int | None = None


_OPS = {
    "cudnn_attention_forward": _Places(3, 9, 10, 4),
    "cudnn_attention_backward": _Places(8, 13, 14, 9),
    "flash_attention_forward": _Places(None, 7, 8, 3, 11, 13),
    "flash_attention_backward": _Places(None, 10, 11, 6, 15),
    "efficient_attention_forward": _Places(3, 8, 9, 4, 13, 12),
    "efficient_attention_backward": _Places(4, 11, 14, 6, 18),
    "scaled_dot_product_cudnn_attention": _Places(3, 5, 6),
    "scaled_dot_product_cudnn_attention_backward": _Places(8, 13, 14),
    "scaled_dot_product_flash_attention": _Places(None, 3, 4),
    "scaled_dot_product_flash_attention_backward": _Places(None, 10, 11),
    "scaled_dot_product_efficient_attention": _Places(3, 5, 6),
    "scaled_dot_product_efficient_attention_backward": _Places(4, 9, 11),
}


@dataclass(frozen=True, kw_only=True)
class UnequalHeads(Attention):
    """`head_dim` is the mean of the keys' and the values', which counts the bytes right."""

    key_dim: int
    value_dim: int

    @property
    def forward_flops(self) -> int:
        return 2 * (self.key_dim + self.value_dim) * self.scores

    @property
    def backward_flops(self) -> int:
        return 2 * (3 * self.key_dim + 2 * self.value_dim) * self.scores


@rule(" ".join(_OPS))
def _attention(name: str, arguments: Arguments) -> Counted | None:
    is_backward, places = name.endswith("backward"), _OPS[name]
    library = name.removeprefix("scaled_dot_product_").partition("_")[0]
    q, k, v = arguments[is_backward : is_backward + 3]
    mask, dropout, causal, offsets, reach, used_keys = (argument(arguments, i) for i in places)
    heads = -2 if name.startswith(("flash", "efficient")) or len(q.shape) == 3 else 1
    if causal is None or isinstance(used_keys, Operand):
        return None
    if isinstance(offsets, Operand) and offsets.elements and places.offsets:
        # Their lengths are data. They are known only if every sequence is as long as the longest.
        batch, (q_len, kv_len) = offsets.elements - 1, arguments[places.offsets + 2 :][:2]
        if (q.shape[-3], k.shape[-3]) != (batch * q_len, batch * kv_len):
            return None
    else:
        batch, q_len, kv_len = q.shape[-4], *(x.shape[1 if heads == -2 else 2] for x in (q, k))
    window = reach or 0
    if library == "flash" and places.window:
        left, right = (argument(arguments, places.window + side, -1) for side in (0, 1))
        causal, window = causal or right == 0, left + 1 if 0 <= left < kv_len - 1 else 0
        if not causal and (window or 0 < right < kv_len - 1):
            return None
    is_top_left = causal and causal != _LAST_QUERY_SEES_ALL and not name.startswith("flash")
    sizes = {"batch": batch, "heads": q.shape[heads], "kv_heads": k.shape[heads]}
    sizes |= {"q_len": min(q_len, kv_len) if causal else q_len, "window": window}
    sizes |= {"kv_len": min(q_len, kv_len) if is_top_left else kv_len}
    sizes |= {"head_dim": (q.shape[-1] + v.shape[-1]) // 2}
    if q.shape[-1] != v.shape[-1]:
        sizes |= {"key_dim": q.shape[-1], "value_dim": v.shape[-1]}
    op = (UnequalHeads if "key_dim" in sizes else Attention)(
        **sizes,
        causal=bool(causal),
        backward=is_backward,
        library=library,
        has_mask=isinstance(mask, Operand),
        has_dropout=bool(dropout),
    )
    if is_top_left and q_len > kv_len:  # the queries past the last key see every key
        flops = op.flops + replace(op, q_len=q_len - kv_len, causal=False, window=0).flops
        moved = replace(op, q_len=q_len, causal=False, window=0).bytes_moved(q.dtype)
        return Custom(called="attention", flops=flops, bytes=moved), q.dtype
    return op, q.dtype
