"""More models in fp32, for training under bf16 autocast. Constants were fitted to these too."""

from itertools import pairwise

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn

from benchmarks.trained import tokens


def mlp(*widths, activation=nn.ReLU):
    layers = [x for pair in pairwise(widths) for x in (nn.Linear(*pair), activation())]
    return nn.Sequential(*layers[:-1])


def graph(nodes, edges, width):
    ends = torch.randint(0, nodes, (2, edges))
    return torch.randn(nodes, width), ends[0], ends[1], torch.randint(0, 40, (nodes,))


def images(batch, side=224):
    pixels = torch.randn(batch, 3, side, side)
    return {"pixel_values": pixels, "labels": torch.randint(0, 1000, (batch,))}


def text(batch, length):
    return dict.fromkeys(("input_ids", "labels"), tokens(batch, length))


class GraphSage(nn.Module):
    def __init__(self, width=256, layers=3):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.head = nn.Linear(width, 40)

    def forward(self, x, source, target, labels):
        degree = x.new_zeros(len(x)).index_add(0, target, x.new_ones(len(target))).clamp(min=1)
        for layer in self.layers:
            mean = torch.zeros_like(x).index_add(0, target, x[source]) / degree[:, None]
            x = F.dropout(layer(torch.cat([x, mean], 1)).relu(), 0.3, self.training)
        return F.cross_entropy(self.head(x), labels)


def graph_sage():
    return GraphSage(), graph(170_000, 1_200_000, 256)


class MessagePassing(nn.Module):
    def __init__(self, width=128, layers=4):
        super().__init__()
        self.edges = nn.ModuleList(mlp(2 * width, width, width) for _ in range(layers))
        self.nodes = nn.ModuleList(mlp(2 * width, width, width) for _ in range(layers))
        self.norm, self.head = nn.LayerNorm(width), nn.Linear(width, 40)

    def forward(self, x, source, target, labels):
        for on_edges, on_nodes in zip(self.edges, self.nodes, strict=True):
            sent = on_edges(torch.cat([x.index_select(0, source), x.index_select(0, target)], 1))
            into = target[:, None].expand_as(sent)
            received = torch.zeros_like(x).scatter_add(0, into, sent.float())
            x = self.norm(x + on_nodes(torch.cat([x, received], 1)))
        return F.cross_entropy(self.head(x), labels)


def message_passing():
    return MessagePassing(), graph(60_000, 600_000, 128)


class DeepFm(nn.Module):
    def __init__(self, fields=26, rows=2_000_000, width=32):
        super().__init__()
        self.factors, self.weights = nn.Embedding(rows, width), nn.Embedding(rows, 1)
        self.deep = mlp(fields * width, 1024, 512, 256, 1)

    def forward(self, ids, clicks):
        factors = self.factors(ids)
        pairs = (factors.sum(1).square() - factors.square().sum(1)).sum(1) / 2
        logits = self.weights(ids).sum((1, 2)) + pairs + self.deep(factors.flatten(1))[:, 0]
        return F.binary_cross_entropy_with_logits(logits, clicks)


def deep_fm(batch=65536):
    return DeepFm(), (torch.randint(0, 2_000_000, (batch, 26)), torch.rand(batch))


class TwoTowers(nn.Module):
    def __init__(self, rows=500_000, width=96):
        super().__init__()
        self.history, self.items = nn.EmbeddingBag(rows, width), nn.Embedding(rows, width)
        self.user_tower, self.item_tower = mlp(width, 1024, 256), mlp(width, 1024, 256)

    def forward(self, history, items):
        users = F.normalize(self.user_tower(self.history(history)))
        logits = 20 * users @ F.normalize(self.item_tower(self.items(items))).T
        return F.cross_entropy(logits, torch.arange(len(items), device=items.device))


def two_towers(batch=16384):
    return TwoTowers(), (
        torch.randint(0, 500_000, (batch, 50)),
        torch.randint(0, 500_000, (batch,)),
    )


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


class MixerBlock(nn.Module):
    def __init__(self, patches=196, width=768):
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.across = mlp(patches, 384, patches, activation=nn.GELU)
        self.within = mlp(width, 4 * width, width, activation=nn.GELU)

    def forward(self, x):
        x = x + self.across(self.norms[0](x).mT).mT
        return x + self.within(self.norms[1](x))


class Mixer(nn.Module):
    def __init__(self):
        super().__init__()
        self.patches, self.head = nn.Conv2d(3, 768, 16, 16), nn.Linear(768, 1000)
        self.blocks = nn.Sequential(*(MixerBlock() for _ in range(5)))

    def forward(self, pixel_values, labels):
        x = self.blocks(self.patches(pixel_values).flatten(2).mT)
        return F.cross_entropy(self.head(x.mean(1)), labels)


def mixer(batch=128):
    return Mixer(), images(batch)


def convolutions(inputs, outputs, norm, activation):
    pairs = ((inputs, outputs), (outputs, outputs))
    return nn.Sequential(
        *(x for pair in pairs for x in (nn.Conv2d(*pair, 3, 1, 1), norm(outputs), activation()))
    )


class UNet(nn.Module):
    def __init__(self, widths, *kinds):
        super().__init__()
        self.down = nn.ModuleList(convolutions(a, b, *kinds) for a, b in pairwise((3, *widths)))
        self.up = nn.ModuleList(convolutions(a + b, b, *kinds) for a, b in pairwise(widths[::-1]))
        self.head = nn.Conv2d(widths[0], 3, 1)

    def forward(self, x, wanted):
        skips = []
        for block in self.down:
            skips.append(x := block(F.max_pool2d(x, 2) if skips else x))
        for block, skip in zip(self.up, skips[-2::-1], strict=True):
            x = block(torch.cat([F.interpolate(x, scale_factor=2), skip], 1))
        return F.mse_loss(self.head(x), wanted)


def unet(batch=16):
    model = UNet((64, 128, 256, 512), nn.BatchNorm2d, nn.ReLU)
    return model, tuple(torch.randn(batch, 3, 256, 256) for _ in range(2))


def denoiser(batch=64):
    model = UNet((128, 256, 512), lambda width: nn.GroupNorm(32, width), nn.SiLU)
    return model, tuple(torch.randn(batch, 3, 64, 64) for _ in range(2))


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


def vit(batch=96):
    config = hf.ViTConfig(num_hidden_layers=6, num_labels=1000)
    return hf.ViTForImageClassification(config), images(batch)


def resnet(batch=96):
    return hf.ResNetForImageClassification(
        hf.ResNetConfig(depths=[2, 2, 2, 1], num_labels=1000)
    ), images(batch)


def poolformer(batch=96):
    return hf.PoolFormerForImageClassification(hf.PoolFormerConfig(num_labels=1000)), images(batch)


def roberta(batch=16):
    return hf.RobertaForMaskedLM(hf.RobertaConfig(num_hidden_layers=5)), text(batch, 384)


def marian(batch=32):
    config = hf.MarianConfig(encoder_layers=3, decoder_layers=3, use_cache=False)
    return hf.MarianMTModel(config), {"input_ids": tokens(batch, 160), "labels": tokens(batch, 128)}


def decoder(kind, width, heads, batch, length, **sizes):
    sizes = {"num_hidden_layers": 4, "vocab_size": 50304, "use_cache": False} | sizes
    config = hf.AutoConfig.for_model(kind, hidden_size=width, num_attention_heads=heads, **sizes)
    return hf.AutoModelForCausalLM.from_config(config), text(batch, length)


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
