"""Packed or paged attention is estimated as a dense op that does as much work."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.walk import Constants, Walk
from perfcalc.workloads.ops.attention import Attention

_Walker = Callable[[list[Attention], Gpu, Constants], Walk]


def evened_out(op: Attention) -> Attention:
    """Gives a batch of equal sequences, which has about as many scores."""
    if not op.ragged:
        return replace(op, page=0)
    pairs = sum(each.q_len * each.kv_len for each in op.sequences) / op.batch
    q_len = round(math.sqrt(sum(each.q_len**2 for each in op.sequences) / op.batch))
    kv_len = q_len if op.q_len == op.kv_len else max(round(pairs / q_len), q_len * op.causal)
    return replace(op, q_len=q_len, kv_len=kv_len, ragged=False, page=0)


@cache
def on_even_sequences(walk: _Walker) -> _Walker:
    return lambda ops, gpu, constants: walk(list(map(evened_out, ops)), gpu, constants)
