"""Counts PyTorch's gathers and scatters. Ids are taken to be spread evenly over the rows."""

import math
from dataclasses import asdict, replace

from perfcalc.workloads.ops.base import Op
from perfcalc.workloads.ops.gather import Embedding
from perfcalc.workloads.ops.streams import SortedScatter
from perfcalc.workloads.readers.aten.operands import (
    Arguments,
    Counted,
    Operand,
    argument,
    operands_in,
    rated,
    rule,
    streaming,
)

_MOST_UNSORTED_IDS = 3072
_IDS_PER_PARTIAL_SUM = 10
_NARROWEST_BLOCK = 96
"""Each partial sum gets a block, which takes as long to start as to add up so many columns."""
_PICKS_PER_BAG = 6
"""Starting and storing a bag's sum costs as much as picking so many rows for it."""
_VECTOR_BYTES, _WARP = 16, 32


def picked_elements(name: str, arguments: Arguments) -> int:
    """Returns the size of a gather's result, or 0 where a profile has not recorded the ids."""
    x, *ids = operands_in(arguments)
    if not ids:
        return 0
    if name == "gather":
        return ids[0].elements
    if name.endswith("index"):
        axes = [axis for axis, each in enumerate(arguments[1]) if each]
        sides = zip(*(((1,) * 8 + each.shape)[-8:] for each in ids), strict=True)
        count = math.prod(map(max, sides))
    else:
        axes, count = [argument(arguments, 1, 0) if name == "index_select" else 0], ids[0].elements
    return count * x.elements // math.prod(x.shape[axis] for axis in axes)


@rule("embedding index_select gather index unsafe_index")
def _gather(name: str, arguments: Arguments) -> Counted | None:
    """Only what is picked is read. Whole rows of a multiple of 16 bytes get a block each."""
    if not (picked := picked_elements(name, arguments)):
        return None
    x, ids = operands_in(arguments)[:2]
    rows, width = ids.bytes // ids.dtype.bytes_of(1), x.elements // x.shape[0]
    is_by_row = picked == rows * width and x.strides[-1] == 1 and x.dtype == rated(x.dtype)
    if is_by_row and x.dtype.bytes_of(width) % _VECTOR_BYTES == 0:
        return Embedding(m=rows, n=width, vocabulary=x.shape[0]), x.dtype
    moved = min(x.bytes, x.dtype.bytes_of(picked)) + x.dtype.bytes_of(picked) + ids.bytes
    return streaming(name, "shuffle", [x, ids], moved, picked)


@rule("embedding_bag embedding_bag_forward_only")
def _bags(name: str, arguments: Arguments) -> Counted:
    table, ids = arguments[:2]
    picked = ids.elements * table.shape[1]
    sums = arguments[2].elements * table.shape[1]
    moved = ids.bytes + min(table.bytes, table.dtype.bytes_of(picked)) + table.dtype.bytes_of(sums)
    turns = picked + _PICKS_PER_BAG * sums
    return streaming("embedding_bag", "embedding_bag", [table, ids], moved, picked, turns=turns)


@rule("embedding_dense_backward embedding_bag_backward embedding_bag_dense_backward")
def _table_gradient(name: str, arguments: Arguments) -> Counted:
    """Sorted ids are added up ten at a time, and a second kernel adds up those partial sums."""
    gradient, ids = arguments[:2]
    width, label = gradient.shape[-1], name.replace("_dense", "")
    rows = arguments[2 if "bag" not in name else 5 if "dense" in name else 6]
    targets = min(ids.elements, rows or ids.elements)
    moved = gradient.bytes + ids.bytes + gradient.dtype.bytes_of(targets * width)
    if "bag" not in name and ids.elements <= _MOST_UNSORTED_IDS:
        blocks = math.ceil(width / _WARP)  # each walks through all the ids
        return streaming(label, "embedding_unsorted", [gradient], moved, gradient.elements, blocks)
    sums = min(ids.elements, targets + ids.elements // _IDS_PER_PARTIAL_SUM)
    turns = sums * max(width, _NARROWEST_BLOCK)
    op, dtype = streaming(label, "embedding_backward", [gradient], moved, sums * width, turns=turns)
    return _sorted(op, ids.elements, targets), dtype


def _sorted(op: Op, ids: int, targets: int) -> SortedScatter:
    return replace(SortedScatter(**asdict(op), targets=targets), rows=ids)


def _scattered_bytes(target: Operand, source: Operand, elements: int) -> int:
    """Each row of the target that is hit is read and written, however often it is hit."""
    return min(source.bytes, source.dtype.bytes_of(elements)) + target.dtype.bytes_of(
        min(2 * target.elements, elements)
    )


@rule("index_add index_copy index_reduce scatter scatter_add scatter_reduce")
def _scatter(name: str, arguments: Arguments) -> Counted:
    """Each element is one atomic operation. The copy that comes first is an op of its own."""
    target, ids, *others = operands_in(arguments)
    source = others[0] if others else ids
    elements = ids.elements if name.startswith("scatter") else source.elements
    moved = ids.bytes + _scattered_bytes(target, source, elements)
    is_plain_sum = name == "scatter_add"  # the others work out each index with divisions, or retry
    return streaming(name, name if is_plain_sum else "scatter", [source, target], moved, elements)


@rule("index_put_impl index_put unsafe_index_put")
def _put(name: str, arguments: Arguments) -> Counted:
    """A profile leaves the ids out, so the values' last axes that match the target's are a row."""
    target, source = arguments[0], arguments[2]
    moved = _scattered_bytes(target, source, source.elements)
    if argument(arguments, 3) is not True:
        return streaming("index_put", "shuffle", [source, target], moved, source.elements)
    width = 1
    for own, given in zip(target.shape[:0:-1], source.shape[:0:-1], strict=False):
        if own != given:
            break
        width *= own
    ids = source.elements // width
    op, dtype = streaming("index_put", "scatter_sorted", [source, target], moved, source.elements)
    return _sorted(op, ids, min(ids, target.elements // width)), dtype
