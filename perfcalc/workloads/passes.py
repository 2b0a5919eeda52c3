"""One pass through a decoder as a list of ops, on one of the chips that share it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from perfcalc.dtypes import DType
from perfcalc.workloads.decoder import Decoder, Matrix
from perfcalc.workloads.ops import Add, Attention, LayerNorm, Matmul, Op, RmsNorm, flops_per_score
from perfcalc.workloads.weights import Weights

VOCABULARY_UNIT = 64
"""Servers pad the head to a multiple of this."""
_ALIGNMENT = 16
_SPLIT_ALONG_K = ("attention out", "down", "expert down", "shared down")
_ON_EVERY_CHIP = ("router", "q down", "kv down")


class Call(NamedTuple):
    name: str
    op: Op
    """The library op that it is, or that moves as many bytes."""
    dtype: DType
    times: int
    flops: float = 0
    kept_bytes: float = 0
    """Weights and KV cache: what must come from memory however the pass is fused."""
    weight_bytes: float = 0
    """Of one element, where weights are narrower or wider than `dtype`."""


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
    if matrix.name in _ON_EVERY_CHIP:
        return matrix.n, matrix.k
    if matrix.name in _SPLIT_ALONG_K:
        return matrix.n, matrix.k / tp
    if matrix.name == "qkv":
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


def _aligned(size: float, unit: int = _ALIGNMENT) -> int:
    return math.ceil(size / unit) * unit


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

    def calls(self) -> list[Call]:
        calls: list[Call] = []
        for matrix in self.decoder.matrices:
            if matrix.name == "attention out":
                calls += self._attention()
            if matrix.name.endswith("down") and matrix.part != "attention":
                calls.append(self._activation(matrix))
            calls.append(self._matmul(matrix))
        return [*calls, *self._between_layers()]

    def _rows(self, matrix: Matrix) -> int:
        if matrix.part == "head":  # only a sequence's last token needs its logits
            return self.batch
        experts = self.decoder.experts
        return self.tokens * (experts.chosen if experts and matrix.part == "expert" else 1)

    def _matmul(self, matrix: Matrix) -> Call:
        (n, k), rows, dtype = (
            chip_share(self.decoder, matrix, self.tp),
            self._rows(matrix),
            self.types.matmul,
        )
        stored = self.weights.format_of(matrix)
        size = stored.bytes_of(matrix.n, matrix.k) / (matrix.n * matrix.k)
        if dtype.bits < 16 and not stored.is_quantized:
            dtype = self.types.activations
        # The experts that are read run as one grouped matmul, each on its share of the tokens.
        copies = (matrix.part == "expert" and experts_read(self.decoder, self.tokens)) or 1
        unit = VOCABULARY_UNIT if matrix.part == "head" else _ALIGNMENT
        op = Matmul(max(1, round(rows / copies)), _aligned(n * copies, unit), _aligned(k))
        return Call(
            matrix.name, op, dtype, matrix.layers, 2 * rows * n * k, copies * n * k * size, size
        )

    def _moving(self, name: str, elements: float, count: int) -> Call:
        """A kernel that reads and writes this many in all."""
        op = Add(n=math.ceil(elements / Add.passes))
        return Call(name, op, self.types.activations, count)

    def _activation(self, down: Matrix) -> Call:
        elements = (
            self._rows(down) * chip_share(self.decoder, down, self.tp)[1] * (2 + self.decoder.gated)
        )
        return self._moving(down.name.replace("down", "activation"), elements, down.layers)

    def _attention(self) -> Iterator[Call]:
        decoder = self.decoder
        cached = decoder.kv_elements_per_token / decoder.layers * kv_share(decoder, self.tp)
        queries = decoder.heads // self.tp * decoder.head_dim
        yield self._moving("rotate and cache", 2 * self.tokens * (queries + cached), decoder.layers)
        windowed = decoder.windowed_layers if self.length > (decoder.window or self.length) else 0
        for name, layers, reach in (
            ("attention", decoder.layers - windowed, self.length),
            ("windowed attention", windowed, decoder.window or 0),
        ):
            if layers:
                attend = self._prompt_attention if self.new > 1 else self._token_attention
                op, flops = attend(reach, cached)
                kept_bytes = self.batch * reach * cached * self.types.kv.size_bytes
                yield Call(
                    name, op, self.types.activations, layers, flops, kept_bytes * (self.new == 1)
                )

    def _prompt_attention(self, reach: int, _: float) -> tuple[Attention, float]:
        decoder, heads = self.decoder, self.decoder.heads // self.tp
        latent, keys = decoder.latent, reach - reach * (reach - 1) / (2 * self.new)
        head_dim = (decoder.head_dim + latent.v_dim) // 2 if latent else decoder.head_dim
        op = Attention(
            batch=self.batch,
            heads=heads,
            kv_heads=heads if latent else max(1, decoder.kv_heads // self.tp),
            q_len=self.new,
            kv_len=self.new if reach == self.new else math.ceil(keys),
            head_dim=head_dim,
            causal=reach == self.new,
        )
        return op, self.tokens * heads * keys * flops_per_score(head_dim)

    def _token_attention(self, reach: int, cached: float) -> tuple[Attention, float]:
        """Its op has heads of whatever size reads the bytes of the cache."""
        decoder, heads, types = self.decoder, self.decoder.heads // self.tp, self.types
        kv_heads, head_dim = max(1, decoder.kv_heads // self.tp), decoder.head_dim
        if latent := decoder.latent:  # queries are taken into the latent space, and attend there
            kv_heads, head_dim = 1, latent.kv_rank + latent.rope_dim // 2
        read = math.ceil(cached / (2 * kv_heads) * types.kv.bits / types.activations.bits)
        op = Attention(
            batch=self.batch, heads=heads, kv_heads=kv_heads, q_len=1, kv_len=reach, head_dim=read
        )
        return op, self.batch * heads * reach * flops_per_score(head_dim)

    def _between_layers(self) -> Iterator[Call]:
        decoder, dtype = self.decoder, self.types.activations
        norm = (LayerNorm if decoder.norm == "layernorm" else RmsNorm)(
            m=self.tokens, n=decoder.hidden
        )
        yield Call(decoder.norm, norm, dtype, decoder.norms_per_layer * decoder.layers)
        yield Call("residual", Add(m=self.tokens, n=decoder.hidden), dtype, 2 * decoder.layers)
        if experts := decoder.experts:  # tokens are gathered for their experts, and summed after
            elements = self.tokens * decoder.hidden * (experts.chosen + 1)
            yield self._moving("routing", elements, 2 * experts.layers)
        yield self._moving("embedding", 2 * self.tokens * decoder.hidden, 1)
        yield Call("final norm", type(norm)(m=self.batch, n=decoder.hidden), dtype, 1)
