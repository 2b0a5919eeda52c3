"""Writes an op as the loops that Inductor generates code for, if it is one that it can."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import torch

from perfcalc.dtypes import DTYPES, DType
from perfcalc.workloads.dry_run import Allocation
from perfcalc.workloads.readers.aten.lookups import picked_elements
from perfcalc.workloads.readers.aten.operands import Arguments, Operand, row_major
from perfcalc.workloads.readers.aten.reductions import REDUCTIONS
from perfcalc.workloads.readers.aten.streams import pointwise_names, resize_taps
from perfcalc.workloads.readers.module.flow import FlowNode, Loop, LoopKind, TensorUse, Version

_MOVES = re.compile(
    r"to_copy|repeat|cat|stack|roll|flip|tri[lu]|glu.*|pixel_\w+|im2col|\w+_pad\w+|upsample_\w+|"
    r"(slice|select|nll_loss|nll_loss2d)_backward|(max|avg|adaptive_avg)_pool\w+|"
    r"(new_)?(zeros|ones|full|rand|randn|randint)(_like)?|scalar_tensor"
)
_GATHERS = ("embedding", "index_select", "gather", "index", "unsafe_index")
_SCATTERS = re.compile(r"(unsafe_)?index_(put|add|copy).*|scatter.*|embedding_dense_backward")
_NORMS = re.compile(r"(log_|safe_)?softmax.*|native_(layer|batch|group)_norm.*|fused_rms_norm.*")
_LOSSES = ("nll_loss_forward", "nll_loss2d_forward")
_FEWEST_ROWS, _LONGEST_UNSPLIT_ROW = 264, 8192
"""Inductor splits long rows among blocks if there are fewer than two for each of an H100's SMs."""


def is_generated(name: str, dtype: torch.dtype) -> bool:
    if name == "index_add" and dtype == torch.bfloat16:  # Inductor leaves this one to PyTorch
        return False
    is_named = name in (*_GATHERS, *_LOSSES, *REDUCTIONS, "native_dropout", "bias")
    patterns = (_MOVES, _SCATTERS, _NORMS)
    return is_named or name in pointwise_names() or any(each.fullmatch(name) for each in patterns)


def lowered(node: FlowNode, arguments: Arguments, target: TensorUse | None) -> Iterator[FlowNode]:
    """`target` is the tensor as it was before, for an op that writes in place."""
    name, reads, writes = node.name, node.reads, node.writes
    elements = writes[0].operand.elements
    pointwise = replace(node, loop=Loop(LoopKind.POINTWISE, elements))
    if _NORMS.fullmatch(name):
        yield from _norm(pointwise, arguments)
    elif _SCATTERS.fullmatch(name) or (name.startswith("upsample") and "backward" in name):
        yield from _scatter(pointwise, target)
    elif name in _GATHERS:
        picked = reads[0].operand.dtype.bytes_of(picked_elements(name, arguments))
        yield replace(pointwise, reads=[_only(reads[0], picked), *reads[1:]])
    elif name in _LOSSES:
        rows = reads[1].operand.elements
        picked_logits = _only(reads[0], reads[0].operand.dtype.bytes_of(rows))
        loop = Loop(LoopKind.COLUMNS, elements, rows // elements)
        yield replace(node, reads=[picked_logits, *reads[1:]], loop=loop)
    elif name.startswith("nll_loss"):  # its backward pass takes only the logits' shape
        yield replace(pointwise, reads=[reads[0], *reads[2:]])
    elif name == "native_dropout":
        yield replace(pointwise, reads=[], writes=writes[1:])
        yield replace(pointwise, name="mul", reads=[*reads, writes[1]], writes=writes[:1])
    elif "pool" in name:
        yield _pool(pointwise)
    elif (largest := max((x.operand.elements for x in reads), default=0)) > elements and (
        not _MOVES.fullmatch(name)
    ):
        x = next(each.operand for each in reads if each.operand.elements == largest)
        yield replace(node, loop=_reduction(x, writes[0].operand))
    elif target and target.version.allocation is writes[0].version.allocation:
        yield _in_place(pointwise, reads, target)
    else:
        yield pointwise


def _only(access: TensorUse, size_bytes: float) -> TensorUse:
    return access._replace(bytes=min(access.bytes, size_bytes))


def _temporary(node: FlowNode, shape: tuple[int, ...], dtype: DType) -> TensorUse:
    operand = Operand(shape, row_major(shape), dtype)
    block = Allocation(operand.bytes, module=node.calls[0].module, elements=operand.elements)
    return TensorUse(Version(block, is_planned=True), operand, operand.bytes)


def _over_rows(kept: int, reduced: int, *, is_last: bool) -> Loop:
    is_whole = is_last and (kept >= _FEWEST_ROWS or reduced <= _LONGEST_UNSPLIT_ROW)
    return Loop(LoopKind.ROWS if is_whole else LoopKind.COLUMNS, kept, reduced)


def _reduction(x: Operand, result: Operand) -> Loop:
    leading = [math.prod(x.shape[:axes]) for axes in range(len(x.shape))]
    keeps_last = len(result.shape) == len(x.shape) and result.shape[-1] > 1
    is_last = result.elements in leading and not keeps_last
    return _over_rows(result.elements, x.elements // result.elements, is_last=is_last)


def _norm(node: FlowNode, arguments: Arguments) -> Iterator[FlowNode]:
    """A norm is a reduction to statistics, and then a pointwise op that applies them."""
    name, x, is_backward = node.name, arguments[0], "backward" in node.name
    if "softmax" in name:
        axis = arguments[1 + is_backward]
        length, is_last = x.shape[axis], axis % len(x.shape) == len(x.shape) - 1
    elif "batch" in name:
        length, is_last = x.elements // x.shape[1], False
    elif "group" in name:
        length, is_last = x.elements // (x.shape[0] * arguments[6 + 2 * is_backward]), True
    else:
        length, is_last = math.prod(arguments[1 + is_backward]), True
    whole = [each for each in node.reads if each.operand.elements == x.elements]
    results = [each for each in node.writes if each.operand.elements == x.elements][:1]
    small = [each for each in node.writes if each not in results]
    if name == "native_batch_norm" and not arguments[5]:  # in eval mode, the statistics are given
        yield replace(node, writes=results)
        return
    loop = _over_rows(x.elements // length, length, is_last=is_last)
    is_per_row = is_backward and "batch" not in name
    statistics = [] if is_per_row else small
    statistics = statistics or [_temporary(node, (loop.kept,), DTYPES["fp32"])]
    yield replace(node, reads=node.reads if is_backward else whole, writes=statistics, loop=loop)
    if results:
        applied = Loop(LoopKind.POINTWISE, x.elements)
        yield replace(node, reads=[*node.reads, *statistics], writes=results, loop=applied)
    if is_per_row and small:  # the gradients of its weight and bias
        columns = small[0].operand.elements
        yield replace(
            node, writes=small, loop=Loop(LoopKind.COLUMNS, columns, x.elements // columns)
        )


def _pool(node: FlowNode) -> FlowNode:
    """A maximum's place in its window is kept in a byte, and no backward pass reads the input."""
    reads, writes = node.reads, node.writes
    if "backward" in node.name:
        places = [_only(each, each.operand.elements) for each in reads[2:]]
        return replace(node, reads=[reads[0], *places])
    for each in writes[1:]:
        each.version.allocation.bytes = each.operand.elements
    return replace(node, writes=[writes[0], *(_only(x, x.operand.elements) for x in writes[1:])])


def _scatter(node: FlowNode, target: TensorUse | None) -> Iterator[FlowNode]:
    """Out of place, a kernel first fills the result, or copies the target into it."""
    (result,), is_gradient = node.writes, node.name.endswith("backward")
    reads = node.reads if is_gradient else node.reads[1:]
    if not target or target.version.allocation is not result.version.allocation:
        target = result._replace(version=replace(result.version))
        yield replace(
            node, name="copy", reads=[] if is_gradient else node.reads[:1], writes=[target]
        )
    elements = resize_taps(node.name) * max(each.operand.elements for each in reads)
    written = _only(result, result.operand.dtype.bytes_of(elements))
    loop = Loop(LoopKind.SCATTER, elements)
    yield _in_place(replace(node, writes=[written], loop=loop), reads, target)


def _in_place(node: FlowNode, reads: list[TensorUse], target: TensorUse) -> FlowNode:
    """A read of no bytes says that the rest of the tensor must be in memory first."""
    return replace(node, reads=[*reads, target._replace(bytes=0)])
