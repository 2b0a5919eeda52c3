"""From a launch in a trace to an op with FLOPs and bytes, where what was recorded allows."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from perfcalc.dtypes import DTYPES, INDEX, DType
from perfcalc.workloads.ops.collectives import Communication, collective_like
from perfcalc.workloads.ops.custom import Uncounted, list_update
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.readers.aten import count_op, plain_name
from perfcalc.workloads.readers.aten.operands import Counted, Operand, operands_in, rated, streaming
from perfcalc.workloads.readers.trace.arguments import dtype_in, read_arguments
from perfcalc.workloads.readers.trace.timeline import Launch
from perfcalc.workloads.workload import KernelRun, OpCall, Role

_COMMUNICATION = re.compile(
    r"[nr]ccl|all_?reduce|all_?gather|reduce_?scatter|all_?to_?all|cross_device", re.I
)
_TF32 = re.compile(r"tf32|xf32|tensorop|s1688|nvjet")
_OLDER = re.compile(r"cutlass_80_\w*b?f16\w*align8")
_SENT_AS = {"Float": "fp32", "Int": "fp32", "Double": "fp64", "Long": "fp64"}
_SENT_AS |= {"Byte": "int8", "Char": "int8"}
_CHUNK = 65536
"""The elements that one block of an op on lists of tensors takes."""


@lru_cache(4096)
def _is_communication(kernel_name: str) -> bool:
    return bool(_COMMUNICATION.search(kernel_name))


def calls_of(launches: Iterable[Launch], origin: str, is_past_ampere: bool) -> Iterator[OpCall]:
    counted: dict[object, Counted | None] = {}
    for launch in launches:
        kernels, op, phase, module, gradients = launch
        main = max(kernels, key=lambda kernel: kernel.duration_us)
        phase = "communication" if _is_communication(main.name) else phase
        sizes = sum(kernel.blocks for kernel in kernels), main.bytes, gradients
        if (
            key := (op and id(op.recorded), main.name, sizes, main.message and id(main))
        ) not in counted:
            counted[key] = None
            with suppress(ArithmeticError, LookupError, TypeError, ValueError):  # odd arguments
                found = _count(launch, main, phase)
                counted[key] = found and _as_it_ran(found, kernels, is_past_ampere)
        label = plain_name(op.name) if op and op.name.startswith("aten::") else main.name
        work, dtype = counted[key] or (Uncounted(label), None)
        time_s = sum(kernel.duration_us for kernel in kernels) / 1e6
        role = Role.EXCHANGE if _is_communication(main.name) else Role.LAYER
        yield OpCall(work, dtype, 1, None, phase, time_s, origin, module, True, role, (*kernels,))


def _as_it_ran(counted: Counted, kernels: list[KernelRun], is_past_ampere: bool) -> Counted:
    """What only the kernels' names tell."""
    (op, dtype), names = counted, " ".join(kernel.name for kernel in kernels)
    if op.unit == "matrix" and dtype.name == "fp32" and _TF32.search(names):
        return op, DTYPES["tf32"]
    if is_past_ampere and type(op) is Matmul and _OLDER.search(names):
        return replace(op, is_older_kernel=True), dtype
    return counted


def _count(launch: Launch, main: KernelRun, phase: str | None) -> Counted | None:
    if message := main.message:
        listed = DTYPES[_SENT_AS.get(message["dtype"], "bf16")]
        return _collective("", message, Operand((message["In msg nelems"],), (1,), listed))
    if launch.op is None or not (recorded := launch.op.recorded):
        return None
    name, dtype = launch.op.name, dtype_in(main.name) or _listed_dtype(main.name)
    if phase == "communication":
        return _collective(name, recorded, operands_in(read_arguments(recorded, dtype))[0])
    if "HtoD" in main.name or "DtoH" in main.name:
        return _transfer(main, recorded)
    arguments = read_arguments(recorded, dtype)
    if "multi_tensor_apply" in main.name:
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
    return count_op(name, arguments)


def _listed_dtype(kernel_name: str) -> DType:
    """Kernels that only move elements name their size, and not their type."""
    size = re.search(r"OpaqueType<(\d)", kernel_name)
    return {"1": DTYPES["int8"], "4": DTYPES["fp32"], "8": INDEX}.get(
        size[1] if size else "", DTYPES["bf16"]
    )


def _transfer(main: KernelRun, recorded: Mapping[str, Any]) -> Counted:
    x = read_arguments(recorded, DTYPES["fp32"])[0]
    return streaming("host_copy", "transfer", [x], main.bytes or x.bytes, main.bytes or x.bytes)


def _collective(name: str, recorded: Mapping[str, Any], x: Operand) -> Counted:
    called = str(recorded.get("Collective name") or name.rpartition("::")[2]).strip("_")
    gpus, elements = (
        recorded.get("Group size", 2),
        max(x.elements, recorded.get("Out msg nelems", 0)),
    )
    whole = Operand((elements,), (1,), x.dtype)
    op = Communication(
        called=called,
        bytes=max(1, whole.bytes),
        pattern="collective",
        elements=elements,
        like=collective_like(called, max(1, whole.bytes), gpus),
        shapes=((elements,),),
    )
    return op, rated(x.dtype)
