"""PyTorch's matmuls, convolutions and attention."""

import math
from dataclasses import replace

from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Bmm, Matmul, MatmulBiasGelu
from perfcalc.workloads.readers.aten.operands import (
    RULES,
    Arguments,
    Counted,
    Operand,
    argument,
    rule,
)


def _layout(x: Operand, w: Operand) -> str:
    return "".join(
        "t" if each.strides[-1] != 1 and each.strides[-2] == 1 else "n" for each in (x, w)
    )


@rule("mm addmm addmm_activation bmm baddbmm scaled_mm int_mm")
def _matmul(name: str, arguments: Arguments) -> Counted:
    has_bias = "add" in name
    x, w = arguments[has_bias : has_bias + 2]
    (*batch, m, k), n = x.shape, w.shape[-1]
    bias = has_bias and arguments[0].bytes <= x.dtype.product.bytes_of(n)
    kind = MatmulBiasGelu if "activation" in name else Matmul
    op = Bmm(m, n, k, batch=batch[0]) if batch else kind(m, n, k, bias=bias and kind is Matmul)
    return replace(op, layout=_layout(x, w)), x.dtype


@rule("mv addmv dot")
def _matrix_vector(name: str, arguments: Arguments) -> Counted:
    x = arguments[name == "addmv"]
    return Matmul(1, x.elements // x.shape[-1], x.shape[-1]), x.dtype


@rule("grouped_mm scaled_grouped_mm")
def _grouped(name: str, arguments: Arguments) -> Counted:
    """As if each group had an equal share, which the profile does not show."""
    x, w = arguments[:2]
    (m, k), n = x.shape[-2:], w.shape[-1]
    groups = next((each.shape[0] for each in (x, w) if len(each.shape) == 3), 0)
    if not groups:  # a weight's gradient: the groups share out k
        groups = arguments[4 if "scaled" in name else 2].elements
        k = max(1, k // groups)
    elif len(x.shape) == 2:
        groups = min(groups, m)
        m //= groups
    elif len(w.shape) == 2:
        n = max(1, n // groups)
    return Bmm(m, n, k, batch=groups, layout=_layout(x, w), is_ragged=True), x.dtype


_CONVOLUTIONS = {  # where the stride, padding, dilation and groups stand
    "convolution": (3, 4, 5, 8),
    "convolution_backward": (4, 5, 6, 9),
    "cudnn_convolution": (3, 2, 4, 5),
    "cudnn_convolution_transpose": (4, 2, 5, 6),
    "miopen_convolution": (4, 3, 5, 6),
    "miopen_depthwise_convolution": (4, 3, 5, 6),
    "miopen_convolution_transpose": (5, 3, 6, 7),
    "conv_depthwise2d": (4, 5, 6, None),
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
    outputs = [(size + 2 * p - d * (r - 1) - 1) // s + 1 for size, s, p, d, r in sides]
    # An axis that has one output and one tap does not count, whatever its stride.
    axes = [a for a in range(len(taps)) if outputs[a] > 1 or taps[a] > 1] or [0]
    if len(axes) > 2 or len({(stride[a], dilation[a]) for a in axes}) > 1:
        passes, positions = max(1, len(wanted)), x.shape[0] * math.prod(outputs)
        elements = x.shape[0] * w.shape[1] * groups * math.prod(image) + positions * w.shape[0]
        flops, moved = 2 * positions * w.elements, x.dtype.bytes_of(elements + w.elements)
        return Custom(called=name, flops=passes * flops, bytes=passes * moved), x.dtype
    down, *across = axes
    gradients = "x" if is_transposed and not is_backward else "".join(wanted)
    op = Conv2d(
        batch=x.shape[0],
        channels=w.shape[1] * groups,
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


_ATTENTIONS = {  # where the mask, the dropout and the causal flag stand
    "cudnn_attention_forward": (3, 9, 10),
    "cudnn_attention_backward": (8, 13, 14),
    "flash_attention_forward": (None, 7, 8),
    "flash_attention_backward": (None, 10, 11),
    "efficient_attention_forward": (3, 8, 9),
    "efficient_attention_backward": (4, 11, 14),
    "scaled_dot_product_cudnn_attention": (3, 5, 6),
    "scaled_dot_product_cudnn_attention_backward": (8, 13, 14),
    "scaled_dot_product_flash_attention": (None, 3, 4),
    "scaled_dot_product_flash_attention_backward": (None, 10, 11),
    "scaled_dot_product_efficient_attention": (3, 5, 6),
    "scaled_dot_product_efficient_attention_backward": (4, 9, 11),
}


@rule(" ".join(_ATTENTIONS))
def _attention(name: str, arguments: Arguments) -> Counted:
    is_backward = name.endswith("backward")
    library = name.removeprefix("scaled_dot_product_").partition("_")[0]
    q, k, v = arguments[is_backward : is_backward + 3]
    mask, dropout, causal = (argument(arguments, index) for index in _ATTENTIONS[name])
    heads, length = (2, 1) if name.startswith(("flash", "efficient")) else (1, 2)
    op = Attention(
        batch=q.shape[-4],
        heads=q.shape[heads],
        kv_heads=k.shape[heads],
        q_len=q.shape[length],
        kv_len=k.shape[length],
        head_dim=(q.shape[3] + v.shape[3]) // 2,
        causal=bool(causal) and q.shape[length] <= k.shape[length],
        backward=is_backward,
        library=library,
        has_mask=isinstance(mask, Operand),
        has_dropout=bool(dropout),
    )
    return op, q.dtype


NAMES = frozenset(name for name, function in RULES.items() if function.__module__ == __name__)
"""If their own rule cannot count one of these, no general rule may."""
