"""Convolutions."""

import math
from dataclasses import dataclass, field, replace
from typing import ClassVar

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import Differentiable, Op, Tensor, Tensors, hint
from perfcalc.workloads.ops.matmul import Bmm, Gemm

_CHANNELS_LAST = (0, 2, 3, 1)  # the layout that tensor cores want


def output_size(
    size: int, stride: int, padding: int, dilation: int, taps: int, ceil_mode: bool = False
) -> int:
    """Returns the places that a window takes along one axis."""
    slack = (stride - 1) * ceil_mode
    return (size + 2 * padding + slack - dilation * (taps - 1) - 1) // stride + 1


@dataclass(frozen=True, kw_only=True)
class Conv2d(Differentiable):
    name = "conv2d"
    example = "batch=32 channels=64 height=56 filters=64 filter_h=3 padding=1"
    unit = "matrix"
    saved = ("x", "w")
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"gradients": ("both", "x", "w")}
    aliases: ClassVar[dict[str, str]] = {
        **{"n": "batch", "c": "channels", "h": "height", "w": "width", "k": "filters"},
        **{"r": "filter_h", "s": "filter_w", "kernel": "filter_h", "pad": "padding"},
    }

    batch: int = 1
    channels: int
    height: int
    width: int = 0
    filters: int
    filter_h: int
    filter_w: int = 0
    stride: int = 1
    padding: int = field(default=0, metadata={"minimum": 0})
    padding_w: int | None = field(default=None, metadata={"minimum": 0})
    dilation: int = 1
    groups: int = 1
    ceil_mode: bool = False
    """A last window that overhangs the edge counts too."""
    gradients: str = "both"
    """The gradients that a backward pass works out: `x`, `w` or `both`."""
    is_channels_first: bool = hint(False)

    def __post_init__(self) -> None:
        self._default("width", self.height)
        self._default("filter_w", self.filter_h)
        if self.gradients != "both" and not self.backward:
            raise InputError("gradients= belongs to a backward pass; add backward=1")
        if any(self.reach[a] > self.image[a] + 2 * self.pads[a] for a in (0, 1)):
            raise InputError("the filter is larger than the input; shrink it or add padding")
        if self.channels % self.groups or self.filters % self.groups:
            raise InputError("groups must divide both channels and filters")

    @property
    def image(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def window(self) -> tuple[int, int]:
        return self.filter_h, self.filter_w

    @property
    def pads(self) -> tuple[int, int]:
        return self.padding, self.padding if self.padding_w is None else self.padding_w

    @property
    def reach(self) -> tuple[int, int]:
        """The rows and columns of the input that one window lies over."""
        return (self.filter_h - 1) * self.dilation + 1, (self.filter_w - 1) * self.dilation + 1

    @property
    def output(self) -> tuple[int, int]:
        down, across = (
            output_size(size, self.stride, padding, self.dilation, taps, self.ceil_mode)
            for size, padding, taps in zip(self.image, self.pads, self.window, strict=True)
        )
        return down, across

    @property
    def gemm(self) -> Gemm:
        """The sizes of one group's GEMM, which has a row of `x` for each window."""
        windows, taps = self.batch * math.prod(self.output), math.prod(self.window)
        return Gemm(windows, self.filters // self.groups, self.channels // self.groups * taps)

    def span(self, axis: int) -> int:
        """The input rows (axis 0) or columns that the windows touch. A long stride skips some."""
        outputs, taps = self.output[axis], self.window[axis]
        common = math.gcd(self.stride, self.dilation)
        # A tap lands where another did once it is this many outputs and taps further on.
        repeats = max(0, outputs - self.dilation // common) * max(0, taps - self.stride // common)
        return outputs * taps - repeats

    @property
    def forward_flops(self) -> int:
        return self.groups * self.gemm.flops

    @property
    def backward_flops(self) -> int:
        return (2 if self.gradients == "both" else 1) * self.forward_flops

    def tensors(self, dtype: DType) -> Tensors:
        """The gradient of one operand needs only the other."""
        return tuple(each for each in super().tensors(dtype) if each.name != self.gradients)

    @property
    def parts(self) -> tuple[Op, ...]:
        is_two = self.backward and self.gradients == "both"
        return tuple(replace(self, gradients=each) for each in "xw") if is_two else (self,)

    def inputs(self, dtype: DType) -> Tensors:
        pixels = math.prod(min(self.image[axis], self.span(axis)) for axis in (0, 1))
        planes, filters = (self.batch, self.channels), (self.filters, self.channels // self.groups)
        x, w = (
            Tensor("x", planes + self.image, dtype, math.prod(planes) * pixels, _CHANNELS_LAST),
            Tensor("w", filters + self.window, dtype, order=_CHANNELS_LAST),
        )
        return x._replace(has_gradient=self.gradients != "w"), w._replace(
            has_gradient=self.gradients != "x"
        )

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.batch, self.filters, *self.output), dtype, order=_CHANNELS_LAST),)

    @property
    def products(self) -> tuple[Op, ...]:
        """The op as GEMMs. A backward pass has one for each gradient."""
        parts = Bmm(*self.gemm, batch=self.groups, backward=self.backward).parts
        return {"x": parts[:1], "w": parts[1:]}.get(self.gradients, parts)

    @property
    def elements_spilled(self) -> int:
        m, _, k = self.gemm
        return 2 * self.groups * m * k  # the windows are written out as a matrix, and read back
