"""Our kernels as torch functions, for autograd, `torch.compile` and CUDA graphs.

Each falls back to torch, and says so once, where we have no kernel or ours is the slower.
"""

import warnings

import torch
from torch.nn import functional

from perfcalc.kernels import attention as _attention
from perfcalc.kernels import cross_entropy as _cross_entropy
from perfcalc.kernels.common import toolchain
from perfcalc.kernels.common.norms import EPSILON, norm_op
from perfcalc.kernels.conv2d import conv2d_op
from perfcalc.kernels.gelu import gelu_op
from perfcalc.kernels.matmul import matmul_op
from perfcalc.kernels.softmax import softmax_op
from perfcalc.kernels.swiglu import swiglu_op

__all__ = [
    "FallbackWarning",
    "attention",
    "conv2d",
    "cross_entropy",
    "cross_entropy_with_gradient",
    "gelu",
    "layernorm",
    "matmul",
    "rmsnorm",
    "softmax",
    "swiglu",
]

_HALVES = (torch.bfloat16, torch.float16)
_FLOATS = (*_HALVES, torch.float32)
# Where cuBLAS is ahead on an H100: it has tiles of any multiple of 8, and Triton has not.
_LOSING_ROWS = range(193, 4097)
_said: set[tuple[str, str]] = set()


class FallbackWarning(UserWarning):
    """torch's own function ran."""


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
    """As autocast would, for a product."""
    kind = tensors[0].device.type
    # Named here, as torch 2.11 cannot trace `is_autocast_available`.
    if kind not in ("cpu", "cuda", "xpu") or not torch.is_autocast_enabled(kind):
        return tensors
    return tuple(x.to(torch.get_autocast_dtype(kind)) if x.dtype in _FLOATS else x for x in tensors)


def gelu(x: torch.Tensor, approximate: str = "none") -> torch.Tensor:
    """As `torch.nn.functional.gelu`."""
    reason = _unfit(_FLOATS, x) or _misshapen(approximate not in ("none", "tanh"))
    if not _runs_ours("gelu", x.device, False, reason):
        return functional.gelu(x, approximate=approximate)
    return gelu_op(x, "erf" if approximate == "none" else "tanh")


def swiglu(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    """`silu(gate) * up`."""
    reason = _unfit(_FLOATS, gate, up) or _misshapen(gate.shape != up.shape)
    if not _runs_ours("swiglu", gate.device, False, reason):
        return functional.silu(gate) * up
    return swiglu_op(gate, up)


def softmax(x: torch.Tensor, dim: int = -1) -> torch.Tensor:
    reason = _unfit(_FLOATS, x) or _misshapen(dim not in (-1, x.ndim - 1))
    return softmax_op(x) if _runs_ours("softmax", x.device, False, reason) else x.softmax(dim)


def rmsnorm(x: torch.Tensor, weight: torch.Tensor, eps: float = EPSILON) -> torch.Tensor:
    """Over the last axis."""
    reason = _unfit(_FLOATS, x, weight) or _misshapen(weight.shape != x.shape[-1:])
    if not _runs_ours("rmsnorm", x.device, False, reason):
        return functional.rms_norm(x, weight.shape, weight, eps)
    return norm_op(x, weight, None, eps)


def layernorm(
    x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor, eps: float = EPSILON
) -> torch.Tensor:
    """Over the last axis."""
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
    """Each row's loss, in fp32. A target of -100 gives 0, as in torch."""
    if not _runs_ours("cross_entropy", logits.device, False, _unfit_logits(logits, targets)):
        return functional.cross_entropy(logits.float(), targets, reduction="none")
    return _cross_entropy.cross_entropy_op(logits, targets, torch.float32)


def cross_entropy_with_gradient(
    logits: torch.Tensor, targets: torch.Tensor, scale: float = 1.0
) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row's loss, and the gradient of `scale` times their sum, in one pass over the logits.

    Neither is differentiable: go on with `logits.backward(gradient)`.
    """
    logits, dloss = logits.detach(), logits.new_full(targets.shape, scale, dtype=torch.float32)
    if _runs_ours("cross_entropy", logits.device, False, _unfit_logits(logits, targets)):
        return _cross_entropy.with_gradient_op(logits, targets, dloss)
    loss, pull = torch.func.vjp(lambda x: cross_entropy(x, targets), logits)[:2]
    return loss, pull(dloss)[0]


def matmul(x: torch.Tensor, w: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """`x @ w.T + bias`, as `torch.nn.functional.linear`. The backward pass is torch's."""
    x, w, *rest = _cast(x, w, *(() if bias is None else (bias,)))
    bias, reason = rest[0] if rest else None, _unfit(_HALVES, x, w, *rest)
    if not reason:
        is_plain = w.ndim == 2 and x.shape[-1] == w.shape[1] and w.is_contiguous()
        is_plain = is_plain and (bias is None or bias.shape == w.shape[:1])
        reason = _misshapen(not is_plain or w.shape[0] % 8 != 0 or w.shape[1] % 8 != 0)
    if not reason and _LOSING_ROWS.start <= x.numel() // w.shape[1] < _LOSING_ROWS.stop:
        reason = "ours is the slower from 193 to 4,096 rows"
    if not _runs_ours("matmul", x.device, True, reason):
        return functional.linear(x, w, bias)
    return matmul_op(x.reshape(-1, x.shape[-1]), w, bias).view(*x.shape[:-1], len(w))


def attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool = False, window: int = 0
) -> torch.Tensor:
    """On `[batch, heads, length, d]`; k and v may have fewer heads.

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
        return _attention.attention_op(q, k, v, causal, False, window)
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
