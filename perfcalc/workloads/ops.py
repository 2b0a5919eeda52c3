"""The catalogue of ops: their sizes, FLOPs and least traffic. A new op is one class here."""

import math
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.errors import InputError


class Gemm(NamedTuple):
    """The sizes of `x[m,k] @ w[n,k].T`."""

    m: int
    n: int
    k: int

    @property
    def macs(self) -> int:
        return self.m * self.n * self.k

    @property
    def flops(self) -> int:
        return 2 * self.macs

    @property
    def operands(self) -> int:
        return (self.m + self.n) * self.k


@cache
def _defaults(op_name: str) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in fields(OPS[op_name])]


@dataclass(frozen=True, kw_only=True)
class Op:
    name: ClassVar[str]
    example: ClassVar[str]
    unit: ClassVar[str] = "vector"
    """The kind of unit that does its arithmetic."""
    choices: ClassVar[dict[str, tuple[str, ...]]] = {}
    aliases: ClassVar[dict[str, str]] = {}
    """Other usual names of its sizes."""

    @property
    def flops(self) -> int:
        raise NotImplementedError

    @property
    def elements_moved(self) -> int:
        """Each input read once and each output written once."""
        raise NotImplementedError

    @property
    def elements_spilled(self) -> int:
        """Further traffic when each step is its own kernel and intermediates go through memory."""
        return 0

    def bytes_moved(self, dtype: DType) -> int:
        return dtype.bytes_of(self.elements_moved)

    def unfused_bytes(self, dtype: DType) -> int:
        return dtype.bytes_of(self.elements_moved + self.elements_spilled)

    def _default(self, size: str, value: int) -> None:
        """Fills in a size whose default is another size. Until then it is 0."""
        if not getattr(self, size):
            object.__setattr__(self, size, value)

    @cached_property
    def shape(self) -> str:
        """Its sizes as they are typed, without those left at their defaults."""
        values = vars(self)
        return " ".join(
            [
                f"{name}={int(value) if value is True else value}"
                for name, default in _defaults(self.name)
                if (value := values[name]) != default
            ]
        )

    def __str__(self) -> str:
        return f"{self.name} {self.shape}"


@dataclass(frozen=True)
class Matmul(Op):
    name = "matmul"
    example = "m=4096 n=4096 k=4096"
    unit = "matrix"

    m: int
    n: int
    k: int

    @property
    def gemm(self) -> Gemm:
        return Gemm(self.m, self.n, self.k)

    @property
    def flops(self) -> int:
        return self.gemm.flops

    @property
    def elements_moved(self) -> int:
        return self.gemm.operands + self.m * self.n


class MatmulBiasGelu(Matmul):
    """The epilogue runs on the vector units, beside the matmul, and so adds no FLOPs to it."""

    name = "matmul_bias_gelu"

    @property
    def elements_moved(self) -> int:
        return super().elements_moved + self.n

    @property
    def elements_spilled(self) -> int:
        return 4 * self.m * self.n  # the bias and the GELU each read and write the result


@dataclass(frozen=True, kw_only=True)
class Conv2d(Op):
    name = "conv2d"
    example = "batch=32 channels=64 height=56 filters=64 filter_h=3 padding=1"
    unit = "matrix"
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
    padding: int = 0
    groups: int = 1
    ceil_mode: bool = False
    """A last window that overhangs the edge counts too."""

    def __post_init__(self) -> None:
        self._default("width", self.height)
        self._default("filter_w", self.filter_h)
        if any(
            taps > size + 2 * self.padding
            for size, taps in zip(self.image, self.window, strict=True)
        ):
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
    def output(self) -> tuple[int, int]:
        slack = 2 * self.padding + (self.stride - 1) * self.ceil_mode
        (height, width), (filter_h, filter_w) = self.image, self.window
        return (
            (height + slack - filter_h) // self.stride + 1,
            (width + slack - filter_w) // self.stride + 1,
        )

    @property
    def gemm(self) -> Gemm:
        """One group, with a row of `x` for each window."""
        windows, taps = self.batch * math.prod(self.output), math.prod(self.window)
        return Gemm(windows, self.filters // self.groups, self.channels // self.groups * taps)

    def span(self, axis: int) -> int:
        """How many input rows (axis 0) or columns the windows touch: a long stride skips some."""
        taps = self.window[axis]
        return (self.output[axis] - 1) * min(self.stride, taps) + taps

    @property
    def input_elements(self) -> int:
        pixels = math.prod(min(self.image[axis], self.span(axis)) for axis in (0, 1))
        return self.batch * self.channels * pixels

    @property
    def flops(self) -> int:
        return self.groups * self.gemm.flops

    @property
    def elements_moved(self) -> int:
        m, _, k = self.gemm
        return self.input_elements + self.filters * (k + m)

    @property
    def elements_spilled(self) -> int:
        m, _, k = self.gemm
        return 2 * self.groups * m * k  # the windows are written out as a matrix, and read back


@dataclass(frozen=True, kw_only=True)
class Attention(Op):
    name = "attention"
    example = "batch=8 heads=16 q_len=2048 head_dim=128"
    unit = "matrix"

    batch: int = 1
    heads: int
    kv_heads: int = 0
    q_len: int
    kv_len: int = 0
    head_dim: int
    causal: bool = False

    def __post_init__(self) -> None:
        self._default("kv_heads", self.heads)
        self._default("kv_len", self.q_len)
        if self.heads % self.kv_heads:
            raise InputError("kv_heads must divide heads")
        if self.causal and self.q_len > self.kv_len:
            raise InputError("causal needs kv_len to be q_len or more, or a query sees no key")

    @property
    def scores(self) -> int:
        """Those that are not masked. The last query sees every key."""
        masked = self.q_len * (self.q_len - 1) // 2 if self.causal else 0
        return self.batch * self.heads * (self.q_len * self.kv_len - masked)

    @property
    def flops(self) -> int:
        return flops_per_score(self.head_dim) * self.scores

    @property
    def elements_moved(self) -> int:
        vectors = self.heads * self.q_len + self.kv_heads * self.kv_len
        return 2 * self.batch * vectors * self.head_dim  # Q and O; K and V

    @property
    def elements_spilled(self) -> int:
        # All scores, masked or not, are written and read; then so are their probabilities.
        return 4 * self.batch * self.heads * self.q_len * self.kv_len


def flops_per_score(head_dim: int) -> int:
    """A dot product in Q @ K.T, and a row of P @ V."""
    return 4 * head_dim


@dataclass(frozen=True, kw_only=True)
class RowWise(Op):
    """An op on `[m,n]` that gives `[m,n]`."""

    example = "m=8192 n=4096"
    flops_per_element: ClassVar[int]
    """An exponential, a tanh or a comparison counts as one."""
    passes: ClassVar[int] = 2
    """Reads and writes of a whole `[m,n]` tensor."""
    unfused_passes: ClassVar[int] = 2
    parameters: ClassVar[int] = 0
    """Vectors of length `n`."""

    m: int = 1
    n: int

    @property
    def elements(self) -> int:
        return self.m * self.n

    @property
    def flops(self) -> int:
        return self.flops_per_element * self.elements

    @property
    def elements_moved(self) -> int:
        return self.passes * self.elements + self.parameters * self.n

    @property
    def elements_spilled(self) -> int:
        return (self.unfused_passes - self.passes) * self.elements


class Copy(RowWise):
    name = "copy"
    example = "n=2^28"
    flops_per_element = 0


class Add(RowWise):
    name = "add"
    example = "n=2^28"
    flops_per_element = 1
    passes = unfused_passes = 3


@dataclass(frozen=True, kw_only=True)
class Gelu(RowWise):
    name = "gelu"
    example = "n=2^28"
    choices: ClassVar[dict[str, tuple[str, ...]]] = {"form": ("tanh", "erf")}
    flops_per_element = 9
    unfused_passes = 18  # six steps with one input, and two with two

    form: str = "tanh"

    @property
    def flops(self) -> int:
        return 5 * self.elements if self.form == "erf" else super().flops

    @property
    def elements_spilled(self) -> int:
        return 9 * self.elements if self.form == "erf" else super().elements_spilled


class Softmax(RowWise):
    name = "softmax"
    flops_per_element = 5  # maximum, subtract, exponential, sum, divide
    unfused_passes = 8  # a reduction makes one pass, and any other step two


class LayerNorm(RowWise):
    name = "layernorm"
    flops_per_element = 7  # sum, subtract, square, sum, scale, weight, bias
    unfused_passes = 12
    parameters = 2


class RmsNorm(RowWise):
    name = "rmsnorm"
    flops_per_element = 4  # square, sum, scale, weight
    unfused_passes = 7
    parameters = 1


OPS: dict[str, type[Op]] = {
    op.name: op
    for op in (
        Copy,
        Add,
        Gelu,
        Softmax,
        LayerNorm,
        RmsNorm,
        Matmul,
        MatmulBiasGelu,
        Conv2d,
        Attention,
    )
}
