"""Training loops that leave the GPU idle, each for one reason. With `cured`, that reason is gone.

Each function returns one step of its loop. `CULPRITS` names the function at fault in each.
"""

import gc
import itertools
import json

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset


def build(width=2048, rows=8192, blocks=6):
    layers = [each for _ in range(blocks) for each in (nn.Linear(width, width), nn.GELU())]
    model = nn.Sequential(*layers).cuda().bfloat16()
    optimizer = torch.optim.AdamW(model.parameters(), fused=True, capturable=True)
    return model, optimizer, torch.randn(rows, width, device="cuda", dtype=torch.bfloat16)


def train(model, optimizer, batch):
    loss = model(batch).float().square().mean()
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    return loss


class Pictures(Dataset):
    def __len__(self):
        return 2**20

    def __getitem__(self, index):
        return torch.rand(3, 96, 96).flip(2).mean((1, 2))


def next_batch(batches):
    return next(batches)


def slow_loader(cured):
    model, optimizer, batch = build(rows=16384)
    batches = iter(DataLoader(Pictures(), 64))
    batches = itertools.repeat(next(batches)) if cured else batches
    return lambda: (next_batch(batches), train(model, optimizer, batch))


def free_memory():
    torch.cuda.empty_cache()


def frees_the_cache(cured):
    model, optimizer, batch = build(rows=32768)
    return lambda: (train(model, optimizer, batch), cured or free_memory())


def collect_garbage():
    gc.collect()


def collects_garbage(cured):
    model, optimizer, batch = build(rows=32768)
    return lambda: (train(model, optimizer, batch), cured or collect_garbage())


def write_metrics():
    return json.loads(json.dumps([{"step": step, "loss": step / 7} for step in range(12000)]))


def writes_metrics(cured):
    model, optimizer, batch = build(rows=16384)
    return lambda: (train(model, optimizer, batch), cured or write_metrics())


def count_active(module, inputs, output):
    for part in output.chunk(6):
        len(part[part[:, 0] > 0])


def masks_rows(cured):
    model, optimizer, batch = build(blocks=10)
    for layer in [] if cured else model:
        layer.register_forward_hook(count_active)
    return lambda: train(model, optimizer, batch)


def check_finite(model):
    return all(bool(x.isfinite().all()) and x.abs().max() < 1e4 for x in model.parameters())


def checks_values(cured):
    model, optimizer, batch = build(blocks=16)
    return lambda: (train(model, optimizer, batch), cured or check_finite(model))


def to_device(batch):
    return batch.to("cuda")


def copies_pageable_memory(cured):
    model, optimizer, batch = build(rows=16384)
    on_host = batch.cpu().pin_memory() if cured else batch.cpu()
    return lambda: train(model, optimizer, to_device(on_host))


def launches_small_kernels(cured):
    model, optimizer, batch = build(256, 256, 24)

    def step():
        train(model, optimizer, batch)

    if not cured:
        return step
    with torch.cuda.stream(torch.cuda.Stream()):  # a graph cannot capture the first call
        step()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        step()
    return lambda held=step: graph.replay()


CULPRITS = {
    slow_loader: "__getitem__",
    frees_the_cache: "free_memory",
    collects_garbage: "collect_garbage",
    writes_metrics: "write_metrics",
    masks_rows: "count_active",
    checks_values: "check_finite",
    copies_pageable_memory: "to_device",
    launches_small_kernels: "train",
}
