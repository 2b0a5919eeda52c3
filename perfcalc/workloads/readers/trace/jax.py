"""Reads the `trace.json.gz` that JAX's profiler writes beside each `.xplane.pb`."""

import re
from collections import defaultdict

from perfcalc.workloads.readers.trace.json_file import JsonFile
from perfcalc.workloads.timeline import Span, SpanKind, Timeline
from perfcalc.workloads.workload import KernelRun

_FUNCTION = re.compile(r"\$(.+):(\d+) (.+)")
_JAXS_OWN_FILES = {"api.py", "pjit.py", "profiler.py", "array.py", "core.py", "dispatch.py"}
"""The profiler drops a file's folder, so JAX's own files are known by their names."""
_RUNTIME_SPAN = re.compile(r"::|^<|^\[\d|PJRT|XLA GPU|^command_buffer|^ParseArg|^[A-Z]\w+ [a-z]")


def read(file: JsonFile) -> list[Timeline]:
    names, events = dict[object, str](), []
    for event in file.items("traceEvents.item"):
        if event.get("name") in ("process_name", "thread_name") and event.get("ph") == "M":
            thread = event.get("tid") if event["name"] == "thread_name" else None
            names[event["pid"], thread] = str(event["args"]["name"])
        elif event.get("ph") == "X":
            events.append(event)
    kernels, threads = defaultdict(list), defaultdict[object, list[Span]](list)
    for event in events:
        process, thread = names.get((event["pid"], None), ""), (event["pid"], event["tid"])
        name, args = str(event["name"]), event.get("args") or {}
        start_us, duration_us = float(event["ts"]), float(event["dur"])
        correlation = args.get("correlation_id")
        if not process.startswith("/device:"):
            if found := _span(name, args.get("step_num"), correlation):
                threads[thread].append(Span(start_us, start_us + duration_us, *found))
        elif names.get(thread, "").startswith(
            "Stream"
        ):  # other lines repeat these, by module or op
            size = re.search(r"(?:size|num_bytes):(\d+)", args.get("memcpy_details", ""))
            kernel = KernelRun(start_us, duration_us, name, bytes=int(size[1]) if size else None)
            kernels[event["pid"]].append(kernel._replace(stream=thread, correlation=correlation))
    return [Timeline(kernels[device], threads) for device in sorted(kernels)]


def _span(name: str, step: str | None, correlation: object) -> tuple[SpanKind, str, object] | None:
    if correlation is not None:
        return SpanKind.RUNTIME, name, correlation
    if step is not None:
        return SpanKind.STEP, name, int(step)
    if name.startswith("$"):
        found = _FUNCTION.fullmatch(name)
        if found and found[1] not in _JAXS_OWN_FILES:
            return SpanKind.FUNCTION, "{}({}): {}".format(*found.groups()), None
        return None
    return None if _RUNTIME_SPAN.search(name) else (SpanKind.RANGE, name, None)
