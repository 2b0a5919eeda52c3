"""Declares what every part has, and what it is told about a pass."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.workloads.llm.ops import LayerMatmul
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.quantized import QuantizedLinear
from perfcalc.workloads.weight_formats import WeightFormat
from perfcalc.workloads.workload import OpCall, Role

Axis = Literal["n", "k", None]
LINEAR_KINDS = ("attention", "mlp", "shared")
"""These are `nn.Linear` modules in `transformers`, where routed experts are bare parameters."""
QUANTIZED_KINDS = (*LINEAR_KINDS, "expert")
VOCABULARY_UNIT = 64
"""Servers pad the head to a multiple of this."""


class Module(NamedTuple):
    """A module is some rows of a matrix, as a checkpoint stores them."""

    names: tuple[str, ...]
    """These are its names within its layer, in each spelling that checkpoints use."""
    n: int
    kv_heads: int = 0
    """Its rows are those of so many KV heads. With more chips than that, several hold the same."""


class Matrix(NamedTuple):
    """A matrix is one weight of `x[m,k] @ w[n,k].T`, fused as inference servers fuse them."""

    name: str
    modules: tuple[Module, ...]
    k: int
    kind: str  # attention, mlp, expert or shared; or router, small or head, which few quantize
    split: Axis = "n"
    """Tensor parallelism splits this axis. A part's last matrix is split along k, and summed."""
    copies: int = 1  # routed experts
    bias: bool = False

    @property
    def n(self) -> int:
        return sum(module.n for module in self.modules)

    @property
    def elements(self) -> int:
        return self.n * self.k * self.copies

    @property
    def parameters(self) -> int:
        return self.n * (self.k + self.bias) * self.copies

    def on_a_chip(self, tp: int) -> tuple[float, float]:
        """Gives the `n` and `k` of one chip's slice."""
        if self.split != "n":
            return self.n, self.k / (tp if self.split else 1)
        return sum(each.n / min(tp, each.kv_heads or tp) for each in self.modules), self.k

    def share_on_a_chip(self, split: Split) -> float:
        if self.kind == "expert":
            return math.ceil(self.copies / split.ep) / self.copies * split.ep / split.stage_gpus
        return math.prod(self.on_a_chip(split.tp)) / (self.n * self.k)


class Stored(NamedTuple):
    """This is a matrix in one format."""

    matrix: Matrix
    format: WeightFormat
    inputs: DType | None = None
    """The checkpoint multiplies the matrix in this narrow type."""

    @property
    def bytes(self) -> int:
        matrix = self.matrix
        return matrix.copies * self.format.bytes_of(matrix.n, matrix.k)


class Cache(NamedTuple):
    """A part keeps this of each token."""

    elements: float
    """The count is a fraction where several tokens are compressed into one entry."""
    kv_heads: int = 1
    """At most so many chips can share the cache."""
    window: int | None = None

    def held(self, context: int) -> float:
        return self.elements * min(context, self.window or context)


class Types(NamedTuple):
    matmul: DType
    """Most matmuls run in this type."""
    activations: DType
    kv: DType
    as_stored: frozenset[DType] = frozenset()
    """A matrix is multiplied in its checkpoint's type, where that is one of these."""
    mxfp4_experts: DType | None = None
    """A server multiplies mxfp4 experts in this type, where the chip needs no unpacking."""

    def of(self, stored: Stored) -> DType:
        if self.mxfp4_experts and (stored.matrix.kind, stored.format.name) == ("expert", "mxfp4"):
            return self.mxfp4_experts
        if self.as_stored:
            return stored.inputs if stored.inputs in self.as_stored else self.activations
        is_narrow = self.matmul.bits < 16
        return self.activations if is_narrow and not stored.format.is_quantized else self.matmul


class Sequences(NamedTuple):
    batch: int
    new: int
    """Each sequence adds so many tokens: its prompt, a chunk of that, or one."""
    length: int
    """Each sequence is this long, with its new tokens."""
    groups: int = 0
    """So many attention groups have such sequences, if not all do."""
    is_decoding: bool = False
    """The new tokens were drafted, and each gets its logits, in one reading of the cache."""

    @property
    def is_prompt(self) -> bool:
        return self.new > 1 and not self.is_decoding


class ForwardPass(NamedTuple):
    """This is one forward pass, on one of the chips that share each layer."""

    types: Types
    split: Split
    sequences: tuple[Sequences, ...]
    """A server runs sequences that prefill together with some that decode."""
    is_training: bool = False
    routing: str = "uniform"

    @property
    def tp(self) -> int:
        return self.split.tp

    @property
    def tokens(self) -> int:
        return sum(each.batch * each.new for each in self.sequences)

    @property
    def routed_tokens(self) -> int:
        """All the attention groups together send so many tokens to the experts."""
        return sum(x.batch * x.new * (x.groups or self.split.groups) for x in self.sequences)

    @property
    def predicted(self) -> int:
        """So many tokens need logits. Of a prompt, only the last does, but in training."""
        if self.is_training:
            return self.tokens
        return sum(each.batch * (1 if each.is_prompt else each.new) for each in self.sequences)

    def product(self, stored: Stored) -> OpCall:
        matrix, dtype = stored.matrix, self.types.of(stored)
        n, k = map(math.ceil, matrix.on_a_chip(self.tp))
        is_head = matrix.kind == "head"
        m, unit = (self.predicted, VOCABULARY_UNIT) if is_head else (self.tokens, 16)
        may_narrow = matrix.kind in QUANTIZED_KINDS
        op: Op = LayerMatmul(
            m, n, k, stored=stored.format.dtype, padded_to=unit, may_narrow=may_narrow
        )
        if stored.format.is_quantized:
            op = QuantizedLinear(m, n, k, weight_dtype=stored.format)
        return OpCall(op, dtype, 1, matrix.name, role=Role.HEAD if is_head else Role.LAYER)


@dataclass(frozen=True, kw_only=True)
class Part:
    """A plain part is only some matrices that each token goes through."""

    matrices: tuple[Matrix, ...] = ()
    vectors: int = 0
    """The part has so many other parameters: gains, sinks, convolutions and tables."""

    @property
    def parameters(self) -> int:
        return self.vectors + sum(matrix.parameters for matrix in self.matrices)

    @property
    def idle_parameters(self) -> int:
        """A token does not use so many of the parameters."""
        return 0

    @property
    def caches(self) -> tuple[Cache, ...]:
        return ()

    @property
    def state_elements(self) -> int:
        """A sequence holds so many elements, however long it is."""
        return 0

    def state_bytes(self, activations: DType) -> int:
        return 0

    def splits_evenly(self, tp: int) -> bool:
        return True

    def calls(self, step: ForwardPass, weights: Sequence[Stored]) -> Iterator[OpCall]:
        inner = self.inner_calls(step)
        for stored in weights:
            if stored.matrix.split == "k":
                yield from inner
            yield step.product(stored)
        yield from inner

    def inner_calls(self, step: ForwardPass) -> Iterator[OpCall]:
        """Yields the ops that run before the part's last matrix."""
        return iter(())
