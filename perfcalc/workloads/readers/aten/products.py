"""Counts PyTorch's matmuls and convolutions."""

import math
from dataclasses import replace

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.ops.conv import Conv2d, output_size
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Bmm, Matmul, MatmulBiasGelu
from perfcalc.workloads.ops.quantized import QuantizedLinear
from perfcalc.workloads.readers.aten.operands import (
    Arguments,
    Counted,
    Operand,
    argument,
    rule,
)
from perfcalc.workloads.weight_formats import parse_weight_format, scaled


def _layout(x: Operand, w: Operand) -> str:
    return "".join(
        "t" if each.strides[-1] != 1 and each.strides[-2] == 1 else "n" for each in (x, w)
    )


@rule("mm addmm addmm_activation bmm baddbmm scaled_mm scaled_mm_v2 int_mm")
def _matmul(name: str, arguments: Arguments) -> Counted:
    has_bias = "add" in name
    x, w = arguments[has_bias : has_bias + 2]
    (*batch, m, k), n = x.shape, w.shape[-1]
    if "complex" in x.dtype.name:  # each multiply-add is four real ones
        moved = x.bytes + w.bytes + x.dtype.bytes_of(math.prod((*batch, m, n)))
        work = Custom(called="complex_matmul", flops=8 * math.prod((*batch, m, n, k)), bytes=moved)
        return work, DTYPES["fp32" if x.dtype.bits <= 64 else "fp64"]
    k, dtype = _unpacked(k, x)
    bias = has_bias and arguments[0].bytes <= x.dtype.product.bytes_of(n)
    kind = MatmulBiasGelu if "activation" in name else Matmul
    op = Bmm(m, n, k, batch=batch[0]) if batch else kind(m, n, k, bias=bias and kind is Matmul)
    lengths = [n, *(each.shape[each.innermost or -1] for each in (x, w))]
    pitches = [n, *(max(each.strides[-2:]) for each in (x, w))]
    is_padded = dtype.bits == 16 and math.gcd(*pitches, 8) == 8 > math.gcd(*lengths, 8)
    return replace(op, layout=_layout(x, w), has_padded_rows=is_padded), dtype


def _unpacked(k: int, x: Operand) -> tuple[int, DType]:
    """PyTorch keeps two fp4 numbers in each element."""
    return (2 * k, DTYPES["fp4"]) if "float4" in x.dtype.name.lower() else (k, x.dtype)


@rule("weight_int4pack_mm weight_int8pack_mm")
def _narrow_weights(name: str, arguments: Arguments) -> Counted:
    """Packed int4 weights have lost their shape, but their scales are `[groups, n, 2]`."""
    x, is_int4 = arguments[0], "int4" in name
    n = arguments[3].shape[1] if is_int4 else arguments[1].shape[0]
    stored = parse_weight_format("int8")
    if is_int4:  # each group has a scale and a zero point in 16 bits
        stored = scaled("int4", "int4", (1, x.shape[-1] // arguments[3].shape[0]), 32)
    return QuantizedLinear(x.shape[0], n, x.shape[-1], weight_dtype=stored), x.dtype


@rule("addbmm")
def _summed_products(name: str, arguments: Arguments) -> Counted:
    (batch, m, k), n = arguments[1].shape, arguments[2].shape[-1]
    return Matmul(m, n, batch * k), arguments[1].dtype


@rule("mv addmv dot vdot")
def _matrix_vector(name: str, arguments: Arguments) -> Counted:
    x = arguments[name == "addmv"]
    return Matmul(1, x.elements // x.shape[-1], x.shape[-1]), x.dtype


@rule("grouped_mm scaled_grouped_mm scaled_grouped_mm_v2")
def _grouped(name: str, arguments: Arguments) -> Counted:
    """Each group is taken to have an equal share, since a profile does not show the real ones."""
    x, w = arguments[:2]
    (m, k), n = x.shape[-2:], w.shape[-1]
    groups = next((each.shape[0] for each in (x, w) if len(each.shape) == 3), 0)
    if not groups:  # a weight's gradient: the groups share out k
        groups = arguments[8 if "v2" in name else 4 if "scaled" in name else 2].elements
        k = max(1, k // groups)
    elif len(x.shape) == 2:
        groups = min(groups, m)
        m //= groups
    elif len(w.shape) == 2:
        n = max(1, n // groups)
    k, dtype = _unpacked(k, x)
    return Bmm(m, n, k, batch=groups, layout=_layout(x, w), is_ragged=True), dtype


_CONVOLUTIONS = {  # where the stride, padding, dilation and groups stand
    "convolution": (3, 4, 5, 8),
    "convolution_backward": (4, 5, 6, 9),
    "cudnn_convolution": (3, 2, 4, 5),
    "cudnn_convolution_transpose": (4, 2, 5, 6),
    "miopen_convolution": (4, 3, 5, 6),
    "miopen_depthwise_convolution": (4, 3, 5, 6),
    "miopen_convolution_transpose": (5, 3, 6, 7),
    "conv_depthwise2d": (4, 5, 6, None),
    "conv_depthwise3d": (4, 5, 6, None),
    **dict.fromkeys(("cudnn_convolution_relu", "miopen_convolution_relu"), (3, 4, 5, 6)),
    **dict.fromkeys(("cudnn_convolution_add_relu", "miopen_convolution_add_relu"), (5, 6, 7, 8)),
}


@rule(" ".join(_CONVOLUTIONS))
def _convolution(name: str, arguments: Arguments) -> Counted | None:
    is_backward = name.endswith("backward")
    x, w = arguments[is_backward : is_backward + 2]
    stride, padding, dilation, groups = (argument(arguments, i) for i in _CONVOLUTIONS[name])
    if stride is None:  # an older profiler recorded no plain values
        return None
    is_transposed = (
        arguments[6 + is_backward] if name.startswith("convolution") else "transpose" in name
    )
    wanted = [
        each
        for each, is_on in zip("xw", arguments[10] if is_backward else (), strict=False)
        if is_on
    ]
    groups, image, taps = groups or x.shape[1], x.shape[2:], w.shape[2:]
    stride, padding, dilation = (
        each * (len(taps) // len(each)) for each in (stride, padding, dilation)
    )
    if is_transposed:  # it is the gradient of the convolution that leads from its output to `x`
        sides = zip(image, stride, padding, dilation, taps, strict=True)
        image = tuple((size - 1) * s - 2 * p + d * (r - 1) + 1 for size, s, p, d, r in sides)
    sides = zip(image, stride, padding, dilation, taps, strict=True)
    outputs = [output_size(*side) for side in sides]
    # An axis that has one output and one tap does not count, whatever its stride.
    axes = [a for a in range(len(taps)) if outputs[a] > 1 or taps[a] > 1] or [0]
    # Windows that tile the depth, as a video's patches do, make it more images of more channels.
    frames = layers = 1
    if len(axes) == 3 and (stride[0], padding[0], dilation[0]) == (taps[0], 0, 1):
        frames, layers, axes = outputs[0], taps[0], axes[1:]
    if len(axes) > 2 or len({(stride[a], dilation[a]) for a in axes}) > 1:
        passes, positions = max(1, len(wanted)), x.shape[0] * math.prod(outputs)
        elements = x.shape[0] * w.shape[1] * groups * math.prod(image) + positions * w.shape[0]
        flops, moved = 2 * positions * w.elements, x.dtype.bytes_of(elements + w.elements)
        return Custom(called=name, flops=passes * flops, bytes=passes * moved), x.dtype
    down, *across = axes
    gradients = "x" if is_transposed and not is_backward else "".join(wanted)
    op = Conv2d(
        batch=x.shape[0] * frames,
        channels=w.shape[1] * groups * layers,
        height=image[down],
        width=image[across[0]] if across else 1,
        filters=w.shape[0],
        filter_h=taps[down],
        filter_w=taps[across[0]] if across else 1,
        stride=stride[down],
        padding=padding[down],
        dilation=dilation[down],
        groups=groups,
        backward=bool(gradients),
        gradients=gradients if len(gradients) == 1 else "both",
        is_channels_first=not (x.is_channels_last or w.is_channels_last or math.prod(image) == 1),
        padding_w=side if (side := padding[across[0]] if across else 0) != padding[down] else None,
    )
    return op, x.dtype
