"""Each of these functions checks its arguments, and runs our kernel or else torch's."""

# torch.library ops have no types.
# mypy: warn-return-any=False, allow-untyped-decorators

import warnings

import torch
from torch.nn import functional

from perfcalc.kernels import attention as _attention
from perfcalc.kernels import cross_entropy as _cross_entropy
from perfcalc.kernels import linear_cross_entropy as _head
from perfcalc.kernels import matmul_swiglu as _matmul_swiglu
from perfcalc.kernels.attention import dense, served
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.norms import EPSILON, norm_op
from perfcalc.kernels.conv2d import conv2d_op
from perfcalc.kernels.gelu import gelu_op
from perfcalc.kernels.matmul import matmul_op
from perfcalc.kernels.quantized_linear import int4_op, packing
from perfcalc.kernels.quantized_linear.packing import Int4Weights
from perfcalc.kernels.softmax import softmax_op
from perfcalc.kernels.swiglu import swiglu_op

_HALVES = (torch.bfloat16, torch.float16)
_FLOATS = (*_HALVES, torch.float32)
_FEWEST_GATED_ROWS = 512
_FP8 = torch.float8_e4m3fn
_said: set[tuple[str, str]] = set()


class FallbackWarning(UserWarning):
    """A function of `perfcalc.ops` ran torch's kernels, and not ours."""


@torch.compiler.assume_constant_result
def _runs_ours(name: str, device: torch.device, needs_hopper: bool, reason: str | None) -> bool:
    try:
        toolchain.need_triton(device)
    except toolchain.CannotRunError as error:
        reason = str(error)
    if not reason and needs_hopper and not toolchain.gpu_of(device).is_hopper:
        reason = "ours is ahead only on Hopper"
    if reason and (name, reason) not in _said:
        _said.add((name, reason))
        warnings.warn(f"perfcalc.ops.{name} uses torch: {reason}", FallbackWarning, stacklevel=3)
    return not reason


def _unfit(dtypes: tuple[torch.dtype, ...], *tensors: torch.Tensor) -> str | None:
    if any(x.dtype not in dtypes or x.dtype != tensors[0].dtype for x in tensors):
        return "we have no kernel for these types"
    if any(x.device != tensors[0].device or x.numel() == 0 or x.ndim == 0 for x in tensors):
        return "a tensor is empty, or on another device"
    return None


def _misshapen(is_so: bool) -> str | None:
    return "we have no kernel for these shapes" if is_so else None


def _cast(*tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """Casts a product's operands as autocast would."""
    kind = tensors[0].device.type
    # Named here, as torch 2.11 cannot trace `is_autocast_available`.
    if kind not in ("cpu", "cuda", "xpu") or not torch.is_autocast_enabled(kind):
        return tensors
    return tuple(x.to(torch.get_autocast_dtype(kind)) if x.dtype in _FLOATS else x for x in tensors)


def gelu(x: torch.Tensor, approximate: str = "none") -> torch.Tensor:
    """Works as `torch.nn.functional.gelu` does."""
    reason = _unfit(_FLOATS, x) or _misshapen(approximate not in ("none", "tanh"))
    if not _runs_ours("gelu", x.device, False, reason):
        return functional.gelu(x, approximate=approximate)
    return gelu_op(x, "erf" if approximate == "none" else "tanh")


def swiglu(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    """Gives `silu(gate) * up`."""
    reason = _unfit(_FLOATS, gate, up) or _misshapen(gate.shape != up.shape)
    if not _runs_ours("swiglu", gate.device, False, reason):
        return functional.silu(gate) * up
    return swiglu_op(gate, up)


def softmax(x: torch.Tensor, dim: int = -1) -> torch.Tensor:
    reason = _unfit(_FLOATS, x) or _misshapen(dim not in (-1, x.ndim - 1))
    return softmax_op(x) if _runs_ours("softmax", x.device, False, reason) else x.softmax(dim)


def rmsnorm(x: torch.Tensor, weight: torch.Tensor, eps: float = EPSILON) -> torch.Tensor:
    """Normalizes the last axis."""
    reason = _unfit(_FLOATS, x, weight) or _misshapen(weight.shape != x.shape[-1:])
    if not _runs_ours("rmsnorm", x.device, False, reason):
        return functional.rms_norm(x, weight.shape, weight, eps)
    return norm_op(x, weight, None, eps)


def layernorm(
    x: torch.Tensor,
    weight: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    eps: float = EPSILON,
) -> torch.Tensor:
    """Normalizes the last axis."""
    if weight is None:
        weight = x.new_ones(x.shape[-1:]) if bias is None else torch.ones_like(bias)
    bias = torch.zeros_like(weight) if bias is None else bias
    is_misshapen = weight.shape != x.shape[-1:] or bias.shape != weight.shape
    reason = _unfit(_FLOATS, x, weight, bias) or _misshapen(is_misshapen)
    if not _runs_ours("layernorm", x.device, False, reason):
        return functional.layer_norm(x, weight.shape, weight, bias, eps)
    return norm_op(x, weight, bias, eps)


def _unfit_logits(logits: torch.Tensor, targets: torch.Tensor) -> str | None:
    if logits.ndim != 2 or targets.shape != logits.shape[:1] or targets.dtype != torch.int64:
        return "ours takes logits [m,n], and a class for each row"
    return _unfit(_FLOATS, logits) or _misshapen(targets.device != logits.device)


def cross_entropy(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Gives each row's loss, in fp32. A target of -100 gives 0, as in torch."""
    if not _runs_ours("cross_entropy", logits.device, False, _unfit_logits(logits, targets)):
        return functional.cross_entropy(logits.float(), targets, reduction="none")
    return _cross_entropy.cross_entropy_op(logits, targets, torch.float32)


def cross_entropy_with_gradient(
    logits: torch.Tensor, targets: torch.Tensor, scale: float = 1.0
) -> tuple[torch.Tensor, torch.Tensor]:
    """Gives each row's loss, and the gradient of `scale` times their sum, in one pass.

    Neither is differentiable: go on with `logits.backward(gradient)`.
    """
    logits, dloss = logits.detach(), logits.new_full(targets.shape, scale, dtype=torch.float32)
    if _runs_ours("cross_entropy", logits.device, False, _unfit_logits(logits, targets)):
        return _cross_entropy.with_gradient_op(logits, targets, dloss)
    loss, pull = torch.func.vjp(lambda x: cross_entropy(x, targets), logits)[:2]
    return loss, pull(dloss)[0]


def matmul(x: torch.Tensor, w: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """Gives `x @ w.T + bias`, as torch's `linear` does. The backward pass is torch's."""
    x, w, *rest = _cast(x, w, *(() if bias is None else (bias,)))
    bias, reason = rest[0] if rest else None, _unfit(_HALVES, x, w, *rest)
    if not reason:
        is_plain = w.ndim == 2 and x.shape[-1] == w.shape[1] and w.is_contiguous()
        is_plain = is_plain and (bias is None or bias.shape == w.shape[:1])
        reason = _misshapen(not is_plain or w.shape[0] % 8 != 0 or w.shape[1] % 8 != 0)
    if not _runs_ours("matmul", x.device, True, reason):
        return functional.linear(x, w, bias)
    return matmul_op(x.reshape(-1, x.shape[-1]), w, bias).view(*x.shape[:-1], len(w))


def _needs_gradients(*tensors: torch.Tensor) -> bool:
    return torch.is_grad_enabled() and any(x.requires_grad for x in tensors)


def matmul_swiglu(
    x: torch.Tensor, gate: torch.Tensor, up: torch.Tensor, down: torch.Tensor | None = None
) -> torch.Tensor:
    """Gives `silu(x @ gate.T) * (x @ up.T)`, and multiplies that by `down.T` if it is given.

    With `down`, the backward pass works the SwiGLU out again, so a third less is kept for it.
    """
    x, gate, up, *rest = _cast(x, gate, up, *(() if down is None else (down,)))
    down, reason = rest[0] if rest else None, _unfit(_HALVES, x, gate, up, *rest)
    if not reason:
        is_plain = gate.ndim == 2 and gate.shape == up.shape and x.shape[-1] == up.shape[1]
        is_plain = is_plain and (down is None or down.shape[1:] == up.shape[:1])
        reason = _misshapen(not is_plain or up.shape[0] % 8 != 0 or up.shape[1] % 8 != 0)
    if not reason and x.numel() // up.shape[1] < _FEWEST_GATED_ROWS:
        reason = f"ours is for {_FEWEST_GATED_ROWS} rows or more"
    if not _runs_ours("matmul_swiglu", x.device, True, reason):
        y = functional.silu(functional.linear(x, gate)) * functional.linear(x, up)
    elif _needs_gradients(x, gate, up, *rest):
        y = _matmul_swiglu.trainable_op(x.reshape(-1, x.shape[-1]), gate, up, down)[0]
        return y.view(*x.shape[:-1], -1)
    else:
        y = _matmul_swiglu.forward_op(x.reshape(-1, x.shape[-1]), gate, up).view(*x.shape[:-1], -1)
    return y if down is None else functional.linear(y, down)


def linear_cross_entropy(
    x: torch.Tensor, w: torch.Tensor, targets: torch.Tensor, reduction: str = "mean"
) -> torch.Tensor:
    """Gives the loss of the logits `x @ w.T` in fp32, and never holds all of those in memory.

    A target of -100 counts for nothing. The gradients are worked out with the loss.
    """
    if reduction not in ("mean", "sum"):
        raise ValueError(f"linear_cross_entropy takes reduction mean or sum, not {reduction!r}")
    if w.ndim != 2 or x.shape != (*targets.shape, w.shape[1]) or targets.dtype != torch.int64:
        raise ValueError("linear_cross_entropy takes x[..., k], w[n, k] and int64 targets[...]")
    (x, w), targets = _cast(x.reshape(-1, w.shape[1]), w), targets.reshape(-1)
    # In fp16, a sum of gradients over the rows could overflow before the mean scales it.
    reason = _unfit((torch.bfloat16, torch.float32), x, w) or _misshapen(targets.device != x.device)
    if _runs_ours("linear_cross_entropy", x.device, False, reason):
        wanted = _needs_gradients(x), _needs_gradients(w)
        loss = _head.linear_cross_entropy_op(x, w, targets, *wanted)[0]
    else:
        loss = _head.summed_loss(x, w, targets)
    return loss / (targets >= 0).sum() if reduction == "mean" else loss


def pack_int4(w: torch.Tensor) -> Int4Weights:
    """Rounds `w[n,k]` to 4 bits, with a scale and a zero point for each 128 along k."""
    if w.ndim != 2 or w.dtype not in _HALVES or w.numel() == 0:
        raise ValueError("pack_int4 takes a matrix in bf16 or fp16, the type of its future inputs")
    return packing.quantize(w)


def int4_linear(x: torch.Tensor, weights: Int4Weights) -> torch.Tensor:
    """Gives `x @ w.T`, for weights from `pack_int4`. Only x has a gradient."""
    (x,), (codes, scales) = _cast(x), weights
    if codes.shape[2:] != (packing.WORDS,) or scales.shape != (*codes.shape[:2], 2):
        raise ValueError("int4_linear takes the weights that pack_int4 gives")
    if x.ndim == 0 or -(-x.shape[-1] // packing.GROUP) != len(codes):
        raise ValueError(f"x has shape {list(x.shape)}, but the weights have {len(codes)} groups")
    reason = _unfit(_HALVES, x, scales) or _unfit((torch.int32,), codes)
    if not _runs_ours("int4_linear", x.device, False, reason):
        return functional.linear(
            x, packing.unpack(Int4Weights(codes, scales), x.shape[-1], x.dtype)
        )
    return int4_op(x.reshape(-1, x.shape[-1]), codes, scales).view(*x.shape[:-1], -1)


def _check_heads(name: str, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, axis: int) -> None:
    if k.shape != v.shape or k.shape[-1] != q.shape[-1] or q.shape[1] % max(1, k.shape[axis]):
        raise ValueError(
            f"{name} takes k and v alike, with q's head size and heads that divide q's"
        )


def _unfit_served(dtypes: tuple[torch.dtype, ...], *tensors: torch.Tensor) -> str | None:
    if _needs_gradients(*tensors):
        return "ours is forward only"
    return _unfit(dtypes, *tensors) or _misshapen(tensors[0].shape[-1] not in _attention.HEAD_SIZES)


def _check_indices(name: str, device: torch.device, *tensors: torch.Tensor) -> None:
    if any(x.dtype not in (torch.int32, torch.int64) or x.device != device for x in tensors):
        raise ValueError(f"{name} takes its indices as int32 or int64, on q's device")


def packed_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, starts: torch.Tensor, causal: bool = False
) -> torch.Tensor:
    """Each sequence attends to itself. They lie end to end, in `[tokens, heads, d]`.

    `starts` rises from 0 to the number of tokens, and has one more entry than there are sequences.
    """
    q, k, v = _cast(q, k, v)
    if q.ndim != 3 or k.ndim != 3 or len(k) != len(q) or starts.ndim != 1 or len(starts) < 2:
        raise ValueError("packed_attention takes [tokens, heads, d], and two starts or more")
    _check_heads("packed_attention", q, k, v, 1)
    _check_indices("packed_attention", q.device, starts)
    if _runs_ours("packed_attention", q.device, False, _unfit_served(_HALVES, q, k, v)):
        return served.packed_op(q, k, v, starts, causal)
    pieces = (x.transpose(0, 1)[None].split(starts.diff().tolist(), 2) for x in (q, k, v))
    found = [_torchs_attention(q, k, v, causal, 0) for q, k, v in zip(*pieces, strict=True)]
    return torch.cat(found, 2)[0].transpose(0, 1)


def paged_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    table: torch.Tensor,
    lengths: torch.Tensor,
    window: int = 0,
) -> torch.Tensor:
    """q is `[batch, heads, new tokens, d]`, and k and v are `[pages, page, kv_heads, d]`.

    Row `i` of `table` lists the pages of sequence `i`, which has `lengths[i]` keys, the new tokens'
    included. Attention is causal, and the last query sees every key.
    """
    if q.ndim != 4 or k.ndim != 4 or table.ndim != 2 or window < 0:
        raise ValueError("paged_attention takes q, k and v with four axes, and window >= 0")
    if len(table) != len(q) or lengths.shape != q.shape[:1] or not table.numel():
        raise ValueError("paged_attention takes a row of the table and a length for each sequence")
    _check_heads("paged_attention", q, k, v, 2)
    _check_indices("paged_attention", q.device, table, lengths)
    if _runs_ours("paged_attention", q.device, False, _unfit_served(_HALVES, q, k, v)):
        return served.paged_op(q, k, v, table, lengths, True, window)
    keys = torch.arange(table.shape[1] * k.shape[1], device=q.device)
    is_kept = (keys < lengths[:, None])[:, None, :, None]
    table = table.where(is_kept[:, 0, :: k.shape[1], 0], 0)  # unused entries may hold anything
    k, v = (_attention.gathered(x, table).where(is_kept, 0) for x in (k, v))
    own = lengths[:, None, None, None] + torch.arange(-q.shape[2], 0, device=q.device)[:, None]
    mask = (keys <= own) & (keys > own - (window or len(keys)))
    return functional.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)


def fp8_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    scales: torch.Tensor | None = None,
    causal: bool = False,
) -> torch.Tensor:
    """Works as `attention` does, on `float8_e4m3fn`, and gives bf16.

    `scales` holds three positive numbers, which multiply q, k and v. Unless v comes from
    `fp8_values`, each call copies it to that layout.
    """
    if any(x.ndim != 4 or x.dtype != _FP8 or len(x) != len(q) for x in (q, k, v)):
        raise ValueError("fp8_attention takes [batch, heads, length, d] in float8_e4m3fn")
    if causal and q.shape[2] > k.shape[2]:
        raise ValueError("causal attention needs a key for each query")
    if scales is not None and scales.shape != (3,):
        raise ValueError("fp8_attention takes three scales in one tensor: q's, k's and v's")
    _check_heads("fp8_attention", q, k, v, 1)
    scales = None if scales is None else scales.to(q.device, torch.float32).contiguous()
    reason = _unfit_served((_FP8,), q, k, v) or _misshapen(k.shape[2] * k.shape[3] >= 2**31)
    if _runs_ours("fp8_attention", q.device, True, reason):
        return served.fp8_op(q, k, v, scales, causal)
    q, k, v = served.widened((q, k, v), scales)
    return _torchs_attention(q, k, v, causal, 0)


def fp8_values(v: torch.Tensor) -> torch.Tensor:
    """Gives a copy of `v[batch, heads, length, d]`, laid out as the fp8 tensor cores need it."""
    return served.keys_last(v)


def attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool = False, window: int = 0
) -> torch.Tensor:
    """The tensors are `[batch, heads, length, d]`; k and v may have fewer heads.

    If it is causal, the last query sees every key. With a `window`, a query sees that many keys,
    its own included.
    """
    q, k, v = _cast(q, k, v)
    if q.ndim != 4 or k.ndim != 4 or v.ndim != 4 or q.shape[1] % max(1, k.shape[1]):
        raise ValueError("attention takes [batch, heads, length, d], with k's heads dividing q's")
    causal, (q_len, d), kv_len = causal or window > 0, q.shape[2:], k.shape[2]
    if window < 0 or (causal and q_len > kv_len):
        raise ValueError("attention needs window >= 0, and if causal, a key for each query")
    is_plain = k.shape == v.shape and (k.shape[0], k.shape[3]) == (q.shape[0], d)
    is_plain = is_plain and d in _attention.HEAD_SIZES and kv_len * d < 2**31
    reason = _unfit(_HALVES, q, k, v) or _misshapen(not is_plain)
    if not reason and d not in (64, 128) and q_len == kv_len and not window:
        reason = "ours is the slower on a whole prompt with heads of this size"
    if _runs_ours("attention", q.device, True, reason):
        return dense.attention_op(q, k, v, causal, False, window)
    return _torchs_attention(q, k, v, causal, window)


def _torchs_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool, window: int
) -> torch.Tensor:
    q_len, kv_len = q.shape[2], k.shape[2]
    mask, is_square = None, q_len == kv_len and not window
    if causal and not is_square:
        mask = _attention.causal_mask(q_len, kv_len, window, q.device)
    return functional.scaled_dot_product_attention(
        q, k, v, mask, is_causal=causal and is_square, enable_gqa=k.shape[1] < q.shape[1]
    )


def conv2d(x: torch.Tensor, w: torch.Tensor, stride: int = 1, padding: int = 0) -> torch.Tensor:
    """Ours is for channels-last tensors. The backward pass is torch's."""
    x, w = _cast(x, w)
    is_plain = x.ndim == w.ndim == 4 and x.shape[1] == w.shape[1] and stride == 1
    is_plain = is_plain and isinstance(padding, int) and w.shape[0] % 8 == w.shape[1] % 8 == 0
    is_plain = is_plain and all(x.shape[i] + 2 * padding >= w.shape[i] for i in (2, 3))
    is_plain = is_plain and x.is_contiguous(memory_format=torch.channels_last) and padding >= 0
    reason = _unfit(_HALVES, x, w) or _misshapen(
        not is_plain or x.numel() * len(w) >= 2**30 * x.shape[1] or x.numel() >= 2**31
    )
    if not _runs_ours("conv2d", x.device, True, reason):
        return functional.conv2d(x, w, None, stride, padding)
    return conv2d_op(x, w, padding)
