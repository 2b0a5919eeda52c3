"""`perfcalc bench`: real kernels on the device present, against peers and the ceiling."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec

from perfcalc import display
from perfcalc.api.inputs import Chips, one_chip
from perfcalc.errors import InputError, UnavailableError
from perfcalc.hardware.catalogue import find_chip
from perfcalc.kernels.catalogue import RUNNABLE_OPS
from perfcalc.report.report import Report
from perfcalc.units import split_list
from perfcalc.workloads.parse import op_class, split_ops


def bench(
    *op: str,
    dtype: str | Iterable[str] | None = None,
    impl: str | Iterable[str] | None = None,
    device: str | None = None,
    chip: Chips = None,
    quiet: bool = False,
) -> Report:
    """A row per op, data type and contender. Each is checked before it is timed."""
    requests = [(op_class(name), sizes) for name, sizes in split_ops(op)]
    if not requests or any(kind.name not in RUNNABLE_OPS for kind, _ in requests):
        raise InputError(f"op: bench runs {', '.join(RUNNABLE_OPS)}; try `perfcalc bench gelu`")
    spec = one_chip(chip) if chip is not None else None
    need_torch()
    from perfcalc.api.bench_plan import plan_cases
    from perfcalc.api.bench_report import Measured, build_report
    from perfcalc.measure.ceiling import bandwidth_ceiling
    from perfcalc.measure.device import find_device
    from perfcalc.measure.harness import run_case
    from perfcalc.measure.timers import Stopwatch

    def progress(step: str) -> None:
        if not quiet:
            print(display.printable(step), file=sys.stderr, flush=True)

    found = find_device(device)
    named = [str(name).lower() for name in split_list(impl)]
    cases = plan_cases(requests, split_list(dtype), named, found)
    progress(f"{found.name}: measuring the bandwidth ceiling")
    stopwatch = Stopwatch(found)
    ceiling = bandwidth_ceiling(stopwatch)
    measured = []
    for number, case in enumerate(cases, 1):
        label = (
            f"[{number}/{len(cases)}] {case.op} {display.op_sizes(case.shape)} {case.dtype.name}"
        )
        found.release_memory()
        outcomes = run_case(case, stopwatch, lambda step, label=label: progress(f"{label}: {step}"))  # type: ignore[misc]
        measured.append(Measured(case, outcomes))
    return build_report(measured, stopwatch, ceiling, spec or find_chip(found.name), bool(named))


def need_torch() -> None:
    if find_spec("torch") is None:
        packages = "torch triton nvidia-ml-py" if sys.platform == "linux" else "torch"
        raise UnavailableError(f"measuring needs torch; install it with: pip install {packages}")
