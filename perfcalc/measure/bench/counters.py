"""`bench --profile`. As a program, this runs each contender once for Nsight Compute."""

import inspect
import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from perfcalc.errors import InputError, UnavailableError
from perfcalc.measure.bench import nsight
from perfcalc.measure.bench.harness import Assignment
from perfcalc.measure.bench.records import DeviceFacts, Job


def portable_job(job: Job, device: DeviceFacts) -> Job:
    """Returns the job with each function named by its file, for another process to load."""
    if not device.is_nvidia:
        raise UnavailableError(f"--profile needs an NVIDIA GPU, and this is {device.name}")
    nsight.find_ncu()
    selections = [each._replace(target=_name_of(each.target)) for each in job.selections]
    return job._replace(selections=selections, device_name=device.handle)


def _name_of(function: str | Callable[..., Any]) -> Any:
    if isinstance(function, str | type):
        return function
    path = getattr(inspect.getmodule(function), "__file__", None)
    if not path or not Path(path).is_file() or "<locals>" in function.__qualname__:
        raise InputError(
            "--profile runs a new process, so the function must be at a file's top level"
        )
    return f"{path}:{function.__name__}"


def add_counters(job: Job, entries: list[Assignment]) -> list[str]:
    """Adds counters to these entries of one host, and returns a warning if there are none."""
    wanted = [(entry.case_number, entry.outcome.contender.name) for entry in entries]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "job")).write_bytes(pickle.dumps((job, wanted)))
        try:
            calls = nsight.profile([sys.executable, "-m", __name__, str(path)])
        except UnavailableError as error:
            return [f"No counters: {error}."]
    if len(calls) != len(wanted):
        return [f"No counters: Nsight Compute saw {len(calls)} calls, and not {len(wanted)}."]
    for entry, counters in zip(entries, calls, strict=True):
        entry.outcome.counters = counters
    return []


def _run_each_once(path: str) -> None:
    import torch

    from perfcalc.kernels.common.toolchain import library_precision
    from perfcalc.measure.bench.plan import Planner
    from perfcalc.measure.device import find_device
    from perfcalc.measure.timing.backward import bound

    job, wanted = pickle.loads(Path(path).read_bytes())
    cases = Planner(job, find_device(job.device_name), lambda _: None, {}).cases()
    for index, name in wanted:
        function = next(each for each in cases[index].contenders if each.name == name).build()
        function(*cases[index].inputs())  # compiles it
        call = bound(function, cases[index].inputs())
        torch.cuda.synchronize()
        with (
            library_precision(cases[index].dtype if cases[index].work else None),
            torch.cuda.profiler.profile(),
        ):
            torch.cuda._sleep(1)
            call()
            torch.cuda.synchronize()


if __name__ == "__main__":
    _run_each_once(sys.argv[1])
