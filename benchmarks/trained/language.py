"""Models of text and speech. Constants were fitted to profiles of all of these."""

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn

from benchmarks.trained.parts import decoder, mlp, text, tokens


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
    sizes = {"intermediate_size": 5632, "num_key_value_heads": 4, "vocab_size": 32000}
    return decoder("llama", 2048, 32, batch, 2048, **sizes)


def experts(batch=4):
    sizes = {"moe_intermediate_size": 512, "num_experts": 32, "num_experts_per_tok": 4}
    sizes |= {"num_hidden_layers": 3, "num_key_value_heads": 4, "vocab_size": 32000}
    model, inputs = decoder("qwen3_moe", 1024, 16, batch, 2048, **sizes)
    return model.bfloat16(), inputs


class GptBlock(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = mlp(width, 4 * width, width, activation=nn.GELU)

    def forward(self, x):
        parts = self.qkv(self.norms[0](x)).chunk(3, 2)
        q, k, v = (part.unflatten(2, (-1, 64)).transpose(1, 2) for part in parts)
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.out(mixed.transpose(1, 2).flatten(2))
        return x + self.mlp(self.norms[1](x))


class Gpt(nn.Module):
    def __init__(self, width=768, layers=6, vocabulary=50304):
        super().__init__()
        self.words, self.places = nn.Embedding(vocabulary, width), nn.Embedding(1024, width)
        self.blocks = nn.Sequential(*(GptBlock(width) for _ in range(layers)), nn.LayerNorm(width))

    def forward(self, ids, labels):
        x = self.words(ids) + self.places(torch.arange(ids.shape[1], device=ids.device))
        logits = F.linear(self.blocks(x), self.words.weight)
        return F.cross_entropy(logits.flatten(0, 1), labels.flatten())


def gpt(batch=8):
    return Gpt(), (tokens(batch, 1024), tokens(batch, 1024))


class Lstm(nn.Module):
    def __init__(self, width=1024):
        super().__init__()
        self.words, self.head = nn.Embedding(30000, width), nn.Linear(width, 30000)
        self.layers = nn.LSTM(width, width, 2, batch_first=True)

    def forward(self, input_ids, labels):
        logits = self.head(self.layers(self.words(input_ids))[0])
        return F.cross_entropy(logits.flatten(0, 1), labels.flatten())


def lstm(batch=128):
    return Lstm(), text(batch, 96)


def roberta(batch=16):
    return hf.RobertaForMaskedLM(hf.RobertaConfig(num_hidden_layers=5)), text(batch, 384)


def marian(batch=32):
    config = hf.MarianConfig(encoder_layers=3, decoder_layers=3, use_cache=False)
    return hf.MarianMTModel(config), {"input_ids": tokens(batch, 160), "labels": tokens(batch, 128)}


def qwen2():
    return decoder("qwen2", 896, 14, 6, 1024, intermediate_size=4864, num_key_value_heads=2)


def phi():
    return decoder("phi", 1536, 24, 2, 2048, intermediate_size=6144)


def gpt_j():
    return decoder("gptj", 1024, 8, 5, 1024)


def olmoe():
    sizes = {"intermediate_size": 768, "num_experts": 16, "num_experts_per_tok": 2}
    model, inputs = decoder("olmoe", 1024, 16, 4, 2048, num_hidden_layers=3, **sizes)
    return model.bfloat16(), inputs


class Tagger(nn.Module):
    def __init__(self, width=768):
        super().__init__()
        self.words, self.head = nn.Embedding(30000, width), mlp(width, 2048, 8000)
        self.cell = nn.GRU(width, width, batch_first=True)

    def forward(self, ids, labels):
        states, _ = self.cell(self.words(ids))
        return F.cross_entropy(self.head(states).flatten(0, 1), labels.flatten())


def tagger(batch=256):
    return Tagger(), (tokens(batch, 128), torch.randint(0, 8000, (batch, 128)))


def whisper(batch=10):
    sizes = {"encoder_layers": 3, "decoder_layers": 3, "d_model": 768, "use_cache": False}
    heads = {"encoder_attention_heads": 12, "decoder_attention_heads": 12}
    inputs = {"input_features": torch.randn(batch, 80, 3000), "labels": tokens(batch, 160)}
    return hf.WhisperForConditionalGeneration(hf.WhisperConfig(**sizes, **heads)), inputs


def electra(batch=32):
    config = hf.ElectraConfig(hidden_size=512, num_attention_heads=8, num_hidden_layers=5)
    return hf.ElectraForMaskedLM(config), text(batch, 256)


def gpt2():
    return hf.GPT2LMHeadModel(hf.GPT2Config(n_layer=5, use_cache=False)), text(6, 1024)


def gemma():
    sizes = {"intermediate_size": 8192, "num_key_value_heads": 1, "num_hidden_layers": 3}
    return decoder("gemma", 2048, 8, 3, 1024, **sizes)


def bloom():
    return decoder("bloom", 1024, 16, 6, 768)


def starcoder2():
    return decoder("starcoder2", 1536, 12, 1, 4096, intermediate_size=6144, num_key_value_heads=2)
