"""Reads a trace of PyTorch's profiler, from NVIDIA or AMD."""

import math
import pickle
import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

from perfcalc.errors import InputError
from perfcalc.workloads.readers.trace.arguments import RECORDED
from perfcalc.workloads.readers.trace.json_file import RECORD_ONE, JsonFile
from perfcalc.workloads.timeline import Card, Span, SpanKind, Timeline
from perfcalc.workloads.workload import KernelRun

_ON_THE_DEVICE = {"kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset"}
_KINDS = {
    **dict.fromkeys(("cuda_runtime", "cuda_driver", "runtime", "xpu_runtime"), SpanKind.RUNTIME),
    **dict.fromkeys(("cpu_op", "operator"), SpanKind.OP),
    **{"user_annotation": SpanKind.RANGE, "python_function": SpanKind.FUNCTION},
    "overhead": SpanKind.OVERHEAD,
}
_MESSAGE = (
    *("Collective name", "In msg nelems", "Out msg nelems", "Group size", "dtype"),
    *("Process Group Name", "Process Group Ranks"),
)
_KEPT = (*RECORDED, *_MESSAGE, "kernel_flop")
_MODULE, _STEP = "nn.Module: ", "ProfilerStep#"
_MARKED = (_MODULE, _STEP, "Optimizer.", "enumerate(DataLoader)")


def read(file: JsonFile) -> list[Timeline]:
    is_bare = file.head.lstrip().startswith("[")
    events, has_text = _Events(), False
    for event in file.items("item" if is_bare else "traceEvents.item"):
        if event.get("ph") == "X":
            has_text |= isinstance(event["ts"], str) or isinstance(event["dur"], str)
            events.add(event)
    if not (is_bare or events.threads or events.kernels or '"traceEvents"' in file.head):
        raise InputError(f"{file.path}: no traceEvents, so not a profiler trace; {RECORD_ONE}")
    cards, job = file.in_head("deviceProperties"), file.in_head("distributedInfo")
    if cards is None and not is_bare:  # they follow the events, which takes another pass
        cards = next(file.items("deviceProperties"), None)
        job = job or (cards and next(file.items("distributedInfo"), None))
    cards, job, found = cards or [], job or {}, []
    for device in sorted(events.kernels, key=lambda device: (len(str(device)), str(device))):
        own = [each for each in cards if str(each.get("id", 0)) == device or len(cards) == 1]
        found.append(Timeline(events.kernels[device], events.threads, is_pytorchs=True))
        found[-1].card = _card(own[0]) if own else Card()
        found[-1].warnings += ["some times are stored as text, and are read as numbers"] * has_text
    if found and "rank" in job:
        # A rank may touch other devices too, and its own is the one that it uses most.
        own_device = max(found, key=lambda timeline: len(timeline.kernels))
        own_device.rank, own_device.world_size = int(job["rank"]), int(job.get("world_size") or 0)
    return found


def _card(properties: Mapping[str, Any]) -> Card:
    sms, size, major = (
        properties.get(key) or 0 for key in ("numSms", "totalGlobalMem", "computeMajor")
    )
    return Card(str(properties.get("name") or "") or None, int(sms), float(size), int(major) >= 9)


def host_span(
    start_us: float, end_us: float, kind: SpanKind, name: str, number: Any = None
) -> Span:
    """PyTorch marks steps, modules and optimizers by their names, under every profiler."""
    if name.startswith(_STEP) and name[len(_STEP) :].isdigit():
        kind, number = SpanKind.STEP, int(name[len(_STEP) :])
    elif name.startswith(_MODULE):
        kind, name = SpanKind.MODULE, name.removeprefix(_MODULE)
    elif name.startswith(_MARKED[2:]):
        kind = SpanKind.RANGE
    return Span(start_us, end_us, kind, name, number)


class _Events:
    def __init__(self) -> None:
        self.kernels: dict[str, list[KernelRun]] = defaultdict(list)
        self.threads: dict[object, list[Span]] = defaultdict(list)
        self._recorded: dict[bytes, Mapping[str, Any]] = {}

    def add(self, event: Mapping[str, Any]) -> None:
        (category, kind), args = _category(event.get("cat", "")), event.get("args") or {}
        name, start_us, duration_us = (
            sys.intern(str(event["name"])),
            float(event["ts"]),
            float(event["dur"]),
        )
        if category in _ON_THE_DEVICE:
            kernel = KernelRun(
                start_us,
                duration_us,
                name,
                math.prod(map(int, args.get("grid") or ())),
                args.get("bytes") and int(args["bytes"]),
                {k: args[k] for k in _MESSAGE if k in args} if "Collective name" in args else None,
                args.get("stream"),
                _whole(args.get("correlation")),
            )
            self.kernels[str(args.get("device", event.get("pid")))].append(kernel)
        elif kind is not None:
            recorded, number = None, args.get("correlation")
            if kind is SpanKind.OP:
                # This makes a key of nested lists twice as fast as repr does.
                key, number = (
                    pickle.dumps([name, *map(args.get, _KEPT)]),
                    args.get("Sequence number"),
                )
                if (recorded := self._recorded.get(key)) is None:
                    recorded = self._recorded[key] = {x: args[x] for x in _KEPT if x in args}
            span = Span._make(
                (start_us, start_us + duration_us, kind, name, number and _whole(number), recorded)
            )
            self.threads[event.get("pid"), event.get("tid")].append(
                host_span(*span[:5]) if name.startswith(_MARKED) else span
            )


@cache
def _category(text: object) -> tuple[str, SpanKind | None]:
    return str(text).lower(), _KINDS.get(str(text).lower())


def _whole(number: Any) -> Any:
    return int(number) if isinstance(number, str) else number
