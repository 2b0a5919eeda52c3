"""One pass through a decoder as a list of ops, on one of the chips that share it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.workloads.llm.decoder import Decoder, Matrix
from perfcalc.workloads.llm.ops import CachedAttention, Linear
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.gather import Embedding
from perfcalc.workloads.ops.rows import Add, Copy, Gelu, LayerNorm, RmsNorm, Rope, Silu, SwiGlu
from perfcalc.workloads.workload import OpCall

VOCABULARY_UNIT = 64
"""Servers pad the head to a multiple of this."""


class Types(NamedTuple):
    matmul: DType
    activations: DType
    kv: DType


def splits_evenly(decoder: Decoder, tp: int) -> bool:
    """Each chip takes whole heads. With more chips than KV heads, several hold the same one."""
    kv_heads = 1 if decoder.latent else decoder.kv_heads
    return decoder.heads % tp == 0 and (kv_heads % tp == 0 or tp % kv_heads == 0)


def kv_share(decoder: Decoder, tp: int) -> float:
    """Of the cache, on each chip. A latent cache is one head, so every chip holds it all."""
    return 1 if decoder.latent else 1 / min(tp, decoder.kv_heads)


def chip_share(decoder: Decoder, matrix: Matrix, tp: int) -> tuple[float, float]:
    """The `n` and `k` of one chip's part of it."""
    if matrix.split is None:
        return matrix.n, matrix.k
    if matrix.split == "k":
        return matrix.n, matrix.k / tp
    if matrix.split == "heads":
        heads = decoder.heads / tp + 2 * decoder.kv_heads * kv_share(decoder, tp)
        return heads * decoder.head_dim, matrix.k
    return matrix.n / tp, matrix.k


def weight_bytes_per_chip(weights: Weights, tp: int) -> float:
    """An even share, and the parts that several chips each hold."""
    repeated_bytes = sum(
        weights.format_of(matrix).bytes_of(matrix.n, matrix.k)
        * matrix.layers
        * (math.prod(chip_share(weights.decoder, matrix, tp)) / (matrix.n * matrix.k) - 1 / tp)
        for matrix in weights.decoder.matrices
    )
    return weights.bytes / tp + repeated_bytes


def experts_read(decoder: Decoder, tokens: int) -> float | None:
    """In each layer: how many are chosen by at least one token, if all are equally liked."""
    if not (experts := decoder.experts):
        return None
    return experts.count * (1 - (1 - experts.chosen / experts.count) ** tokens)


@dataclass(frozen=True)
class Pass:
    weights: Weights
    types: Types
    tp: int
    batch: int
    new: int
    """Tokens that each sequence adds: its prompt, or one."""
    length: int
    """Of each sequence, with those."""

    @property
    def decoder(self) -> Decoder:
        return self.weights.decoder

    @property
    def tokens(self) -> int:
        return self.batch * self.new

    @property
    def exchanged_bytes(self) -> int:
        """In each of a layer's two all-reduces."""
        return self.types.activations.bytes_of(self.tokens * self.decoder.hidden)

    def calls(self) -> list[OpCall]:
        calls: list[OpCall] = []
        for matrix in self.decoder.matrices:
            if matrix.split == "k":
                is_attention = matrix.part == "attention"
                calls += self._attention() if is_attention else [self._activation(matrix)]
            calls.append(self._matmul(matrix))
        return [*calls, *self._between_layers()]

    def _rows(self, matrix: Matrix) -> int:
        if matrix.part == "head":  # only a sequence's last token needs its logits
            return self.batch
        experts = self.decoder.experts
        return self.tokens * (experts.chosen if experts and matrix.part == "expert" else 1)

    def _matmul(self, matrix: Matrix) -> OpCall:
        n, k = map(math.ceil, chip_share(self.decoder, matrix, self.tp))
        stored, dtype = self.weights.format_of(matrix), self.types.matmul
        bits = 8 * stored.bytes_of(matrix.n, matrix.k) / (matrix.n * matrix.k)
        op = Linear(self._rows(matrix), n, k, stored=DType(stored.name, bits))
        if matrix.part == "expert":
            op = replace(op, experts=experts_read(self.decoder, self.tokens) or 1)
        elif matrix.part == "head":
            op = replace(op, padded_to=VOCABULARY_UNIT)
        if dtype.bits < 16 and not stored.is_quantized:
            dtype = self.types.activations
        return OpCall(op, dtype, matrix.layers, matrix.name)

    def _activation(self, down: Matrix) -> OpCall:
        """A gated GELU moves the same bytes as SwiGLU."""
        decoder, rows = self.decoder, self._rows(down)
        kind = SwiGlu if decoder.gated else Gelu if decoder.activation == "gelu" else Silu
        op = kind(m=rows, n=math.ceil(chip_share(decoder, down, self.tp)[1]))
        name = "activation" if down.part == "mlp" else f"{down.part} activation"
        return OpCall(op, self.types.activations, down.layers, name)

    def _attention(self) -> Iterator[OpCall]:
        decoder = self.decoder
        cached = decoder.kv_elements_per_token / decoder.layers * kv_share(decoder, self.tp)
        width = decoder.heads // self.tp * decoder.head_dim + math.ceil(cached)
        # One kernel turns the queries and keys, and puts the keys and values in the cache.
        turn = (Rope if decoder.rotary and width % 2 == 0 else Copy)(m=self.tokens, n=width)
        yield OpCall(turn, self.types.activations, decoder.layers, "rotate and cache")
        windowed = decoder.windowed_layers if self.length > (decoder.window or self.length) else 0
        for name, layers, reach in (
            ("attention", decoder.layers - windowed, self.length),
            ("windowed attention", windowed, decoder.window or 0),
        ):
            if layers:
                op = self._prompt_attention(reach) if self.new > 1 else self._token_attention(reach)
                yield OpCall(op, self.types.activations, layers, name)

    def _prompt_attention(self, reach: int) -> Attention:
        decoder, heads, latent = self.decoder, self.decoder.heads // self.tp, self.decoder.latent
        return Attention(
            batch=self.batch,
            heads=heads,
            kv_heads=heads if latent else max(1, decoder.kv_heads // self.tp),
            q_len=self.new,
            head_dim=(decoder.head_dim + latent.v_dim) // 2 if latent else decoder.head_dim,
            causal=True,
            window=reach if reach < self.new else 0,
        )

    def _token_attention(self, reach: int) -> Attention:
        decoder = self.decoder
        kv_heads, head_dim = max(1, decoder.kv_heads // self.tp), decoder.head_dim
        if latent := decoder.latent:  # queries are taken into the latent space, and attend there
            kv_heads, head_dim = 1, latent.kv_rank + latent.rope_dim // 2
        return CachedAttention(
            batch=self.batch,
            heads=decoder.heads // self.tp,
            kv_heads=kv_heads,
            q_len=1,
            kv_len=reach,
            head_dim=head_dim,
            stored=self.types.kv,
            cached_width=latent.kv_rank + latent.rope_dim if latent else 2 * head_dim,
        )

    def _between_layers(self) -> Iterator[OpCall]:
        decoder, dtype = self.decoder, self.types.activations
        norm = (LayerNorm if decoder.norm == "layernorm" else RmsNorm)(
            m=self.tokens, n=decoder.hidden
        )
        yield OpCall(norm, dtype, decoder.norms_per_layer * decoder.layers, decoder.norm)
        yield OpCall(Add(m=self.tokens, n=decoder.hidden), dtype, 2 * decoder.layers, "residual")
        if experts := decoder.experts:  # tokens are gathered for their experts, and summed after
            routed = Embedding(
                m=self.tokens * experts.chosen, n=decoder.hidden, vocabulary=self.tokens
            )
            yield OpCall(routed, dtype, 2 * experts.layers, "routing")
        lookup = Embedding(m=self.tokens, n=decoder.hidden, vocabulary=decoder.vocabulary)
        yield OpCall(lookup, dtype, 1, "embedding")
        yield OpCall(replace(norm, m=self.batch), dtype, 1, "final norm")
