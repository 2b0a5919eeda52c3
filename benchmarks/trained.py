"""Models as people train them: fp32 weights, run under bf16 autocast, eager or compiled.

Each function gives a module and its inputs. Constants were fitted to profiles of all of these.
"""

from types import SimpleNamespace

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn


def tokens(batch, length):
    return torch.randint(0, 30000, (batch, length))


class DitBlock(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.modulation = nn.Linear(width, 6 * width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU("tanh"), nn.Linear(4 * width, width)
        )

    def forward(self, x, condition):
        shift, scale, gate, mlp_shift, mlp_scale, mlp_gate = self.modulation(F.silu(condition))[
            :, None
        ].chunk(6, -1)
        h = F.layer_norm(x, x.shape[-1:]) * (1 + scale) + shift
        q, k, v = self.qkv(h).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        x = x + gate * self.out(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))
        return x + mlp_gate * self.mlp(F.layer_norm(x, x.shape[-1:]) * (1 + mlp_scale) + mlp_shift)


class Dit(nn.Module):
    def __init__(self, width=1152, heads=16, layers=6):
        super().__init__()
        self.patches, self.classes = nn.Conv2d(4, width, 2, 2), nn.Embedding(1000, width)
        self.blocks = nn.ModuleList(DitBlock(width, heads) for _ in range(layers))
        self.head = nn.Linear(width, 16)

    def forward(self, latents, labels):
        x, condition = self.patches(latents).flatten(2).transpose(1, 2), self.classes(labels)
        for block in self.blocks:
            x = block(x, condition)
        return SimpleNamespace(loss=self.head(x).float().square().mean())


def dit(batch=16):
    return Dit(), {
        "latents": torch.randn(batch, 4, 64, 64),
        "labels": torch.randint(0, 1000, (batch,)),
    }


class Recommender(nn.Module):
    def __init__(self, tables=12, rows=200_000, width=128):
        super().__init__()
        self.tables = nn.ModuleList(nn.EmbeddingBag(rows, width, mode="sum") for _ in range(tables))
        self.bottom = nn.Sequential(nn.Linear(13, 512), nn.ReLU(), nn.Linear(512, width), nn.ReLU())
        self.top = nn.Sequential(
            nn.Linear((tables + 1) ** 2, 1024),
            nn.ReLU(),
            nn.Linear(1024, 512),
            nn.ReLU(),
            nn.Linear(512, 1),
        )

    def forward(self, dense, ids, clicks):
        features = torch.stack(
            [
                self.bottom(dense).float(),
                *(table(bag) for table, bag in zip(self.tables, ids, strict=True)),
            ],
            1,
        )
        logits = self.top((features @ features.transpose(1, 2)).flatten(1))
        return SimpleNamespace(loss=F.binary_cross_entropy_with_logits(logits[:, 0], clicks))


def recommender(batch=16384):
    return Recommender(), {
        "dense": torch.randn(batch, 13),
        "ids": torch.randint(0, 200_000, (12, batch, 20)),
        "clicks": torch.rand(batch),
    }


def convnext(batch=64):
    model = hf.ConvNextForImageClassification(
        hf.ConvNextConfig(depths=[2, 2, 4, 2], num_labels=1000)
    )
    return model, {
        "pixel_values": torch.randn(batch, 3, 224, 224),
        "labels": torch.randint(0, 1000, (batch,)),
    }


def t5(batch=16):
    config = hf.T5Config(
        d_model=768,
        d_ff=2048,
        num_heads=12,
        num_layers=4,
        feed_forward_proj="gated-gelu",
        decoder_start_token_id=0,
        use_cache=False,
    )
    return hf.T5ForConditionalGeneration(config), {
        "input_ids": tokens(batch, 512),
        "labels": tokens(batch, 128),
    }


def llama(batch=4):
    config = hf.LlamaConfig(
        hidden_size=2048,
        intermediate_size=5632,
        num_hidden_layers=4,
        num_attention_heads=32,
        num_key_value_heads=4,
        vocab_size=32000,
        use_cache=False,
    )
    ids = tokens(batch, 2048)
    return hf.LlamaForCausalLM(config), {"input_ids": ids, "labels": ids}


def experts(batch=4):
    config = hf.Qwen3MoeConfig(
        hidden_size=1024,
        moe_intermediate_size=512,
        num_experts=32,
        num_experts_per_tok=4,
        num_hidden_layers=3,
        num_attention_heads=16,
        num_key_value_heads=4,
        vocab_size=32000,
        use_cache=False,
    )
    ids = tokens(batch, 2048)
    return hf.Qwen3MoeForCausalLM(config).bfloat16(), {"input_ids": ids, "labels": ids}
