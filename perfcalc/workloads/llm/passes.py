"""Lists the ops of one pass through a decoder, on one of the chips that share it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.base import ForwardPass, Sequences, Types
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.ops.collectives import AllReduce, AllToAll, SendRecv
from perfcalc.workloads.ops.gather import Embedding
from perfcalc.workloads.ops.rows import Add, LayerNorm, RmsNorm
from perfcalc.workloads.workload import OpCall, Role

USUAL_PROMPT, _USUAL_ANSWER = 1024, 1024
_SQUARES_BYTES = 8  # a token's two sums, in fp32
_exchange = partial(OpCall, role=Role.EXCHANGE)


def calls_of(weights: Weights, step: ForwardPass) -> list[OpCall]:
    counts = Counter[OpCall]()
    for (part, stored), layers in weights.parts.items():
        for call in part.calls(step, stored):
            counts[call._replace(calls=1)] += layers * call.calls
    inside = (call._replace(calls=count) for call, count in counts.items())
    return sorted([*_between_parts(weights.decoder, step), *inside], key=lambda call: call.role)


def usual_lengths(decoder: Decoder, prompt: int | None, context: int | None) -> tuple[int, int]:
    """Gives a prompt and a context, with defaults that the model can take for those not given."""
    if context is None:
        wanted = (prompt or USUAL_PROMPT) + _USUAL_ANSWER
        context = max(prompt or 1, min(wanted, decoder.max_context or wanted))
    return prompt or max(1, min(USUAL_PROMPT, context // 2)), context


def one_request(weights: Weights, types: Types) -> list[OpCall]:
    """Lists the prefill of one usual prompt and its last token's decode step, on one chip."""
    prompt, context = usual_lengths(weights.decoder, None, None)
    phases = {"prefill": Sequences(1, prompt, prompt), "decode": Sequences(1, 1, context)}
    return [
        call._replace(phase=phase, in_step=True)
        for phase, sequences in phases.items()
        for call in calls_of(weights, ForwardPass(types, Split(), (sequences,)))
    ]


def exchanges_of(decoder: Decoder, step: ForwardPass) -> Iterator[OpCall]:
    """Yields what the cards of one stage send each other in one pass."""
    split, dtype = step.split, step.types.activations
    if split.tp > 1:
        size = _stream_bytes(decoder, step)
        summing = AllReduce(bytes=size, gpus=split.tp, is_served=not step.is_training)
        yield _exchange(summing, dtype, _blocks_of(decoder), "all-reduce")
    for part, layers in decoder.parts.items():
        if isinstance(part, Heads) and part.norms_across_heads and split.tp > 1:
            sums = replace(summing, bytes=_SQUARES_BYTES * step.tokens)
            yield _exchange(sums, dtype, layers, "qk norm all-reduce")
        if isinstance(part, Experts) and split.groups > 1:
            sent = dtype.bytes_of(math.ceil(step.tokens * part.chosen * part.width / split.tp))
            there = min(sent, step.types.matmul.bytes_of(sent / dtype.size_bytes))
            for size, way in ((there, "to"), (sent, "from")):
                op = AllToAll(bytes=size, gpus=split.ep)
                yield _exchange(op, dtype, layers, f"all-to-all {way} experts")


def handovers_of(decoder: Decoder, step: ForwardPass, node_gpus: float) -> Iterator[OpCall]:
    """Yields what each stage sends to the next in one pass."""
    split, size = step.split, _stream_bytes(decoder, step)
    far = min(split.pp, max(1, math.ceil(split.gpus / node_gpus))) - 1
    for nodes, count in ((1, split.pp - 1 - far), (2, far)):
        if count:
            name = "to the next stage" if nodes == 1 else "to the next node"
            yield _exchange(SendRecv(bytes=size, nodes=nodes), step.types.activations, count, name)


def _stream_bytes(decoder: Decoder, step: ForwardPass) -> int:
    return step.types.activations.bytes_of(step.tokens * decoder.hidden)


def _blocks_of(decoder: Decoder) -> int:
    return sum(layer.blocks for layer in decoder.layers)


def _between_parts(decoder: Decoder, step: ForwardPass) -> Iterator[OpCall]:
    dtype = step.types.activations
    norm = (LayerNorm if decoder.norm == "layernorm" else RmsNorm)(m=step.tokens, n=decoder.hidden)
    yield OpCall(norm, dtype, max(1, sum(layer.norms for layer in decoder.layers)), decoder.norm)
    yield OpCall(Add(m=step.tokens, n=decoder.hidden), dtype, _blocks_of(decoder), "residual")
    lookup = Embedding(m=step.tokens, n=decoder.hidden, vocabulary=decoder.vocabulary)
    yield OpCall(lookup, dtype, 1, "embedding", role=Role.EMBEDDING)
    yield OpCall(replace(norm, m=step.predicted), dtype, 1, "final norm", role=Role.HEAD)
