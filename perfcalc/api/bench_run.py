"""Runs the cases of a `bench` job. As a program, it runs each once for Nsight Compute."""

import inspect
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from perfcalc import display
from perfcalc.api.bench_plan import Planner
from perfcalc.api.bench_report import build_report
from perfcalc.api.bench_requests import Request
from perfcalc.api.bench_rows import Scorer
from perfcalc.api.present import environment_of, progress_printer
from perfcalc.errors import InputError, UnavailableError, first_line
from perfcalc.hardware.catalogue import find_chip
from perfcalc.hardware.chip import Chip
from perfcalc.measure import nsight
from perfcalc.measure.case import Case
from perfcalc.measure.ceiling import Ceilings
from perfcalc.measure.device import Device, find_device
from perfcalc.measure.harness import Measured, run_case
from perfcalc.measure.timers import Mode, Stopwatch
from perfcalc.report.report import Report
from perfcalc.workloads.ops import OPS


class Job(NamedTuple):
    requests: list[Request]
    dtypes: list[str]
    named: list[str]
    device_name: str | None

    def cases(self, device: Device) -> list[Case]:
        return Planner(self.dtypes, self.named, device).cases(self.requests)


def run_job(job: Job, chip: Chip | None, mode: Mode, profile: bool, quiet: bool) -> Report:
    progress = progress_printer(quiet)
    device = find_device(job.device_name)
    portable = _portable(job, device) if profile else None
    measured = [Measured.pending(case) for case in job.cases(device)]
    progress(device.name, "measuring its ceilings")
    try:
        stopwatch = Stopwatch(device)
    except RuntimeError as error:  # such as a bad memory access while a function was first run
        raise UnavailableError(f"the device is unusable ({first_line(error)})") from None
    ceilings = Ceilings(stopwatch)
    for dtype in dict.fromkeys(each.case.dtype for each in measured if each.case.unit == "matrix"):
        ceilings.measure_matmul(dtype)
    scorer = Scorer(device, chip or find_chip(device.name), ceilings, mode)
    environment, warnings = environment_of(device), []
    counters: dict[tuple[int, str], dict[str, float]] = {}
    try:
        for number, each in enumerate(measured, 1):
            case = each.case
            label = f"{case.op} {display.op_sizes(case.shape)} {case.dtype.name}"
            run_case(
                each, stopwatch, mode, partial(progress, f"[{number}/{len(measured)}] {label}")
            )
        if portable:
            progress("Nsight Compute", "profiling")
            counters = _counters(portable, measured)
    except UnavailableError as error:
        warnings.append(f"No counters: {error}.")
    except KeyboardInterrupt:
        warnings.append("Interrupted; what had been measured is kept.")
    return build_report(measured, scorer, counters, environment, warnings, bool(job.named))


def _portable(job: Job, device: Device) -> list[Any]:
    """The job as JSON values, for the profiled process to rebuild it from."""
    if not device.is_nvidia:
        raise UnavailableError(f"--profile needs an NVIDIA GPU, and this is {device.name}")
    nsight.find_ncu()
    requests = [[_name_of(each.target), *each[1:]] for each in job.requests]
    return [requests, job.dtypes, job.named, str(device.handle)]


def _name_of(function: str | Callable[..., Any]) -> str:
    if isinstance(function, str):
        return function
    if function in OPS.values():
        return next(name for name, kind in OPS.items() if kind is function)
    path = getattr(inspect.getmodule(function), "__file__", None)
    if not path or not Path(path).is_file() or "<locals>" in function.__qualname__:
        raise InputError(
            "--profile runs a new process, so the function must be at a file's top level"
        )
    return f"{path}:{function.__name__}"


def _counters(
    portable: list[Any], measured: list[Measured]
) -> dict[tuple[int, str], dict[str, float]]:
    wanted = [
        (index, outcome.contender.name)
        for index, each in enumerate(measured)
        for outcome in each.outcomes
        if outcome.time_s
    ]
    torch.cuda.empty_cache()
    calls = nsight.profile([sys.executable, "-m", __name__, json.dumps([portable, wanted])])
    if len(calls) != len(wanted):
        raise UnavailableError(f"Nsight Compute saw {len(calls)} calls, and not {len(wanted)}")
    return dict(zip(wanted, calls, strict=True))


def _run_each_once(argument: str) -> None:
    (requests, *settings), wanted = json.loads(argument)
    job = Job([Request(OPS.get(target, target), *rest) for target, *rest in requests], *settings)
    cases = job.cases(find_device(job.device_name))
    for index, name in wanted:
        function = next(each for each in cases[index].contenders if each.name == name).build()
        function(*cases[index].inputs())  # compiles it
        inputs = cases[index].inputs()
        torch.cuda.synchronize()
        with torch.cuda.profiler.profile():
            torch.cuda._sleep(1)
            function(*inputs)
            torch.cuda.synchronize()


if __name__ == "__main__":
    _run_each_once(sys.argv[1])
