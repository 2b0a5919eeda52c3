"""A dense decoder with random weights: the library's kernels, and two of ours between them."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.common.toolchain import FUSED, jit, jit_for_any, next_power_of_two, tl
from perfcalc.workloads.llm.dense import DenseDecoder, Weight
from perfcalc.workloads.llm.parts.base import VOCABULARY_UNIT

_BLOCK = 2048
_BACKENDS = [SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]


@jit_for_any("new", "first", "room")
def rotate_kernel(
    qkv: tl.tensor,
    queries: tl.tensor,
    cache: tl.tensor,
    turns: tl.tensor,
    new: tl.tensor,
    first: tl.tensor,
    room: tl.tensor,
    HEADS: tl.constexpr,
    KV_HEADS: tl.constexpr,
    D: tl.constexpr,
    ROWS: tl.constexpr,
    HALF: tl.constexpr,
    NORM: tl.constexpr,
) -> None:
    token, head = (
        tl.program_id(0).to(tl.int64),
        tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None],
    )
    position, columns = first + token % new, tl.arange(0, HALF)[None, :]
    inside = (head < HEADS + 2 * KV_HEADS) & (columns < D // 2)
    source = qkv + (token * (HEADS + 2 * KV_HEADS) + head) * D + columns
    low = tl.load(source, inside, other=0).to(tl.float32)
    high = tl.load(source + D // 2, inside, other=0).to(tl.float32)
    is_value, scale = head >= HEADS + KV_HEADS, 1.0
    if NORM:
        scale = tl.rsqrt(tl.sum(low * low + high * high, 1, keep_dims=True) / D + 1e-6)
    cos = tl.load(turns + position * D + columns, columns < D // 2) * scale
    sin = tl.load(turns + position * D + D // 2 + columns, columns < D // 2) * scale
    low, high = (
        tl.where(is_value, low, low * cos - high * sin),
        tl.where(is_value, high, high * cos + low * sin),
    )
    asked = queries + (token * HEADS + head) * D + columns
    kept = (
        cache
        + ((token // new * 2 * KV_HEADS + head - HEADS) * room + position % room) * D
        + columns
    )
    tl.store(asked, low, inside & (head < HEADS))
    tl.store(asked + D // 2, high, inside & (head < HEADS))
    tl.store(kept, low, inside & (head >= HEADS))
    tl.store(kept + D // 2, high, inside & (head >= HEADS))


@jit
def activation_kernel(
    x: tl.tensor,
    y: tl.tensor,
    n: tl.tensor,
    GATED: tl.constexpr,
    GELU: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    row, columns = tl.program_id(0).to(tl.int64), tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    source = x + row * n * (1 + GATED) + columns
    gate = tl.load(source, columns < n).to(tl.float32)
    result = gate * tl.sigmoid(gate * (1.5957691 + 0.0713548 * gate * gate) if GELU else gate)
    if GATED:
        result *= tl.load(source + n, columns < n).to(tl.float32)
    tl.store(y + row * n + columns, result, columns < n)


class Projection(NamedTuple):
    weight: torch.Tensor
    bias: torch.Tensor | None

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        return functional.linear(x, self.weight, self.bias)


class LayerWeights(NamedTuple):
    qkv: Projection
    out: Projection
    up: Projection
    down: Projection
    gains: torch.Tensor
    """Each norm has a gain and a bias."""


class RandomDecoder:
    def __init__(self, decoder: DenseDecoder, target: Target, context: int) -> None:
        self.decoder, self._target, self._context = decoder, target, context
        qkv, out, up, down, head = decoder.matrices
        linear, norms = self._linear, decoder.norms_per_layer
        self.layers = [
            LayerWeights(linear(qkv), linear(out), linear(up), linear(down), self._gains(norms))
            for _ in range(decoder.layers)
        ]
        self.head = self._linear(head._replace(n=-(-head.n // VOCABULARY_UNIT) * VOCABULARY_UNIT))
        self.table = self.head.weight if decoder.tied else target.random(head.n, head.k)
        self.final_gains = self._gains(1)[0]
        self.positions = None if decoder.rotary else target.random(context, decoder.hidden)
        half = decoder.head_dim // 2
        speeds = 1e4 ** -(torch.arange(half, device=target.device) / half) * decoder.rotary
        angles = torch.arange(context, device=target.device)[:, None] * speeds
        self.turns = torch.cat([angles.cos(), angles.sin()], 1)

    def _linear(self, matrix: Weight) -> Projection:
        weight = self._target.random(matrix.n, matrix.k).mul_(matrix.k**-0.5)
        return Projection(weight, self._target.random(matrix.n).mul_(0.1) if matrix.bias else None)

    def _gains(self, norms: int) -> torch.Tensor:
        gains = self._target.random(norms, 2, self.decoder.hidden).mul_(0.1)
        gains[:, 0] += 1
        return gains

    def new_caches(self, batch: int) -> list[torch.Tensor]:
        """A layer's cache holds its keys' heads and then its values'. A window makes it a ring."""
        decoder, context = self.decoder, self._context
        rooms = [min(context, decoder.window or context)] * decoder.windowed_layers
        rooms += [context] * (decoder.layers - decoder.windowed_layers)
        return [
            self._target.random(batch, 2 * decoder.kv_heads, n, decoder.head_dim) for n in rooms
        ]

    def forward(self, ids: torch.Tensor, caches: list[torch.Tensor], first: int) -> torch.Tensor:
        """Gives the last token's logits, for whole prompts or for one token each at `first`."""
        (batch, new), is_sandwich = ids.shape, self.decoder.norms_per_layer == 4
        x = functional.embedding(ids, self.table)
        if self.positions is not None:
            x = x + self.positions[first : first + new]
        x = x.view(batch * new, -1)
        for layer, cache in zip(self.layers, caches, strict=True):
            y = layer.out(self._attend(layer.qkv(self._norm(x, layer.gains[0])), cache, new, first))
            x = x + (self._norm(y, layer.gains[2]) if is_sandwich else y)
            y = layer.down(self._activate(layer.up(self._norm(x, layer.gains[1]))))
            x = x + (self._norm(y, layer.gains[3]) if is_sandwich else y)
        return self.head(self._norm(x[new - 1 :: new], self.final_gains))

    def _norm(self, x: torch.Tensor, gains: torch.Tensor) -> torch.Tensor:
        if self.decoder.norm == "layernorm":
            return functional.layer_norm(x, x.shape[1:], gains[0], gains[1])
        return functional.rms_norm(x, x.shape[1:], gains[0], 1e-6)

    def _attend(self, qkv: torch.Tensor, cache: torch.Tensor, new: int, first: int) -> torch.Tensor:
        decoder, (batch, _, room, d) = self.decoder, cache.shape
        queries, half = qkv.new_empty(batch, new, decoder.heads, d), next_power_of_two(d // 2)
        rows = max(1, _BLOCK // (2 * half))
        rotate_kernel[(len(qkv), -(-qkv.shape[1] // (d * rows)))](
            *(qkv, queries, cache, self.turns, new, first, room),
            *(decoder.heads, decoder.kv_heads, d, rows, half, decoder.qk_norm),
            **FUSED,
        )
        keys, values = cache[:, :, : first + new].chunk(2, 1)
        with sdpa_kernel(_BACKENDS, set_priority=True):
            y = functional.scaled_dot_product_attention(
                queries.transpose(1, 2), keys, values, is_causal=new > 1, enable_gqa=True
            )
        return y.transpose(1, 2).reshape(len(qkv), -1)

    def _activate(self, x: torch.Tensor) -> torch.Tensor:
        decoder, inner = self.decoder, self.decoder.inner
        y = x.new_empty(len(x), inner)
        activation_kernel[(len(x), -(-inner // _BLOCK))](
            x,
            y,
            inner,
            int(decoder.gated),
            decoder.activation == "gelu",
            _BLOCK,
            num_warps=8,
            **FUSED,
        )
        return y
