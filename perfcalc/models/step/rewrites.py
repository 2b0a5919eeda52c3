"""Changes to a step that may speed it up. Each gives the ops it replaces, and what runs instead."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from perfcalc import display
from perfcalc.dtypes import DTYPES
from perfcalc.hardware.chip import Chip
from perfcalc.models.predict.estimators.matmul import is_aligned, row_lengths
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.custom import Streaming, list_update
from perfcalc.workloads.ops.matmul import Bmm, Matmul
from perfcalc.workloads.ops.rows import RowWise, Softmax
from perfcalc.workloads.timeline import is_compiled
from perfcalc.workloads.workload import OpCall

Calls = dict[int, OpCall]
"""A step's calls, by their place in it."""

_FUSABLE = {"vectorized", "costly", "cast", "strided", "transposed", "dropout", "loss"}
_FUSABLE |= {"cat", "cat_strided", "reduce_rows", "reduce_columns"}
_SIDE_VALUE = 1 / 16
"""An op this much smaller than its neighbour, such as one on a row's mean, rides along."""
_LONGEST_NAMED_CHAIN = 5
_OPTIMIZER = re.compile(r"Optimizer\.step#(\w+)")
_OPTIMIZER_CURES = {
    **dict.fromkeys(("Adam", "AdamW"), "Pass fused=True to the optimizer"),
    **dict.fromkeys(("NAdam", "RAdam", "RMSprop"), "Compile the optimizer's step"),
}


class Rewrite(NamedTuple):
    kind: str
    text: str
    places: Sequence[int]
    instead: Sequence[OpCall]


def _extent(op: Op) -> tuple[int, int]:
    """Returns the elements of a streaming op, and the length of its rows."""
    if isinstance(op, Streaming):
        return op.elements, op.shapes[0][-1] if op.shapes[0] else 1
    return (op.elements, op.n) if isinstance(op, RowWise) else (0, 0)


_resized = lru_cache(4096)(replace)  # a long trace repeats few ops


def _with(call: OpCall, **sizes: Any) -> OpCall:
    return call._replace(op=_resized(call.op, **sizes))


def fused_attention(calls: Calls, _: Chip) -> Iterator[Rewrite]:
    """Finds a bmm whose results a softmax takes, with all else that touches those scores."""
    softmaxes = Counter(
        (op.m, op.n, op.backward) for op, *_ in calls.values() if isinstance(op, Softmax)
    )
    products = {op.gemm: c for c in calls.values() if isinstance(op := c.op, Bmm)}
    taken = set[tuple[int, int]]()
    for call in calls.values():
        if not isinstance(op := call.op, Bmm) or call.phase == "backward":
            continue
        (q_len, kv_len, head_dim), scores = op.gemm, (op.batch * op.m, op.n)
        if scores in taken or not softmaxes[*scores, False]:
            continue
        if (q_len, head_dim, kv_len) not in products:
            continue
        taken.add(scores)
        own = {
            place: each.op
            for place, each in calls.items()
            if _extent(each.op) == (math.prod(scores), kv_len)
            or (
                isinstance(each.op, Bmm)
                and (each.op.batch, sorted(each.op.gemm)) == (op.batch, sorted(op.gemm))
            )
        }
        labels = {each.label for each in own.values()}
        is_half = call.dtype is not None and call.dtype.bits == 16
        # A square mask that all heads and sequences share is nearly always the causal one.
        shapes = (shape for each in own.values() for shape in getattr(each, "shapes", ())[1:])
        is_causal = q_len == kv_len and any(math.prod(shape) == q_len**2 for shape in shapes)
        fused = Attention(
            heads=op.batch,
            q_len=q_len,
            kv_len=kv_len,
            head_dim=head_dim,
            library="cudnn" if is_half else "efficient",
            causal=is_causal,
            has_mask=not is_causal and bool(labels & {"add", "where", "masked_fill"}),
            has_dropout="dropout" in labels,
        )
        forward = call._replace(op=fused, dtype=call.dtype if is_half else DTYPES["fp32"])
        yield Rewrite(
            "attention",
            f"Call scaled_dot_product_attention: attention of {q_len:,} queries on {kv_len:,} keys "
            "is written out as bmm and softmax",
            list(own),
            [forward] * softmaxes[*scores, False]
            + [_with(forward, backward=True)] * softmaxes[*scores, True],
        )


def tensor_cores(calls: Calls, chip: Chip) -> Iterator[Rewrite]:
    has_tf32 = DTYPES["tf32"] in chip.dtypes
    faster = DTYPES["tf32"] if has_tf32 else chip.dtype()
    own = {
        place: call._replace(dtype=faster)
        for place, call in calls.items()
        if isinstance(call.op, Matmul | Conv2d) and call.dtype == DTYPES["fp32"]
    }
    how = 'Call torch.set_float32_matmul_precision("high")' if has_tf32 else "Use autocast"
    text = f"{how}: {display.counted(len(own), 'fp32 product')} could run on tensor cores"
    yield Rewrite("tensor_cores", f"{text}, in {faster.name}", list(own), list(own.values()))


def padding(calls: Calls, _: Chip) -> Iterator[Rewrite]:
    """A size is padded in every product that has it."""
    products = {place: call.op for place, call in calls.items() if isinstance(call.op, Matmul)}
    odd = {
        size
        for place, op in products.items()
        if (dtype := calls[place].dtype) and not is_aligned(op, dtype)
        for size in row_lengths(op)
        if size % 8 and size > 8
    }
    for size in sorted(odd, reverse=True):
        unit = 64 if size > 1024 else 8
        padded = math.ceil(size / unit) * unit
        own = {
            place: _with(calls[place], **{key: padded for key in "mnk" if getattr(op, key) == size})
            for place, op in products.items()
            if size in op.gemm
        }
        products = {place: op for place, op in products.items() if place not in own}
        text = f"Pad {size:,} to {padded:,}: rows of that length keep matmuls off the fast kernels"
        yield Rewrite("padding", text, list(own), list(own.values()))


def newer_library(calls: Calls, _: Chip) -> Iterator[Rewrite]:
    own = {
        place: _with(call, is_older_kernel=False)
        for place, call in calls.items()
        if isinstance(call.op, Matmul) and call.op.is_older_kernel
    }
    text = (
        f"Upgrade PyTorch and CUDA: {display.counted(len(own), 'matmul')} ran on Ampere's kernels"
    )
    yield Rewrite("library", text, list(own), list(own.values()))


def channels_last(calls: Calls, _: Chip) -> Iterator[Rewrite]:
    own = {
        place: _with(call, is_channels_first=False)
        for place, call in calls.items()
        if isinstance(call.op, Conv2d) and call.op.is_channels_first and call.op.width > 1
    }
    text = (
        "Move the model and its input to torch.channels_last: "
        f"{display.counted(len(own), 'convolution')} ran channels first"
    )
    own |= {
        place: _with(call, pattern=f"{op.pattern}_last")
        for place, call in calls.items()
        if own and isinstance(op := call.op, Streaming) and op.pattern.startswith("batchnorm")
        if not op.pattern.endswith("_last")
    }
    yield Rewrite("channels_last", text, list(own), list(own.values()))


def fused_optimizer(calls: Calls, _: Chip) -> Iterator[Rewrite]:
    """Adam and its like take one square root for each weight, however they are run."""
    own = {place: call for place, call in calls.items() if call.phase == "optimizer"}
    weights = defaultdict[Any, int](int)
    for call in own.values():
        if call.op.label.rpartition("_")[2] == "sqrt":
            weights[call.dtype] += _extent(call.op)[0]
    ranges = (each for call in own.values() for each in call.ranges)
    name = next((found[1] for found in map(_OPTIMIZER.match, ranges) if found), "Adam")
    if weights and name in _OPTIMIZER_CURES:
        text = f"{_OPTIMIZER_CURES[name]}: its update takes {len(own):,} ops"
        fused = [OpCall(list_update("adam", n, x), x, in_step=True) for x, n in weights.items()]
        yield Rewrite("optimizer", text, list(own), fused)


def _is_fusable(call: OpCall) -> bool:
    if call.phase in ("optimizer", "communication") or is_compiled(call.ranges):
        return False
    return isinstance(call.op, RowWise) or getattr(call.op, "pattern", None) in _FUSABLE


def _chains(calls: Calls) -> Iterator[Calls]:
    """Yields the ops that run back to back on tensors of about one size."""
    fusable = [(place, call) for place, call in calls.items() if _is_fusable(call)]
    for _, run in groupby(
        enumerate(fusable), lambda each: (each[1][0] - each[0], each[1][1].phase)
    ):
        chain, largest = Calls(), 0
        for _, (place, call) in run:
            elements = _extent(call.op)[0]
            if _SIDE_VALUE < min(elements, largest) / max(elements, largest, 1) < 0.5:
                yield chain
                chain, largest = Calls(), 0
            chain[place], largest = call, max(largest, elements)
        yield chain


def _as_one_kernel(chain: Sequence[OpCall]) -> OpCall:
    """A fused chain moves what its widest op would in the narrowest type, and nothing more."""
    bits = min(call.dtype.bits for call in chain if call.dtype)
    moved = max(call.bytes * bits // call.dtype.bits for call in chain if call.dtype)
    elements = max(_extent(call.op)[0] for call in chain)
    fused = Streaming(bytes=max(1, int(moved)), pattern="compiled", elements=elements)
    return chain[0]._replace(op=fused)


def fusion(calls: Calls, _: Chip) -> Iterator[Rewrite]:
    chains = [chain for chain in _chains(calls) if len(chain) > 1]
    traffic = Counter[tuple[str, ...]]()
    for chain in chains:
        traffic[tuple(c.op.label for c in chain.values())] += sum(c.bytes for c in chain.values())
    for labels, _count in traffic.most_common(1):
        places = [place for chain in chains for place in chain]
        named = [*labels[:_LONGEST_NAMED_CHAIN], *["others"] * (len(labels) > _LONGEST_NAMED_CHAIN)]
        yield Rewrite(
            "fusion",
            f"Use torch.compile: {len(places):,} small ops would fuse into "
            f"{display.counted(len(chains), 'kernel')}; the largest chain is {' > '.join(named)}",
            places,
            [_as_one_kernel(list(chain.values())) for chain in chains],
        )


REWRITES = (
    fused_attention,
    tensor_cores,
    padding,
    newer_library,
    channels_last,
    fused_optimizer,
    fusion,
)
"""An op that one of them has replaced is not offered to the later ones, so the gains add up."""
