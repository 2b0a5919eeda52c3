"""The kernels that an op launches on a GPU, where those are not just the op itself."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from perfcalc.workloads.readers.aten import plain_name
from perfcalc.workloads.readers.module.recurrent import RECURRENT_OPS, recurrent_kernels

Launch = tuple[str, tuple[Any, ...]]
EXPERT_LOOP = "transformers::grouped_mm_fallback"
"""Compiled experts that are not in bf16 run this op, which reads their offsets on the host."""
_FILLS = ("zeros", "ones", "full", "new_zeros", "new_ones", "new_full", "scalar_tensor", "eye")
_RAMPS = ("arange", "linspace", "logspace")
_SAMPLES = {"rand": "uniform", "randn": "normal", "randint": "random", "randperm": "random"}
_FILL_THEN_COPY = ("slice_backward", "select_backward", "constant_pad_nd")
_START_FROM_ZERO = (
    "embedding_dense_backward",
    "embedding_bag_backward",
    "nll_loss_backward",
    "nll_loss2d_backward",
)
_START_FROM_A_COPY = (
    *("masked_fill", "scatter", "scatter_add", "scatter_reduce"),
    *("index_put", "index_add", "index_reduce", "index_copy"),
)
_WANT_ROW_MAJOR = {  # which of their arguments
    **dict.fromkeys(("native_layer_norm", "fused_rms_norm", "softmax", "log_softmax"), (0,)),
    **dict.fromkeys(("native_layer_norm_backward", "fused_rms_norm_backward"), (0, 1)),
    **dict.fromkeys(("softmax_backward_data", "log_softmax_backward_data"), (0,)),
    "upsample_bicubic2d_backward": (0,),
}


def _is_channels_last(x: Tensor) -> bool:
    return x.dim() == 4 and torch._prims_common.suggest_memory_format(x) == torch.channels_last


def _conv_format(x: Tensor, w: Tensor) -> torch.memory_format:
    is_last = _is_channels_last(x) or _is_channels_last(w)
    return torch.channels_last if is_last else torch.contiguous_format


def laid_out(op: Any, args: Any, result: Any) -> Any:
    """cuDNN writes channels last if either operand is so."""
    if op is torch.ops.aten.convolution.default:
        return torch.empty_like(result, memory_format=_conv_format(*args[:2]))
    if op is torch.ops.aten.convolution_backward.default:
        layout, (*gradients, bias) = _conv_format(*args[1:3]), result
        return (
            *(x if x is None else torch.empty_like(x, memory_format=layout) for x in gradients),
            bias,
        )
    return result


def _copies(x: Tensor, layout: torch.memory_format = torch.contiguous_format) -> Iterator[Launch]:
    if not x.is_contiguous(memory_format=layout):
        yield "aten::copy_", (torch.empty_like(x, memory_format=layout), x)


def _convolution(name: str, args: tuple[Any, ...], result: Any) -> Iterator[Launch]:
    is_backward = name.endswith("backward")
    *tensors, x, w = args[: 2 + is_backward]
    layout = _conv_format(x, w)
    for each in (*tensors, x, w):
        yield from _copies(each, layout)
    yield name, args
    is_own_kernel = args[8 + is_backward] == x.shape[1] > 1 and layout != torch.channels_last
    if is_backward and args[10][2]:
        yield (
            "aten::sum",
            (torch.empty_like(args[0], memory_format=layout), (0, *range(2, x.dim()))),
        )
    elif not is_backward and args[2] is not None and not is_own_kernel:
        yield "aten::add_", (result, args[2].view(1, -1, *[1] * (x.dim() - 2)))


def workspace_bytes(name: str, args: tuple[Any, ...], result: Any) -> int:
    """While a convolution runs, cuDNN holds channels-last copies of channels-first tensors."""
    if not name.startswith("aten::convolution"):
        return 0
    is_backward = name.endswith("backward")
    x, w = args[is_backward : is_backward + 2]
    if _conv_format(x, w) == torch.channels_last or args[8 + is_backward] == x.shape[1] > 1:
        return 0
    return int(x.nbytes + w.nbytes + (args[0] if is_backward else result).nbytes)


def _product(name: str, args: tuple[Any, ...], result: Tensor) -> Iterator[Launch]:
    """cuBLAS takes a matrix by rows or by columns, and adds only a vector for free."""
    has_term = "add" in name
    if not all(x.numel() for x in args[has_term : has_term + 2]):
        return
    for x in args[has_term : has_term + 2]:
        (rows, columns), (down, across) = x.shape[-2:], x.stride()[-2:]
        if not (across == 1 and down >= columns) and not (down == 1 and across >= rows):
            yield from _copies(x)
    if has_term and args[3] and (args[0].dim() != 1 or result.dim() == 3):
        yield "aten::copy_", (result, args[0].expand_as(result))
    yield name, args


def inner_kernels(name: str, args: tuple[Any, ...], result: Any) -> Iterator[Launch]:
    plain = plain_name(name).removesuffix("_like")
    if plain in ("to_copy", "clone", "repeat"):
        source = args[0] if plain != "repeat" else result.new_empty(()).expand_as(result)
        yield "aten::copy_", (result, source)
    elif plain in _FILLS or plain in _SAMPLES or plain in _RAMPS:
        yield f"aten::{_SAMPLES.get(plain, 'arange' if plain in _RAMPS else 'fill')}", (result,)
    elif plain in _FILL_THEN_COPY:
        yield "aten::fill_", (result,)
        if args[0].dim() == result.dim() and args[0].numel() <= result.numel():
            yield "aten::copy_", (result.as_strided(args[0].shape, result.stride()), args[0])
        else:
            yield "aten::copy_", (args[0], args[0])
    elif plain == "hardtanh":
        yield "aten::clamp", (result,)
    elif plain == "safe_softmax":  # a row that is all masked gives zeros
        flags = result.new_empty(result.shape, dtype=torch.bool)
        yield from ((name, args), ("aten::isneginf", (result,)), ("aten::all", (flags, -1)))
        yield "aten::where", (flags[..., :1], result)
    elif plain == "roll":  # a kernel for each axis
        yield from (*_copies(args[0]), *[(name, args)] * len(args[1]))
    elif plain == "pack_padded_sequence":
        yield "aten::copy_", (result[0], result[0])
    elif name.startswith(EXPERT_LOOP):
        x, w, offsets, *gradient = args
        backward = [(dy, w.mT, offsets) for dy in gradient] + [
            (x.mT, dy, offsets) for dy in gradient
        ]
        yield from (("aten::_grouped_mm", each) for each in backward or [args])
    elif plain in RECURRENT_OPS:
        yield from recurrent_kernels(args)
    elif plain == "euclidean_dist":  # the squared norms ride along as two more columns
        x, y = (each.new_empty(*each.shape[:-1], each.shape[-1] + 2) for each in args[:2])
        yield from (("aten::cat", ([each],)) for each in (x, y))
        yield "aten::bmm", (x.view(-1, *x.shape[-2:]), y.view(-1, *y.shape[-2:]).mT)
        yield from ((f"aten::{each}", (result,)) for each in ("clamp_min", "sqrt"))
    elif plain == "is_all_true":
        yield "aten::all", args
    elif plain == "stack":
        yield "aten::cat", args
    elif plain.startswith("convolution"):
        yield from _convolution(name, args, result)
    elif plain in ("mm", "addmm", "bmm", "baddbmm"):
        yield from _product(name, args, result)
    else:
        if plain in _START_FROM_ZERO or (plain.endswith("backward") and "max_pool" in plain):
            yield "aten::fill_", (result,)
        if plain in _START_FROM_A_COPY and not name.endswith("_"):
            yield "aten::copy_", (result, args[0])
        if plain == "softmax_backward_data":
            yield "aten::mul", args[:2]
        if plain == "native_batch_norm" and not args[5] and args[0].dtype == torch.bfloat16:
            yield (
                "aten::copy_",
                (args[3], args[3]),
            )  # cuDNN has no bf16 kernel, and torch's makes this
        for index in _WANT_ROW_MAJOR.get(plain, ()):
            yield from _copies(args[index])
        yield name, args
