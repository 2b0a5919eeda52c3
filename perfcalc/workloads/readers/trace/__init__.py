"""Reads the profiles of a job, from any profiler, into each rank's measured ops."""

import gc
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from perfcalc import display
from perfcalc.errors import InputError, first_line
from perfcalc.files import FilePath, note_input
from perfcalc.hardware.catalogue import find_chip
from perfcalc.workloads.readers.trace import jax, nsight, pytorch, rocprof
from perfcalc.workloads.readers.trace.counting import calls_of
from perfcalc.workloads.readers.trace.json_file import GZIP, RECORD_ONE, JsonFile
from perfcalc.workloads.readers.trace.nesting import Launch, joined
from perfcalc.workloads.readers.trace.repairs import repair
from perfcalc.workloads.step import merged_calls
from perfcalc.workloads.timeline import HostActivity, Rank, Timeline
from perfcalc.workloads.workload import Workload

MOST_FILES = 4096
_ENDINGS = (".json", ".json.gz", ".sqlite")
_LEADS_ON = {
    ".nsys-rep": "export it with `nsys export --type sqlite {path}`, and give the .sqlite file",
    ".qdrep": "export it with `nsys export --type sqlite {path}`, and give the .sqlite file",
    ".xplane.pb": "give the trace.json.gz that JAX writes beside it",
    ".pftrace": "run rocprofv3 with `--output-format json`, and give that file",
    ".db": "run rocprofv3 with `--output-format json`, and give that file",
}
_MARKS = (b'"traceEvents"', b'"schemaVersion"', b'"deviceProperties"', b'"ph"', b'"rocprofiler-sdk')
_LONG_BYTES, _USUAL_PACKING = 2**25, 20


def is_trace(path: FilePath) -> bool:
    """Whether a file or folder is a profile, and not a result of ours, a config or a list."""
    try:
        if Path(path).expanduser().is_dir() or str(path).lower().endswith(tuple(_LEADS_ON)):
            return True
        with Path(path).expanduser().open("rb") as file:
            head = file.read(2**16).replace(b"\0", b"")
    except (OSError, ValueError, RuntimeError):
        return False
    is_ours = b'"schema"' in head or not head.lstrip(b"\xef\xbb\xbf\xff\xfe \r\n\t").startswith(
        (b"{", b"[")
    )
    return head.startswith((GZIP, nsight.MAGIC)) or (not is_ours and any(m in head for m in _MARKS))


def read_ranks(*given: FilePath) -> Iterator[Rank]:
    """Yields one rank at a time, so that a caller can let go of each one's host events."""
    paths = list(dict.fromkeys(path for each in given for path in _files_in(Path(each))))
    if len(paths) > MOST_FILES:
        raise InputError(f"{given[0]}: past the limit of {MOST_FILES:,} traces; give fewer")
    taken: dict[int, Path] = {}
    with _progress(paths) as show:
        for index, path in enumerate(paths):
            with _reading(path):
                timelines = _timelines(path, lambda share, done=index: show(done + share))  # type: ignore[misc]
                ranks = [_rank(each, path, taken) for each in _with_work(timelines, path)]
            yield from ranks


def read_trace_ops(path: FilePath) -> Workload:
    """The counted ops of every rank, the longest in all first."""
    step, warnings, chip, steps = [], list[str](), None, 0
    for rank in read_ranks(path):
        step += rank.calls
        steps += len(rank.host.steps) or 1
        warnings += rank.timeline.warnings
        chip = chip or find_chip(rank.timeline.card.name or "")
    if not (calls := merged_calls(step)):
        cause = warnings[-1].rstrip(".") if warnings else f"{path}: it has only custom kernels"
        raise InputError(f"no op can be counted in {cause}")
    if steps > 1:
        warnings.append(f"{path}: totals are of {steps:,} steps together, counting each rank's.")
    calls.sort(key=lambda call: -call.calls * (call.time_s or 0))
    left_s = sum(call.time_s or 0 for call in step if not call.is_counted)
    if share := left_s / sum(call.time_s or 0 for call in step):
        warnings.append(
            f"{path}: kernels with no known op are left out; they take {display.percent(share)} "
            f"of its time, {display.seconds(left_s)}."
        )
    return Workload(calls, list(dict.fromkeys(warnings)), chip.name if chip else None)


def _files_in(path: Path) -> list[Path]:
    """A folder's traces, in the order of the numbers in their names. Profilers nest theirs."""
    with _reading(path):
        if not path.expanduser().is_dir():
            return [path]
        for pattern in ("*", "*/*", "*/*/*", "*/*/*/*"):
            files = [each for each in path.expanduser().glob(pattern) if each.is_file()]
            files = [each for each in files if not each.name.startswith((".", "perfetto_"))]
            named = [each for each in files if each.name.lower().endswith(_ENDINGS)]
            found = list(filter(is_trace, named)) or [
                x for x in files if x.name.endswith(tuple(_LEADS_ON))
            ]
            if found:
                return sorted(found, key=lambda x: re.sub(r"\d+", lambda n: n[0].zfill(20), str(x)))
    raise InputError(f"{path}: the folder holds no trace; {RECORD_ONE}")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()  # a million new tuples would have it run for a third of the time
    try:
        yield
    except InputError:
        raise
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot read it ({cause}); check the path") from None
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{path}: an event is damaged ({first_line(error)}); {RECORD_ONE}"
        ) from None
    finally:
        if was_collecting:
            gc.enable()


@contextmanager
def _progress(paths: Sequence[Path]) -> Iterator[Callable[[float], None]]:
    files = filter(os.path.isfile, paths)
    sizes = (
        path.stat().st_size * (_USUAL_PACKING if path.suffix == ".gz" else 1) for path in files
    )
    if sum(sizes) < _LONG_BYTES:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False) as progress:
        task = progress.add_task(
            f"Reading {display.counted(len(paths), 'trace')}", total=len(paths)
        )
        yield lambda done: progress.update(task, completed=done)


def _timelines(path: Path, on_read: Callable[[float], None]) -> list[Timeline]:
    for ending, remedy in _LEADS_ON.items():
        if path.name.lower().endswith(ending):
            raise InputError(
                f"{path}: perfcalc cannot read this format; {remedy.format(path=path)}"
            )
    note_input(path)
    with path.expanduser().open("rb") as raw:
        if raw.read(len(nsight.MAGIC)) == nsight.MAGIC:
            return nsight.read(path)
    file = JsonFile(path, on_read)
    if '"rocprofiler-sdk-tool"' in file.head:
        return rocprof.read(file)
    return jax.read(file) if re.search(r'"/(device|host):', file.head) else pytorch.read(file)


def _with_work(timelines: list[Timeline], path: Path) -> list[Timeline]:
    for timeline in timelines:
        repair(timeline)
    if not (found := [each for each in timelines if any(k.duration_us for k in each.kernels)]):
        raise InputError(
            f"{path}: the trace holds no GPU work; run the model on a GPU, with "
            "ProfilerActivity.CUDA among the profiler's activities"
        )
    if named := [each for each in found if each.rank is not None and len(found) > 1]:
        named[0].kernels = sorted(
            (k for each in found for k in each.kernels), key=lambda k: k.start_us
        )
    return named or found


def _rank(timeline: Timeline, path: Path, taken: dict[int, Path]) -> Rank:
    """A rank that its file does not name gets the lowest number that is free."""
    named = re.search(r"rank\D?(\d{1,6})(?!\d)", path.name, re.IGNORECASE)
    if timeline.rank is None and named and int(named[1]) not in taken:
        timeline.rank = int(named[1])
    number = timeline.rank
    if number in taken:
        raise InputError(
            f"{path}: it is rank {number}, and so is {taken[number]}; give the traces of one run"
        )
    if number is None:
        number = next(each for each in range(len(taken) + 1) if each not in taken)
    taken[number] = path
    launches, host = joined(timeline)
    timeline.warnings += _not_recorded(timeline, launches, host)
    timeline.warnings = [f"{path}: {text}." for text in timeline.warnings]
    calls = list(calls_of(launches, str(path), number, timeline.card.is_past_ampere))
    return Rank(number, calls, host, timeline)


def _not_recorded(timeline: Timeline, launches: list[Launch], host: HostActivity) -> Iterator[str]:
    ops = [launch.place.op for launch in launches if launch.place and launch.place.op]
    has_graphs = any("GraphLaunch" in call.name for call in host.calls)
    if not timeline.is_pytorchs and not any(op.recorded for op in ops):
        yield (
            "it has no shapes, so no FLOPs or bytes; PyTorch's profiler records them, and under "
            "Nsight Systems so does emit_nvtx(record_shapes=True)"
        )
    elif not ops and not has_graphs:
        yield "it has no host ops; profile with ProfilerActivity.CPU too, and record_shapes=True"
    elif ops and not any(op.recorded and "Input Dims" in op.recorded for op in ops):
        yield "it has no shapes, so no FLOPs or bytes; profile again with record_shapes=True"
    if has_graphs and timeline.is_pytorchs:
        yield "kernels that a CUDA graph replays have no op; profile a step with graphs off"
    elif ops and len(ops) < 0.95 * len(launches):
        yield (
            f"{len(launches) - len(ops):,} kernels have no host op; if they are left over from the "
            "step before, call torch.cuda.synchronize() before the profile starts"
        )
