"""`perfcalc bench`: real kernels on the device present, against peers and the ceiling."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from importlib.util import find_spec

from perfcalc.api.bench_requests import Word, parse_requests
from perfcalc.api.inputs import Chips, one_chip
from perfcalc.errors import UnavailableError
from perfcalc.report.report import Report
from perfcalc.units import split_list


def bench(
    *op: Word,
    dtype: str | Iterable[str] | None = None,
    impl: str | Iterable[str] | None = None,
    device: str | None = None,
    chip: Chips = None,
    warm: bool = False,
    sustained: bool = False,
    profile: bool = False,
    quiet: bool = False,
) -> Report:
    """A row per op, data type and contender. Each is checked before it is timed.

    `op` holds ops, paths of Python files, or marked functions, each followed by its sizes.
    """
    requests = parse_requests(op)
    spec = one_chip(chip) if chip is not None else None
    need_torch()
    from perfcalc.api.bench_run import Job, run_job
    from perfcalc.measure.timers import Mode

    dtypes, named = ([str(name) for name in split_list(names)] for names in (dtype, impl))
    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the report
        return run_job(
            Job(requests, dtypes, named, device), spec, Mode(warm, sustained), profile, quiet
        )


def need_torch() -> None:
    if find_spec("torch") is None:
        packages = "torch triton nvidia-ml-py" if sys.platform == "linux" else "torch"
        raise UnavailableError(f"measuring needs torch; install it with: pip install {packages}")
