"""Times a Hugging Face Llama under `torch.compile`, with and without `perfcalc.ops.patch`.

Run `python examples/faster_llama.py [plain] [perfcalc] [liger]` on a GPU. The weights are random.
"""

import gc
import statistics
import sys
from itertools import pairwise

import torch
from transformers import LlamaConfig, LlamaForCausalLM

from perfcalc import ops

LLAMA_1B = {
    "vocab_size": 128256,
    "hidden_size": 2048,
    "intermediate_size": 8192,
    "num_hidden_layers": 16,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "tie_word_embeddings": True,
}


def liger(model):
    from liger_kernel.transformers import apply_liger_kernel_to_llama

    apply_liger_kernel_to_llama(model=model)  # it also changes transformers itself, so it goes last
    return model


def perfcalc(model):
    print("swapped:", ops.patch(model))
    return torch.compile(model)


VARIANTS = {"plain": torch.compile, "perfcalc": perfcalc, "liger": liger}


def build(variant):
    torch.manual_seed(0)
    with torch.device("cuda"):
        return VARIANTS[variant](LlamaForCausalLM(LlamaConfig(**LLAMA_1B)).bfloat16())


def draw_tokens():
    """Each sequence counts through 1,024 tokens in steps of its own, which a model can learn."""
    first, step = torch.randint(1, 9, (2, 4, 1), device="cuda")
    return (99 * first + step * torch.arange(2048, device="cuda")) % 1024


def forward_and_backward(model, ids):
    model.zero_grad()
    loss = model(ids, labels=ids, use_cache=False).loss
    loss.backward()
    return loss.detach()


def measure(model):
    """Steps follow each other with no pause, so the card is at its power limit, as in training."""
    ids, events = draw_tokens(), [torch.cuda.Event(enable_timing=True) for _ in range(16)]
    forward_and_backward(model, ids)
    torch.cuda.reset_peak_memory_stats()
    for event in events:
        forward_and_backward(model, ids)
        event.record()
    torch.cuda.synchronize()
    time_ms = statistics.median(a.elapsed_time(b) for a, b in pairwise(events[5:]))
    return f"{time_ms:.1f} ms, {torch.cuda.max_memory_allocated() / 2**30:.1f} GiB"


def train(model, steps=50):
    torch.manual_seed(1)
    optimizer, losses = torch.optim.AdamW(model.parameters(), 1e-4, fused=True), []
    for _ in range(steps):
        losses.append(forward_and_backward(model, draw_tokens()).item())
        optimizer.step()
    return " ".join(f"{loss:.3f}" for loss in (losses[0], *losses[9::10]))


if __name__ == "__main__":
    for name in sys.argv[1:] or ("plain", "perfcalc"):
        llama = build(name)
        print(f"{name}: {measure(llama)}; loss at step 1 and every tenth: {train(llama)}")
        del llama
        torch.compiler.reset()
        gc.collect()
