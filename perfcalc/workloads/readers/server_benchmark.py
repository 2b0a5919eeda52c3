"""Reads what `vllm bench serve --save-result` or SGLang's `bench_serving` saved."""

import math
from typing import Any, NamedTuple

from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath, read_text
from perfcalc.workloads.readers.json_records import json_records

MAX_BYTES, MAX_RUNS, _LARGEST = 256 * 2**20, 100, 2**40
"""With details, a result holds every token's time and every answer's text."""
_KEPT_UP = 0.85
"""A run that ended requests this fast, of the rate that it was sent, was not held by its cap."""


class ServerBenchmark(NamedTuple):
    """A run's load is either a number of clients or a rate. Its lengths and times are means."""

    clients: int
    requests_per_s: float | None
    completed: int
    prompt: int
    generate: int
    ttft_s: float
    tpot_s: float
    tokens_per_s: float
    ttft_p99_s: float | None
    tpot_p99_s: float | None


def read_benchmarks(path: FilePath) -> list[ServerBenchmark]:
    """Both tools can append several runs to one file."""
    runs = [_run_of(*each) for each in json_records(path, read_text(path, MAX_BYTES))]
    if not 0 < len(runs) <= MAX_RUNS:
        raise InputError(f"{path}: it has {len(runs):,} runs; give from 1 to {MAX_RUNS}")
    return runs


def _run_of(where: str, record: dict[str, Any]) -> ServerBenchmark:
    def optional(key: str) -> float | None:
        """An infinite rate or cap is none at all."""
        if (value := record.get(key)) is None:
            return None
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if number != math.inf and not 0 < number < _LARGEST:
            raise InputError(f"{where}: {key} is {quoted(str(value))}; it must be above zero")
        return None if number == math.inf else number

    def needed(key: str) -> float:
        if (number := optional(key)) is None:
            raise InputError(
                f"{where}: it has no {key}; give what `vllm bench serve --save-result` or "
                "SGLang's `bench_serving --output-file` wrote"
            )
        return number

    completed, duration_s = math.ceil(needed("completed")), needed("duration")
    if record.get("request_rate") == "trace":
        raise InputError(f"{where}: that run replayed a trace; give the trace to --requests")
    rate, cap = optional("request_rate"), optional("max_concurrency")
    if rate and cap and completed / duration_s < _KEPT_UP * rate:
        rate = None
    prompt, answer = (needed(f"total_{kind}_tokens") for kind in ("input", "output"))
    ttft_p99_s, tpot_p99_s = (optional(f"p99_{key}_ms") for key in ("ttft", "tpot"))
    return ServerBenchmark(
        0 if rate else math.ceil(min(cap or completed, completed)),
        rate,
        completed,
        max(1, round(prompt / completed)),
        max(1, round(answer / completed)),
        needed("mean_ttft_ms") / 1e3,
        needed("mean_tpot_ms") / 1e3,
        answer / duration_s,
        ttft_p99_s and ttft_p99_s / 1e3,
        tpot_p99_s and tpot_p99_s / 1e3,
    )
