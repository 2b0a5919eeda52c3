from dataclasses import replace

import pytest
import torch
from torch.nn import functional

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.decoder import RandomDecoder
from perfcalc.workloads.llm.dense import DenseDecoder

LLAMA = DenseDecoder(
    **{"layers": 2, "hidden": 32, "vocabulary": 50},
    **{"heads": 4, "kv_heads": 2, "head_dim": 24, "inner": 40},
)
GPT2 = {"norm": "layernorm", "rotary": False, "gated": False, "activation": "gelu", "tied": True}
SHAPES = {
    "llama": LLAMA,
    "gpt2": replace(LLAMA, **GPT2, kv_heads=4, biased=frozenset({"qkv", "up", "down"})),
    "gemma": replace(LLAMA, norms_per_layer=4, qk_norm=True, window=5, windowed_layers=1),
}


def whole_sequence(model, ids):
    """The last token's logits, with no cache and no kernel of ours."""
    decoder, length = model.decoder, ids.shape[1]
    heads, kv_heads, half = decoder.heads, decoder.kv_heads, decoder.head_dim // 2
    places = torch.arange(length, device=ids.device)
    angles = (
        places[:, None] * 1e4 ** -(torch.arange(half, device=ids.device) / half) * decoder.rotary
    )

    def norm(x, gains):
        if decoder.norm == "layernorm":
            return functional.layer_norm(x, x.shape[-1:], *gains)
        return x * (x.square().mean(-1, keepdim=True) + 1e-6).rsqrt() * gains[0]

    def turned(x):
        x = norm(x, [1]) if decoder.qk_norm else x
        z = torch.complex(x[..., :half], x[..., half:]) * torch.exp(1j * angles)
        return torch.cat([z.real, z.imag], -1)

    x = model.table[ids] + (0 if decoder.rotary else model.positions[:length])
    for index, layer in enumerate(model.layers):
        qkv = layer.qkv(norm(x, layer.gains[0])).unflatten(-1, (-1, 2 * half)).transpose(1, 2)
        q, k, v = qkv.split([heads, kv_heads, kv_heads], 1)
        k, v = (each.repeat_interleave(heads // kv_heads, 1) for each in (turned(k), v))
        behind = places[:, None] - places
        reach = decoder.window if index < decoder.windowed_layers else length
        scores = turned(q) @ k.mT / (2 * half) ** 0.5
        weights = scores.masked_fill((behind < 0) | (behind >= reach), -torch.inf).softmax(-1)
        y = layer.out((weights @ v).transpose(1, 2).flatten(2))
        x = x + (norm(y, layer.gains[2]) if len(layer.gains) == 4 else y)
        y = layer.up(norm(x, layer.gains[1]))
        if decoder.gated:
            y = layer.down(functional.silu(y[..., : decoder.inner]) * y[..., decoder.inner :])
        else:
            y = layer.down(functional.gelu(y, approximate="tanh"))
        x = x + (norm(y, layer.gains[3]) if len(layer.gains) == 4 else y)
    return model.head(norm(x[:, -1], model.final_gains))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_prompt_and_cached_steps_equal_the_whole_sequence(kernel_device, shape):
    torch.manual_seed(0)
    model = RandomDecoder(SHAPES[shape], Target(DTYPES["fp32"], kernel_device), context=7)
    ids, caches = torch.randint(50, (2, 7), device=kernel_device), model.new_caches(2)
    for first, end in ((0, 4), (4, 5), (5, 6), (6, 7)):
        logits = model.forward(ids[:, first:end], caches, first)
        torch.testing.assert_close(
            logits, whole_sequence(model, ids[:, :end]), atol=1e-3, rtol=1e-3
        )
