"""Scaled dot-product attention."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import Differentiable, Tensor, Tensors, hint

_SHORTEST_SHARE, _MOST_PACKED = 8, 2**16
_INT32 = DType("int32", 32, "int32")


@dataclass(frozen=True, kw_only=True)
class Attention(Differentiable):
    name = "attention"
    example = "batch=8 heads=16 q_len=2048 head_dim=128"
    unit = "matrix"
    saved = ("q", "k", "v", "y")

    batch: int = 1
    heads: int
    kv_heads: int = 0
    q_len: int
    kv_len: int = 0
    head_dim: int
    causal: bool = False
    window: int = field(default=0, metadata={"minimum": 0})
    """A query sees this many keys, its own included. A window implies `causal`."""
    ragged: bool = False
    """The sequences are packed, with lengths spread evenly from an eighth of those given."""
    page: int = field(default=0, metadata={"minimum": 0})
    """The keys and values lie in shuffled pages of this many tokens, behind a table."""
    library: str = hint("")
    """The library is `cudnn`, `flash` or `efficient`. If none is named, the fastest runs."""
    has_mask: bool = hint(False)
    has_dropout: bool = hint(False)

    def __post_init__(self) -> None:
        self._default("kv_heads", self.heads)
        self._default("kv_len", self.q_len)
        self._default("causal", bool(self.window))
        if self.heads % self.kv_heads:
            raise InputError("kv_heads must divide heads")
        if self.causal and self.q_len > self.kv_len:
            raise InputError("causal needs kv_len to be q_len or more, or a query sees no key")
        if self.ragged and self.batch > _MOST_PACKED:
            raise InputError(f"ragged takes a batch of at most {_MOST_PACKED:,}")
        if self.page and self.backward:
            raise InputError("a paged cache has no backward pass; leave out page or backward")

    @cached_property
    def sequences(self) -> tuple["Attention", ...]:
        """These dense ops do the same work: one for each sequence, if their lengths differ."""
        if not self.ragged:
            return (replace(self, page=0) if self.page else self,)
        gaps = self.batch - 1

        def length(longest: int, place: int) -> int:
            parts = gaps + (_SHORTEST_SHARE - 1) * place
            return -(-longest * parts // (_SHORTEST_SHARE * gaps)) if gaps else longest

        one = replace(self, batch=1, ragged=False, page=0)
        return tuple(
            replace(one, q_len=length(self.q_len, place), kv_len=length(self.kv_len, place))
            for place in range(self.batch)
        )

    @property
    def scores(self) -> int:
        """Only the scores that are not masked count. The last query sees every key."""
        if self.ragged:
            return sum(each.scores for each in self.sequences)
        if not self.causal:
            return self.batch * self.heads * self.q_len * self.kv_len
        reach = self.window or self.kv_len

        def seen_up_to(position: int) -> int:
            growing = min(position, reach)
            return growing * (growing + 1) // 2 + (position - growing) * reach

        return (
            self.batch
            * self.heads
            * (seen_up_to(self.kv_len) - seen_up_to(self.kv_len - self.q_len))
        )

    @property
    def keys_seen(self) -> int:
        """At least one query of the longest sequence sees each of these keys."""
        return min(self.kv_len, self.q_len + self.window - 1) if self.window else self.kv_len

    @property
    def forward_flops(self) -> int:
        return flops_per_score(self.head_dim) * self.scores

    @property
    def backward_flops(self) -> int:
        return 5 * self.forward_flops // 2  # the scores again, and four gradients

    def inputs(self, dtype: DType) -> Tensors:
        q, head = (
            self.outputs(dtype)[0]._replace(name="q", dtype=dtype),
            (self.kv_heads, self.head_dim),
        )
        seen = math.prod(head) * sum(each.batch * each.keys_seen for each in self.sequences)
        shape: tuple[int, ...] = (self.batch, self.kv_heads, self.kv_len, self.head_dim)
        indices: dict[str, tuple[int, ...]] = {}
        if self.page:
            pages = -(-self.kv_len // self.page)
            shape = (self.batch * pages, self.page, *head)
            indices = {"table": (self.batch, pages), "lengths": (self.batch,)}
        elif self.ragged:
            shape = (sum(each.kv_len for each in self.sequences), *head)
            indices = {"q_starts": (self.batch + 1,), "kv_starts": (self.batch + 1,)}
        return (
            q,
            *(Tensor(name, shape, dtype, seen) for name in "kv"),
            *(Tensor(*each, _INT32, has_gradient=False) for each in indices.items()),
        )

    def outputs(self, dtype: DType) -> Tensors:
        shape: tuple[int, ...] = (self.batch, self.heads, self.q_len, self.head_dim)
        if self.ragged:
            shape = (sum(each.q_len for each in self.sequences), self.heads, self.head_dim)
        return (Tensor("y", shape, dtype.product),)

    @property
    def elements_spilled(self) -> int:
        # All scores, masked or not, are written and read; then so are their probabilities.
        return 4 * self.heads * sum(x.batch * x.q_len * x.kv_len for x in self.sequences)


def flops_per_score(head_dim: int) -> int:
    """A score takes a dot product in Q @ K.T, and a row of P @ V."""
    return 4 * head_dim
