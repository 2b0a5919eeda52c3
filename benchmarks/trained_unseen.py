"""Models in fp32, for training under bf16 autocast. None of them shaped a rule or a fit."""

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn

from benchmarks.trained import tokens
from benchmarks.trained_more import convolutions, decoder, graph, images, mlp, text


class Gcn(nn.Module):
    def __init__(self, width=192):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, n) for n in (width, width, 40))

    def forward(self, x, source, target, labels):
        degree = x.new_ones(len(x)).index_add(0, target, x.new_ones(len(target)))
        weights = (degree[source] * degree[target]).rsqrt()[:, None]
        for layer in self.layers:
            sent = layer(x.relu())[source] * weights
            x = sent.new_zeros(len(x), sent.shape[1]).index_add(0, target, sent)
        return F.cross_entropy(x, labels)


def gcn():
    return Gcn(), graph(240_000, 2_000_000, 192)


class GraphAttention(nn.Module):
    def __init__(self, heads=4, width=128):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, width + 2 * heads) for _ in range(3))
        self.sizes, self.head = (width, heads, heads), nn.Linear(width, 40)

    def forward(self, x, source, target, labels):
        for layer in self.layers:
            values, left, right = layer(x).split(self.sizes, 1)
            weights = F.leaky_relu(left[source] + right[target], 0.2).exp()
            totals = weights.new_zeros(left.shape).index_add(0, target, weights)
            shares = (weights / totals[target])[..., None]
            sent = (values[source].unflatten(1, (self.sizes[1], -1)) * shares).flatten(1)
            x = F.elu(sent.new_zeros(values.shape).index_add(0, target, sent))
        return F.cross_entropy(self.head(x), labels)


def graph_attention():
    return GraphAttention(), graph(120_000, 1_500_000, 128)


class CrossNetwork(nn.Module):
    def __init__(self, tables=16, width=64):
        super().__init__()
        self.tables = nn.ModuleList(nn.EmbeddingBag(300_000, width) for _ in range(tables))
        self.crosses = nn.ModuleList(nn.Linear(tables * width, tables * width) for _ in range(3))
        self.top = mlp(tables * width, 768, 256, 1)

    def forward(self, ids, clicks):
        x = first = torch.cat([table(bag) for table, bag in zip(self.tables, ids, strict=True)], 1)
        for cross in self.crosses:
            x = first * cross(x) + x
        return F.binary_cross_entropy_with_logits(self.top(x)[:, 0], clicks)


def cross_network(batch=32768):
    return CrossNetwork(), (torch.randint(0, 300_000, (16, batch, 6)), torch.rand(batch))


class NextItem(nn.Module):
    def __init__(self, width=256):
        super().__init__()
        self.items = nn.Embedding(400_000, width)
        layer = nn.TransformerEncoderLayer(width, 4, 4 * width, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 3)

    def forward(self, history, candidates):
        scores = (self.encoder(self.items(history))[:, :, None] * self.items(candidates)).sum(3)
        return -scores.log_softmax(2)[..., 0].mean()


def next_item(batch=384):
    shapes = (batch, 200), (batch, 200, 4)
    return NextItem(), tuple(torch.randint(0, 400_000, shape) for shape in shapes)


class Loss(nn.Module):
    def __init__(self, *layers):
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, pixel_values, labels):
        return F.cross_entropy(self.layers(pixel_values), labels)


def vgg(batch=64):
    widths = ((3, 64), (64, 128), (128, 256), (256, 512))
    stages = ((convolutions(*pair, nn.Identity, nn.ReLU), nn.MaxPool2d(2)) for pair in widths)
    head = nn.AvgPool2d(2), nn.Flatten(), mlp(512 * 49, 2048, 1000)
    return Loss(*(x for stage in stages for x in stage), *head), images(batch)


def segmenter(batch=12):
    def stage(inputs, outputs, *sizes):
        return nn.Conv2d(inputs, outputs, *sizes), nn.BatchNorm2d(outputs), nn.ReLU()

    layers = *stage(3, 64, 7, 2, 3), *stage(64, 256, 3, 2, 1), *stage(256, 512, 3, 2, 1)
    layers += *stage(512, 512, 3, 1, 2, 2), *stage(512, 512, 3, 1, 4, 4), nn.Conv2d(512, 21, 1)
    model = Loss(*layers, nn.Upsample(scale_factor=8, mode="bilinear"))
    return model, (torch.randn(batch, 3, 512, 512), torch.randint(0, 21, (batch, 512, 512)))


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


def siglip(batch=96):
    sizes = {"num_hidden_layers": 3}
    model = hf.SiglipModel(hf.SiglipConfig(text_config=sizes, vision_config=sizes))
    inputs = {"input_ids": tokens(batch, 64), "pixel_values": images(batch)["pixel_values"]}
    return model, inputs | {"return_loss": True}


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


UNSEEN = (
    *(gcn, graph_attention, cross_network, next_item, vgg, segmenter, tagger),
    *(whisper, siglip, electra, gpt2, gemma, bloom, starcoder2),
)
