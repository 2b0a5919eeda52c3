"""One pass through a decoder as a list of ops, on one of the chips that share it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.base import Step
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.ops.collectives import AllReduce, AllToAll, SendRecv
from perfcalc.workloads.ops.gather import Embedding
from perfcalc.workloads.ops.rows import Add, LayerNorm, RmsNorm
from perfcalc.workloads.workload import OpCall

_IN_THE_LAST_STAGE = ("final norm", "head", "loss")
OUTSIDE_LAYERS = ("embedding", *_IN_THE_LAST_STAGE)
_SQUARES_BYTES = 8  # a token's two sums, in fp32


def calls_of(weights: Weights, step: Step) -> list[OpCall]:
    counts = Counter[OpCall]()
    for (part, stored), layers in weights.parts.items():
        for call in part.calls(step, stored):
            counts[call._replace(calls=1)] += layers * call.calls
    inside = (call._replace(calls=count) for call, count in counts.items())
    return [*inside, *_between_parts(weights.decoder, step)]


def exchanges_of(decoder: Decoder, step: Step, node_gpus: float) -> Iterator[OpCall]:
    """What the cards send each other in that pass."""
    split, dtype = step.split, step.types.activations
    stream_bytes = dtype.bytes_of(step.tokens * decoder.hidden)
    if split.tp > 1:
        summing = AllReduce(bytes=stream_bytes, gpus=split.tp, is_a_servers=not step.is_training)
        yield OpCall(summing, dtype, _blocks_of(decoder), "all-reduce")
    for part, layers in decoder.parts.items():
        if isinstance(part, Heads) and part.norms_across_heads and split.tp > 1:
            sums = replace(summing, bytes=_SQUARES_BYTES * step.tokens)
            yield OpCall(sums, dtype, layers, "qk norm all-reduce")
        if isinstance(part, Experts) and split.groups > 1:
            sent = dtype.bytes_of(math.ceil(step.tokens * part.chosen * part.width / split.tp))
            there = min(sent, step.types.matmul.bytes_of(sent / dtype.size_bytes))
            for size, way in ((there, "to"), (sent, "from")):
                op = AllToAll(bytes=size, gpus=split.ep)
                yield OpCall(op, dtype, layers, f"all-to-all {way} experts")
    far = min(split.pp, max(1, math.ceil(split.gpus / node_gpus))) - 1
    for nodes, count in ((1, split.pp - 1 - far), (2, far)):
        if count:
            name = "to the next stage" if nodes == 1 else "to the next node"
            yield OpCall(SendRecv(bytes=stream_bytes, nodes=nodes), dtype, count, name)


def share_in_the_longest_stage(name: str, decoder: Decoder, split: Split) -> float:
    """Of the calls with that name. The last stage has the head beside its layers."""
    return 1 if name in _IN_THE_LAST_STAGE else split.stage_share(len(decoder.layers))


def _blocks_of(decoder: Decoder) -> int:
    return sum(layer.blocks for layer in decoder.layers)


def _between_parts(decoder: Decoder, step: Step) -> Iterator[OpCall]:
    dtype = step.types.activations
    norm = (LayerNorm if decoder.norm == "layernorm" else RmsNorm)(m=step.tokens, n=decoder.hidden)
    yield OpCall(norm, dtype, max(1, sum(layer.norms for layer in decoder.layers)), decoder.norm)
    yield OpCall(Add(m=step.tokens, n=decoder.hidden), dtype, _blocks_of(decoder), "residual")
    lookup = Embedding(m=step.tokens, n=decoder.hidden, vocabulary=decoder.vocabulary)
    yield OpCall(lookup, dtype, 1, "embedding")
    yield OpCall(replace(norm, m=step.predicted), dtype, 1, "final norm")
