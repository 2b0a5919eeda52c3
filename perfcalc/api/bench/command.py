"""`perfcalc bench`: real kernels on the device present, against peers and the ceiling."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from perfcalc import display
from perfcalc.api.common.device_checks import need_torch
from perfcalc.api.common.inputs import Chips, one_chip
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.measure.bench.targets import Word, parse_selections
from perfcalc.report.report import Report
from perfcalc.units import split_list
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import Workload

_WORST_OPS = 20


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
    selections = parse_selections(op) if op or ops is None else []
    listed = read_workload((), ops)
    if any(call.in_step for call in listed.calls):
        listed = _worst_ops(listed)
    spec = one_chip(chip) if chip is not None else None
    need_torch()
    from perfcalc.api.bench.run import run_job
    from perfcalc.measure.bench.plan import Job
    from perfcalc.measure.timing.bursts import Mode

    dtypes, named = ([str(name) for name in split_list(names)] for names in (dtype, impl))
    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the report
        job = Job(selections, listed.calls, dtypes, named, device, Path.cwd())
        report = run_job(job, spec, Mode(warm, sustained), profile, quiet)
    return replace(report, warnings=listed.warnings + report.warnings)


def _worst_ops(profiled: Workload) -> Workload:
    """Of a trace, those that took longest in all, as one would type them."""
    known = [call for call in profiled.calls if not isinstance(call.op, Custom)][:_WORST_OPS]
    if not known:
        raise InputError("--ops: the trace has no op that bench can run; see `perfcalc trace`")
    own_s, all_s = (
        sum(c.calls * (c.time_s or 0) for c in each) for each in (known, profiled.calls)
    )
    note = (
        f"These are the trace's {display.counted(len(known), 'longest op')} that can run alone, "
        f"with {display.percent(own_s / all_s)} of its counted time."
    )
    typed = [call._replace(op=parse_ops(str(call.op))[0]) for call in known]
    return Workload(typed, [*profiled.warnings, note])
