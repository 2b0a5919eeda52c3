"""Reads a result of `bench` as ops, each with the time of its fastest library kernel."""

import re
from typing import Any

from perfcalc import display
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError
from perfcalc.files import FilePath, read_text
from perfcalc.report.saved import LIBRARY_KERNELS, MAX_BYTES, read_result
from perfcalc.units import parse_count
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OpCall, Workload


def is_result(path: FilePath) -> bool:
    """Whether a JSON file is taken for a result of ours, and not for a model's config."""
    return not re.search(r'"(model_type|architectures|hidden_size)"', read_text(path, MAX_BYTES))


def read_bench_result(path: FilePath) -> Workload:
    result, fastest, others = read_result(path), dict[tuple[str, str, str], dict[str, Any]](), set()
    for (op, shape, dtype, impl), row in result.rows.items():
        if op not in OPS:
            others.add(op)
        elif impl in LIBRARY_KERNELS and row["status"] == "ok":
            case = (op, shape, dtype)
            fastest[case] = min(row, fastest.get(case, row), key=lambda each: each["time_s"])
    if not fastest:
        raise InputError(
            f"{path}: it has no time of a library kernel; "
            "make one with `perfcalc bench --ops FILE.csv --output FILE.json`"
        )
    chip = result.summary.get("chip")
    found = Workload(chip=chip and str(chip))
    for (name, shape, dtype), row in fastest.items():
        try:
            work, kind = parse_ops(f"{name} {shape}")[0], parse_dtype(dtype, "dtype")
            calls = parse_count(row.get("calls") or 1, "calls")
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        found.calls.append(OpCall(work, kind, calls, time_s=row["time_s"], origin=str(path)))
    if others:
        found.warnings.append(
            f"{path}: {display.listing(sorted(others))} left out, as no known op."
        )
    if result.summary.get("cache") == "warm" or result.summary.get("load") == "sustained":
        found.is_cold = False
        found.warnings.append(f"{path} is --warm or --sustained; estimates are for cold bursts.")
    return found
