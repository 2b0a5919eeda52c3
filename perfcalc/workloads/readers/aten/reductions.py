"""Counts PyTorch's reductions, softmaxes, norms and pools."""

import math
from collections.abc import Sequence

from perfcalc.dtypes import INDEX
from perfcalc.workloads.ops.conv import output_size
from perfcalc.workloads.ops.rows import LayerNorm, Max, Mean, RmsNorm, Softmax, Sum
from perfcalc.workloads.readers.aten.operands import (
    Arguments,
    Counted,
    Operand,
    argument,
    operands_in,
    rated,
    rule,
    streaming,
)

REDUCTIONS = (
    *("sum", "mean", "amax", "amin", "max", "min", "argmax", "argmin", "all", "any", "prod", "var"),
    *("std", "var_mean", "std_mean", "norm", "linalg_vector_norm", "linalg__powsum", "logsumexp"),
    *("aminmax", "count_nonzero", "nansum"),
)
_WINDOW_SETUP_TAPS = 9
"""Finding a window's place and bounds costs as much as reading this many of its values."""


def _split(x: Operand, axes: Sequence[int]) -> tuple[int, int]:
    """Returns the elements that are kept apart, and those that are reduced together."""
    reduced = math.prod(x.shape[axis] for axis in axes) if x.shape else 1
    return x.elements // reduced, reduced


@rule(" ".join(REDUCTIONS))
def _reduction(name: str, arguments: Arguments) -> Counted | None:
    x, axes = arguments[0], argument(arguments, 2 if "norm" in name or "powsum" in name else 1)
    if isinstance(axes, Operand):  # the larger of two tensors
        return None
    axes = (axes,) if type(axes) is int and name not in ("sum", "mean") else axes
    axes = axes if type(axes) is tuple and axes else range(len(x.shape))
    kept, reduced = _split(x, axes)
    is_inner = x.innermost is None or x.innermost % len(x.shape) in [a % len(x.shape) for a in axes]
    kind = {"sum": Sum, "mean": Mean, "amax": Max}.get(name)
    if kind and x.dtype == rated(x.dtype) and x.bytes == x.dtype.bytes_of(x.elements):
        return kind(m=kept, n=reduced) if is_inner else kind(m=reduced, n=kept, over="m"), x.dtype
    pattern = "reduce_rows" if is_inner else "reduce_columns"
    return streaming(name, pattern, [x], x.bytes + x.dtype.bytes_of(kept), x.elements, kept)


@rule("softmax log_softmax safe_softmax softmax_backward_data log_softmax_backward_data")
def _softmax(name: str, arguments: Arguments) -> Counted:
    x, is_backward = arguments[0], "backward" in name
    m, n = _split(x, [argument(arguments, 1 + is_backward, -1)])
    op = Softmax(m=m, n=n, backward=is_backward, is_log="log" in name, is_multiplied=is_backward)
    return op, x.dtype


@rule("native_layer_norm native_layer_norm_backward fused_rms_norm fused_rms_norm_backward")
def _row_norm(name: str, arguments: Arguments) -> Counted:
    x, is_backward = arguments[0], "backward" in name
    n = math.prod(argument(arguments, 1 + is_backward, x.shape[-1:]))
    kind = RmsNorm if "rms" in name else LayerNorm
    return kind(m=x.elements // n, n=n, backward=is_backward), x.dtype


@rule(
    "native_batch_norm cudnn_batch_norm miopen_batch_norm native_batch_norm_backward "
    "cudnn_batch_norm_backward miopen_batch_norm_backward native_batch_norm_legit"
)
def _batch_norm(name: str, arguments: Arguments) -> Counted:
    x, is_backward = arguments[0], "backward" in name
    is_fixed = not is_backward and argument(arguments, 5) is False
    pattern = "batchnorm_backward" if is_backward else "batchnorm_eval" if is_fixed else "batchnorm"
    pattern += "_last" * (x.is_channels_last or len(x.shape) == 2)
    label, moved = "batchnorm" + "_backward" * is_backward, (2 + is_backward) * x.bytes
    return streaming(
        label, pattern, [x], moved, x.elements, x.shape[1] * (x.shape[0] if is_fixed else 1)
    )


@rule("native_group_norm native_group_norm_backward")
def _group_norm(name: str, arguments: Arguments) -> Counted:
    x, is_backward = arguments[0], "backward" in name
    label, rows = (
        "groupnorm" + "_backward" * is_backward,
        x.shape[1] if is_backward else argument(arguments, 6, 32),
    )
    return streaming(label, label, [x], (2 + is_backward) * x.bytes, x.elements, x.shape[0] * rows)


def _window(x: Operand, taps: tuple[int, ...], axes: int) -> int:
    """A window that is larger than the image reads only the image."""
    return math.prod(map(min, taps * (axes // len(taps)), x.shape[-axes:]))


@rule("max_pool2d_with_indices max_pool3d_with_indices avg_pool2d avg_pool3d")
def _pool(name: str, arguments: Arguments) -> Counted:
    x, axes = arguments[0], 3 if "3d" in name else 2
    taps, stride = arguments[1], arguments[2] or arguments[1]
    padding, is_max = argument(arguments, 3, (0,)), "max" in name
    ceil_mode = bool(argument(arguments, 4 + is_max))
    dilation = argument(arguments, 4, (1,)) if is_max else (1,)
    settings = (each * (axes // len(each)) for each in (taps, stride, padding, dilation))
    outputs = math.prod(x.shape[:-axes]) * math.prod(
        # No window starts in the padding past the end.
        max(1, min(output_size(size, s, p, d, r, ceil_mode), (size + p - 1) // s + 1))
        for size, r, s, p, d in zip(x.shape[-axes:], *settings, strict=True)
    )
    moved = x.bytes + x.dtype.bytes_of(outputs) + INDEX.bytes_of(outputs) * ("indices" in name)
    looked_at = outputs * _window(x, taps, axes)
    turns = looked_at + outputs * _WINDOW_SETUP_TAPS
    return streaming(name.removesuffix("_with_indices"), "pool", [x], moved, looked_at, turns=turns)


@rule(
    "max_pool2d_with_indices_backward max_pool3d_with_indices_backward avg_pool2d_backward "
    "avg_pool3d_backward adaptive_avg_pool2d_backward adaptive_avg_pool3d_backward "
    "adaptive_max_pool2d_backward adaptive_max_pool3d_backward"
)
def _pool_backward(name: str, arguments: Arguments) -> Counted:
    """The forward pass's input is there for its shape: as much is written as it holds."""
    x, moved = arguments[1], sum(each.bytes for each in operands_in(arguments))
    windows = 1.0  # each input looks at those that cover it
    if "adaptive" not in name:
        taps = _window(x, arguments[2], 3 if "3d" in name else 2)
        windows = arguments[0].elements * taps / x.elements
    pattern = "pool_average_backward" if "avg" in name else "pool_backward"
    turns = x.elements * (_WINDOW_SETUP_TAPS + windows)
    return streaming(
        name.replace("_with_indices", ""), pattern, [x], moved, x.elements, turns=turns
    )


@rule("adaptive_avg_pool2d adaptive_max_pool2d adaptive_avg_pool3d adaptive_max_pool3d topk histc")
def _summary(name: str, arguments: Arguments) -> Counted:
    x = arguments[0]
    return streaming(name, "pool", [x], x.bytes, x.elements, turns=2 * x.elements)


@rule("nll_loss_forward nll_loss2d_forward nll_loss_backward nll_loss2d_backward")
def _loss(name: str, arguments: Arguments) -> Counted:
    """The loss touches one element of each row, in a single block."""
    x, targets = arguments["backward" in name :][:2]
    moved = targets.bytes + x.dtype.bytes_of(targets.elements)
    return streaming(name.removesuffix("_forward"), "loss", [x], moved, targets.elements, 1)
