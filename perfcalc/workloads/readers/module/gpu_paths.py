"""Sends a dry run down the paths that PyTorch takes on a GPU, which the meta device would not."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import flex_attention
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

from perfcalc.workloads.readers.module.autocast import Autocast
from perfcalc.workloads.readers.module.errors import is_under_torch_compile
from perfcalc.workloads.readers.module.recurrent import recurrent

aten = torch.ops.aten
_GPU = re.compile(r"cuda(:\d+)?")
_WIDEST_HEAD = 256


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """On Hopper, PyTorch tries cuDNN, flash and the memory-efficient kernel, in that order."""
    q, k, v, mask, flags = query, key, value, attn_mask, torch.backends.cuda
    is_grouped = enable_gqa or q.shape[:-2] == k.shape[:-2]
    is_plain = q.dim() == k.dim() == 4 and len(q) == len(k) and is_grouped
    is_plain &= q.dtype != torch.float64
    is_plain &= all(x is None or x.stride(-1) == 1 for x in (q, k, v, mask))
    is_half = is_plain and q.element_size() == 2 and q.shape[-1] <= _WIDEST_HEAD
    is_plain &= all(x.shape[-1] * x.element_size() % 16 == 0 for x in (q, v))
    if mask is not None and is_plain:
        if mask.dtype == torch.bool:
            mask = torch.where(mask, 0.0, q.new_full((), -math.inf))
        mask = mask.expand(*q.shape[:-1], k.shape[-2])
    is_trained = torch.is_grad_enabled() and any(x.requires_grad for x in (q, k, v))
    settings = dropout_p, is_causal
    is_mask_trained = mask is not None and mask.requires_grad
    if is_half and is_plain and flags.cudnn_sdp_enabled() and not is_mask_trained:
        return aten._scaled_dot_product_cudnn_attention(q, k, v, mask, is_trained, *settings)[0]
    if is_half and flags.flash_sdp_enabled() and mask is None and q.shape[-1] == v.shape[-1]:
        padded = (x if is_plain else functional.pad(x, (0, -x.shape[-1] % 8)) for x in (q, k, v))
        y = aten._scaled_dot_product_flash_attention(*padded, *settings)[0]
        return y if is_plain else y[..., : v.shape[-1]]
    if is_plain and flags.mem_efficient_sdp_enabled() and q.shape[1] == k.shape[1]:
        return aten._scaled_dot_product_efficient_attention(q, k, v, mask, is_trained, *settings)[0]
    if dropout_p:
        return _written_out(q, k, v, attn_mask, *settings)
    return functional.scaled_dot_product_attention(
        q, k, v, attn_mask, *settings, enable_gqa=enable_gqa
    )


def _written_out(
    q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, dropout_p: float, is_causal: bool
) -> Tensor:
    """This is torch's own fallback, but with a GPU's dropout, which saves a mask of bytes."""
    dtype = q.dtype
    q, k, v = (x.to(torch.promote_types(dtype, torch.float32)) for x in (q, k, v))
    if q.dim() > 2 and 1 < k.shape[-3] < q.shape[-3]:
        k, v = (x.repeat_interleave(q.shape[-3] // k.shape[-3], -3) for x in (k, v))
    if is_causal:
        mask = q.new_ones(q.shape[-2], k.shape[-2], dtype=torch.bool).tril()
    root = q.shape[-1] ** -0.25
    scores = (q * root) @ (k.transpose(-2, -1) * root)
    if mask is not None:
        scores = scores + (torch.where(mask, 0.0, -math.inf) if mask.dtype == torch.bool else mask)
    weights: Tensor = _dropout(aten._safe_softmax(scores, -1), dropout_p, True)
    weights.to(dtype)  # it returns these too, and they are dropped
    return (weights @ v).to(dtype)


def _dropout(input: Tensor, p: float, train: bool) -> Any:
    return torch.native_dropout(input, p, True)[0] if train and 0 < p < 1 else input


class _RmsNorm(torch.autograd.Function):
    """RMS norm is one kernel each way on a GPU, where the meta device would write it out."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, shape: list[int], weight: Tensor | None) -> Any:
        ctx.save_for_backward(x, weight)
        ctx.shape = shape
        return torch.ops.perfcalc.fused_rms_norm(x, shape)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        x, weight = ctx.saved_tensors
        dx = torch.ops.perfcalc.fused_rms_norm_backward(gradients[0], x, ctx.shape)
        return dx, None, None if weight is None else torch.empty_like(weight)


_LIBRARY = torch.library.Library("perfcalc", "FRAGMENT")
for _schema in ("(Tensor x, int[] shape)", "_backward(Tensor dy, Tensor x, int[] shape)"):
    _name = _LIBRARY.define(f"fused_rms_norm{_schema} -> Tensor")
    _LIBRARY.impl(_name, lambda x, *_: x.new_empty(x.shape), "Meta")


_LIBRARY.define("flex_attention(Tensor q, Tensor k, Tensor v) -> Tensor")
_LIBRARY.impl("flex_attention", lambda q, _, v: q.new_empty(*q.shape[:-1], v.shape[-1]), "Meta")
_LIBRARY.define("flex_attention_backward(Tensor dy, Tensor y, Tensor[] inputs) -> Tensor[]")
_LIBRARY.impl("flex_attention_backward", lambda *x: [*map(torch.empty_like, x[2])], "Meta")


class _FlexAttention(torch.autograd.Function):
    """Compiled, it is one kernel each way. Its work depends on its mask, and is not counted."""

    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Any:
        ctx.save_for_backward(y := torch.ops.perfcalc.flex_attention(*inputs), *inputs)
        return y

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        y, *inputs = ctx.saved_tensors
        return tuple(torch.ops.perfcalc.flex_attention_backward(gradients[0], y, inputs))


def _flex_attention(is_compiling: Callable[[], bool], *arguments: Any) -> Any:
    if not is_under_torch_compile(otherwise=is_compiling()):
        raise NotImplementedError("flex_attention is followed only under torch.compile")
    y = _FlexAttention.apply(*arguments[:3])  # type: ignore[no-untyped-call]
    return y, *[y.new_empty(y.shape[:-1], dtype=torch.float32)] * 2


def _rms_norm(input: Tensor, normalized_shape: Any, weight: Any = None, eps: Any = None) -> Any:
    if weight is not None and weight.dtype != input.dtype:
        return torch.rms_norm(input, normalized_shape, weight, eps)
    return _RmsNorm.apply(input, list(normalized_shape), weight)  # type: ignore[no-untyped-call]


class _SparseGradient(torch.autograd.Function):
    """A table's sparse gradient is a row for each id. The meta device has no such tensors."""

    @staticmethod
    def forward(ctx: Any, picked: Tensor, table: Tensor, ids: Tensor) -> Any:
        ctx.table, ctx.ids = table, ids.flatten()
        return picked

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        rows = gradients[0].reshape(-1, ctx.table.shape[1])
        if len(rows) != len(ctx.ids):  # each id gets the gradient of its bag
            rows = rows.index_select(0, torch.empty_like(ctx.ids))
        sparse_gradients(ctx.table).append((ctx.ids, rows))
        return None, None, None


def sparse_gradients(table: Tensor) -> list[tuple[Tensor, Tensor]]:
    """Returns the ids and their rows, for each lookup in a table that has `sparse=True`."""
    found: list[tuple[Tensor, Tensor]] = vars(table).setdefault("sparse_gradients", [])
    return found


def _looked_up(lookup: Any, sparse_at: int, table: Tensor, *rest: Any, **named: Any) -> Any:
    if not (rest[sparse_at:] and rest[sparse_at]):
        return lookup(table, *rest, **named)
    found = lookup(table.detach(), *rest, **named)
    picked, *others = found if isinstance(found, tuple) else [found]
    picked = _SparseGradient.apply(picked, table, rest[0])  # type: ignore[no-untyped-call]
    return (picked, *others) if others else picked


_ON_A_GPU: dict[object, Callable[..., Any]] = {
    torch.embedding: partial(_looked_up, torch.embedding, 3),
    torch.embedding_bag: partial(_looked_up, torch.embedding_bag, 4),
    functional.scaled_dot_product_attention: _attention,
    **{x: partial(recurrent, x) for x in (torch.lstm, torch.gru, torch.rnn_tanh, torch.rnn_relu)},
    torch.ctc_loss: lambda *x: torch.ctc_loss(*tree_map_only(Tensor, lambda t: t.to("meta"), x)),
    torch.dropout: _dropout,
    torch.rms_norm: _rms_norm,
    **dict.fromkeys(
        (torch.allclose, Tensor.allclose),
        lambda *x, **named: bool(torch.isclose(*x, **named).all()),
    ),
    **dict.fromkeys(
        (torch.equal, Tensor.equal), lambda x, y: x.shape == y.shape and bool((x == y).all())
    ),
    Tensor.tolist: lambda x: x.cpu().tolist(),
    Tensor.__format__: lambda x, spec: format(x.item(), spec) if not x.dim() else str(x),
}


def _off_the_gpu(value: Any) -> Any:
    return "meta" if isinstance(value, str | torch.device) and _GPU.fullmatch(str(value)) else value


def _is_index_list(index: object) -> bool:
    return isinstance(index, list) and {type(each) for each in index} == {int}


class _GpuPaths(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self._autocast = Autocast()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func is Tensor.cuda:
            return args[0].to("meta")
        if func is Tensor.to or "device" in kwargs:
            args = tuple(map(_off_the_gpu, args))
            kwargs = {key: _off_the_gpu(value) for key, value in kwargs.items()}
        # Numbers that come from Python go by way of the CPU, where their values can be seen.
        is_made = func in (torch.tensor, torch.as_tensor) and str(kwargs.get("device")) == "meta"
        if is_made or (func is Tensor.new_tensor and args[0].is_meta):
            return func(*args, **kwargs | {"device": "cpu"}).to("meta")
        if func is Tensor.__getitem__ and type(args[1]) is tuple:
            args = (
                args[0],
                tuple(torch.tensor(i, device="cpu") if _is_index_list(i) else i for i in args[1]),
            )
        func, args, kwargs = self._autocast.cast(func, args, kwargs)
        is_replaced = func in _ON_A_GPU and next(iter((*args, *kwargs.values()))).is_meta
        with torch.autocast("cpu", enabled=False) if self._autocast.is_on else ExitStack():
            return (_ON_A_GPU[func] if is_replaced else func)(*args, **kwargs)


@contextmanager
def as_on_a_gpu(
    is_compiling: Callable[[], bool] = lambda: False, *, is_capturing: bool = False
) -> Iterator[None]:
    """Libraries take other paths when they are compiled or captured, so they are told of it."""
    with (
        Autocast.followed(),
        torch.compiler.set_stance("force_eager"),
        patch.object(torch.compiler, "is_compiling", is_compiling),
        patch.object(torch.cuda, "is_current_stream_capturing", lambda: is_capturing),
        patch.object(torch.backends.mha, "get_fastpath_enabled", lambda: False),
        # In inference mode, an op that is made of other ops would be seen as one.
        patch.object(
            torch._C, "_InferenceMode", lambda on: torch.no_grad() if on else nullcontext()
        ),
        patch.multiple(
            flex_attention,
            flex_attention_hop=partial(_flex_attention, is_compiling),
            _validate_device=lambda *_: None,
            _FLEX_ATTENTION_DISABLE_COMPILE_DEBUG=True,
            setup_compilation_env=nullcontext,
            create=True,
        ),
        _GpuPaths(),
    ):
        yield


@contextmanager
def without_a_driver(
    synchronize: Callable[..., None], is_cuda: Callable[[Tensor], bool]
) -> Iterator[None]:
    """Stands in for the calls to CUDA that a model's code makes beside its ops."""
    marks: Any = dict.fromkeys(("range_push", "range_pop", "mark"), lambda *_: None)
    with (
        patch.object(torch.cuda, "synchronize", synchronize),
        patch.object(Tensor, "is_cuda", property(is_cuda)),
        patch.multiple(torch.cuda.nvtx, **marks),
    ):
        yield


@contextmanager
def seeing_inner_calls() -> Iterator[None]:
    """A mode is off while it handles a call, so it must not be handed those made of other calls."""
    checks: Any = {
        f"has_torch_function{kind}": lambda *_: False for kind in ("", "_unary", "_variadic")
    }
    with (
        patch.multiple(functional, **checks),
        patch.object(torch.autograd, "has_torch_function", lambda _: False),
    ):
        yield
