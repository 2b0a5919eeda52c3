"""Reads a PyTorch profiler trace, from NVIDIA or AMD, into ops with their measured times."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from perfcalc import display
from perfcalc.dtypes import DTYPES, INDEX, DType
from perfcalc.errors import InputError, first_line
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import find_chip
from perfcalc.hardware.chip import Chip
from perfcalc.workloads.ops.custom import Collective
from perfcalc.workloads.readers.aten import count_op, plain_name, streams
from perfcalc.workloads.readers.aten.operands import Counted, Operand, operands_in, rated, streaming
from perfcalc.workloads.readers.trace.arguments import dtype_in, read_arguments
from perfcalc.workloads.readers.trace.events import RECORD_ONE, is_trace, open_trace
from perfcalc.workloads.readers.trace.timeline import Launch, Timeline
from perfcalc.workloads.step import Entry, Kernel, merged_calls
from perfcalc.workloads.workload import OpCall, Workload

__all__ = ["Trace", "is_trace", "read_trace", "read_trace_ops"]

_COMMUNICATION = re.compile(
    r"[nr]ccl|all_?reduce|all_?gather|reduce_?scatter|all_?to_?all|cross_device", re.I
)
_TF32 = re.compile(r"tf32|xf32|tensorop|s1688|nvjet")
_SENT_AS = {"Float": "fp32", "Int": "fp32", "Double": "fp64", "Long": "fp64"}
_SENT_AS |= {"Byte": "int8", "Char": "int8"}
_CHUNK = 65536
"""The elements that one block of an op on lists of tensors takes."""


class Trace(NamedTuple):
    entries: list[Entry]
    device: str | None
    chip: Chip | None
    size: tuple[int, float]
    """The card's SMs, and its memory in bytes."""
    steps: int
    warnings: list[str]


def read_trace(path: FilePath) -> Trace:
    with open_trace(path) as document:
        try:
            timeline = Timeline(document.events)
            launches = timeline.launches()
            used = [
                each
                for each in document.devices or ()
                if each.get("id", 0) in timeline.devices or len(document.devices) == 1
            ]
            card = used[0] if used else {}
            device = str(card.get("name") or "") or None
            size = int(card.get("numSms") or 0), float(card.get("totalGlobalMem") or 0)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                f"{path}: an event is damaged ({first_line(error)}); {RECORD_ONE}"
            ) from None
    if not any(kernel.duration_us for launch in launches for kernel in launch.kernels):
        raise InputError(
            f"{path}: the trace holds no GPU work; run the model on a GPU, with "
            "ProfilerActivity.CUDA among the profiler's activities"
        )
    counted: dict[object, Counted | None] = {}
    entries = [_entry(launch, counted, str(path)) for launch in launches]
    warnings = [f"{path}: {text}." for text in _gaps(timeline, launches)]
    return Trace(entries, device, find_chip(device or ""), size, timeline.steps, warnings)


def read_trace_ops(path: FilePath) -> Workload:
    """Its counted ops, the longest in all first."""
    entries, _, chip, *_, warnings = read_trace(path)
    if not (calls := merged_calls(entries)):
        cause = warnings[-1].rstrip(".") if warnings else f"{path}: it has only custom kernels"
        raise InputError(f"no op can be counted in {cause}")
    calls.sort(key=lambda call: -call.calls * (call.time_s or 0))
    left_s = sum(entry.time_s or 0 for entry in entries if not entry.call)
    if share := left_s / sum(entry.time_s or 0 for entry in entries):
        warnings.append(
            f"{path}: kernels with no known op are left out; they take {display.percent(share)} "
            f"of its time, {display.seconds(left_s)}."
        )
    return Workload(calls, warnings, chip.name if chip else None)


@lru_cache(4096)
def _is_communication(kernel_name: str) -> bool:
    return bool(_COMMUNICATION.search(kernel_name))


def _entry(launch: Launch, counted: dict[object, Counted | None], origin: str) -> Entry:
    kernels, op, phase, module, gradients = launch
    main = max(kernels, key=lambda kernel: kernel.duration_us)
    if _is_communication(main.name):
        phase = "communication"
    key = (
        op and id(op.recorded),
        main.name,
        sum(k.blocks for k in kernels),
        main.bytes,
        gradients,
        main.message and id(main),
    )
    if key not in counted:
        counted[key] = None
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):  # odd arguments
            counted[key] = _count(launch, main, phase)
    time_s = sum(kernel.duration_us for kernel in kernels) / 1e6
    if found := counted[key]:
        call = OpCall(*found, phase=phase, origin=origin, module=module, in_step=True)
        return Entry(call.op.label, call, phase, module, tuple(kernels), time_s)
    label = plain_name(op.name) if op and op.name.startswith("aten::") else main.name
    return Entry(label, None, phase, module, tuple(kernels), time_s)


def _count(launch: Launch, main: Kernel, phase: str | None) -> Counted | None:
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
        return streams.update(plain_name(name), int(elements), dtype, lists)
    found = count_op(name, arguments)
    if (
        found
        and found[0].unit == "matrix"
        and found[1].name == "fp32"
        and any(_TF32.search(k.name) for k in launch.kernels)
    ):
        return found[0], DTYPES["tf32"]
    return found


def _listed_dtype(kernel_name: str) -> DType:
    """Kernels that only move elements name their size, and not their type."""
    size = re.search(r"OpaqueType<(\d)", kernel_name)
    return {"1": DTYPES["int8"], "4": DTYPES["fp32"], "8": INDEX}.get(
        size[1] if size else "", DTYPES["bf16"]
    )


def _transfer(main: Kernel, recorded: Mapping[str, Any]) -> Counted:
    x = read_arguments(recorded, DTYPES["fp32"])[0]
    return streaming("host_copy", "transfer", [x], main.bytes or x.bytes, main.bytes or x.bytes)


def _collective(name: str, recorded: Mapping[str, Any], x: Operand) -> Counted:
    called = str(recorded.get("Collective name") or name.rpartition("::")[2]).strip("_")
    gpus, elements = (
        recorded.get("Group size", 2),
        max(x.elements, recorded.get("Out msg nelems", 0)),
    )
    whole = Operand((elements,), (1,), x.dtype)
    # In a ring each card sends all but its own part; to reduce and then share, twice.
    sent = whole.bytes * (gpus - 1) // gpus * (2 if re.search("all_?reduce", called) else 1)
    op = Collective(
        called=called,
        bytes=max(1, whole.bytes),
        pattern="collective",
        elements=sent,
        gpus=gpus,
        shapes=((elements,),),
    )
    return op, rated(x.dtype)


def _gaps(timeline: Timeline, launches: list[Launch]) -> Iterator[str]:
    """What was not recorded, and how to record it."""
    ops = [launch.op for launch in launches if launch.op]
    if not ops and not timeline.has_graphs:
        yield "it has no host ops; profile with ProfilerActivity.CPU too, and record_shapes=True"
    elif ops and not any(op.recorded and "Input Dims" in op.recorded for op in ops):
        yield "it has no shapes, so no FLOPs or bytes; profile again with record_shapes=True"
    if timeline.has_graphs:
        yield "kernels that a CUDA graph replays have no op; profile a step with graphs off"
    elif ops and len(ops) < 0.95 * len(launches):
        yield (
            f"{len(launches) - len(ops):,} kernels have no host op; if they are left over from the "
            "step before, call torch.cuda.synchronize() before the profile starts"
        )
    if len(timeline.devices) > 1:
        yield f"it holds {len(timeline.devices)} GPUs, whose times are added together"
