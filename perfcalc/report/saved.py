"""Reads a saved `bench` result back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath, read_text
from perfcalc.report.contents import REPORT_SCHEMA

MAX_BYTES = 64 * 2**20
IDENTITY = ("op", "shape", "dtype", "impl")
USER, PERFCALC, LIBRARY = "user", "perfcalc", "library"
"""The origins that a contender can have."""
WHOLE_TENSORS, UPPER_LIMIT = "inputs and outputs", "upper limit"
"""The ways to count the bytes of a user's function, unless they were given."""
LIBRARY_KERNELS = ("torch", "cudnn", "flash2", "cublaslt")
"""The contenders that are one eager call of PyTorch's."""

Identity = tuple[str, ...]


class SavedResult(NamedTuple):
    summary: dict[str, Any]
    environment: dict[str, Any]
    rows: dict[Identity, dict[str, Any]]
    samples_s: dict[Identity, list[float]]


def read_result(path: FilePath) -> SavedResult:
    fix = "save one with `perfcalc bench ... --output FILE.json`"
    try:
        document = json.loads(read_text(path, MAX_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: cut short, or not JSON ({error.msg}); {fix}"
        ) from None
    except (RecursionError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: too deeply nested or too large in a number; {fix}") from None
    if not isinstance(document, dict) or type(document.get("schema")) is not int:
        raise InputError(f"{path}: not a perfcalc result; {fix}")
    if document["schema"] > REPORT_SCHEMA:
        raise InputError(
            f"{path}: schema {document['schema']} is newer than the {REPORT_SCHEMA} that this "
            "perfcalc reads; upgrade perfcalc"
        )
    if document.get("command") != "bench":
        raise InputError(
            f"{path}: a result of {quoted(document.get('command'))}, not of bench; {fix}"
        )
    for key, kind in (("summary", dict), ("environment", dict), ("rows", list), ("samples", list)):
        if not isinstance(document.get(key), kind):
            raise InputError(f"{path}: its {key} is missing or damaged; {fix}")
    rows, samples = (_by_identity(document[key], f"{path}: {key}") for key in ("rows", "samples"))
    samples_s = {identity: record.get("times_s", []) for identity, record in samples.items()}
    for identity, row in rows.items():
        times_s = samples_s.get(identity)
        is_whole = (
            isinstance(times_s, list)
            and times_s
            and all(map(_is_time, [row.get("time_s"), *times_s]))
        )
        if not isinstance(row.get("status"), str) or (row["status"] == "ok" and not is_whole):
            raise InputError(
                f"{path}: {' '.join(identity)} lacks a status, a time or samples; {fix}"
            )
    return SavedResult(document["summary"], document["environment"], rows, samples_s)


def identity_of(record: Mapping[str, Any]) -> Identity:
    """A matmul's bias and layout set it apart too, and join its shape as they are typed."""
    op, shape, dtype, impl = (record[key] for key in IDENTITY)
    shape += " bias=1" * bool(record.get("bias"))
    shape += f" layout={record.get('layout')}" * (record.get("layout") not in (None, "nt"))
    return op, shape, dtype, impl


def _by_identity(records: list[Any], where: str) -> dict[Identity, dict[str, Any]]:
    found = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or not all(
            isinstance(record.get(k), str) for k in IDENTITY
        ):
            raise InputError(f"{where}, entry {number}: needs {', '.join(IDENTITY)} as text")
        if (identity := identity_of(record)) in found:
            raise InputError(f"{where}, entry {number}: {' '.join(identity)} is there twice")
        found[identity] = record
    return found


def _is_time(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 1e-15 < value < 1e9
