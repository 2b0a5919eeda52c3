"""A small GPT, written the way a first draft often is.

perfcalc model examples/gpt.py:gpt --chip h100 --train      # with no GPU
python examples/gpt.py step.json.gz                         # on a GPU: profile a training step
python examples/gpt.py tuned.json.gz sdpa=1 vocabulary=50304
"""

import sys

import torch
from torch import nn
from torch.nn import functional


class Attention(nn.Module):
    def __init__(self, width, sdpa):
        super().__init__()
        self.qkv, self.out, self.sdpa = nn.Linear(width, 3 * width), nn.Linear(width, width), sdpa

    def forward(self, x):
        q, k, v = self.qkv(x).unflatten(-1, (3, -1, 64)).permute(2, 0, 3, 1, 4)
        if self.sdpa:
            y = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        else:
            future = x.new_ones(x.shape[1], x.shape[1], dtype=torch.bool).triu(1)
            y = (q @ k.mT / 8).masked_fill(future, -torch.inf).softmax(-1) @ v
        return self.out(y.transpose(1, 2).flatten(2))


class Block(nn.Module):
    def __init__(self, width, sdpa):
        super().__init__()
        self.attention = nn.Sequential(nn.LayerNorm(width), Attention(width, sdpa))
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, x):
        x = x + self.attention(x)
        return x + self.mlp(x)


class Gpt(nn.Module):
    def __init__(self, length, layers, width, vocabulary, sdpa):
        super().__init__()
        self.tokens = nn.Embedding(vocabulary, width)
        self.places = nn.Parameter(torch.zeros(length, width))
        self.blocks = nn.Sequential(*(Block(width, sdpa) for _ in range(layers)))
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, vocabulary, bias=False))

    def forward(self, ids, targets):
        logits = self.head(self.blocks(self.tokens(ids) + self.places))
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten())


def gpt(batch=16, length=1024, layers=6, width=768, vocabulary=50257, sdpa=False):
    ids, targets = torch.randint(0, vocabulary, (2, batch, length))
    return Gpt(length, layers, width, vocabulary, sdpa).to(torch.bfloat16), (ids, targets)


def profile(path, **sizes):
    with torch.device("cuda"):
        model, inputs = gpt(**sizes)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step():
        model(*inputs).backward()
        optimizer.step()
        optimizer.zero_grad()
        torch.cuda.synchronize()

    for _ in range(3):
        step()
    with torch.profiler.profile(record_shapes=True) as profiler:
        step()
    profiler.export_chrome_trace(path)


if __name__ == "__main__":
    profile(sys.argv[1], **{key: int(n) for key, n in (word.split("=") for word in sys.argv[2:])})
