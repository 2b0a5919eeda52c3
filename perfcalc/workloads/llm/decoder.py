"""A decoder-only transformer: its sizes, its weight matrices and what it caches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from perfcalc.dtypes import DType
from perfcalc.workloads.llm.weight_formats import Quantization

Split = Literal["n", "heads", "k", None]


class Matrix(NamedTuple):
    """One weight of `x[m,k] @ w[n,k].T`, fused as inference servers fuse them."""

    name: str
    n: int
    k: int
    layers: int
    part: str  # attention, mlp, router, expert, shared or head
    split: Split = "n"
    """Under tensor parallelism. The one that closes a block is split along k, and then summed."""
    copies: int = 1  # routed experts
    bias: bool = False

    @property
    def elements(self) -> int:
        """In all layers and copies, without the bias."""
        return self.n * self.k * self.layers * self.copies

    @property
    def parameters(self) -> int:
        return self.n * (self.k + self.bias) * self.layers * self.copies


class Latent(NamedTuple):
    """Attention that caches one compressed vector a token, in place of keys and values."""

    q_rank: int | None
    kv_rank: int
    nope_dim: int
    rope_dim: int
    v_dim: int


@dataclass(frozen=True)
class Experts:
    count: int
    chosen: int
    inner: int
    shared_inner: int  # of all shared experts together, which run as one MLP
    layers: int


@dataclass(frozen=True, kw_only=True)
class Decoder:
    name: str
    family: str
    layers: int
    hidden: int
    vocabulary: int
    heads: int
    kv_heads: int
    head_dim: int
    inner: int
    max_context: int | None = None
    latent: Latent | None = None
    window: int | None = None
    windowed_layers: int = 0
    gated: bool = True
    activation: str = "silu"
    experts: Experts | None = None
    norm: str = "rmsnorm"
    norms_per_layer: int = 2
    qk_norm: bool = False
    sinks: bool = False
    rotary: bool = True
    tied: bool = False
    biased: frozenset[str] = frozenset()  # names of matrices
    dtype: DType | None = None
    quantization: Quantization | None = None
    remarks: tuple[str, ...] = ()

    @cached_property
    def matrices(self) -> tuple[Matrix, ...]:
        """In the order that a token meets them. The head is there even when it is tied."""
        head = Matrix("head", self.vocabulary, self.hidden, 1, "head")
        return tuple(
            matrix._replace(bias=matrix.name in self.biased)
            for matrix in (*self._attention(), *self._feed_forward(), head)
            if matrix.elements
        )

    @cached_property
    def parameters(self) -> int:
        tokens = 0 if self.tied else self.vocabulary
        positions = 0 if self.rotary else self.max_context or 0
        sinks = self.layers * self.heads if self.sinks else 0
        in_matrices = sum(matrix.parameters for matrix in self.matrices)
        return in_matrices + (tokens + positions) * self.hidden + self._norm_parameters() + sinks

    @property
    def active_parameters(self) -> int:
        """All but the experts that a token does not choose. The embedding table counts."""
        if not self.experts:
            return self.parameters
        one_expert = sum(m.parameters // m.copies for m in self.matrices if m.part == "expert")
        return self.parameters - one_expert * (self.experts.count - self.experts.chosen)

    @property
    def kv_elements_per_token(self) -> int:
        """In all layers, as if none had a window."""
        return self.layers * self._kv_width()

    def kv_elements(self, context: int) -> int:
        """The cache of one sequence. A windowed layer forgets what lies behind its window."""
        held = min(context, self.window or context)
        tokens = (self.layers - self.windowed_layers) * context + self.windowed_layers * held
        return tokens * self._kv_width()

    def _kv_width(self) -> int:
        if self.latent:
            return self.latent.kv_rank + self.latent.rope_dim
        return 2 * self.kv_heads * self.head_dim

    def _attention(self) -> Iterator[Matrix]:
        def matrix(name: str, n: int, k: int, split: Split = "n") -> Matrix:
            return Matrix(name, n, k, self.layers, "attention", split)

        queries = self.heads * self.head_dim
        if not (latent := self.latent):
            yield matrix("qkv", queries + self._kv_width(), self.hidden, "heads")
            yield matrix("attention out", self.hidden, queries, "k")
            return
        if latent.q_rank:
            yield matrix("q down", latent.q_rank, self.hidden, None)
            yield matrix("q up", queries, latent.q_rank)
        else:
            yield matrix("q", queries, self.hidden)
        yield matrix("kv down", self._kv_width(), self.hidden, None)
        yield matrix("kv up", self.heads * (latent.nope_dim + latent.v_dim), latent.kv_rank)
        yield matrix("attention out", self.hidden, self.heads * latent.v_dim, "k")

    def _feed_forward(self) -> Iterator[Matrix]:
        experts = self.experts
        yield from self._mlp("mlp", self.inner, self.layers - (experts.layers if experts else 0))
        if experts:
            yield Matrix("router", experts.count, self.hidden, experts.layers, "router", None)
            yield from self._mlp("expert", experts.inner, experts.layers, experts.count)
            yield from self._mlp("shared", experts.shared_inner, experts.layers)

    def _mlp(self, part: str, inner: int, layers: int, copies: int = 1) -> Iterator[Matrix]:
        prefix = "" if part == "mlp" else f"{part} "
        up, width = ("gate and up", 2 * inner) if self.gated else ("up", inner)
        yield Matrix(prefix + up, width, self.hidden, layers, part, "n", copies)
        yield Matrix(prefix + "down", self.hidden, inner, layers, part, "k", copies)

    def _norm_parameters(self) -> int:
        per_layer = self.norms_per_layer * self.hidden
        if self.qk_norm:
            per_layer += 2 * self.head_dim
        if self.latent:
            per_layer += (self.latent.q_rank or 0) + self.latent.kv_rank
        gains = self.layers * per_layer + self.hidden
        return 2 * gains if self.norm == "layernorm" else gains  # a bias beside each gain
