"""Describes attention, which is full, windowed, chunked, latent, compressed or sparse."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.workloads.llm.ops import CachedAttention
from perfcalc.workloads.llm.parts.base import Cache, ForwardPass, Part, Sequences
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.rows import Copy, RmsNorm, Rope
from perfcalc.workloads.workload import OpCall


class Indexer(NamedTuple):
    """An indexer scores every entry with small heads and one shared key, to choose some."""

    heads: int
    head_dim: int


@dataclass(frozen=True, kw_only=True)
class Heads(Part):
    heads: int
    kv_heads: int
    head_dim: int
    v_dim: int
    latent_width: int = 0
    """If set, one vector of this width is cached, and serves all heads as key and value."""
    latent_v_dim: int = 0
    """So much of the latent vector is the value."""
    window: int | None = None
    is_chunked: bool = False
    """A token sees only those of its own stretch of `window` tokens."""
    compression: int = 0
    """Beside its window, the layer keeps one entry for each so many tokens."""
    top_k: int | None = None
    """A token reads at most so many entries, beside its window."""
    indexer: Indexer | None = None
    """With no indexer, a `top_k` reuses an earlier layer's choice."""
    has_own_cache: bool = True
    rotary: bool = True
    norms_across_heads: bool = False
    """Queries and keys are normalized as wholes, so chips that share them add up their sums."""

    @property
    def cache_heads(self) -> int:
        return 1 if self.latent_width else self.kv_heads

    @property
    def cached_width(self) -> int:
        """Each cached head keeps so many elements of a token."""
        return self.latent_width or self.head_dim + self.v_dim

    @property
    def caches(self) -> tuple[Cache, ...]:
        elements = self.cache_heads * self.cached_width
        found = [Cache(elements, self.cache_heads, self.window)] * self.has_own_cache
        if self.compression:
            found.append(Cache(elements / self.compression))
        if self.indexer:
            found.append(Cache(self.indexer.head_dim / (self.compression or 1)))
        return tuple(found)

    def splits_evenly(self, tp: int) -> bool:
        """Each chip takes whole heads."""
        return self.heads % tp == 0 and (self.cache_heads % tp == 0 or tp % self.cache_heads == 0)

    def reach(self, length: int) -> int:
        """The last token reads so many entries."""
        near = min(length, self.window or self.top_k or length)
        far = length // self.compression if self.compression else 0
        return near + min(far, self.top_k or far)

    def inner_calls(self, step: ForwardPass) -> Iterator[OpCall]:
        cached = self.cached_width * max(1, self.cache_heads // step.tp) * self.has_own_cache
        width = self.heads // step.tp * self.head_dim + cached
        # One kernel turns the queries and keys, and puts the keys and values in the cache.
        turn = Rope if self.rotary and width % 2 == 0 else Copy
        if self.rotary or not step.is_training:
            name = "rotate" if step.is_training else "rotate and cache"
            yield OpCall(turn(m=step.tokens, n=width), step.types.activations, 1, name)
        if self.norms_across_heads:
            yield OpCall(RmsNorm(m=step.tokens, n=width), step.types.activations, 2, "qk norm")
        for each in step.sequences:
            prefix = "prompt " * (len(step.sequences) > 1 and each.is_prompt)
            for op, name in self._attending(step, each):
                yield OpCall(op, step.types.activations, 1, prefix + name)

    def _attending(self, step: ForwardPass, own: Sequences) -> Iterator[tuple[Attention, str]]:
        reach, entries = self.reach(own.length), own.length // (self.compression or 1)
        if self.indexer and entries > (self.top_k or entries):
            yield self._indexing(step, own, self.indexer), "indexer"
        kind = "sparse" if self.top_k or self.compression else "windowed"
        kind = "chunked" if self.is_chunked else kind
        attend = self._prompt_attention if own.is_prompt else self._token_attention
        yield attend(step, own, reach), f"{kind} " * (reach != own.length) + "attention"

    def _indexing(self, step: ForwardPass, own: Sequences, indexer: Indexer) -> Attention:
        """An indexer has no values, so it costs what heads of half the size would. Every chip
        runs it, and a new token sees half of the other new ones on average."""
        return CachedAttention(
            batch=own.batch,
            heads=indexer.heads,
            kv_heads=1,
            q_len=own.new,
            kv_len=max(1, (own.length - own.new // 2) // (self.compression or 1)),
            head_dim=max(1, indexer.head_dim // 2),
            stored=step.types.kv,
            cached_width=indexer.head_dim,
            has_gradient=False,  # it only chooses entries
        )

    def _prompt_attention(self, step: ForwardPass, own: Sequences, reach: int) -> Attention:
        chunks = math.ceil(own.new / reach) if self.is_chunked else 1
        kv_len = own.new // chunks if chunks > 1 else own.length
        return Attention(
            batch=own.batch * chunks,
            heads=self.heads // step.tp,
            kv_heads=max(1, self.kv_heads // step.tp),
            q_len=own.new // chunks,
            kv_len=kv_len,
            head_dim=(self.head_dim + self.v_dim) // 2,
            causal=True,
            window=reach if reach < kv_len else 0,
        )

    def _token_attention(self, step: ForwardPass, own: Sequences, reach: int) -> Attention:
        """With a latent cache, the queries are taken into its space, and attend there."""
        return CachedAttention(
            batch=own.batch,
            heads=own.new * self.heads // step.tp,  # drafted tokens share one reading
            kv_heads=max(1, self.cache_heads // step.tp),
            q_len=1,
            kv_len=reach,
            head_dim=(self.cached_width + self.latent_v_dim) // 2,
            stored=step.types.kv,
            cached_width=self.cached_width,
        )
