"""`llm --measure` runs these decoders, which have the same attention and MLP in every layer."""

from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.feed_forward import Mlp


class Weight(NamedTuple):
    n: int
    k: int
    bias: bool


@dataclass(frozen=True, kw_only=True)
class DenseDecoder:
    layers: int
    hidden: int
    vocabulary: int
    heads: int
    kv_heads: int
    head_dim: int
    inner: int
    window: int | None = None
    windowed_layers: int = 0
    gated: bool = True
    activation: str = "silu"
    norm: str = "rmsnorm"
    norms_per_layer: int = 2
    qk_norm: bool = False
    rotary: bool = True
    tied: bool = False
    biased: frozenset[str] = frozenset()

    @property
    def matrices(self) -> tuple[Weight, ...]:
        sizes = {
            "qkv": ((self.heads + 2 * self.kv_heads) * self.head_dim, self.hidden),
            "attention out": (self.hidden, self.heads * self.head_dim),
            "gate and up" if self.gated else "up": ((1 + self.gated) * self.inner, self.hidden),
            "down": (self.hidden, self.inner),
            "head": (self.vocabulary, self.hidden),
        }
        return tuple(Weight(n, k, name in self.biased) for name, (n, k) in sizes.items())


def as_dense(decoder: Decoder) -> DenseDecoder | None:
    heads, mlp = decoder.usual(Heads), decoder.usual(Mlp)
    if not (heads and mlp) or heads.is_chunked:
        return None
    dense = DenseDecoder(
        layers=len(decoder.layers),
        hidden=decoder.hidden,
        vocabulary=decoder.vocabulary,
        heads=heads.heads,
        kv_heads=heads.kv_heads,
        head_dim=heads.head_dim,
        inner=mlp.inner,
        window=decoder.window,
        windowed_layers=decoder.windowed_layers,
        gated=mlp.gated,
        activation=mlp.activation,
        norm=decoder.norm,
        norms_per_layer=decoder.layers[0].norms,
        qk_norm=heads.vectors > heads.heads,
        rotary=heads.rotary,
        tied=decoder.tied,
        biased=frozenset(m.name for m in (*heads.matrices, *mlp.matrices) if m.bias),
    )
    shapes = {
        tuple((m.n, m.k, m.bias) for part in layer.parts for m in part.matrices)
        for layer in decoder.layers
    }
    return dense if shapes == {dense.matrices[:-1]} else None
