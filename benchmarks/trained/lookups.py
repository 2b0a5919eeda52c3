"""Graph networks and recommenders. Constants were fitted to profiles of all of these."""

from types import SimpleNamespace

import torch
import torch.nn.functional as F
from torch import nn

from benchmarks.trained.parts import graph, mlp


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
