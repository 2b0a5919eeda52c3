"""The kernels of `torch.compile`, which have all that they read and write among their arguments."""

import math
import re
from itertools import permutations

from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Bmm, Matmul
from perfcalc.workloads.readers.aten.operands import (
    Arguments,
    Counted,
    Operand,
    operands_in,
    streaming,
)

_STREAMS = re.compile(r"triton_(poi|red|per|for|spl|mix)?_")
_PICKS = re.compile(r"_(embedding|index|gather|scatter|nll_loss)")
_SLICES, _SLICED_SHARE = re.compile(r"_(slice|select)"), 4
"""A kernel may read a few slices of one tensor, as SwiGLU reads both halves."""


def count(name: str, arguments: Arguments, flops: int | None) -> Counted | None:
    operands = operands_in(arguments)
    if name.startswith("triton_tem_"):
        # Attention skips the blocks that its mask hides, and those are data.
        return None if "flex" in name or "attention" in name else _template(name, operands, flops)
    if not _STREAMS.match(name):
        return None
    # Its last arguments are the lengths of its loops. Of a larger tensor, it picks only so much.
    loops = [each for each in arguments if type(each) is int][-1 if "_poi_" in name else -2 :]
    is_picking = _PICKS.search(name)
    if is_picking and not loops:
        return None
    reach = math.prod(loops) if loops and (is_picking or _SLICES.search(name)) else math.inf
    most = reach * (1 if is_picking else _SLICED_SHARE)
    moved = sum(
        x.bytes if x.elements <= most else min(x.bytes, x.dtype.bytes_of(reach)) for x in operands
    )
    operands.sort(key=lambda x: -x.bytes)
    return streaming(name, "compiled", operands, moved, int(min(most, operands[0].elements)))


def _template(name: str, operands: list[Operand], flops: int | None) -> Counted | None:
    """A product's result is its last tensor, and its operands are the two that fit that."""
    *inputs, y = operands
    found = {
        (Bmm(m, n, k, batch=batch[0]) if batch else Matmul(m, n, k), x.dtype)
        for x, w in permutations(inputs, 2)
        if len(x.shape) == len(w.shape) == len(y.shape) in (2, 3) and re.search(r"mm(_|$)", name)
        for *batch, m, n in [y.shape]
        for k in [x.elements // math.prod((*batch, m))]
        if sorted(x.shape[-2:]) == sorted((m, k)) and sorted(w.shape[-2:]) == sorted((n, k))
    }
    if len(fitting := [each for each in found if flops in (None, each[0].flops)]) == 1:
        return fitting[0]
    op = Custom(called=name, flops=flops or 0, bytes=sum(x.bytes for x in operands))
    return (op, max(inputs, key=lambda x: x.elements).dtype) if flops else None
