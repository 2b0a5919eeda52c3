"""Models of images. Constants were fitted to profiles of all of these."""

from itertools import pairwise
from types import SimpleNamespace

import torch
import torch.nn.functional as F
import transformers as hf
from torch import nn

from benchmarks.trained.parts import Loss, convolutions, images, mlp, tokens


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


def convnext(batch=64):
    model = hf.ConvNextForImageClassification(
        hf.ConvNextConfig(depths=[2, 2, 4, 2], num_labels=1000)
    )
    return model, images(batch)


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


def vit(batch=96):
    config = hf.ViTConfig(num_hidden_layers=6, num_labels=1000)
    return hf.ViTForImageClassification(config), images(batch)


def resnet(batch=96):
    return hf.ResNetForImageClassification(
        hf.ResNetConfig(depths=[2, 2, 2, 1], num_labels=1000)
    ), images(batch)


def poolformer(batch=96):
    return hf.PoolFormerForImageClassification(hf.PoolFormerConfig(num_labels=1000)), images(batch)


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


def siglip(batch=96):
    sizes = {"num_hidden_layers": 3}
    model = hf.SiglipModel(hf.SiglipConfig(text_config=sizes, vision_config=sizes))
    inputs = {"input_ids": tokens(batch, 64), "pixel_values": images(batch)["pixel_values"]}
    return model, inputs | {"return_loss": True}
