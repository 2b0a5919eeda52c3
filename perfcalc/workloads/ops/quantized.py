"""The products of a served model: a linear layer with narrow weights, and a layer's experts."""

import math
import re
from dataclasses import KW_ONLY, dataclass, field

from perfcalc.dtypes import DTYPES, DType
from perfcalc.errors import InputError, quoted
from perfcalc.workloads.ops.base import Op, Tensor, Tensors, hint
from perfcalc.workloads.weight_formats import WeightFormat, parse_weight_format

_STORED = {"read": parse_weight_format}


def _activations(dtype: DType) -> DType:
    """Inputs come in 16 bits or more, and the op narrows them itself."""
    return dtype if dtype.bits >= 16 else DTYPES["bf16"]


def _stored(given: WeightFormat | None, dtype: DType) -> WeightFormat:
    return given or parse_weight_format({"fp4": "nvfp4", "tf32": "fp32"}.get(dtype.name, dtype))


@dataclass(frozen=True)
class QuantizedLinear(Op):
    """`x[m,k] @ w[n,k].T` is computed in the data type, which is also the default for `w`."""

    name = "quantized_linear"
    example = "m=16 n=4096 k=4096 weight_dtype=int4"
    unit = "matrix"

    m: int
    n: int
    k: int
    _: KW_ONLY
    weight_dtype: WeightFormat | None = field(default=None, metadata=_STORED)

    @property
    def flops(self) -> int:
        return 2 * self.m * self.n * self.k

    def stored(self, dtype: DType) -> WeightFormat:
        return _stored(self.weight_dtype, dtype)

    def inputs(self, dtype: DType) -> Tensors:
        weights = Tensor("w", (self.n, self.k), self.stored(dtype).element(self.n, self.k))
        return Tensor("x", (self.m, self.k), _activations(dtype)), weights

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.m, self.n), _activations(dtype)),)


def _routing(raw: object, where: str) -> str:
    name = re.sub(r"[ -]", "_", str(raw).strip().lower())
    if not re.fullmatch(r"uniform|balanced|power_law_[0-3](\.[0-9]{1,3})?", name):
        raise InputError(
            f"{where}: {quoted(raw)} is no routing; write uniform, balanced or power_law_1.2"
        )
    return name


@dataclass(frozen=True, kw_only=True)
class Moe(Op):
    """This op is the busiest GPU's share of a layer's routed experts, without the router.

    Each of the whole group's `tokens` picks `chosen` experts. `tp` splits each expert's width, and
    `ep` is how many GPUs share the experts.
    """

    name = "moe"
    example = "tokens=64 width=4096 expert_width=1536 experts=128 chosen=8"
    unit = "matrix"

    tokens: int
    width: int
    expert_width: int
    experts: int
    chosen: int
    tp: int = 1
    ep: int = 1
    routing: str = field(default="uniform", metadata={"read": _routing})
    weight_dtype: WeightFormat | None = field(default=None, metadata=_STORED)
    gated: bool = True
    is_dispatched: bool = hint(False)
    """An all-to-all brings each GPU its own tokens, and it never sees the others."""

    def __post_init__(self) -> None:
        for size in ("chosen", "ep"):
            if getattr(self, size) > self.experts:
                raise InputError(f"{size} is more than the {self.experts} experts")

    @property
    def inner(self) -> int:
        return math.ceil(self.expert_width / self.tp)

    @property
    def rows(self) -> int:
        """A row is a pair of a token and an expert. The busiest GPU has at least an even share."""
        return math.ceil(self.tokens * self.chosen / self.ep)

    @property
    def expert_elements(self) -> int:
        return (2 + self.gated) * self.width * self.inner

    @property
    def fewest_read(self) -> int:
        """Unless they are balanced, all tokens might choose the same experts."""
        choices = self.chosen * (self.tokens if self.routing == "balanced" else 1)
        return math.ceil(min(self.experts, choices) / self.ep)

    @property
    def flops(self) -> int:
        return 2 * self.rows * self.expert_elements

    def stored(self, dtype: DType) -> WeightFormat:
        return _stored(self.weight_dtype, dtype)

    def inputs(self, dtype: DType) -> Tensors:
        shape = (math.ceil(self.experts / self.ep), self.expert_elements)
        element = self.stored(dtype).element(self.inner, self.width)
        weights = Tensor("w", shape, element, self.fewest_read * self.expert_elements)
        return self._tokens("x", dtype), weights

    def outputs(self, dtype: DType) -> Tensors:
        return (self._tokens("y", dtype),)

    def _tokens(self, name: str, dtype: DType) -> Tensor:
        served = math.ceil(self.tokens / self.ep) * self.width
        return Tensor(name, (self.tokens, self.width), _activations(dtype), served)
