"""One pass through a decoder as a list of ops, on one of the chips that share it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.base import Step
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.ops.gather import Embedding
from perfcalc.workloads.ops.rows import Add, LayerNorm, RmsNorm
from perfcalc.workloads.workload import OpCall


def calls_of(weights: Weights, step: Step) -> list[OpCall]:
    counts = Counter[OpCall]()
    for (part, stored), layers in weights.parts.items():
        for call in part.calls(step, stored):
            counts[call] += layers
    inside = (call._replace(calls=count) for call, count in counts.items())
    return [*inside, *_between_parts(weights.decoder, step)]


def blocks_of(decoder: Decoder) -> int:
    return sum(layer.blocks for layer in decoder.layers)


def _between_parts(decoder: Decoder, step: Step) -> Iterator[OpCall]:
    dtype = step.types.activations
    norm = (LayerNorm if decoder.norm == "layernorm" else RmsNorm)(m=step.tokens, n=decoder.hidden)
    yield OpCall(norm, dtype, max(1, sum(layer.norms for layer in decoder.layers)), decoder.norm)
    yield OpCall(Add(m=step.tokens, n=decoder.hidden), dtype, blocks_of(decoder), "residual")
    lookup = Embedding(m=step.tokens, n=decoder.hidden, vocabulary=decoder.vocabulary)
    yield OpCall(lookup, dtype, 1, "embedding")
    yield OpCall(replace(norm, m=step.batch), dtype, 1, "final norm")
