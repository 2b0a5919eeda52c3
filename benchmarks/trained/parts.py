"""Layers and inputs that several models share."""

from itertools import pairwise

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn


def tokens(batch, length):
    return torch.randint(0, 30000, (batch, length))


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


def convolutions(inputs, outputs, norm, activation):
    pairs = ((inputs, outputs), (outputs, outputs))
    return nn.Sequential(
        *(x for pair in pairs for x in (nn.Conv2d(*pair, 3, 1, 1), norm(outputs), activation()))
    )


def decoder(kind, width, heads, batch, length, **sizes):
    sizes = {"num_hidden_layers": 4, "vocab_size": 50304, "use_cache": False} | sizes
    config = hf.AutoConfig.for_model(kind, hidden_size=width, num_attention_heads=heads, **sizes)
    return hf.AutoModelForCausalLM.from_config(config), text(batch, length)


class Loss(nn.Module):
    def __init__(self, *layers):
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, pixel_values, labels):
        return F.cross_entropy(self.layers(pixel_values), labels)
