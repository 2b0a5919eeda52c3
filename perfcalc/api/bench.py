"""`perfcalc bench`: real kernels on the device present, against peers and the ceiling."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace

from perfcalc.api.bench_requests import Word, parse_requests, request_for
from perfcalc.api.inputs import Chips, one_chip
from perfcalc.api.present import need_torch
from perfcalc.files import FilePath
from perfcalc.report.report import Report
from perfcalc.units import split_list
from perfcalc.workloads.layers import LayerFile, read_layers


def bench(
    *op: Word,
    ops: FilePath | None = None,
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
    requests = parse_requests(op) if op or ops is None else []
    listed = read_layers(ops) if ops is not None else LayerFile([], [])
    requests += map(request_for, listed.layers)
    spec = one_chip(chip) if chip is not None else None
    need_torch()
    from perfcalc.api.bench_run import Job, run_job
    from perfcalc.measure.timers import Mode

    dtypes, named = ([str(name) for name in split_list(names)] for names in (dtype, impl))
    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the report
        job = Job(requests, dtypes, named, device)
        report = run_job(job, spec, Mode(warm, sustained), profile, quiet)
    return replace(report, warnings=listed.warnings + report.warnings)
