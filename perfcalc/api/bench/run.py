"""Runs the cases of a `bench` job."""

from functools import partial

from perfcalc import display
from perfcalc.api.bench.report import build_report
from perfcalc.api.common.device_checks import environment_of, progress_printer
from perfcalc.errors import UnavailableError, first_line
from perfcalc.hardware.catalogue import find_chip
from perfcalc.hardware.chip import Chip
from perfcalc.measure.bench.counters import portable_job, read_counters
from perfcalc.measure.bench.harness import Measured, run_case
from perfcalc.measure.bench.plan import Job, Planner
from perfcalc.measure.bench.scorer import Scorer
from perfcalc.measure.device import find_device
from perfcalc.measure.timing.bursts import Mode
from perfcalc.measure.timing.ceiling import Ceilings
from perfcalc.measure.timing.stopwatch import Stopwatch
from perfcalc.report.report import Report


def run_job(job: Job, chip: Chip | None, mode: Mode, profile: bool, quiet: bool) -> Report:
    progress = progress_printer(quiet)
    device = find_device(job.device_name)
    portable = portable_job(job, device) if profile else None
    measured = [Measured.pending(case) for case in Planner(job, device).cases()]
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
            counters = read_counters(portable, measured)
    except UnavailableError as error:
        warnings.append(f"No counters: {error}.")
    except KeyboardInterrupt:
        warnings.append("Interrupted; what had been measured is kept.")
    return build_report(measured, scorer, counters, environment, warnings, bool(job.named))
