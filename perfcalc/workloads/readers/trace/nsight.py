"""Reads the SQLite export of Nsight Systems, whose times are in nanoseconds."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from perfcalc.errors import InputError, first_line
from perfcalc.workloads.readers.trace.pytorch import host_span
from perfcalc.workloads.timeline import Card, Span, SpanKind, Timeline
from perfcalc.workloads.workload import KernelRun

MAGIC = b"SQLite format 3"
_THREAD_BITS = 24
"""A global id holds the thread in its lowest bits, and the process above them."""
_COPIES, _PAGEABLE = {1: "HtoD", 2: "DtoH", 8: "DtoD", 10: "PtoP"}, 0
_EMITTED = re.compile(
    r"(?s)(.*?)(?:, seq = (\d+))?(?:, op_id = \d+)?"
    r"(?:, sizes = (\[[\[\]\d, ]*\]))?(?:, input_op_ids.*)?"
)
"""`torch.autograd.profiler.emit_nvtx` writes an op into a range's text like this."""
_OP = re.compile(
    r"(aten|autograd|torch|c10d|_C|vllm|sgl_kernel)::|triton_|record_param|\w+Backward\d*$"
)


def read(path: Path) -> list[Timeline]:
    try:
        address = f"{path.expanduser().resolve().as_uri()}?mode=ro&immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            return _timelines(database)
    except sqlite3.Error as error:
        raise InputError(
            f"{path}: cut short, or no export of Nsight Systems ({first_line(error)})"
        ) from None


def _rows(database: sqlite3.Connection, table: str) -> Iterator[dict[str, Any]]:
    """An export leaves out the tables that would be empty."""
    query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
    if database.execute(query, (table,)).fetchone():
        cursor = database.execute(f"SELECT * FROM {table}")
        columns = [column[0] for column in cursor.description]
        yield from (dict(zip(columns, row, strict=True)) for row in cursor)


def _timelines(database: sqlite3.Connection) -> list[Timeline]:
    strings = dict(database.execute("SELECT id, value FROM StringIds"))
    kernels = defaultdict(list)
    for kind in ("KERNEL", "MEMCPY", "MEMSET"):
        for row in _rows(database, f"CUPTI_ACTIVITY_KIND_{kind}"):
            kernel = KernelRun(
                row["start"] / 1e3,
                (row["end"] - row["start"]) / 1e3,
                _name(kind, row, strings),
                row.get("gridX", 1) * row.get("gridY", 1) * row.get("gridZ", 1),
                row.get("bytes"),
                stream=None if row.get("graphNodeId") else row.get("streamId"),
                correlation=row.get("correlationId"),
            )
            kernels[row["deviceId"], (row.get("globalPid") or 0) >> _THREAD_BITS].append(kernel)
    processes = defaultdict[int, dict[object, list[Span]]](lambda: defaultdict(list))
    for table in ("CUPTI_ACTIVITY_KIND_RUNTIME", "NVTX_EVENTS"):
        for row in (row for row in _rows(database, table) if row["end"] is not None):
            thread = row.get("globalTid") or 0
            processes[thread >> _THREAD_BITS][thread].append(_span(row, strings))
    cards = {
        row["id"]: Card(
            row["name"],
            row.get("smCount") or 0,
            row.get("totalMemory") or 0,
            (row.get("computeMajor") or 0) >= 9,
        )
        for row in _rows(database, "TARGET_INFO_GPU")
    }
    return [
        Timeline(kernels[device, process], processes[process], cards.get(device, Card()))
        for device, process in sorted(kernels)
    ]


def _name(kind: str, row: Mapping[str, Any], strings: Mapping[int, str]) -> str:
    if kind == "KERNEL":
        return strings.get(row.get("demangledName", -1)) or strings.get(row["shortName"], "unnamed")
    is_pageable = _PAGEABLE in (row.get("srcKind"), row.get("dstKind"))
    copy = f"Memcpy {_COPIES.get(row.get('copyKind', 0), '')}" + " (Pageable)" * is_pageable
    return copy if kind == "MEMCPY" else "Memset"


def _span(row: Mapping[str, Any], strings: Mapping[int, str]) -> Span:
    times_us = row["start"] / 1e3, row["end"] / 1e3
    if "nameId" in row:
        return Span(
            *times_us, SpanKind.RUNTIME, strings.get(row["nameId"], ""), row["correlationId"]
        )
    text = row.get("text") or strings.get(row.get("textId", -1), "")
    found = _EMITTED.fullmatch(text)
    assert found
    name, sequence, sizes = found.groups()
    if not _OP.match(name):
        return host_span(*times_us, SpanKind.RANGE, name)
    return Span(*times_us, SpanKind.OP, name, sequence and int(sequence), _recorded(name, sizes))


@cache
def _recorded(name: str, sizes: str | None) -> Mapping[str, Any]:
    return {"Input Dims": json.loads(sizes)} if sizes else {}
