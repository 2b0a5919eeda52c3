"""Scaled dot-product attention."""

from dataclasses import dataclass, field

from perfcalc.dtypes import DType
from perfcalc.errors import InputError
from perfcalc.workloads.ops.base import Differentiable, Tensor, Tensors, hint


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
    """The keys that a query sees, its own included. It implies `causal`."""
    library: str = hint("")
    """`cudnn`, `flash` or `efficient`; with none, the fastest."""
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

    @property
    def scores(self) -> int:
        """The number of scores that are not masked. The last query sees every key."""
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
        """The number of keys that at least one query sees."""
        return min(self.kv_len, self.q_len + self.window - 1) if self.window else self.kv_len

    @property
    def forward_flops(self) -> int:
        return flops_per_score(self.head_dim) * self.scores

    @property
    def backward_flops(self) -> int:
        return 5 * self.forward_flops // 2  # the scores again, and four gradients

    def inputs(self, dtype: DType) -> Tensors:
        seen = self.batch * self.kv_heads * self.keys_seen * self.head_dim
        keys = Tensor("k", (self.batch, self.kv_heads, self.kv_len, self.head_dim), dtype, seen)
        return self.outputs(dtype)[0]._replace(name="q"), keys, keys._replace(name="v")

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.batch, self.heads, self.q_len, self.head_dim), dtype),)

    @property
    def elements_spilled(self) -> int:
        # All scores, masked or not, are written and read; then so are their probabilities.
        return 4 * self.batch * self.heads * self.q_len * self.kv_len


def flops_per_score(head_dim: int) -> int:
    """A dot product in Q @ K.T, and a row of P @ V."""
    return 4 * head_dim
