"""Swaps `perfcalc.ops` into a Hugging Face Llama, and times it before and after.

Run `python examples/faster_llama.py` on a GPU, with transformers. The weights are random.
"""

import statistics
from types import MethodType

import torch
from torch.nn import functional
from transformers import AttentionInterface, LlamaConfig, LlamaForCausalLM
from transformers.models.llama.modeling_llama import LlamaMLP, LlamaRMSNorm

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


def attention(module, q, k, v, mask, **_):
    """For sequences with no padding."""
    return ops.attention(q, k, v, causal=True).transpose(1, 2), None


def loss(logits, labels, **_):
    targets = functional.pad(labels[:, 1:], (0, 1), value=-100).flatten()
    return ops.cross_entropy(logits.flatten(0, 1), targets).sum() / (targets >= 0).sum()


FORWARDS = {
    LlamaRMSNorm: lambda self, x: ops.rmsnorm(x, self.weight, self.variance_epsilon),
    LlamaMLP: lambda self, x: self.down_proj(ops.swiglu(self.gate_proj(x), self.up_proj(x))),
    torch.nn.Linear: lambda self, x: ops.matmul(x, self.weight, self.bias),
}


def swap_in(model):
    for module in model.modules():
        if type(module) in FORWARDS:
            module.forward = MethodType(FORWARDS[type(module)], module)
    AttentionInterface.register("perfcalc", attention)
    model.set_attn_implementation("perfcalc")
    model.loss_function = loss


def training_step(model, ids):
    model.zero_grad()
    result = model(ids, labels=ids, use_cache=False).loss
    result.backward()
    return result.item()


def measure(model, ids):
    times_ms = []
    torch.cuda.reset_peak_memory_stats()
    for _ in range(8):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        value = training_step(model, ids)
        end.record()
        end.synchronize()
        times_ms.append(start.elapsed_time(end))
    memory_gib = torch.cuda.max_memory_allocated() / 2**30
    return f"{statistics.median(times_ms[2:]):.1f} ms, {memory_gib:.1f} GiB, loss {value:.4f}"


if __name__ == "__main__":
    with torch.device("cuda"):
        llama = LlamaForCausalLM(LlamaConfig(**LLAMA_1B)).bfloat16()
        tokens = torch.randint(LLAMA_1B["vocab_size"], (4, 2048))
    print("forward and backward, torch:   ", measure(llama, tokens))
    swap_in(llama)
    print("forward and backward, perfcalc:", measure(llama, tokens))
