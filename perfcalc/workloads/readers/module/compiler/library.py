"""What Inductor changes in the convolutions and matmuls that it leaves to cuDNN and cuBLAS."""

import math
from collections.abc import Sequence
from dataclasses import replace

from perfcalc.dtypes import DType
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.streams import Fused
from perfcalc.workloads.readers.module.flow import FlowNode
from perfcalc.workloads.workload import OpCall

_MOST_OPS_PER_CONVOLUTION = 100
"""Inductor's limit is 300 nodes. With views and decomposed ops, it has about 3 for each op here."""
_FEW_CHANNELS = 64
_ALIGNED_ELEMENTS, _LEAST_PADDED_SIDE, _LEAST_PADDED_FLOPS = 8, 128, 4e9
"""Inductor times both ways, and padding wins from about these sizes on."""


def prefers_channels_last(nodes: Sequence[FlowNode]) -> bool:
    """Follows `GraphLowering.decide_layout_opt`, whose rules are looser with no backward pass."""
    forward = [node for node in nodes if node.dispatch.is_compiled and node.phase == "forward"]
    convs = [c.op for node in forward for c in node.calls if isinstance(c.op, Conv2d)]
    if not convs or len(forward) >= _MOST_OPS_PER_CONVOLUTION * len(convs):
        return False
    grouped = [op for op in convs if 1 < op.groups < op.channels]
    if all(node.phase != "backward" for node in nodes):
        return 3 * sum(op.flops for op in grouped) < sum(op.flops for op in convs)
    narrowing = any(2 * op.filters <= op.channels // op.groups and op.filter_h > 1 for op in convs)
    small = all(max(op.filters, op.channels // op.groups) <= _FEW_CHANNELS for op in convs)
    return not (grouped or narrowing or small)


def turned(calls: list[OpCall]) -> list[OpCall]:
    """The kernels on either side write and read channels last, so nothing is copied for it."""
    return [
        call._replace(op=replace(call.op, is_channels_first=False))
        for call in calls
        if isinstance(call.op, Conv2d) and call.op.width > 1
    ] or calls


def narrowed(calls: list[OpCall], dtype: DType) -> list[OpCall]:
    """The backward pass is traced under the caller's autocast, so no matmul in it stays in fp32."""
    return [
        call._replace(dtype=dtype)
        if isinstance(call.op, Matmul) and call.dtype and call.dtype.name in ("fp32", "tf32")
        else call
        for call in calls
    ]


def padded(calls: list[OpCall]) -> list[OpCall]:
    """A large 16-bit matmul is padded to the fast kernels' alignment, by copying its operands."""
    *others, call = calls
    op = call.op
    if type(op) is not Matmul or not call.dtype or call.dtype.bits != 16:
        return calls
    m, n, k = (math.ceil(size / _ALIGNED_ELEMENTS) * _ALIGNED_ELEMENTS for size in op.gemm)
    if (m, n, k) == op.gemm or min(op.gemm) < _LEAST_PADDED_SIDE or op.flops < _LEAST_PADDED_FLOPS:
        return calls
    if op.layout == "tn" and (n, k) == (op.n, op.k):  # its operand was padded for another matmul
        return [*others, call._replace(op=replace(op, has_padded_rows=True))]
    copied = m * k * ((m, k) != (op.m, op.k)) + n * k * ((n, k) != (op.n, op.k))
    moved = 2 * call.dtype.bytes_of(copied)
    copy = Fused(called="fused pad", bytes=moved, elements=copied, shapes=((copied,),))
    return [*others, call._replace(op=copy), call._replace(op=replace(op, m=m, n=n, k=k))]
