"""The custom ops of vLLM and SGLang whose arguments say what they touch.

Their attention and experts are not among them: those take a whole cache, or leave out the weights.
"""

import re

from perfcalc.workloads.ops.rows import RmsNorm, SwiGlu
from perfcalc.workloads.readers.aten.operands import Arguments, Counted, operands_in, streaming

_LIBRARIES = (
    "_C",
    "_C_cache_ops",
    "_rocm_C",
    "vllm",
    "sgl_kernel",
    "sglang",
    "aiter",
    "flashinfer",
)
_NORM = re.compile(r"(gemma_)?rms_?norm(2d_fwd)?")
_ADD_AND_NORM = re.compile(r"(gemma_)?(fused_)?add_rms_?norm|rmsnorm2d_fwd_with_add")
_GATED = re.compile(r"(silu|gelu|gelu_tanh|fatrelu|swigluoai)_and_mul|mul_and_silu")
_OUT_AND_IN = re.compile(
    r"gelu_(new|fast|quick)|\w+_scaled_(fp8|int8)_quant|sgl_per_\w+_quant_\w+|per_token_group_fp8_quant"
    r"|rms_norm_(static_fp8|dynamic_per_token)_quant|silu_and_mul_quant"
)
_ROPE = re.compile(r"rotary_embedding|apply_rope_pos_ids_cos_sin_cache")
_CACHING = re.compile(r"reshape_and_cache(_flash)?|store_cache")


def count(name: str, arguments: Arguments) -> Counted | None:
    library, _, op = name.partition("::")
    tensors = operands_in(arguments)
    x = max(tensors[:2], key=lambda each: each.bytes)
    if library not in _LIBRARIES:
        return None
    if _NORM.fullmatch(op):
        return RmsNorm(m=x.elements // x.shape[-1], n=x.shape[-1]), x.dtype
    if _ADD_AND_NORM.fullmatch(op):  # it reads the input and the residual, and writes both
        return streaming("add_rmsnorm", "vectorized", [x], 4 * x.bytes, x.elements)
    if _GATED.fullmatch(op):
        return SwiGlu(m=x.elements // x.shape[-1], n=x.shape[-1] // 2), x.dtype
    if _OUT_AND_IN.fullmatch(op):
        return streaming(op, "vectorized", [x], tensors[0].bytes + tensors[1].bytes, x.elements)
    if _ROPE.fullmatch(op):
        return _rope(op, arguments)
    if _CACHING.fullmatch(op):  # only the new tokens' slots of the two caches are written
        keys, values, cache = tensors[:3]
        elements = keys.elements + values.elements
        moved = keys.bytes + values.bytes + cache.dtype.bytes_of(elements)
        return streaming("store_cache", "shuffle", [keys], moved, elements)
    return None


def _rope(name: str, arguments: Arguments) -> Counted:
    """Queries and keys are read and written. The table says how much of each head is turned."""
    if name == "rotary_embedding":
        turned, head_dim, table = operands_in(arguments[1:3]), arguments[3], arguments[4]
    else:
        turned, head_dim, table = operands_in(arguments[:2]), arguments[0].shape[-1], arguments[4]
    elements = sum(x.elements for x in turned) * table.shape[-1] // head_dim
    return streaming("rope", "vectorized", turned, 2 * turned[0].dtype.bytes_of(elements), elements)
