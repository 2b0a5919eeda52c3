"""Reads a PyTorch profiler trace, from NVIDIA or AMD, into ops with their measured times."""

from collections.abc import Iterator
from typing import NamedTuple

from perfcalc import display
from perfcalc.errors import InputError, first_line
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import find_chip
from perfcalc.hardware.chip import Chip
from perfcalc.workloads.readers.trace.counting import calls_of
from perfcalc.workloads.readers.trace.events import RECORD_ONE, is_trace, open_trace
from perfcalc.workloads.readers.trace.timeline import Launch, Timeline
from perfcalc.workloads.step import merged_calls
from perfcalc.workloads.workload import OpCall, Workload

__all__ = ["Trace", "is_trace", "read_trace", "read_trace_ops"]


class Trace(NamedTuple):
    calls: list[OpCall]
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
    step = list(calls_of(launches, str(path), card.get("computeMajor") in range(9, 99)))
    warnings = [f"{path}: {text}." for text in _gaps(timeline, launches)]
    return Trace(step, device, find_chip(device or ""), size, timeline.steps, warnings)


def read_trace_ops(path: FilePath) -> Workload:
    """Its counted ops, the longest in all first."""
    step, _, chip, *_, warnings = read_trace(path)
    if not (calls := merged_calls(step)):
        cause = warnings[-1].rstrip(".") if warnings else f"{path}: it has only custom kernels"
        raise InputError(f"no op can be counted in {cause}")
    calls.sort(key=lambda call: -call.calls * (call.time_s or 0))
    left_s = sum(entry.time_s or 0 for entry in step if not entry.is_counted)
    if share := left_s / sum(entry.time_s or 0 for entry in step):
        warnings.append(
            f"{path}: kernels with no known op are left out; they take {display.percent(share)} "
            f"of its time, {display.seconds(left_s)}."
        )
    return Workload(calls, warnings, chip.name if chip else None)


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
