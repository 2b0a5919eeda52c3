"""Reads the JSON of AMD's `rocprofv3`, whose times are in nanoseconds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from perfcalc.workloads.readers.trace.json_file import JsonFile
from perfcalc.workloads.readers.trace.pytorch import host_span
from perfcalc.workloads.timeline import Card, Span, SpanKind, Timeline
from perfcalc.workloads.workload import KernelRun

Record = Mapping[str, Any]
_GPU_AGENT = 2


def read(file: JsonFile) -> list[Timeline]:
    return [each for run in file.items("rocprofiler-sdk-tool.item") for each in _timelines(run)]


def _timelines(process: Record) -> Iterator[Timeline]:
    records, strings = process["buffer_records"], process.get("strings") or {}
    gpus = {each["id"]["handle"]: each for each in process["agents"] if each["type"] == _GPU_AGENT}
    symbols = {
        each["kernel_id"]: each.get("formatted_kernel_name") or each.get("kernel_name", "")
        for each in process["kernel_symbols"]
    }
    kernels, threads = defaultdict(list), defaultdict[object, list[Span]](list)
    for record in records.get("kernel_dispatch") or ():
        about = record["dispatch_info"]
        name = symbols.get(about["kernel_id"], "unnamed").removesuffix(".kd")
        # Streams share hardware queues, whose kernels may overlap, so no stream is given.
        kernels[about["agent_id"]["handle"]].append(_kernel(record, name))
    for record in records.get("memory_copy") or ():
        ends = [record[f"{end}_agent_id"]["handle"] for end in ("src", "dst")]
        name = "Memcpy " + "to".join("D" if end in gpus else "H" for end in ends)
        for device in [end for end in ends if end in gpus][:1]:
            kernels[device].append(_kernel(record, name)._replace(bytes=record.get("bytes")))
    for record in records.get("hip_api") or ():
        name = strings["buffer_records"][record["kind"]]["operations"][record["operation"]]
        threads[record["thread_id"]].append(_span(record, SpanKind.RUNTIME, name))
    messages = {each["key"]: each["value"] for each in strings.get("marker_api") or ()}
    for record in records.get("marker_api") or ():
        if name := messages.get(record["correlation_id"]["internal"]):
            threads[record["thread_id"]].append(_span(record, SpanKind.RANGE, name))
    for device in sorted(kernels):
        agent = gpus.get(device, {})
        yield Timeline(
            kernels[device], threads, Card(agent.get("product_name"), agent.get("cu_count", 0))
        )


def _kernel(record: Record, name: str) -> KernelRun:
    start_ns, end_ns = int(record["start_timestamp"]), int(record["end_timestamp"])
    correlation = record["correlation_id"]["internal"]
    return KernelRun(start_ns / 1e3, (end_ns - start_ns) / 1e3, name, correlation=correlation)


def _span(record: Record, kind: SpanKind, name: str) -> Span:
    timed = _kernel(record, name)
    return host_span(timed.start_us, timed.end_us, kind, name, timed.correlation)
