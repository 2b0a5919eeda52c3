"""`little --warps` and `little --measure`: bandwidth against the warps that are loading."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from perfcalc import display
from perfcalc.models.accuracy import error_of
from perfcalc.models.little import Requests
from perfcalc.models.loaded_memory import QUEUE_S, LoadedMemory
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row

if TYPE_CHECKING:
    from perfcalc.measure.probes.runner import ProbeRunner


MEASURED_WARPS = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64)
MEASURED_WIDTHS = (4, 8, 16)
MOST_MEASURED_LOADS = 8
_KNEE_SHARE = 0.9
SHOWN = (
    *("access", "warps", "bound_bytes_per_s", "estimate_bytes_per_s", "bytes_per_s", "error"),
    "loaded_latency_s",
)


def rates(requests: Requests, warps: int | None, memory: LoadedMemory | None) -> Row:
    """With no `memory`, the latency is the fixed one that the user gave."""
    needed, per_sm = requests.needed, requests.bytes_per_sm_with(warps)
    if memory is None:
        return {"bound_bytes_per_s": needed.bound_bytes_per_s(per_sm), "estimate_bytes_per_s": None}
    return {
        "bound_bytes_per_s": needed.at(memory.idle_latency_s).bound_bytes_per_s(per_sm),
        "estimate_bytes_per_s": memory.bytes_per_s(per_sm * needed.sms, requests.bytes_per_warp),
    }


def sweep_row(requests: Requests, warps: int, memory: LoadedMemory | None) -> Row:
    per_sm, found = requests.bytes_per_sm_with(warps), rates(requests, warps, memory)
    estimate = found["estimate_bytes_per_s"]
    return {
        "access": requests.access.name,
        "access_bytes": requests.access.size_bytes,
        "warps": warps,
        "bytes_per_sm": per_sm,
        **found,
        "loaded_latency_s": estimate and requests.needed.implied_latency_s(per_sm, estimate),
    }


def measure_row(runner: "ProbeRunner", requests: Requests, row: Row) -> list[float]:
    """Adds the measured bandwidth and the latency that it implies, and returns the samples."""
    from perfcalc.kernels.probes.streams import Reads
    from perfcalc.measure.probes.memory import streaming

    block_warps = math.gcd(row["warps"], 4)  # small blocks, so that each SM gets the same number
    reads = Reads(block_warps, row["access_bytes"], requests.loads_per_thread)
    reading = runner.burst(streaming(runner, reads, row["warps"] // block_warps), cold=True)
    row["bytes_per_s"] = reading.value
    row["error"] = error_of(row["estimate_bytes_per_s"], reading.value)
    row["loaded_latency_s"] = replace(requests.needed, sms=runner.gpu.sms).implied_latency_s(
        row["bytes_per_sm"], reading.value
    )
    return list(reading.samples_s)


def loaded_working(all_requests: list[Requests], memory: LoadedMemory) -> Iterator[str]:
    yield (
        f"estimate = u × {display.bandwidth(memory.ceiling_bytes_per_s)}, where estimate × "
        f"(round trip + {display.seconds(QUEUE_S)} × u / (1 − u)) = bytes in flight"
    )
    for requests in all_requests:
        trip_s = memory.unloaded_s(requests.bytes_per_warp)
        yield (
            f"{requests.access.name}: round trip = {display.seconds(memory.idle_latency_s)} idle + "
            f"{display.seconds(trip_s - memory.idle_latency_s)} to turn round and wait for all "
            f"{display.size(requests.bytes_per_warp)} = {display.seconds(trip_s)}"
        )


def sweep_verdict(rows: list[Row], most_bytes_per_s: float, worst_error: object) -> str:
    key = next(
        k for k in ("bytes_per_s", "estimate_bytes_per_s", "bound_bytes_per_s") if rows[0].get(k)
    )
    saturating = [row for row in rows if row[key] >= _KNEE_SHARE * most_bytes_per_s]
    row = min(saturating, key=lambda row: row["warps"], default=max(rows, key=lambda row: row[key]))
    text = (
        f"With {display.counted(row['warps'], 'warp')} of {row['access']} requests it reaches "
        f"{display.bandwidth(row[key])}, {display.percent(row[key] / most_bytes_per_s)} of what "
        "the memory gives"
    )
    if isinstance(worst_error, float):
        return f"{text}; the model is off by {display.percent(worst_error)} at worst."
    if saturating:
        return f"{text}; past the knee, more in flight only lengthens the queue."
    return f"{text}; more warps, wider loads or more loads a thread would raise that."


def bandwidth_chart(
    all_requests: list[Requests], memory: LoadedMemory | None, rows: list[Row]
) -> Chart:
    """Draws a panel for each kind of access, as their curves would lie on top of each other."""
    panels = []
    for colour, requests in enumerate(all_requests):
        name, counts = requests.access.name, range(1, min(requests.room.warps, 256) + 1)
        curves = [{"warps": warps, **rates(requests, warps, memory)} for warps in counts]
        own, series = [row for row in rows if row["access"] == name], []
        for label, key, style, source in (
            ("bound", "bound_bytes_per_s", "dashed", curves),
            ("estimate", "estimate_bytes_per_s", "line", curves),
            ("measured", "bytes_per_s", "points", own),
        ):
            if points := [(row["warps"], row[key] / 1e12) for row in source if row.get(key)]:
                series.append(Series(f"{name}, {label}", points, style, colour=colour))  # type: ignore[arg-type]
        panels.append(Chart("warps per SM that are loading", "TB/s", series))
    return panels[0]._replace(beside=panels[1:])
