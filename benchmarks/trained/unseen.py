"""Models that only judge `model`: no constant was fitted to them."""

from itertools import pairwise

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn

from benchmarks.trained.parts import Loss, convolutions, decoder, graph, images, mlp, text, tokens


class Gin(nn.Module):
    def __init__(self, width=300):
        super().__init__()
        self.layers = nn.ModuleList(mlp(width, 2 * width, width) for _ in range(3))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in range(3))
        self.head = nn.Linear(width, 40)

    def forward(self, x, source, target, labels):
        for layer, norm in zip(self.layers, self.norms, strict=True):
            x = norm(layer(x.index_add(0, target, x[source]))).relu().float()
        return F.cross_entropy(self.head(x), labels)


def gin():
    return Gin(), graph(200_000, 700_000, 300)


class LightGcn(nn.Module):
    def __init__(self, nodes):
        super().__init__()
        self.table = nn.Embedding(nodes, 64)

    def forward(self, source, target, weights, triples):
        layers = [self.table.weight]
        for _ in range(3):
            sent = layers[-1].index_select(0, source) * weights
            layers.append(torch.zeros_like(layers[0]).index_add(0, target, sent))
        user, liked, other = torch.stack(layers).mean(0)[triples]
        return -F.logsigmoid((user * (liked - other)).sum(1)).mean()


def light_gcn(nodes=500_000, edges=5_000_000):
    ids = (torch.randint(0, nodes, shape) for shape in ((edges,), (edges,), (3, 65536)))
    source, target, triples = ids
    return LightGcn(nodes), (source, target, torch.rand(edges, 1), triples)


class AutoInt(nn.Module):
    def __init__(self, fields=32, width=64):
        super().__init__()
        self.table, self.top = nn.Embedding(1_500_000, width), mlp(fields * width, 512, 1)
        self.layers = nn.ModuleList(nn.MultiheadAttention(width, 2, batch_first=True) for _ in "ab")

    def forward(self, ids, clicks):
        x = self.table(ids)
        for layer in self.layers:
            x = (x + layer(x, x, x, need_weights=False)[0]).relu()
        return F.binary_cross_entropy_with_logits(self.top(x.flatten(1))[:, 0], clicks)


def auto_int(batch=16384):
    return AutoInt(), (torch.randint(0, 1_500_000, (batch, 32)), torch.rand(batch))


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


def classes(width):
    return nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, 1000)


def wide_resnet(batch=256):
    def stage(inputs, outputs, stride):
        blocks = (Residual(*convolutions(outputs, outputs, nn.BatchNorm2d, nn.ReLU)) for _ in "ab")
        return nn.Conv2d(inputs, outputs, 3, stride, 1), *blocks

    layers = *stage(3, 160, 1), *stage(160, 320, 2), *stage(320, 640, 2)
    return Loss(*layers, *classes(640)), images(batch, 32)


def conv_mixer(batch=64, width=768):
    def activated(*sizes, **options):
        return nn.Conv2d(*sizes, **options), nn.GELU(), nn.BatchNorm2d(width)

    layers = [*activated(3, width, 7, 7)]
    for _ in range(4):
        layers += [Residual(*activated(width, width, 7, 1, 3, groups=width))]
        layers += activated(width, width, 1)
    return Loss(*layers, *classes(width)), images(batch)


class Autoencoder(nn.Module):
    def __init__(self):
        super().__init__()
        steps = [*pairwise((3, 128, 256, 512))]
        down = ((nn.Conv2d(a, b, 4, 2, 1), nn.GroupNorm(16, b), nn.SiLU()) for a, b in steps)
        up = ((nn.GroupNorm(16, b), nn.SiLU(), nn.ConvTranspose2d(b, a, 4, 2, 1)) for a, b in steps)
        self.layers = nn.Sequential(*(x for part in (*down, *[*up][::-1]) for x in part))

    def forward(self, x):
        return F.l1_loss(self.layers(x), x)


def autoencoder(batch=32):
    return Autoencoder(), (torch.randn(batch, 3, 256, 256),)


def videomae(batch=10):
    model = hf.VideoMAEForVideoClassification(hf.VideoMAEConfig(num_hidden_layers=4))
    clips = torch.randn(batch, 16, 3, 224, 224)
    return model, {"pixel_values": clips, "labels": torch.randint(0, 2, (batch,))}


def distilbert(batch=32):
    model = hf.DistilBertForSequenceClassification(hf.DistilBertConfig())
    return model, {"input_ids": tokens(batch, 512), "labels": torch.randint(0, 2, (batch,))}


def albert(batch=16):
    sizes = {"hidden_size": 1024, "num_attention_heads": 16, "intermediate_size": 4096}
    return hf.AlbertForMaskedLM(hf.AlbertConfig(num_hidden_layers=4, **sizes)), text(batch, 512)


def pegasus(batch=16):
    config = hf.PegasusConfig(encoder_layers=3, decoder_layers=3, vocab_size=32000, use_cache=False)
    inputs = {"input_ids": tokens(batch, 768), "labels": tokens(batch, 192)}
    return hf.PegasusForConditionalGeneration(config), inputs


def mistral():
    sizes = {"intermediate_size": 5376, "num_key_value_heads": 4, "sliding_window": 1024}
    return decoder("mistral", 1536, 12, 2, 2560, **sizes)


def falcon():
    return decoder("falcon", 1280, 20, 4, 1280)


def olmo2():
    return decoder("olmo2", 1024, 16, 6, 1024, intermediate_size=4096)


def mpt():
    return decoder("mpt", 1024, 8, 5, 1024)


UNSEEN = (
    *(gin, light_gcn, auto_int, wide_resnet, conv_mixer, autoencoder, videomae),
    *(distilbert, albert, pegasus, mistral, falcon, olmo2, mpt),
)
