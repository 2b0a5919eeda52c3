"""Counts the kernels of `torch.compile`, whose arguments are all that they read and write."""

import math
import re
from collections.abc import Sequence
from itertools import permutations

from perfcalc.dtypes import INDEX
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Bmm, Matmul
from perfcalc.workloads.ops.streams import Fused
from perfcalc.workloads.readers.aten.operands import (
    Arguments,
    Counted,
    Operand,
    operands_in,
    rated,
)

_STREAMS = re.compile(r"triton_(poi|red|per|for|spl|mix)?_")
_PICKS = re.compile(r"_(embedding|index|gather|scatter|nll_loss)")
_SLICES, _SLICED_SHARE = re.compile(r"_(slice|select)"), 4
"""A kernel may read a few slices of one tensor, as SwiGLU reads both halves."""
_MAKES = re.compile(r"zeros|ones|full|rand|arange|_backward|(?<!masked)_fill")
_NEEDS_THREE = re.compile(r"(gelu|silu|tanh|sigmoid|threshold|elu|hardswish|mish)_backward")
_DRAWS = re.compile(r"_(dropout(?!_backward)|rand|bernoulli|uniform|normal_)")
_MOST_SEEDS, _SECTOR_BYTES = 4096, 32
_JOINS_SLICES = re.compile(r"_cat_.*slice|slice.*_cat_|_roll|_upsample_(?!nearest)")
_SCATTERS = re.compile(r"_(embedding_dense_backward|index_put|index_add|scatter)")
_CONTENDED_BYTES = 4096
"""Atomic additions to so few cache lines queue up, as for a table of relative positions."""
_COSTLY = re.compile(r"_(gelu|tanh|erf|softmax|exp_|mish|softplus)")


def fused(
    label: str,
    ops: str,
    operands: Sequence[Operand],
    moved: float,
    elements: int,
    *,
    is_reduction: bool,
    atomics: int = 0,
) -> Counted:
    """Counts a generated kernel. `ops` has the names of its ops, each between underscores.

    A kernel that scatters has `atomics`, and their target is the last of its operands.
    """
    large = sorted(operands, key=lambda x: -x.bytes)
    whole = [x for x in large if x.elements >= elements and x.innermost is not None]
    # A reduction is not tiled, so a tensor that lies across its rows is read a value at a time.
    is_transposed = len({x.shape[x.innermost or -1] for x in whole}) > 1 and any(
        x.innermost != -1 for x in whole
    )
    is_contended = atomics > operands[-1].elements and operands[-1].bytes <= _CONTENDED_BYTES
    # The L2 adds so many bytes in a clock, so a 32-bit addition counts as two elements.
    # What is added at one id takes as long as a whole sector would.
    ids = max(
        (x.bytes // x.dtype.bytes_of(1) for x in operands if "int" in x.dtype.name), default=0
    )
    added = max(operands[-1].dtype.bytes_of(atomics), _SECTOR_BYTES * min(ids, atomics)) // 2
    is_atomic = added >= elements and len(operands) > 1  # with one, it only clears the target
    kinds = {
        "compiled_contended": is_contended,
        "compiled_atomic": is_atomic,
        "compiled_transposed": is_reduction and is_transposed,
        "compiled_random": _DRAWS.search(ops),
        "compiled_pooled": "_pool" in ops,
        "compiled_sliced": _JOINS_SLICES.search(ops),
        "compiled_costly": _COSTLY.search(ops),
        "compiled_rows": is_reduction,
    }
    tables = tuple(
        (x.bytes, x.dtype.bytes_of(2 * atomics if atomics and x is operands[-1] else elements))
        for x in operands
        if _PICKS.search(ops) and x.dtype == rated(x.dtype)
        if len(x.shape) > 1 and x.shape[-1] > 1 and x.elements < elements
    )
    op = Fused(
        called=label,
        flops=elements,
        bytes=max(1, round(moved)),
        kernel=next((kind for kind, holds in kinds.items() if holds), "compiled"),
        elements=atomics if is_contended else added if is_atomic else elements,
        tables=tables,
        shapes=tuple(dict.fromkeys(x.shape for x in large[:3])),
    )
    return op, rated(large[0].dtype)


def count(name: str, arguments: Arguments, flops: int | None) -> Counted | None:
    operands = operands_in(arguments)
    if name.startswith("triton_tem_"):
        # Attention skips the blocks that its mask hides, and those are data.
        return None if "flex" in name or "attention" in name else _template(name, operands, flops)
    if not _STREAMS.match(name):
        return None
    # Its last arguments are the lengths of its loops. Of a larger tensor, it picks only so much.
    loops, is_pointwise = [each for each in arguments if type(each) is int][-2:], "_poi_" in name
    # A loop over picked rows and their columns may be larger than any of the tensors.
    tiled = {math.prod(loops), *loops[:1] * (loops[:1] > loops[1:])}
    if is_pointwise and tiled.isdisjoint(x.elements for x in operands):
        loops = loops[-1:]
    is_picking = _PICKS.search(name)
    if is_picking and not loops:
        return None
    reach = math.prod(loops) if loops and (is_picking or _SLICES.search(name)) else math.inf
    most = reach * (1 if is_picking else _SLICED_SHARE)
    moved = sum(
        x.bytes if x.elements <= most else min(x.bytes, x.dtype.bytes_of(reach)) for x in operands
    )
    elements = int(reach if is_picking else min(most, max(x.elements for x in operands)))
    if is_pointwise and not is_picking and _overwrites_its_input(name, operands, elements):
        moved += operands[0].bytes
    is_reduction = not is_pointwise and "_for_" not in name
    atomics = (loops[0] if is_reduction else elements) if _SCATTERS.search(name) else 0
    has_seeds = any(x.dtype.bits == INDEX.bits and x.elements <= _MOST_SEEDS for x in operands)
    ops = name if has_seeds else _DRAWS.sub("_", name)  # with no seeds it only reads a mask
    return fused(name, ops, operands, moved, elements, is_reduction=is_reduction, atomics=atomics)


def _overwrites_its_input(name: str, operands: list[Operand], elements: int) -> bool:
    """An overwritten input comes first and is listed once, so it shows only as a tensor too few."""
    whole = sum(x.elements == elements for x in operands)
    fewest = 3 if _NEEDS_THREE.search(name) else 1 if _MAKES.search(name) else 2
    return operands[0].elements == elements and whole < fewest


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
