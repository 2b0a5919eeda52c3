"""Counts PyTorch's ops that stream through memory: element by element, copies and updates."""

import math
import re
from dataclasses import replace
from functools import cache
from itertools import zip_longest

import yaml

from perfcalc.dtypes import DTYPES, DType
from perfcalc.files import data_path
from perfcalc.hardware.yaml_tree import SafeLoader
from perfcalc.workloads.ops.rows import Add, Copy, Elementwise, Gelu, Mul, Relu, Silu
from perfcalc.workloads.readers.aten.operands import (
    Arguments,
    Counted,
    Operand,
    operands_in,
    rated,
    rule,
    streaming,
)

_PLAIN: dict[str, type[Elementwise]] = {"add": Add, "mul": Mul, "silu": Silu, "gelu": Gelu}
_PLAIN |= {"relu": Relu, "clamp_min": Relu, "copy": Copy}
_BACKWARD = {"gelu_backward": Gelu, "silu_backward": Silu, "threshold_backward": Relu}
_GIVE_FLAGS = re.compile(r"eq|ne|[lg][te]|is\w+|logical_\w+")
_DRAWS = ("uniform", "normal", "random", "bernoulli", "exponential", "log_normal", "geometric")
_ONLY_WRITE = ("fill", "zero", "arange", "linspace", "logspace", "eye", *_DRAWS)
_UNTAGGED = """
    copy floor_divide complex polar add_relu masked_scale hardswish prelu_kernel log_sigmoid_forward
    mse_loss smooth_l1_loss huber_loss binary_cross_entropy binary_cross_entropy_with_logits
    elu_backward hardshrink_backward hardsigmoid_backward hardswish_backward hardtanh_backward
    leaky_relu_backward log_sigmoid_backward softplus_backward softshrink_backward
    prelu_kernel_backward mse_loss_backward smooth_l1_loss_backward huber_loss_backward
    binary_cross_entropy_backward
"""
"""These ops work element by element too, though torch does not tag them so."""
_COSTLY = re.compile(r"gelu|^tanh$|erf|sin|cos|log|softplus|mish|elu$")
_RESIZE_TAPS = {"bilinear": 4, "trilinear": 8, "linear": 2, "bicubic": 16}
_WARP = 32
_FLAG = DType("bool", 8)


@cache
def pointwise_names() -> frozenset[str]:
    tagged = yaml.load(data_path("reference", "aten.yaml").read_text("utf-8"), SafeLoader)
    return frozenset((*tagged["pointwise"], *_ONLY_WRITE, *_UNTAGGED.split()))


def resize_taps(name: str) -> int:
    """Returns how many pixels each resized one is made from, or 1 for an op that blends none."""
    return next((count for kind, count in _RESIZE_TAPS.items() if kind in name), 1)


def _pattern(operands: list[Operand], elements: int) -> str:
    """PyTorch loads 16 bytes at a time only if all tensors are dense, alike and of one type."""
    first, *others = operands
    whole = [x for x in operands if x.elements == elements and x.innermost is not None]
    if len({x.innermost for x in whole}) > 1 and first.shape[first.innermost or -1] > _WARP:
        return "transposed"
    if not all(x.is_dense and x.elements == elements and x.axes == first.axes for x in operands):
        return "strided"
    return "cast" if any(x.dtype not in (first.dtype, _FLAG) for x in others) else "vectorized"


def pointwise(name: str, arguments: Arguments) -> Counted | None:
    given = operands_in(arguments)
    operands = [x for x in given if x.shape] or given[:1]  # a lone number travels in the launch
    sides = list(zip_longest(*(reversed(x.shape) for x in operands), fillvalue=1))
    shape = [max(side) for side in sides][::-1]
    if any(len({*side} - {1}) > 1 for side in sides):  # they do not broadcast
        return None
    if name in _ONLY_WRITE:
        x = operands[0]
        pattern = "random" if name in _DRAWS else "vectorized" if x.is_dense else "strided"
        return streaming(name, pattern, [x], x.bytes, x.elements)
    if len(operands) == 3 and operands[2].shape == tuple(shape) and name in ("add", "mul", "div"):
        operands.pop()  # `out=`
    elements = math.prod(shape)
    pattern, written = _pattern(operands, elements), max(operands, key=lambda x: x.dtype.bits).dtype
    if name == "copy" and pattern == "cast" and written == operands[1].dtype == DTYPES["fp32"]:
        pattern = "vectorized"  # narrowing has a kernel of its own
    kind = _PLAIN.get(name) or _BACKWARD.get(name)
    if kind and pattern == "vectorized" and {x.dtype for x in operands} == {rated(written)}:
        op = (
            kind(m=elements // shape[-1], n=shape[-1], backward=name in _BACKWARD)
            if shape
            else kind(n=1)
        )
        if isinstance(op, Gelu) and "tanh" not in arguments:
            op = replace(op, form="erf")
        if len(operands) == len(op.tensors(written)) - (name != "copy"):
            return op, written
    moved = sum(x.bytes for x in operands)
    if name != "copy":
        moved += (_FLAG if _GIVE_FLAGS.fullmatch(name) else written).bytes_of(elements)
    if pattern == "vectorized" and _COSTLY.search(name):
        pattern = "costly"
    shown = sorted(operands, key=lambda x: (x.dtype == _FLAG, -x.elements))
    return streaming(name, pattern, shown, moved, elements)


@rule("native_dropout fused_dropout")
def _dropout(name: str, arguments: Arguments) -> Counted:
    x = arguments[0]
    return streaming("dropout", "dropout", [x], 2 * x.bytes + x.elements, x.elements)


@rule("isin")
def _is_among(name: str, arguments: Arguments) -> Counted:
    x, others = arguments[0], operands_in(arguments[1:2])
    compared = x.elements * (others[0].elements if others else 1)
    return streaming(name, "strided", [x], x.bytes + x.elements, compared)


@rule("cat")
def _cat(name: str, arguments: Arguments) -> Counted:
    parts = [x for x in operands_in(arguments[:1]) if x.elements]
    pattern = "cat" if all(x.is_row_major for x in parts) else "cat_strided"
    elements = sum(x.elements for x in parts)
    moved = sum(x.bytes for x in parts) + parts[0].dtype.bytes_of(elements)
    return streaming(name, pattern, parts, moved, elements)


@rule("glu glu_backward")
def _gated(name: str, arguments: Arguments) -> Counted:
    """The result, or its gradient, is half as wide as the input."""
    x = arguments[name != "glu"]
    return streaming(
        name, "strided", [x], (1.5 if name == "glu" else 2.5) * x.bytes, x.elements // 2
    )


@rule(
    "roll flip sort cumsum cumprod logcumsumexp tril triu im2col col2im pixel_shuffle "
    "pixel_unshuffle channel_shuffle weight_norm_interface weight_norm_interface_backward "
    + " ".join(
        f"{kind}_pad{axes}d{way}"
        for kind in ("reflection", "replication")
        for axes in (1, 2, 3)
        for way in ("", "_backward")
    )
)
def _shuffle(name: str, arguments: Arguments) -> Counted:
    x, pattern = arguments[0], "sort" if name == "sort" else "shuffle"
    return streaming(name, pattern, [x], 2 * x.bytes, x.elements)


@rule(
    " ".join(
        f"upsample_{kind}{way}"
        for kind in (
            *(f"nearest{exact}{axes}d" for exact in ("", "_exact") for axes in (1, 2, 3)),
            *(
                "linear1d",
                "bilinear2d",
                "bilinear2d_aa",
                "bicubic2d",
                "bicubic2d_aa",
                "trilinear3d",
            ),
        )
        for way in ("", "_backward")
    )
)
def _resize(name: str, arguments: Arguments) -> Counted:
    x, other = (
        arguments[0],
        arguments[2] if "backward" in name else (*arguments[0].shape[:2], *arguments[1]),
    )
    written = x.dtype.bytes_of(math.prod(other))
    # Shrinking skips most of an image, unless it averages over it.
    is_whole = "backward" in name or name.endswith("aa")
    moved = written + (x.bytes if is_whole else min(x.bytes, resize_taps(name) * written))
    pattern = "resize_nearest" if "nearest" in name else "resize"
    pattern += "_backward" * ("backward" in name) + "_last" * x.is_channels_last
    # Channels first, a thread takes one pixel through all the planes.
    pixels = math.prod(other[2:]) * (pattern == "resize")
    # There is work for each resized pixel, and backward also for each one that it came from.
    elements = max(x.elements * ("backward" in name), math.prod(other))
    return streaming(name, pattern, [x], moved, elements, pixels)


@rule("local_scalar_dense item")
def _to_host(name: str, arguments: Arguments) -> Counted:
    return streaming("item", "strided", arguments[:1], arguments[0].bytes, 1)
