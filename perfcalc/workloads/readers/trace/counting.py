"""Turns a launch in a trace into an op with FLOPs and bytes, where what was recorded allows."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from perfcalc.dtypes import DTYPES, INDEX, DType
from perfcalc.workloads.kinds import kind_of_name, readable_name
from perfcalc.workloads.ops.base import OPS, Op
from perfcalc.workloads.ops.collectives import MOST_GPUS, Relay, SendRecv
from perfcalc.workloads.ops.custom import HostCopy, Uncounted, list_update
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.readers.aten import count_op, plain_name
from perfcalc.workloads.readers.aten.operands import Counted, operands_in, rated
from perfcalc.workloads.readers.trace.arguments import dtype_in, read_arguments, with_types
from perfcalc.workloads.readers.trace.nesting import Launch
from perfcalc.workloads.step import module_label
from perfcalc.workloads.timeline import Place, Span
from perfcalc.workloads.workload import KernelRun, OpCall, Role

_TF32 = re.compile(r"tf32|xf32|tensorop|s1688|nvjet")
_OLDER = re.compile(r"cutlass_80_\w*b?f16\w*align8")
_ON_THE_HOST = re.compile(r"(?i)memcpy ?(HtoD|DtoH|H2D|D2H)")
_SENDING_OP = re.compile(
    r"record_param_comms|symm_mem::|\w*custom_ar::|\w+::\w*all_(reduce|gather)"
)
_COLLECTIVES = ("all_reduce", "all_gather", "reduce_scatter", "all_to_all", "send_recv")
_RELAYS = ("broadcast", "send", "recv", "reduce", "gather", "scatter", "barrier")
_SENT_AS = {"Double": "fp64", "Float": "fp32", "Half": "fp16", "BFloat16": "bf16", "Char": "int8"}
_SENT_BITS = {"Long": 64, "Int": 32, "Short": 16, "Byte": 8, "Bool": 8, "ComplexFloat": 64}
_CHUNK = 65536
"""The elements that one block of an op on lists of tensors takes."""
Work = tuple[Op, DType | None, Role]


def calls_of(
    launches: Iterable[Launch], origin: str, rank: int, is_past_ampere: bool
) -> Iterator[OpCall]:
    known: dict[object, Work] = {}
    for launch in launches:
        kernels, place = launch.kernels, launch.place or Place()
        main = max(kernels, key=lambda kernel: kernel.duration_us)
        sizes = sum(kernel.blocks for kernel in kernels), main.bytes, launch.gradients
        about = place.op and (place.op.name, id(place.op.recorded)), _nccl_range(launch)
        if (key := (about, main.name, sizes, main.message and str(main.message))) not in known:
            known[key] = _work(launch, place.op, main, is_past_ampere)
        op, dtype, role = known[key]
        yield OpCall(
            op,
            dtype,
            name=readable_name(main.name) if op.label == main.name and dtype is None else None,
            phase="communication" if role == Role.EXCHANGE else place.op and place.phase,
            time_s=sum(kernel.duration_us for kernel in kernels) / 1e6,
            origin=origin,
            module=module_label(place.modules),
            in_step=True,
            role=role,
            kernels=tuple(kernels),
            source=place.source,
            ranges=place.ranges,
            step=place.step,
            rank=rank,
            modules=place.modules,
            sources=place.sources,
        )


def _nccl_range(launch: Launch) -> str | None:
    ranges = launch.place.ranges if launch.place else ()
    return ranges[-1] if ranges and ranges[-1].startswith("nccl:") else None


def _work(launch: Launch, op: Span | None, main: KernelRun, is_past_ampere: bool) -> Work:
    name, recorded = (op.name, op.recorded or {}) if op else ("", {})
    is_copy = kind_of_name(main.name) == "copy" and not main.message
    if kind_of_name(main.name) == "communication" or (_SENDING_OP.match(name) and not is_copy):
        # An old NCCL gives all its kernels one name, but PyTorch's range names the collective.
        called = _nccl_range(launch) or f"{name} {main.name}"
        return *_collective(main.message or recorded, called), Role.EXCHANGE
    with suppress(ArithmeticError, LookupError, TypeError, ValueError):  # odd arguments
        if found := _count(launch, name, recorded, main):
            return *_as_it_ran(found, launch.kernels, is_past_ampere), Role.LAYER
    return Uncounted(plain_name(name) if name.startswith("aten::") else main.name), None, Role.LAYER


def _as_it_ran(counted: Counted, kernels: list[KernelRun], is_past_ampere: bool) -> Counted:
    """Adds to an op the facts that only its kernels' names tell."""
    (op, dtype), names = counted, " ".join(kernel.name for kernel in kernels)
    if op.unit == "matrix" and dtype.name == "fp32" and _TF32.search(names):
        return op, DTYPES["tf32"]
    if is_past_ampere and type(op) is Matmul and _OLDER.search(names):
        return replace(op, is_older_kernel=True), dtype
    return counted


def _count(
    launch: Launch, name: str, recorded: Mapping[str, Any], main: KernelRun
) -> Counted | None:
    dtype = dtype_in(main.name) or _listed_dtype(main.name)
    if "Input Dims" in recorded and "Input type" not in recorded:
        recorded = with_types(recorded["Input Dims"], main.name)
    if _ON_THE_HOST.match(main.name):
        return _host_copy(main, recorded)
    arguments = read_arguments(recorded, dtype)
    if "multi_tensor_apply" in main.name and name.startswith("aten::") and recorded:
        lists = recorded["Input type"].count("TensorList")
        # The profiler drops long lists. Each block takes a chunk, though the last of a tensor less.
        in_blocks = (
            _CHUNK * sum(kernel.blocks for kernel in launch.kernels if kernel.blocks > 1)
            or math.inf
        )
        elements = sum(x.elements for x in arguments[0]) or min(
            in_blocks, launch.gradients or math.inf
        )
        if lists == 1 and "foreach_add" in name and arguments[1] == 1:  # the counts of steps
            elements = sum(kernel.blocks for kernel in launch.kernels) or 1
        return list_update(plain_name(name), int(elements), dtype, lists), rated(dtype)
    return count_op(name, arguments, int(recorded.get("kernel_flop") or 0) or None)


def _listed_dtype(kernel_name: str) -> DType:
    """Kernels that only move elements name their size, and not their type."""
    size = re.search(r"OpaqueType<(\d)", kernel_name)
    return {"1": DTYPES["int8"], "4": DTYPES["fp32"], "8": INDEX}.get(
        size[1] if size else "", DTYPES["bf16"]
    )


def _host_copy(main: KernelRun, recorded: Mapping[str, Any]) -> Counted | None:
    tensors = operands_in(read_arguments(recorded, DTYPES["fp32"]))
    if not (moved := main.bytes or min((x.bytes for x in tensors), default=0)):
        return None
    shape, dtype = (tensors[0].shape, tensors[0].dtype) if tensors else ((moved,), DTYPES["fp32"])
    op = HostCopy(bytes=moved, elements=moved, shapes=(shape,), is_pageable="Pageable" in main.name)
    return op, rated(dtype)


def _collective(message: Mapping[str, Any], names: str) -> tuple[Op, DType | None]:
    """A collective is counted only if its type, its elements and its group's size were recorded."""
    words = str(message.get("Collective name") or names).lower().replace("_", "")
    called = next(
        (x for x in (*_COLLECTIVES, *_RELAYS) if x.replace("_", "") in words), "collective"
    )
    if called == "reduce" and "crossdevice" in words:
        called = "all_reduce"
    with suppress(LookupError, TypeError, ValueError):
        kind, gpus = str(message["dtype"]), int(message["Group size"])
        dtype = DTYPES.get("fp8" if kind.startswith("Float8") else _SENT_AS.get(kind, ""))
        elements = max(int(message[f"{way} msg nelems"]) for way in ("In", "Out"))
        size = int(elements * (dtype.bits if dtype else _SENT_BITS[kind]) // 8)
        sizes: dict[str, Any] = {"bytes": size, "gpus": gpus}
        if size > 0 and 1 < gpus <= MOST_GPUS and called not in ("gather", "scatter", "collective"):
            if called in ("send", "recv", "send_recv"):
                return SendRecv(bytes=size), dtype or DTYPES["fp32"]
            op = OPS[called](**sizes) if called in _COLLECTIVES else Relay(**sizes, called=called)
            return op, dtype or DTYPES["fp32"]
    return Uncounted(called), None
